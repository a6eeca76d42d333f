"""Pairs a run's speeches with the gold's, and refuses a run that does not fit: its score would mean nothing."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmark.formats.records import check_word_edges
from benchmark.scoring.identifiers import Translation, Translator
from linkers.errors import BadFile
from linkers.links import Link, LinkedSpeech

MASK = "*"  # ELEVANT hides licensed text with it, so it stands for any character
_SHOWN = 30  # characters of each text, where they differ


@dataclass(frozen=True)
class LinkSet:
    """A run or a gold standard: its `name` in tables, its `file` in messages, and its `speeches`."""

    name: str
    file: str
    speeches: Sequence[LinkedSpeech]
    knowledge_bases: Sequence[Translator] = ()  # of a run: they translate between its identifiers and the gold's
    is_accepted: bool = False  # of a run: it is scored whatever its kind of identifier, as when annotators judged it


class Alignment(NamedTuple):
    speeches: dict[str, LinkedSpeech]  # the run's, by the gold's ids
    notes: list[str]  # where the two do not cover the same speeches


def align_run(run: LinkSet, gold: Sequence[LinkedSpeech], compares_entities: bool = True) -> Alignment:
    """Raises `BadFile` if its speeches, texts or offsets do not fit, or its identifiers cannot be compared."""
    expected = {speech.id: speech for speech in gold}
    ids = [speech.id for speech in run.speeches]
    notes = []
    is_numbered = ids == list(map(str, range(len(gold)))) and set(ids) != expected.keys()
    if is_numbered and any(speech.text for speech in gold):
        ids = list(expected)  # ELEVANT's simple predictions, which the reader had to number
        notes.append("has no ids of its own, so its lines are taken in the gold's order")
    elif len(ids) == len(gold) and expected.keys().isdisjoint(ids) and _are_numbered_tokens(gold):
        ids = list(expected)
        notes.append("is taken in the gold's order, since the gold's documents have no ids")
    shared = {}
    for row, (id, speech) in enumerate(zip(ids, run.speeches, strict=True), 1):
        if id in expected:
            shared[id] = _respaced(speech, expected[id])
            if cause := _misfit(shared[id], expected[id], row):
                raise BadFile(run.file, cause)
    # Under neleval's measures a gold also has every speech of the runs, as a bare id.
    if ({speech.id for speech in gold if speech.text or speech.links} or expected.keys()).isdisjoint(shared):
        example = f": expected an id such as {gold[0].id[:80]!r} but found {ids[0][:80]!r}" if ids and gold else ""
        raise BadFile(run.file, f"it has none of the gold's speeches{example}")
    if extra := len(ids) - len(shared):
        notes.append(f"left out {extra:,} of its {len(ids):,} speeches, which the gold lacks")
    if missing := len(gold) - len(shared):
        notes.append(f"lacks {missing:,} of the gold's {len(gold):,} speeches, whose phrases count as misses")
    if not any(speech.links for speech in shared.values()):
        notes.append("has no links in the gold's speeches")
    check_word_edges(((speech, expected[id].text) for id, speech in shared.items() if not speech.text), run.file)
    if compares_entities:
        translation = Translation(shared, expected, run.knowledge_bases)
        doubt, shared = translation.doubt(), translation.speeches()
        if doubt or translation.gold_asks:
            shared = translation.marked(shared, doubt)
            waiting = [link for speech in shared.values() for link in speech.links if link.may_be]
            if doubt and doubt.is_decisive and not run.is_accepted and (waiting or not translation.gold_asks):
                raise BadFile(run.file, doubt.cause)
            if waiting:
                notes.append(doubt.cause if doubt and not translation.gold_asks else _open_questions(waiting))
    return Alignment(shared, [f"{run.file}: {note}" for note in notes])


def _are_numbered_tokens(gold: Sequence[LinkedSpeech]) -> bool:
    return all(speech.is_tokenised and speech.id == str(number) for number, speech in enumerate(gold))


def _respaced(speech: LinkedSpeech, gold: LinkedSpeech) -> LinkedSpeech:
    """The speech with the gold's text and offsets, if either was made from tokens and only their spaces differ."""
    if speech.text == gold.text or not (speech.is_tokenised or gold.is_tokenised):
        return speech
    if not speech.text or _first_difference("".join(speech.text.split()), "".join(gold.text.split())) is not None:
        return speech
    own, golds = ([at for at, each in enumerate(text) if not each.isspace()] for text in (speech.text, gold.text))
    spans = ((link, bisect_left(own, link.start), bisect_left(own, link.end)) for link in speech.links)
    links = (
        replace(link, start=golds[first], end=golds[last - 1] + 1, phrase="", name_span=None, parts=())
        for link, first, last in spans
        if first < last
    )
    return replace(speech, text=gold.text, links=tuple(links))


def _open_questions(links: Sequence[Link]) -> str:
    linked, valid = (entity.uri[:80] for entity in (links[0].entity, links[0].may_be) if entity)
    return (
        f"{len(links):,} of its links cannot be judged until a person says whether two identifiers name one entity, "
        f"such as {linked!r} and {valid!r}. The project's Entities page asks that for each of its runs"
    )


def unmasked(text: str, other: str) -> str:
    """Two copies of one text, each filling in what the other hides or lacks. If their lengths differ, the first."""
    if len(text) != len(other) or text == other:
        return text or other
    points = _code_points(text)
    return np.where(points == ord(MASK), _code_points(other), points).tobytes().decode("utf-32-le", "surrogatepass")


def _misfit(speech: LinkedSpeech, gold: LinkedSpeech, row: int) -> str:
    """Why a speech's text or offsets do not fit the gold's. Empty if they do."""
    if speech.text and gold.text:
        if (at := _first_difference(gold.text, speech.text)) is not None:
            expected, found = (_excerpt(text, at) for text in (gold.text, speech.text))
            place = f"the text of speech {speech.id!r} in row {row} is not the gold's: at offset {at}"
            return f"{place}, expected {expected} but found {found}"
    elif gold.text:
        for link in speech.links:
            if link.end > len(gold.text):
                place = f"the row with the link at {link.start}-{link.end} of speech {speech.id!r} is past its end"
                return f"{place}: expected offsets within the text's {len(gold.text)} characters but found {link.end}"
            selected = gold.text[link.start : link.end]
            if link.phrase and _first_difference(selected, link.phrase) is not None:
                place = f"the link at {link.start}-{link.end} of speech {speech.id!r} is not at its phrase"
                return f"{place}: expected {_excerpt(link.phrase, 0)} but the text has {_excerpt(selected, 0)}"
    elif speech.text and (end := max((link.end for link in gold.links), default=0)) > len(speech.text):
        place = f"the text of speech {speech.id!r} in row {row} is too short for the gold's phrases"
        return f"{place}: expected at least {end} characters but found {len(speech.text)}"
    return ""


def _first_difference(one: str, other: str) -> int | None:
    if one == other:
        return None
    shortest = min(len(one), len(other))
    ones, others = _code_points(one)[:shortest], _code_points(other)[:shortest]
    differs = (ones != others) & (ones != ord(MASK)) & (others != ord(MASK))
    return int(differs.argmax()) if differs.any() else None if len(one) == len(other) else shortest


def _excerpt(text: str, at: int) -> str:
    return repr(text[at : at + _SHOWN]) if at < len(text) else "the end of the text"


def _code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
