"""Corrected minutes replace the earlier ones, and nothing else does."""

import pytest

from annotator.corpus.debates import corpus_debates
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.registers import current_files, stored_terms
from annotator.rounds.corpus_removal import undo_load

pytestmark = pytest.mark.django_db

MINUTES = """Date,Language,Parliament,Role,Speaker,Party,Text
2024-01-11,en,GB,member,Ann Lee,Shore,Will the council repair the harbour wall before the winter storms flood the quay?
2024-01-11,en,GB,member,Bob Reed,Moor,We set money aside for it and work will start in the second week of September.
2024-01-11,en,GB,member,Cy Holt,Moor,The crews ask that the slipway stays open while the men are at work on the wall.
2024-01-11,en,GB,member,Ann Lee,Shore,Then I withdraw my motion on the harbour.
2024-03-07,en,GB,member,Di Marsh,Shore,I open the meeting on the school.
"""


@pytest.fixture
def load(tmp_path):
    def load(name, text):
        (tmp_path / name).write_text(text)
        perform_load(made := create_load([tmp_path / name], name))
        assert made.status == "finished", made.message
        return made

    return load


def said():
    return {
        (str(debate.date), speech.speaker.name, speech.text)
        for debate in corpus_debates()
        for speech in debate.speeches.all()
    }


def speakers():
    return sorted((term.name, term.party, str(term.start)) for term in stored_terms(f.pk for f in current_files(False)))


@pytest.mark.parametrize(
    ("name", "corrections"),
    [
        (name, corrections)
        for name in ("minutes.csv", "minutes (corrected).csv")
        for corrections in ({"winter": "autumn"}, {"Bob Reed": "Bob Reid"}, {"winter": "autumn", "Reed": "Reid"})
    ]
    + [("minutes.csv", {"2024-01-11": "2024-01-12"})],
    ids=str,
)
def test_a_correction_gives_what_a_first_load_of_it_would_and_can_be_undone(load, name, corrections):
    corrected = MINUTES
    for old, new in corrections.items():
        corrected = corrected.replace(old, new)
    alone = load(name, corrected)
    wanted = said(), speakers()
    undo_load(alone)

    load("minutes.csv", MINUTES)
    before = said(), speakers()
    correction = load(name, corrected)
    assert (said(), speakers()) == wanted != before
    assert correction.files.get().detail.endswith("in place of the earlier version in minutes.csv")
    assert load(name, corrected).message == "Nothing new."
    undo_load(correction)
    assert (said(), speakers()) == before


def test_two_corrections_leave_no_misspelt_speaker(load):
    load("minutes.csv", MINUTES)
    load("minutes.csv", first := MINUTES.replace("winter", "autumn"))
    load("minutes.csv", first := first.replace("Reed", "Reid"))
    load("minutes.csv", first.replace("Marsh", "March"))
    assert [name for name, *_ in speakers()] == ["Ann Lee", "Bob Reid", "Cy Holt", "Di March"]


def test_a_routine_meeting_replaces_no_other(load):
    load("minutes.csv", MINUTES)
    load("minutes.csv", MINUTES.replace("2024", "2025").replace("September", "October"))
    assert corpus_debates().count() == 4


@pytest.mark.parametrize("second", ["Guest: No.", "Ida Moss: Yes."])
def test_an_interview_from_the_same_script_replaces_no_other(load, second):
    script = "Date: 7 April 2020\nLanguage: en\nTitle: {}\n\nInterviewer: {}\n{}\n"
    question = MINUTES.replace(",", " ").replace("\n", " ")
    load("one.txt", script.format("One", question, "Guest: Yes."))
    load("two.txt", script.format("Two", question, second))
    assert corpus_debates().count() == 2
