import bz2
import gzip
import json
import lzma
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmark.formats import is_links_file, parse_links, read_links, reading
from benchmark.formats.reading import name_of
from linkers.errors import BadFile
from linkers.identity import WIKIDATA
from linkers.links import EntityType
from tests.benchmark.formats.examples import GOLD, READ_BACK, written
from tests.environment import ROOT

NIF = '<urn:d#char=0,9> nif:isString "De Kuster" .\n<urn:d#p> nif:referenceContext <urn:d#char=0,9> ; '
WEBANNO = "#FORMAT=WebAnno TSV 3.3\n#T_SP=my.Layer|identifier\n\n\n#Text=De Kuster\n1-1\t0-2\tDe\t_\n"


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def article(*labels):
    return lines({"text": "De Kuster", "labels": [{"span": [3, 9], "entity_id": "Q1", **label} for label in labels]})


def links_of(speeches):
    return [link for speech in speeches for link in speech.links]


@pytest.mark.parametrize("name", READ_BACK)
@pytest.mark.parametrize(
    "save", [gzip.compress, bz2.compress, lzma.compress, lambda content: content.replace(b"\n", b"\r\n")]
)
def test_a_file_is_known_by_its_content(name, save, tmp_path):
    gold = [speech for speech in GOLD if speech.links]
    content = written(name, gold)
    if name == "csv" and save(content).startswith(content[:9]):
        content = content.replace(b"\r\n", b"\n").replace(b".\n=", b". =")  # a line end in a cell is text
    (path := tmp_path / "file.txt").write_bytes(save(content))
    assert is_links_file(path)
    assert read_links(path, gold=True) == parse_links(content, "file", gold=True)


@pytest.mark.parametrize(
    "content",
    [lines({"speaker": "Ada", "text": "Dank u."}), "speaker,text\nAda,Dank u.\n", "<root>nif</root>", "Dank u.", ""],
)
def test_a_conversation_is_no_links_file(content, tmp_path):
    (path := tmp_path / "file.jsonl").write_text(content)
    assert not is_links_file(path)
    assert not is_links_file(tmp_path)


def test_reading_imports_nothing_heavy():
    code = "import sys, benchmark.formats.writing; print({'rdflib', 'spacy', 'numpy', 'lxml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "set()\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Dank u.", "expected links as JSON Lines, NIF"),
        ("d\t0\t2\tQ1\nd\t5\tx\tQ1\n", "line 2: expected a document, a start and an inclusive end"),
        ("d\t5\t2\tQ1\n", "line 1: the link at 5-3 is not a span"),
        ("d\t0\t2\tQ1\tPER\n", "expected a score after the entity 'Q1', found 'PER'"),
        (
            NIF + 'nif:beginIndex 2; nif:endIndex 8; nif:anchorOf "Kuster" .',
            "2-8 should select 'Kuster' but selects ' Kuste'",
        ),
        (NIF + "nif:beginIndex 3; nif:endIndex 12 .", "not a span of its text, which has 9 characters"),
        (NIF + "nif:beginIndex 3 .", "needs a whole number as nif:endIndex"),
        (NIF + "nif:beginIndex", "expected NIF in Turtle"),
        (article({"span": [3, 12]}), "line 1: the link at 3-12 is not a span of its text"),
        (article({"id": 0, "children": [1]}, {"id": 1, "parent": 0, "children": [1]}), "nested in a circle"),
        (article({"id": 0}, {"id": 1, "parent": 0}), 'among the "children" of none'),
        (lines({"predictions": []}), "a run and not a gold standard"),
        (WEBANNO + "1-2\t4-10\tKuster\tQ1\n", "line 7: the token at 4-10 should be 'Kuster' but the text has 'uster'"),
        (WEBANNO + "1-2\t3-9\tKuster\n", "line 7: expected a token's number"),
        (WEBANNO.replace("identifier", "lemma"), "no layer has links"),
        ("speech,start,end,phrase,uri,text\ns,2,8,Kuster,Q1,De Kuster\n", "line 2: the link at 2-8 should select"),
        ("speech, start, end, phrase, uri\ns, 3, 8, Kuster, Q1\n", "3-8 cannot select 'Kuster'; the end is exclusive"),
        ("speech;start;end;uri\n\ns;1.000;1.006;Q1\n", "line 3: expected a number in the column start, found '1.000'"),
        ('speech,start,end,uri\ns,0,2,"Q1\ns,3,9,Q2\n', "line 2: a quote is not closed"),
    ],
)
def test_a_flaw_is_named_with_its_place(content, cause):
    with pytest.raises(BadFile) as raised:
        parse_links(content.encode(), "file", gold=True)
    assert cause in str(raised.value)


@pytest.mark.parametrize("name", READ_BACK)
@settings(max_examples=60)
@given(st.data())
def test_a_damaged_file_gives_a_message_or_speeches(name, drawn):
    content = written(name)
    start = drawn.draw(st.integers(0, len(content)))
    patch = drawn.draw(st.sampled_from([b"", b"\n", b"\t", b'"', b"9", b"-", b"\xff", b"[", b"\0", b"\\"]))
    try:
        speeches = parse_links(
            content[:start] + patch + content[start + drawn.draw(st.integers(0, 40)) :], "file", gold=True
        )
    except BadFile as error:
        assert "\n" not in str(error)
    else:
        assert all(0 <= link.start < link.end for link in links_of(speeches))


