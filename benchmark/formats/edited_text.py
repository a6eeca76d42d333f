"""Finds the text in which a file's offsets were counted, where it has since been padded or decomposed."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from benchmark.formats.records import in_word
from linkers.debate import one_line
from linkers.links import LinkedSpeech

REPAIRED = "texts that were trimmed, or had their accents composed, to fit their offsets"


class QuotedSpan(NamedTuple):
    start: int
    end: int
    phrase: str  # empty if the table does not quote it


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


_REPAIRS: tuple[Callable[[str], str], ...] = (str, _composed, str.strip, lambda text: _composed(text).strip())


def is_edited(text: str) -> bool:
    """Whether a repair would change it."""
    return _REPAIRS[-1](text) != text


def counted_texts(speeches: Mapping[str, tuple[str, Sequence[QuotedSpan]]]) -> dict[str, str]:
    """Each text in the form that most of its spans fit. A tie goes by the other texts, then to the text as it is."""
    flaws = {id: [_misfits(repair(text), spans) for repair in _REPAIRS] for id, (text, spans) in speeches.items()}
    totals = list(map(sum, zip(*flaws.values(), strict=True)))
    best = {id: min(zip(counts, totals, range(len(_REPAIRS)), strict=True))[-1] for id, counts in flaws.items()}
    return {id: _REPAIRS[best[id]](text) for id, (text, _) in speeches.items()}


def with_counted_texts(speeches: list[LinkedSpeech], file: str, tell: Callable[[str], None]) -> list[LinkedSpeech]:
    """Puts back the texts whose links quote no phrases. The others were checked against their phrases."""
    edited = {
        speech.id: (speech.text, [QuotedSpan(link.start, link.end, "") for link in speech.links])
        for speech in speeches
        if is_edited(speech.text) and not any(link.phrase for link in speech.links)
    }
    texts = counted_texts(edited)
    counted = [_with_text(speech, texts.get(speech.id, speech.text)) for speech in speeches]
    if repaired := sum(new is not old for new, old in zip(counted, speeches, strict=True)):
        tell(f"{file}: {REPAIRED}: {repaired:,}")
    return counted


def _with_text(speech: LinkedSpeech, text: str) -> LinkedSpeech:
    """Unchanged unless `text` holds every link, and has the length of any evaluation span."""
    fits = speech.evaluation_span in (None, (0, len(text))) and all(link.end <= len(text) for link in speech.links)
    return replace(speech, text=text, evaluation_span=None) if fits and text != speech.text else speech


def counted_phrase(span: QuotedSpan, text: str | None) -> str:
    """The phrase as its offsets count it, if it differs from that only in white space or in how accents are stored."""
    if text is None:
        forms = (repair(span.phrase) for repair in _REPAIRS)
        return next((form for form in forms if len(form) == span.end - span.start), span.phrase)
    return text[span.start : span.end] if span.phrase and not _misfits(text, [span]) else span.phrase


def _misfits(text: str, spans: Sequence[QuotedSpan]) -> int:
    return sum(not _fits(text, *span) for span in spans)


def _fits(text: str, start: int, end: int, phrase: str) -> bool:
    if (found := text[start:end]) == phrase:
        return bool(found)
    if end > len(text) or found != found.strip() or any(map(unicodedata.combining, found[:1] + text[end : end + 1])):
        return False
    return one_line(found) == one_line(phrase) if phrase else not (in_word(text, start) or in_word(text, end))
