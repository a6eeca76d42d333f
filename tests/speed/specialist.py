"""The specialist against spaCy's EntityRuler holding the same names, and `tellers link` on one debate."""

import os
import subprocess
import sys
import time

import spacy

from linkers.debate import count_words
from linkers.sources import read_register, read_sources
from linkers.specialist.profiles.loading import Profiles
from linkers.systems import Resources, build_linker
from tests.environment import ROOT, SHARED

ROUNDS = 9
DATA = SHARED / "data"
CORPORA = {
    "nl": (DATA / "proceedings/vlos", DATA / "registers/nl-members.csv"),
    "en": (DATA / "proceedings/publicwhip/scrapedxml/debates", DATA / "registers/uk-members.csv"),
}


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def entity_ruler(language, register, profile):
    names = {name for record in register.records for term in record.terms for name in (term.name, term.surname)}
    names |= {name for party in profile.parties for name in party.names + party.exact}
    nlp = spacy.blank(language)
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "NAME", "pattern": name} for name in sorted(names) if name])
    return nlp


def words_per_second(language):
    """Each side's best round, without building it. The rounds alternate, so that both meet the same load."""
    proceedings, members = CORPORA[language]
    debates = [debate for source in read_sources([proceedings]) for debate in source.debates]
    texts = [speech.text for debate in debates for speech in debate.speeches]
    register = read_register([members])
    ruler = entity_ruler(language, register, Profiles().choose(debates[0].parliament, language))
    linker = build_linker("specialist", Resources(register))
    rounds = [
        (
            seconds(lambda: [linker.link(debate) for debate in debates]),
            seconds(lambda: [doc.ents for doc in ruler.pipe(texts)]),
        )
        for _ in range(ROUNDS)
    ]
    words = sum(map(count_words, texts))
    return [round(words / min(side)) for side in zip(*rounds, strict=True)]


def command_seconds(folder):
    debate = DATA / "proceedings/politicalmashup/nl/pm3.xml"
    command = [sys.executable, ROOT / "manage.py", "link", debate, "--register", CORPORA["nl"][1]]
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        subprocess.run(command, env={**os.environ, "TELLERS_HOME": str(folder)}, capture_output=True, check=True)
        times.append(time.perf_counter() - start)
    return round(min(times), 2)


def measure(folder):
    ours, ruler = words_per_second("nl")
    ours_in_english, ruler_in_english = words_per_second("en")
    return {
        "words_per_second": ours,
        "entity_ruler_words_per_second": ruler,
        "vs_entity_ruler": round(ours / ruler, 2),
        "british_words_per_second": ours_in_english,
        "british_vs_entity_ruler": round(ours_in_english / ruler_in_english, 2),
        "link_one_debate_seconds": command_seconds(folder),
    }
