"""Public gold as it is published: CoNLL in three forms, relative identifiers, orphans and misplaced phrases."""

import datetime
import json
from dataclasses import replace

import pytest

from benchmark import read_links, score
from benchmark.formats import parse_links
from benchmark.formats.pooled import Layer
from benchmark.formats.writing import FORMATS, write_links
from linkers.errors import UserError
from linkers.identity import WIKIDATA
from linkers.links import Entity, EntityType, Link, LinkedSpeech
from linkers.readers.misplaced import MisplacedPhrases

WIKI = "https://en.wikipedia.org/wiki/"
TEXT = "Oslo, Bergen and Bodø (Norway) agree.\nGood."
LINKS = [Link(*span, Entity(f"{WIKIDATA}Q{n}")) for n, span in enumerate([(0, 4), (6, 12), (17, 21), (23, 29)], 1)]
GOLD = [LinkedSpeech("s1", TEXT, tuple(LINKS))]
HIPE = """TOKEN NE-COARSE-LIT NE-COARSE-METO NEL-LIT NEL-METO MISC
#~language~=~en
#~date~=~1790-01-02
#~document_id~=~one
NEW B-loc O Q60|Q1384 _ NoSpaceAfter
- I-loc O Q60|Q1384 _ EndOfLine|NoSpaceAfter
#~segment_iiif_link~=~_
YORK I-loc O Q60|Q1384 _ _
# O O _ _ _
Ada B-pers O NIL _ _

#~hipe2022:document_id~=~two
Oslo B-LOC B-org Q585 Q20 _
Oslo B-LOC O Q585 _ _
""".replace(" ", "\t").replace("~", " ")


def phrases(speeches):
    return [
        (speech.text[link.start : link.end], link.entity and link.entity.uri)
        for speech in speeches
        for link in speech.links
    ]


def written(format, speeches=GOLD):
    return write_links([Layer("gold", speeches, True)], FORMATS[format])[0]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("aida.tsv", [("Norway", WIKI + "Norway"), ("Ada Visser", None), ("OSLO", WIKI + "Oslo")]),
        ("relative-ids.ttl", [("Norway", WIKIDATA + "Q20")]),
        ("orphan-label.benchmark.jsonl", [("Norway", WIKIDATA + "Q20")]),
    ],
)
def test_the_cases(data, name, expected):
    assert phrases(read_links(data.parent / "cases/files" / name, gold=True)) == expected


def test_aida_keeps_neighbours_apart_and_reads_escaped_names():
    rows = '-DOCSTART- (1 A)\n"\nOslo\tB\tOslo\tOslo\nBodo\tB\tBodo\tBod\\u00f8\n-DOCSTART- (2testa B)\nNo\n'
    one, two = speeches = parse_links(rows.encode(), "gold", gold=True)
    assert (one.id, one.text, two.id) == ("1 A", '" Oslo Bodo', "2testa B")
    assert phrases(speeches) == [("Oslo", WIKI + "Oslo"), ("Bodo", WIKI + "Bodø")]


@pytest.mark.parametrize(
    "rows",
    [
        "In\tIN\nOslo\tNNP\tB\tOslo\tOslo\thttp://en.wikipedia.org/wiki/Oslo\t22309\t/m/05l64\n",
        "In\t\t\t\t\t\t\tseen\nOslo\tB\tOslo\tOslo\thttp://en.wikipedia.org/wiki/Oslo\t22309\t/m/05l64\tseen\n",
    ],
)
def test_aida_with_a_column_of_ones_own(rows):
    speeches = parse_links(f"-DOCSTART- (1 A)\n{rows}".encode(), "gold", gold=True)
    assert (speeches[0].text, phrases(speeches)) == ("In Oslo", [("Oslo", WIKI + "Oslo")])


def test_hipe():
    one, two = speeches = parse_links(HIPE.encode(), "gold", gold=True)
    assert (one.id, one.text, one.language, one.date) == ("one", "NEW-YORK # Ada", "en", datetime.date(1790, 1, 2))
    assert phrases(speeches) == [("NEW-YORK", WIKIDATA + "Q60"), ("Ada", None), *[("Oslo", WIKIDATA + "Q585")] * 2]
    assert (two.id, one.links[0].entity.type) == ("two", EntityType.PLACE)


