"""XML, JSON, TOML and Turtle as editors, Windows and other programs save them."""

import datetime
import json
import shutil
from pathlib import Path

import pytest

from benchmark.formats import parse_links
from benchmark.formats.jsonl import parse_jsonl
from linkers.debate import Role
from linkers.errors import BadFile
from linkers.sources import read_debates, read_sources

SAMPLES = Path(__file__).parents[3] / "fixtures" / "samples"
PROTOCOL = (
    '<?xml version="1.0" encoding="{}"?>\n<dbtplenarprotokoll sitzung-datum="25.01.2024"><sitzungsverlauf><top>\n'
    '<name>Präsidentin Eva Roß:</name><p klasse="J">„Die Fähre“ – bitte.</p>\n'
    "</top></sitzungsverlauf></dbtplenarprotokoll>"
)


def saved(folder: Path, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize(
    ("before", "declared", "encoding"),
    [
        ("\r\n  \r\n", "UTF-8", "utf-8"),
        ("\n", "UTF-8", "utf-8-sig"),
        ("", "ISO-8859-1", "utf-8"),
        ("", "windows-1252", "utf-8"),
        ("", "utf-16", "utf-8"),
        ("", "UTF-8", "utf-16"),
        ("", "ISO-8859-1", "cp1252"),
        ("", "windows-1250", "cp1250"),
    ],
)
def test_xml_is_read_as_it_was_saved(tmp_path, before, declared, encoding):
    [debate] = read_debates(saved(tmp_path, "a.xml", (before + PROTOCOL.format(declared)).encode(encoding)))
    [speech] = debate.speeches
    assert (speech.speaker.name, speech.speaker.role, speech.text) == ("Eva Roß", Role.CHAIR, "„Die Fähre“ – bitte.")


def test_xml_in_an_undeclared_code_page_is_refused_at_its_line(tmp_path):
    with pytest.raises(BadFile, match=r"line 5: .* save it as UTF-8"):
        read_debates(saved(tmp_path, "a.xml", ("\n\n" + PROTOCOL.format("UTF-8")).encode("cp1252")))


MAPPING = 'root = "Minutes"\n[speech]\npath = "//say"\n[speaker]\nname = "@by"\n'


@pytest.mark.parametrize(
    "mapping",
    [MAPPING.lower(), f"```toml\n{MAPPING}```\n", MAPPING.replace(" ", "\xa0"), MAPPING.replace("\n", "\r")],
    ids=["case", "fence", "no-break spaces", "CR"],
)
def test_a_mapping_as_it_was_typed_or_pasted(tmp_path, mapping):
    saved(tmp_path, "a.xml", '<Minutes><say by="Ada">Café.</say></Minutes>')
    saved(tmp_path, "a.toml", mapping)
    [debate] = read_debates(tmp_path, date="2024-01-25", language="en")
    assert [(speech.speaker.name, speech.text) for speech in debate.speeches] == [("Ada", "Café.")]


@pytest.mark.parametrize("suffix", [".xml.txt", ".txt"])
def test_parlamints_lists_that_notepad_renamed(tmp_path, suffix):
    corpus = shutil.copytree(SAMPLES / "parlamint", tmp_path / "corpus")
    for file in list(corpus.glob("*-list*.xml")):
        file.rename(file.with_suffix(suffix))
    (corpus / "notes.txt").write_text("Fetched in May.")
    speakers = [each.speakers for each in read_debates(corpus / "2021")]
    assert speakers == [each.speakers for each in read_debates(SAMPLES / "parlamint" / "2021")]
    assert all(speaker.name for speaker in speakers[0])


def speeches(**link):
    links = [{"start": 0, "end": 5, "uri": "Q1"} | link]
    return [{"id": id, "text": "Tarsk, NaN [café]", "links": links} for id in ("s1", "s2")]


LAYOUTS = {
    "array": json.dumps,
    "indented array": lambda records: json.dumps(records, indent=2),
    "one a line in an array": lambda records: "[\r\n" + ",\r\n".join(map(json.dumps, records)) + "\r\n]\r\n",
    "indented": lambda records: "\n".join(json.dumps(record, indent=2) for record in records),
    "CR": lambda records: "\r".join(map(json.dumps, records)),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_links_in_any_layout_of_json(layout):
    read = parse_links(LAYOUTS[layout](speeches(score=float("nan"))).encode("utf-8-sig"), "run.json")
    assert [(each.id, each.text, each.links[0].end, each.links[0].score) for each in read] == [
        (id, "Tarsk, NaN [café]", 5, None) for id in ("s1", "s2")
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps(speeches(), indent=1)[:-1], "damaged JSON .*cut off"),
        ('\n[{"id": "s1", "text": "",\n"links": []},\n{"id": "s2"}]', 'line 4: a speech needs "text"'),
        ('[{"id": "s1", "text": ""}]\n[{"id": "s2", "text": ""}]', "line 1: damaged JSON"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=["cut off", "line", "two arrays", "deep"],
)
def test_a_flaw_in_an_array_is_refused(content, message):
    with pytest.raises(BadFile, match=message):
        parse_jsonl(content.encode().splitlines(True), "run.json")


def test_values_as_other_programs_write_them():
    record = speeches(start="0", end=5.0, score="0.5")[0] | {"id": 7.0, "date": "23/10/2012", "language": " EN"}
    [speech] = parse_links(json.dumps(record).encode(), "run.jsonl")
    assert (speech.id, speech.date, speech.language) == ("7", datetime.date(2012, 10, 23), "en")
    assert [(link.start, link.end, link.score) for link in speech.links] == [(0, 5, 0.5)]


def test_damaged_json_is_not_passed_off_as_another_kind_of_file(tmp_path):
    [source] = read_sources(saved(tmp_path, "people.json", '// ours\n{"persons": []}'))
    assert "line 1: damaged JSON" in str(source.error)


@pytest.mark.parametrize("role", ["Member.", "Councillor"])
def test_a_seat_in_popolo_as_people_type_it(tmp_path, role):
    seat = {"person_id": "p", "organization_id": "h", "role": role, "start_date": "06.05.2010"}
    people = {"persons": [{"id": "p", "name": "Ada Finch"}], "memberships": [seat]}
    people["organizations"] = [{"id": "h", "name": "Tarsk Council", "classification": "legislature"}]
    [source] = read_sources(saved(tmp_path, "people.json", json.dumps(people)))
    assert [(term.role, term.start) for term in source.terms] == [(Role.MEMBER, datetime.date(2010, 5, 6))]


TURTLE = '''# Café
@prefix nif: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#> .
<urn:a#all> nif:beginIndex 0 ; nif:endIndex 14 ; nif:isString """Café
in Tarsk.""" .
<urn:a#1> nif:referenceContext <urn:a#all> ; nif:beginIndex 8 ; nif:endIndex 13 ; itsrdf:taIdentRef <urn:tarsk> .
'''


def test_turtle_with_the_line_ends_of_windows():
    [speech] = parse_links(TURTLE.replace("\n", "\r\n").encode(), "gold.ttl", gold=True)
    assert [speech.text[link.start : link.end] for link in speech.links] == ["Tarsk"]


def test_turtle_whose_text_counts_its_own_crlf():
    turtle = TURTLE.replace("\n", "\r\n").replace(" 14 ", " 15 ").replace(" 13 ", " 14 ").replace(" 8 ", " 9 ")
    [speech] = parse_links(turtle.encode(), "gold.ttl", gold=True)
    assert (speech.text, speech.links[0].start) == ("Café\r\nin Tarsk.", 9)


@pytest.mark.parametrize(("start", "end", "phrase"), [(8, 13, "Tarsk House"), (8, 13, "Tars"), (0, 5, "Tarsk")])
def test_a_phrase_of_another_length_or_place_can_be_left_out(start, end, phrase):
    flaw = f'<urn:a#2> nif:referenceContext <urn:a#all> ; nif:anchorOf "{phrase}"@en ; nif:beginIndex {start} ; '
    content = f"{TURTLE}{flaw} nif:endIndex {end} .".encode()
    with pytest.raises(BadFile, match="--skip-misplaced"):
        parse_links(content, "gold.ttl", gold=True)
    [speech] = parse_links(content, "gold.ttl", gold=True, skip_misplaced=True)
    assert (len(speech.links), speech.misplaced) == (1, 1)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_elevant_in_any_layout_of_json(layout):
    articles = [{"id": id, "text": "Tarsk", "entity_mentions": [{"span": [0.0, 5.0], "id": "Q1"}]} for id in (0, 1)]
    read = parse_links(LAYOUTS[layout](articles).encode(), "run.json")
    assert [(each.id, link.start, link.end) for each in read for link in each.links] == [("0", 0, 5), ("1", 0, 5)]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_conversation_in_any_layout_of_json(tmp_path, layout):
    turns = [{"speaker": {"name": "Ada"}, "text": "Café."}, {"speaker": "Ben", "text": "No."}]
    [debate] = read_debates(saved(tmp_path, "a.json", LAYOUTS[layout](turns)), date="2024-01-25", language="en")
    assert [(speech.speaker.name, speech.text) for speech in debate.speeches] == [("Ada", "Café."), ("Ben", "No.")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("start", ["# Café\n", ""])
def test_a_file_that_opens_with_a_comment_or_a_prefix(encoding, start):
    [speech] = parse_links((start + TURTLE.partition("\n")[2]).encode(encoding), "gold.ttl", gold=True)
    assert speech.text == "Café\nin Tarsk."
