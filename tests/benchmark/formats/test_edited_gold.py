"""Gold that was edited after it was made gives the same links, or a message that names the cause."""

import json
import unicodedata

import pytest

from benchmark.formats.reading import parse_links
from linkers.errors import BadFile

AIDA = "-DOCSTART- (1)\nAda\tB\tAda Visser\tAda_Visser\nVisser\tI\tAda Visser\tAda_Visser\n1 000\n-DOCSTART- (2)\nYes\n"
TEXT = "Café owners met Ada in Tarsk today."


def read(text, tell=lambda message: None):
    return parse_links(text.encode(), "gold", gold=True, tell=tell)


@pytest.mark.parametrize("start", ["Docstart", " -DOCSTART-", "'-DOCSTART-", "–DOCSTART–", "－ＤＯＣＳＴＡＲＴ－"])
def test_a_mangled_start_of_a_document(start):
    speeches = read(AIDA.replace("-DOCSTART-", start))
    assert [(speech.id, speech.text) for speech in speeches] == [("1", "Ada Visser 1 000"), ("2", "Yes")]


@pytest.mark.parametrize("line", ["Checked by Ada", "#NAME?"])
def test_a_note_is_no_token(line):
    with pytest.raises(BadFile, match="take out a note"):
        read(f"{AIDA}{line}\n")


@pytest.mark.parametrize("row", ["B\t", "I\t", "\t"])
@pytest.mark.parametrize("page", ["Ada_Visser", "--NME--", "Ada_Visser\thttp://en.wikipedia.org/wiki/Ada_Visser"])
def test_a_tab_in_a_mention(row, page):
    with pytest.raises(BadFile, match="a tab splits"):
        read(AIDA.replace("Ada_Visser", page).replace(f"{row}Ada Visser", f"{row}Ada\tVisser"))


def elevant(text, spans=((16, 19), (23, 28))):
    return json.dumps({"id": 0, "text": text, "labels": [{"span": span, "entity_id": "Q1"} for span in spans]})


def jsonl(text):
    return json.dumps({"id": "0", "text": text, "links": [{"start": 16, "end": 19, "uri": "Q1"}]})


@pytest.mark.parametrize("format", [elevant, jsonl])
@pytest.mark.parametrize("text", [f" {TEXT}", unicodedata.normalize("NFD", TEXT)])
def test_a_text_is_put_back_to_fit_its_offsets(format, text):
    told = []
    assert read(format(text), told.append) == read(format(TEXT))
    assert "to fit their offsets: 1" in told[0]


@pytest.mark.parametrize("text", [f" {TEXT}", unicodedata.normalize("NFD", TEXT)])
def test_a_text_that_its_offsets_fit_is_kept(text):
    told = []
    assert read(elevant(text, [(17, 20), (24, 29)]), told.append)[0].text == text
    assert not told


def test_a_shifted_gold_gets_a_message():
    told = []
    read(elevant(f"A {TEXT}"), told.append)
    assert "2 of its 2 links begin or end inside a word" in told[0]


@pytest.mark.parametrize("end, text", [(len(TEXT), TEXT), (len(TEXT) + 1, f" {TEXT}")])
def test_an_evaluation_span_tells_the_length_of_the_counted_text(end, text):
    assert read(json.dumps(json.loads(elevant(f" {TEXT}")) | {"evaluation_span": [0, end]}))[0].text == text
