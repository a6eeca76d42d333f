"""The specialists on real debates, by scorers and labels that are not ours. `pytest -s` shows the figures."""

import json
import re
import subprocess
import sys

import pytest

from tests.environment import SHARED

PRONOUN = re.compile(r".|me|my|you|your|he|him|his|she|her|(my|him|her)self", re.IGNORECASE)  # one "he" is cut to "h"


def score(reference, run, folder):
    (folder / "run").write_text(run.stdout, encoding="utf-8")
    scores = json.loads(
        subprocess.check_output([sys.executable, SHARED / "tools/score_links.py", reference, folder / "run"])
    )
    print(scores)
    return scores


@pytest.mark.parametrize(("system", "least_f1"), [("paper", 0.934), ("specialist", 0.97)])
def test_dutch_debates(data, tellers, tmp_path, system, least_f1):
    reference, proceedings = data / "reference/nl.jsonl", data / "proceedings"
    files = dict.fromkeys(proceedings / json.loads(line)["file"] for line in reference.read_bytes().splitlines())
    registers = data / "registers/nl-members.csv", proceedings / "parlamint/ParlaMint-NL-v4", proceedings / "vlos"
    run = tellers("link", *files, "--system", system, *(f"--register={path}" for path in registers))
    scores = score(reference, run, tmp_path)
    assert scores["precision"] >= 0.98
    assert scores["f1"] >= least_f1


@pytest.mark.parametrize(
    ("reference", "folder"),
    [
        ("es", "proceedings/parlamint/ParlaMint-ES"),
        ("be", "proceedings/parlamint/ParlaMint-BE"),
        ("ie", "proceedings/akoma-ntoso/oireachtas"),
        ("cz", "more-proceedings/ParlaMint-CZ"),
    ],
)
def test_other_parliaments_from_the_bare_download(data, tellers, tmp_path, reference, folder):
    scores = score(data / f"reference/{reference}.jsonl", tellers("link", data / folder), tmp_path)
    assert scores["precision"] >= 0.96
    assert scores["f1"] >= 0.9


def test_british_constituencies(data, tellers, tmp_path):
    run = tellers("link", data / "reference/uk", "--register", data / "registers/uk-members.csv")
    assert score(data / "reference/uk.jsonl", run, tmp_path)["f1"] >= 0.98


def test_hansard_mentions_that_people_labelled(data, tellers):
    """Labels nest, so a link is right if a label that it overlaps has its person, and a label is found likewise."""
    folder, links, labels = data / "proceedings/gold/hansard-entity-linking", [], []
    for gold in sorted((folder / "gold").iterdir()):
        day = gold.name[:10]
        excerpt = (folder / f"text_for_humans/{day}_to_annotate.txt").read_text(encoding="utf-8")
        for label in json.loads(gold.read_bytes())[0]["label"]:
            if not PRONOUN.fullmatch(excerpt[label["start"] : label["end"]].strip()):
                labels.append((day, label["start"], label["end"], label["labels"][0].split("/")[4]))
        sitting = next((data / "proceedings/publicwhip/scrapedxml/debates").glob(f"debates{day}*"))
        run = tellers("link", sitting, "--system", "members", "--register", data / "registers/uk-members.csv")
        links += [(day, *link) for link in links_within(excerpt, run)]

    def agree(one, other):
        return one[0] == other[0] and one[1] < other[2] and other[1] < one[2] and one[3] == other[3]

    right = sum(any(agree(link, label) for label in labels) for link in links)
    found = sum(any(agree(link, label) for link in links) for label in labels)
    print(f"{right} of {len(links)} links are right; {found} of {len(labels)} labels are found")
    assert right / len(links) >= 0.9
    assert found / len(labels) >= 0.8


def links_within(excerpt, run):
    """The excerpt is some paragraphs of the sitting, so a link is placed by the words around it."""
    for speech in map(json.loads, run.stdout.splitlines()):
        for link in filter(lambda link: link["uri"], speech["links"]):
            text, start, end = speech["text"], link["start"], link["end"]
            before = text[max(0, start - 60) : start].rpartition("\n")[2]
            passage = before + text[start : end + 60].partition("\n")[0]
            if (at := excerpt.find(passage)) >= 0:
                yield at + len(before), at + len(before) + end - start, link["uri"].rpartition("/")[2]