def test_a_compressed_file_is_held_to_the_limit(monkeypatch):
    monkeypatch.setattr(reading, "MAX_MEGABYTES", 1)
    with pytest.raises(BadFile, match="larger than the limit of 1 MB"):
        parse_links(gzip.compress(b" " * 3_000_000), "file")
    with pytest.raises(BadFile, match="damaged or cut off"):
        parse_links(gzip.compress(written("jsonl"))[:-20], "file")


def test_a_table_as_a_spreadsheet_saves_it():
    table = (
        "Links of Tuesday;;;;;;\r\n;;;;;;\r\nSpeech;Start;End;URI;Score;Date;Text\r\n"
        "s1;10;16;NIL;;;\r\n;;;;;;\r\ns2;;;;;;Dank u.\r\ns1;3,0;9; Q1 ;0,5;25-10-2012;De Kuster Oxmoor\r\n"
    )
    first, second = parse_links(table.encode("utf-8-sig"), "file")
    assert [(link.start, link.entity and link.entity.uri, link.score) for link in first.links] == [
        (3, "Q1", 0.5),
        (10, None, None),
    ]
    assert (str(first.date), second.text, second.links) == ("2012-10-25", "Dank u.", ())


def test_elevants_simple_form_is_numbered_by_line():
    span = {"start_char": 3, "end_char": 9}
    gold = lines({"title": "a", "text": "De Kuster", "labels": [{**span, "entity_reference": "Q1"}]})
    run = lines({"predictions": [{**span, "entity_reference": "http://aksw.org/notInWiki/Kuster"}]})
    (expected,), (found,) = parse_links(gold.encode(), "gold", gold=True), parse_links(run.encode(), "run")
    assert (expected.id, expected.links[0].entity.uri) == ("0", f"{WIKIDATA}Q1")
    assert (found.id, found.text, found.links[0].entity) == ("0", "", None)


def test_elevants_labels_are_never_taken_for_a_run():
    with pytest.raises(BadFile, match="a gold standard and not a run"):
        parse_links(article({}).encode(), "file")


def test_neleval_counts_the_best_candidate_and_an_inclusive_end():
    (link,) = links_of(parse_links(b"d1\t3\t6\tQ2\t0.1\tPER\tQ1\t0.9\tORG\n", "file"))
    assert (link.start, link.end, link.entity.uri, link.tag) == (3, 7, f"{WIKIDATA}Q1", "ORG")


@pytest.mark.parametrize(
    ("file", "speeches", "phrases", "nils", "mended"),
    [
        ("nif/kore50.ttl", 1, 144, 0, ["58 of its phrases"]),
        ("nif/n3-Reuters-128.ttl", 128, 880, 229, []),
        ("nif/oke2016-eval-task1.ttl", 55, 340, 52, []),
        ("nif/voxel-en-gold.ttl", 94, 1107, 4, []),
        ("neleval/reuters-128/gold.tsv", 128, 880, 257, []),
        ("aida-lab/ner-dev.tsv.bz2", 2580, 5917, 1126, []),
    ],
)
def test_published_files_are_read_with_their_flaws(data, file, speeches, phrases, nils, mended):
    notes = []
    gold = read_links(data / "linking" / file, gold=True, tell=notes.append)
    links = links_of(gold)
    assert (len(gold), len(links), sum(not link.entity for link in links)) == (speeches, phrases, nils)
    assert all(words in note for words, note in zip(mended, notes, strict=True))


def test_voxels_gold_and_run_count_their_offsets_differently_and_still_meet(data):
    gold, run = (read_links(data / f"linking/nif/voxel-en-{name}.ttl") for name in ("gold", "spotlight"))
    assert [(speech.id, speech.text) for speech in gold] == [(speech.id, speech.text) for speech in run]
    assert len({speech.debate for speech in gold}) == 15
    for speech in (gold[1], run[1]):
        assert "White House" in [speech.text[link.start : link.end] for link in speech.links]


def test_inceptions_export_has_its_links_in_a_layer_of_their_own(data):
    (speech,) = read_links(data / "linking/tool-exports/inception-webanno33-wikidata.tsv", gold=True)
    by_span = {(link.start, link.end): link.entity for link in speech.links}
    assert (by_span[71, 77].uri, by_span[71, 77].type) == (f"{WIKIDATA}Q41604", EntityType.PLACE)  # part of a token
    assert by_span[119, 147].uri == f"{WIKIDATA}Q702409"
    assert by_span[44, 55] is None
    assert (3132, 3139) in by_span and (3132, 3148) not in by_span


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("a/rel__2014_.kore50.linked_articles.jsonl", "rel__2014_"),
        ("kore50.benchmark.jsonl", "kore50"),
        ("model.v2.TSV.gz", "model.v2"),
        ("one, two.ttl", "one two"),
    ],
)
def test_a_run_is_named_after_its_file(file, name):
    assert name_of(file) == name
