"""Runs a linker on gold's text, and scores it as the lab does: exact spans, and NIL as a label like any other."""

from itertools import groupby

from linkers.debate import Debate, Speech
from linkers.links import linked_speeches
from linkers.systems import Resources, build_linker
from tests.environment import MODELS, SHARED

LINKING = SHARED / "data" / "linking"


def linker(system, kb=None):
    return build_linker(system, Resources(kb=kb, models=MODELS))


def debates(gold, language):
    return [
        Debate(id, tuple(Speech(speech.id, id, speech.speaker, speech.text) for speech in speeches), language=language)
        for id, speeches in groupby(gold, lambda speech: speech.debate)
    ]


def run(linker, gold, language):
    return [speech for debate in debates(gold, language) for speech in linked_speeches(debate, linker.link(debate))]


def items(speeches):
    return {
        (speech.id, link.start, link.end, link.entity and link.entity.uri)
        for speech in speeches
        for link in speech.links
    }


def ratios(found, gold):
    """Precision, recall and F1 of two sets, in percent."""
    right = len(found & gold)
    shares = right / (len(found) or 1), right / len(gold), 2 * right / (len(found) + len(gold))
    return [round(100 * share, 1) for share in shares]


def scores(found, gold):
    found, gold = items(found), items(gold)
    return {
        "spans": ratios({item[:3] for item in found}, {item[:3] for item in gold}),
        "links": ratios(found, gold),
    }