def test_real_hipe_has_a_phrase_for_each_b_tag(data):
    for path in (data / "linking/hipe").glob("*.tsv"):
        rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
        tagged = [row[7] for row in rows if len(row) > 7 and row[1].startswith("B-")]
        found = [uri.removeprefix(WIKIDATA) if uri else "NIL" for _, uri in phrases(read_links(path, gold=True))]
        assert found == tagged


def test_own_conll_scores_against_the_text_that_it_was_written_from():
    conll = parse_links(written("conll"), "gold.conll", gold=True)
    assert phrases(conll) == phrases(GOLD)
    stored = parse_links(written("jsonl", conll), "gold.jsonl", gold=True)
    partial = [replace(GOLD[0], links=tuple(LINKS[1:]))]
    assert score(GOLD, conll, "exact").scores[0].overall[:3] == (4, 0, 0)
    assert score(stored, partial, "exact").scores[0].overall[:3] == (3, 0, 1)
    with pytest.raises(UserError, match="is not the gold's"):
        score([replace(GOLD[0], text=TEXT.replace("agree", "argue"))], conll)


@pytest.mark.parametrize("row", ["Oslo NNP B-NP B-LOC", "Oslo;B;Oslo;Oslo", "Oslo,Q585,B-LOC"])
def test_conll_without_links_or_tabs_is_refused(row):
    with pytest.raises(UserError, match="line 3: expected CoNLL with links"):
        parse_links(f"-DOCSTART- -X- -X- O\n\n{row}\n".encode(), "train.txt", gold=True)


def test_a_title_above_conll_is_no_document_and_accents_are_composed():
    [speech] = parse_links("My gold\n-DOCSTART- (1)\nZoe\u0308\tB\tZoë\t--NME--\n".encode(), "gold", gold=True)
    assert (speech.id, phrases([speech])) == ("1", [("Zoë", None)])


def test_relative_contexts_are_documents():
    turtle = written("nif").decode().replace("urn:tellers:speech:", "").replace(WIKIDATA, "")
    [speech] = parse_links(turtle.encode(), "gold.ttl", gold=True)
    assert (speech.id, phrases([speech])) == ("s1", phrases(GOLD))


def flawed(format, count=2):
    """The gold with its last `count` phrases misplaced."""
    if format == "elevant":  # it quotes no phrases
        article = json.loads(written(format))
        for label in article["labels"][-count:]:
            label["span"][1] += 100
        return json.dumps(article).encode()
    content = written(format).decode()
    for phrase in ("Oslo", "Bergen", "Bodø", "Norway")[-count:]:
        for quoted in (f'"{phrase}"', f",{phrase},"):
            content = content.replace(quoted, quoted.upper())
    return content.encode()


@pytest.mark.parametrize("format", ["jsonl", "csv", "nif", "elevant"])
def test_all_misplaced_phrases_are_listed_and_can_be_left_out(format):
    with pytest.raises(MisplacedPhrases, match=r"2 of its phrases.*--skip-misplaced.* at 17-.* at 23-"):
        parse_links(flawed(format), "gold", gold=True)
    gold = parse_links(flawed(format), "gold", gold=True, skip_misplaced=True)
    assert phrases(gold) == phrases(GOLD)[:2]
    report = score(parse_links(written("jsonl", gold), "gold", gold=True), GOLD)
    assert report.scores[0].overall[:3] == (2, 2, 0)
    assert "without 2 misplaced phrases" in report.notes[0]


@pytest.mark.parametrize(("gold", "count"), [(False, 1), (True, 3)])
def test_a_run_or_a_mostly_misplaced_gold_cannot_go_on(gold, count):
    with pytest.raises(MisplacedPhrases) as raised:
        parse_links(flawed("jsonl", count), "file", gold=gold, skip_misplaced=True)
    assert "skip" not in str(raised.value)


def test_a_missing_file_is_the_users_error(tmp_path):
    for read in (read_links, lambda path: score(GOLD, path), lambda path: score(path, GOLD)):
        with pytest.raises(UserError, match=r"nowhere\.jsonl: No such file"):
            read(tmp_path / "nowhere.jsonl")
