"""A load hides a stored debate only behind a version of itself."""

from dataclasses import replace
from pathlib import Path

import pytest

from annotator.corpus.debates import corpus_debates, search_debates, store_debates
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import Debate, LoadedFile
from linkers.readers.proceedings.scenes import with_id
from linkers.sources import read_debates
from tests.environment import FIXTURES
from tests.samples import SITTING, edited, ods

pytestmark = pytest.mark.django_db

MESSY = FIXTURES / "messy"
ANN, BOB = MESSY / "interview-Ann.txt", MESSY / "interview-Bob.txt"


def load(*paths):
    perform_load(job := create_load(list(paths), "files"))
    return job


@pytest.mark.parametrize("loads", [[[ANN], [BOB]], [[ANN, BOB]], [[BOB], [ANN, BOB]]])
def test_interviews_that_open_alike_are_both_kept_and_can_be_corrected(loads, tmp_path):
    for paths in loads:
        load(*paths)
    assert {load(*paths).message for paths in ([ANN], [BOB], [BOB, ANN])} == {"Nothing new."}
    assert (corpus_debates().count(), Debate.objects.count()) == (2, 2)
    load(edited(BOB, tmp_path, {"thirty": "forty"}))
    endings = {debate.speeches.latest("position").text for debate in corpus_debates()}
    assert endings == {"I farm sheep near Oxmoor.", "I ran the ferry for forty years."}


def test_a_debate_that_an_earlier_version_read_otherwise_is_not_stored_twice():
    [debate] = read_debates(path := MESSY / "stray-quotes.tsv")
    first, _, last = debate.speeches
    misread = replace(debate, speeches=(replace(first, text="Never\n2012-10-03 en A Lee A pipe of 12"), last))
    store_debates([with_id(misread, "text-0123456789ab")], create_load([path], "0.1.0"), path.name, None)
    load(path)
    assert [(row.key, row.speeches.count()) for row in corpus_debates()] == [("text-0123456789ab", 3)]
    assert load(path).message == "Nothing new."


def test_an_excerpt_does_not_replace_the_whole(tmp_path):
    load(edited(SITTING, tmp_path, {"</seg>": " More words." * 100 + "</seg>"}))
    whole = list(corpus_debates())
    (excerpt := tmp_path / SITTING.name.replace(".xml", ".ana.xml")).write_bytes(SITTING.read_bytes())
    assert load(excerpt).files.get().outcome == LoadedFile.Outcome.SUPERSEDED
    assert list(corpus_debates()) == whole


@pytest.mark.parametrize("query", ["6 Nov 2012", "duinhof nov 2012", "cafe", "CAFÉ", "06-11-2012 joost"])
def test_search_takes_a_printed_date_and_needs_no_accents(query):
    load(MESSY / "conv.csv")
    assert [debate.title for debate in search_debates(query)] == ["Café's"]
    assert [debate.title for debate in search_debates("daniel")] == ["Havengeld"]


def test_sheets_of_one_name_in_two_workbooks_are_two_files(tmp_path):
    opening = "".join(f"2024-01-16,en,{name},Good morning.\n" for name in ["Interviewer", "Respondent"] * 5)
    for name, story in (("ann", "I farm sheep near Oxmoor."), ("bob", "I ran the ferry for years.")):
        sheet = f"date,language,speaker,text\n{opening}2024-01-16,en,Respondent,{story}\n"
        job = load(ods(tmp_path / f"{name}.ods", Sheet1=sheet, Notes="Taped\n"))
        assert job.message.startswith("Added 1 debate.")
    assert sorted(Path(row.file).parts for row in corpus_debates()) == [("ann.ods", "Sheet1"), ("bob.ods", "Sheet1")]
