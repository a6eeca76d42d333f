"""Tables of speaker and text, and plain text."""

import csv
import shutil
from datetime import date

import pytest

from linkers.debate import Role
from linkers.readers.proceedings.plaintext import PASSAGE_WORDS
from linkers.sources import MissingDate, read_sources
from tests.samples import SAMPLES, SITTING, debate_of, edited, source_of

COUNCIL, HEARING, INTERVIEW = sorted((SAMPLES / "conversations").iterdir())
DAY = date(2001, 2, 3)


def written(folder, name, text):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / name


def turns(debate):
    return [(speech.speaker.name, speech.text) for speech in debate.speeches]


def test_a_csv_has_a_debate_for_each_date_and_title():
    dues, lamps = source_of(COUNCIL).debates
    assert (dues.title, dues.date, lamps.date, lamps.language) == (
        "Harbour dues",
        date(2020, 1, 14),
        date(2020, 2, 11),
        "en",
    )
    assert dues.speeches[1].text == "They are too high, and rising.\nBoats are leaving."
    assert [(each.role, each.party, each.address) for each in dues.speakers] == [
        (Role.CHAIR, "", ""),
        (Role.UNKNOWN, "Shore Party", "councillor"),
    ]


@pytest.mark.parametrize("separator", ";\t|")
def test_a_csv_as_a_spreadsheet_saves_it(tmp_path, separator):
    with COUNCIL.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    rows[0][0], rows[2][0] = "14/01/2020", "11/02/2020"
    with (tmp_path / "minutes.txt").open("w", encoding="utf-8-sig", newline="") as file:
        header = [name.replace("speaker", "speaker name").title() for name in header]
        csv.writer(file, delimiter=separator).writerows([["Minutes"], [], header, rows[0], [""] * 7, *rows[1:]])
    assert source_of(tmp_path / "minutes.txt").debates == source_of(COUNCIL).debates


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        ("a.csv", "speaker,text\nAda,Yes\nBen,No, never\n", 3, "more cells than columns"),
        ("a.csv", 'speaker,text\nAda,"Yes\nBen,No\n', 2, "quote is not closed"),
        ("a.csv", "speaker,text,text\nAda,Yes,No\n", 1, "two columns"),
        ("a.csv", "speaker,text,date\nAda,Yes,03/04/2012\n", 2, "which is the day"),
        ("a.csv", "speaker,text,date\nAda,Yes,2012\n", 2, "not one day"),
        ("a.jsonl", '{"speaker": "Ada", "text": "Yes"}\n{"speaker": "Ben", "te', 2, "damaged JSON at column"),
        ("a.jsonl", '{"speaker": "Ada", "text": "Yes"}\n[1]', 2, "an object with a text"),
        ("a.txt", b"Ada: Yes\n\0", 2, "binary data"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, name, text, line, cause):
    error = source_of(written(tmp_path, name, text), date=DAY).error
    assert error.line == line and cause in error.cause


def test_a_debate_does_not_take_the_date_of_the_one_above(tmp_path):
    table = written(tmp_path, "a.csv", "debate,date,speaker,text\n1,2020-01-01,Ada,Yes\n2,,Ben,No\n")
    assert isinstance(source_of(table).error, MissingDate)


def test_json_lines():
    debate = debate_of(HEARING)
    assert turns(debate) == [
        ("Nora Saltmarsh", "Why was the ferry late?"),
        ("Edwin Tidewell", "Fog.\nAnd then more fog."),
    ]
    assert (debate.speakers[1].role, debate.speakers[1].portfolio) == (Role.MINISTER, "Harbours")


@pytest.mark.parametrize(
    ("name", "text"), [("a.csv", "text,speaker\n{},Ada"), ("a.jsonl", '{"text": "{}", "speaker": "Ada"}')]
)
def test_a_long_speech_fits_in_a_table(tmp_path, name, text):
    speech = "word " * 50_000 + "end"
    assert turns(debate_of(written(tmp_path, name, text.replace("{}", speech)), date=DAY)) == [("Ada", speech)]


def test_a_transcript_loses_its_labels_and_notes():
    debate = debate_of(INTERVIEW)
    assert (debate.title, debate.date, debate.language) == ("A keeper remembers", date(2020, 4, 7), "en")
    assert turns(debate) == [
        ("Interviewer", "When did you come to the lighthouse?"),
        (
            "Edwin Tidewell",
            "I came in the winter of the great storm, when the causeway was under water for a week.\n"
            "My point is this: nobody else would go.",
        ),
        ("Interviewer", "And you stayed?"),
        ("Edwin Tidewell", "Thirty years."),
    ]
    assert [speaker.party for speaker in debate.speakers] == ["", "Shore Party"]


def test_prose_is_kept_whole_in_scenes_and_its_date_is_not_taken_from_its_name(tmp_path):
    paragraphs = ["Note: one label makes no conversation.", "Word " * PASSAGE_WORDS + "end.", "The rest."]
    path = written(tmp_path, "2012-10-02.txt", "\r\n\r\n".join(paragraphs))
    assert isinstance(source_of(path).error, MissingDate)
    debate = debate_of(path, date=DAY)
    assert turns(debate) == [("", "\n".join(paragraphs[:2])), ("", "The rest.")]
    assert len(debate.scenes) == 2


def test_a_conversation_is_known_by_how_it_begins_not_by_its_files_name(tmp_path):
    assert debate_of(shutil.copy(INTERVIEW, tmp_path / "renamed.txt")) == debate_of(INTERVIEW)
    assert debate_of(edited(INTERVIEW, tmp_path, {"lighthouse": "mill"})).id != debate_of(INTERVIEW).id


def test_notes_and_copies_in_a_download_are_not_debates(tmp_path):
    copies = [SITTING.stem + ending for ending in (".txt", "-meta.tsv", ".conllu")]
    for name in ("README.txt", "00README.txt", "LICENSE", "licence-en.txt", "COPYING.txt", "notes.md", *copies):
        written(tmp_path, name, "Ada: Yes.\nBen: No.\n")
    assert all(source.skipped for source in read_sources([tmp_path], date=DAY))
    assert debate_of(tmp_path / "notes.md", date=DAY).speeches
