"""The specialists against spaCy's EntityRuler with the same names, their growth, and `tellers link` on one debate."""

import datetime
import os
import random
import subprocess
import sys
import time
from dataclasses import replace

import spacy

from linkers import link, read_debates
from linkers.debate import Debate, Role, Speaker, Speech, count_words
from linkers.input_register import SPEAKERS
from linkers.readers.registers.speakers import terms_from_debates
from linkers.register import Register
from linkers.sources import read_register
from linkers.specialist.coverage import CoverageCounter
from linkers.specialist.profiles.loading import Profiles
from linkers.systems import Resources, build_linker
from tests.environment import ROOT, SHARED
from tests.speed.register import empty_caches

ROUNDS = 9
FEW_ROUNDS = 2
DATA = SHARED / "data"
CORPORA = {  # without a register of its own, a corpus's lists and speakers are the register
    "dutch": ("proceedings/vlos", "registers/nl-members.csv"),
    "british": ("proceedings/publicwhip/scrapedxml/debates", "registers/uk-members.csv"),
    "spanish": ("proceedings/parlamint/ParlaMint-ES", None),
    "belgian": ("proceedings/parlamint/ParlaMint-BE", None),
    "irish": ("proceedings/akoma-ntoso/oireachtas", None),
    "czech": ("more-proceedings/ParlaMint-CZ", None),
}


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def best_seconds(rounds, *works):
    """Each work's best round. The rounds alternate, so that all meet the same load."""
    return [min(times) for times in zip(*([seconds(work) for work in works] for _ in range(rounds)), strict=True)]


def read_corpus(name):
    proceedings, members = CORPORA[name]
    debates = read_debates(DATA / proceedings)
    if members:
        return debates, read_register([DATA / members])
    return debates, Register([*terms_from_debates(debates, SPEAKERS), *debates.terms])


def entity_ruler(debate, register):
    profile = Profiles().choose(debate.parliament, debate.language)
    names = {name for record in register.records for term in record.terms for name in (term.name, term.surname)}
    names |= {name for party in profile.parties for name in party.names + party.exact}
    nlp = spacy.blank(profile.language)
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "NAME", "pattern": name} for name in sorted(names) if name])
    return nlp


def linking(system, debates, register):
    linker = build_linker(system, Resources(register))
    return lambda: [linker.link(debate) for debate in debates]


def count_coverage(debates, links, register):
    counter = CoverageCounter(register, Profiles())
    for debate, own in zip(debates, links, strict=True):
        counter.add(debate, own)
    return counter.reports()


def words_per_second(name):
    debates, register = read_corpus(name)
    texts = [speech.text for debate in debates for speech in debate.speeches]
    ruler, specialist = entity_ruler(debates[0], register), linking("specialist", debates, register)
    ours, theirs = best_seconds(ROUNDS, specialist, lambda: [doc.ents for doc in ruler.pipe(texts)])
    links, unknown = specialist(), [replace(debate, parliament="", language="") for debate in debates]
    others = {
        "institutions": linking("institutions", debates, register),
        "without_profile": linking("specialist", unknown, register),
        "coverage": lambda: count_coverage(debates, links, register),
    }
    times = {"specialist": ours, "entity_ruler": theirs}
    times |= zip(others, best_seconds(FEW_ROUNDS, *others.values()), strict=True)
    words = sum(map(count_words, texts))
    speeds = {f"{work}_words_per_second": round(words / taken) for work, taken in times.items()}
    return {"words": words, "vs_entity_ruler": round(theirs / ours, 2), **speeds}


def crowded_debate(speakers):
    """Each speaker names the one before, an earlier one and the minister. A government of 20 speaks too."""
    chance = random.Random(speakers)

    def word():
        return "".join(chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(4)).title()

    names = [(word(), word()) for _ in range(speakers)]
    speeches = []
    for at, (first, surname) in enumerate(names):
        speaker = Speaker(
            f"{first} {surname}", role=Role.MEMBER if at % (speakers // 20) else Role.MINISTER, surname=surname
        )
        text = f"De heer {names[at - 1][1]} vraagt het de minister. {names[at // 2][1]} van de VVD zei dat ook al."
        speeches.append(Speech(str(at), str(at // 5), speaker, text))
    return Debate("crowded", tuple(speeches), date=datetime.date(2020, 1, 1), language="nl", parliament="NL")


def speakers_milliseconds():
    """With building the register from the speakers, and with nothing kept from the round before."""
    few, many = crowded_debate(500), crowded_debate(2000)
    _, small, _, large = best_seconds(ROUNDS, empty_caches, lambda: link(few), empty_caches, lambda: link(many))
    return {"500_speakers_ms": round(small * 1000), "2000_speakers_ms": round(large * 1000)}


def command_seconds(folder, *options):
    debate = DATA / "proceedings/politicalmashup/nl/pm3.xml"
    command = [sys.executable, ROOT / "manage.py", "link", debate, "--register", DATA / CORPORA["dutch"][1], *options]
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        subprocess.run(command, env={**os.environ, "TELLERS_HOME": str(folder)}, capture_output=True, check=True)
        times.append(time.perf_counter() - start)
    return round(min(times), 2)


def measure(folder):
    return {
        **{name: words_per_second(name) for name in CORPORA},
        **speakers_milliseconds(),
        "link_one_debate_seconds": command_seconds(folder),
        "link_institutions_seconds": command_seconds(folder, "--system", "institutions"),
    }
