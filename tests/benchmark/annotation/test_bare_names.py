from dataclasses import replace

import pytest

from benchmark.annotation.bare_names import with_bare_names
from benchmark.formats import read_links
from benchmark.formats.pooled import Layer
from benchmark.formats.writing import FORMATS, write_links
from benchmark.measures import MEASURES
from benchmark.scoring import LinkSet, score_runs
from linkers.links import Entity, EntityType, Link, LinkedSpeech
from linkers.specialist.profiles.loading import Profiles

DUTCH = Profiles().choose("NL", "nl")
SMIT = Entity("http://www.wikidata.org/entity/Q1", "Joost Smit", EntityType.PERSON)
BOS = Entity("http://www.wikidata.org/entity/Q2", "Anna Bos", EntityType.PERSON)
GOLD = with_bare_names(LinkedSpeech("1", "Zegt de heer Smit dat?", (Link(5, 17, SMIT),)), DUTCH)


@pytest.mark.parametrize(
    ("language", "phrase", "label", "name"),
    [
        ("nl", "de heer Smit", "Joost Smit", "Smit"),
        ("nl", "De heer De Wit", "Joost de Wit", "De Wit"),
        ("nl", "de heer van der Wal", "Joost van der Wal", "van der Wal"),
        ("nl", "mevrouw Bos-Kramer", "Anna Bos", "Bos-Kramer"),
        ("nl", "collega Joop Smit", "Joost Smit", "Joop Smit"),
        ("nl", "Minister Smit", "Joost Smit", "Smit"),
        ("nl", "minister van Financiën Van Dam", "Joost van Dam", "Van Dam"),
        ("nl", "motie-Smit", "Joost Smit", "Smit"),
        ("nl", "de heer Jansen", None, "Jansen"),
        ("nl", "minister van Financiën", None, None),
        ("nl", "De minister", "Joost de Wit", None),
        ("nl", "minister van Financiën", "Joost van Dam", None),
        ("nl", "mevrouw de Voorzitter", "Anna Bos", None),
        ("nl", "Joost Smit", "Joost Smit", None),
        ("nl", "Joop Smit", "Joost Smit", None),
        ("nl", "De Wit", "Joost de Wit", None),
        ("en", "Mr Pike", "Ann Pike", "Pike"),
        ("en", "the hon. Member for Oxmoor", "Ann Pike", None),
        ("de", "Frau Kollegin Dr. Falk", "Anna Falk", "Falk"),
        ("cs", "pana Vrbatu", "Jan Vrbata", "Vrbatu"),
        ("fi", "edustaja Kivelän", "Aino Kivelä", "Kivelän"),
    ],
)
def test_the_name_in_a_phrase(language, phrase, label, name):
    speech = LinkedSpeech("1", f"- {phrase}.", (Link(2, 2 + len(phrase), label and replace(SMIT, label=label)),))
    [link] = with_bare_names(speech, Profiles().choose("", language)).links
    assert (link.name_span and speech.text[slice(*link.name_span)]) == name


def counts(gold, measure, *links):
    run = LinkSet("run", "run", [replace(GOLD, links=links)])
    found = score_runs(LinkSet("gold", "gold", gold), [run], measure=MEASURES[measure]).scores[0].overall
    return found.tp, found.fp, found.fn


@pytest.mark.parametrize("measure", ["exact", "spans", "elevant", "strong_link_match", "strong_typed_all_match"])
def test_an_exact_measure_takes_the_phrase_or_the_name_and_nothing_between(measure):
    assert counts([GOLD], measure, Link(5, 17, SMIT)) == counts([GOLD], measure, Link(13, 17, SMIT)) == (1, 0, 0)
    assert counts([GOLD], measure, Link(8, 17, SMIT)) == (0, 1, 1)
    assert counts([GOLD], measure, Link(13, 17, BOS)) == ((1, 0, 0) if measure == "spans" else (0, 1, 1))
    assert counts([GOLD], measure, Link(5, 17, SMIT), Link(13, 17, SMIT)) == (1, measure != "elevant", 0)


@pytest.mark.parametrize("outer", [None, SMIT, BOS])
@pytest.mark.parametrize("inner", [None, SMIT, BOS])
def test_elevant_counts_a_name_as_it_does_a_nested_label(outer, inner):
    nested = replace(GOLD, links=(Link(5, 17, SMIT, parts=(Link(13, 17, SMIT),)),))
    links = [link for link in (Link(5, 17, outer), Link(13, 17, inner)) if link.entity]
    assert counts([GOLD], "elevant", *links) == counts([nested], "elevant", *links)


@pytest.mark.parametrize("format", ["jsonl", "csv", "elevant", "nif", "neleval"])
def test_an_export_keeps_the_name_or_says_that_it_cannot(tmp_path, format):
    content, losses = write_links([Layer("gold", [GOLD], is_gold=True)], FORMATS[format])
    (file := tmp_path / f"gold{FORMATS[format].suffix}").write_bytes(content)
    [[link]] = [speech.links for speech in read_links(file, gold=True)]
    is_lost = format in ("nif", "neleval")
    assert (link.name_span, link.parts, "bare names" in losses) == (None if is_lost else (13, 17), (), is_lost)
