"""Each export, opened by the other side's own reader."""

import csv
import io
import json
import subprocess
import sys
from dataclasses import replace

import pytest
from lxml import etree

from benchmark.formats.pooled import LABEL_STUDIO_CONFIG, Layer
from benchmark.formats.spreadsheet import csv_bytes, unguarded
from benchmark.formats.writing import FORMATS, write_links
from linkers.links import Link, LinkedSpeech
from tests.benchmark.formats.examples import GOLD, RUN, TEXT, written

PHRASES = ["Kustpartij", "Joost Smit", "Oxmoor", "Wim [Plas]"]
NELEVAL = (  # it predates Python 3.10
    "import collections, collections.abc; collections.Sequence = collections.abc.Sequence\n"
    "from neleval.__main__ import main; main()"
)


def pooled(name):
    return write_links([Layer("gold", GOLD, True), Layer("parties", RUN)], FORMATS[name])[0]


def test_neleval_scores_the_export(tmp_path):
    (gold := tmp_path / "gold.tsv").write_bytes(written("neleval"))
    (run := tmp_path / "run.tsv").write_bytes(written("neleval", RUN, gold=False))
    command = [sys.executable, "-c", NELEVAL, "evaluate", "-m", "all-tagging", "-f", "json", "-g", gold, run]
    scores = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    counts = {measure: [score[key] for key in ("ptp", "fp", "fn")] for measure, score in scores.items()}
    assert counts["strong_link_match"] == [1, 2, 2]
    assert counts["strong_mention_match"] == [2, 1, 2]
    assert counts["strong_nil_match"] == [0, 0, 1]


def test_rdflib_finds_each_phrase_at_its_offsets():
    from rdflib import Graph

    rows = (
        Graph()
        .parse(data=written("nif"), format="turtle")
        .query(
            """SELECT ?anchor ?uri WHERE {
            ?phrase nif:referenceContext/nif:isString ?text; nif:beginIndex ?start; nif:endIndex ?end;
                nif:anchorOf ?anchor; itsrdf:taIdentRef ?uri.
            FILTER (SUBSTR(?text, ?start + 1, ?end - ?start) = ?anchor) }"""
        )
    )
    found = {(str(anchor), str(uri).rpartition("/")[2]) for anchor, uri in rows}
    assert {anchor for anchor, _ in found} == set(PHRASES)
    assert {("Joost Smit", "Q900001"), ("Oxmoor", "Q900003"), ("Oxmoor", "Q900004")} < found


def test_a_webanno_parser_finds_each_phrase(tmp_path):
    from web_anno_tsv import open_web_anno_tsv

    # This parser predates sentence ids, and does not unescape tokens.
    text = TEXT.translate(str.maketrans("[]|", "()/"))
    lines = written("webanno", [replace(GOLD[0], text=text), GOLD[1]]).decode().splitlines(keepends=True)
    (path := tmp_path / "gold.tsv").write_text("".join(line for line in lines if "#Sentence.id" not in line), "utf-8")
    with open_web_anno_tsv(path) as file:
        first, second = file
    assert (first.text, second.text) == (text, "Dank u.")
    assert {(TEXT[mark.start : mark.stop], mark.label) for mark in first.annotations} == {
        *zip(PHRASES, ["ORG", "PER", "LOC", "ENT"], strict=True),
        ("Oxmoor", "ENT"),
    }


def test_spacy_loads_the_docbin():
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    first, second = DocBin().from_bytes(written("spacy")).get_docs(Vocab())
    assert (first.text, first.user_data["id"], second.text) == (TEXT, "d1.1.1", "Dank u.")
    ids = ["Q900002", "Q900001", "Q900003", "NIL"]
    assert [(span.text, span.kb_id_) for span in first.ents] == list(zip(PHRASES, ids, strict=True))
    assert [span.kb_id_ for span in first.spans["links"] if span.text == "Oxmoor"] == ["Q900003", "Q900004"]


def test_spacy_converts_the_conll():
    from spacy.training.converters import conll_ner_to_docs

    first, second = conll_ner_to_docs(written("conll").decode(), n_sents=0, no_print=True)
    assert [(span.text, span.label_, span[-1].tag_) for span in first.ents] == [
        ("Kustpartij", "ORG", "Q900002"),
        ("Joost Smit", "PER", "Q900001"),
        ("Oxmoor", "LOC", "Q900003"),
        ("Wim [ Plas ]", "ENT", "--NME--"),
    ]
    assert (len(list(first.sents)), second.text.split()) == (2, ["Dank", "u", "."])


def test_the_xml_has_the_text_with_all_annotations_pooled_in():
    speech = etree.fromstring(pooled("xml")).find("debate[@id='d1']/scene[@department='Finance']/speech")
    assert "".join(speech.find("text").itertext()) == TEXT
    assert speech.xpath("text/phrase/text()") == [*PHRASES, "vandaag"]
    of_smit = speech.xpath("*[@phrase = ../text/phrase[. = 'Joost Smit']/@id]")
    assert [(one.tag, TEXT[int(one.get("start")) : int(one.get("end"))]) for one in of_smit] == [
        ("gold", "Joost Smit"),
        ("annotation", "Smit"),
    ]


def test_a_speech_that_is_all_one_phrase_gains_no_space_in_the_xml():
    xml = etree.fromstring(written("xml", [LinkedSpeech("s", "Smit", (Link(0, 4, None),))]))
    assert "".join(xml.find(".//text").itertext()) == "Smit"


def test_label_studios_tasks_fit_their_configuration():
    config = etree.fromstring(LABEL_STUDIO_CONFIG)
    task, _ = json.loads(pooled("label-studio"))
    (gold,), (run,) = task["annotations"], task["predictions"]
    assert run["model_version"] == "parties"
    for result in gold["result"] + run["result"]:
        control = config.find(f"*[@name='{result['from_name']}']")
        assert (control.tag.lower(), control.get("toName")) == (result["type"], result["to_name"])
        assert set(result["value"].get("labels", ())) <= set(control.xpath("Label/@value"))
    spans = [result["value"] for result in gold["result"] if result["type"] == "labels"]
    assert [task["data"]["text"][span["start"] : span["end"]] for span in spans] == [*PHRASES, "vandaag"]


@pytest.mark.parametrize("text", ["=1+1", "+31", "-x", "@SUM(A1)", " =1", "\t=1", "'=1"])
def test_a_spreadsheet_runs_no_cell(text):
    (row,) = csv.reader(io.StringIO(csv_bytes([[text, -0.5, "'s-Zee"]]).decode("utf-8-sig")))
    assert row == [f"'{text}", "-0.5", "'s-Zee"]
    assert list(map(unguarded, row)) == [text, "-0.5", "'s-Zee"]
