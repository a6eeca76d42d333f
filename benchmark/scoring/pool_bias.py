"""Which runs found which phrases. A pooled gold holds what its systems found, and so favours those systems."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from benchmark.measures import Nil
from benchmark.pooling import overlap_groups
from benchmark.scoring.report import Report, score_runs
from linkers.errors import BadFile
from linkers.links import Link, LinkedSpeech, Span


class SpeechSpan(NamedTuple):
    speech: int  # in the gold's order
    start: int
    end: int


def pooled_phrases(report: Report) -> Iterator[tuple[SpeechSpan, set[str]]]:
    """The runs' overlapping links joined into phrases, each with the runs that link it to an entity."""
    for number, speech in enumerate(report.gold.speeches):
        links = [(link, run.name) for run in report.runs for link in _linked(run.speeches[number])]
        if annotated := speech.evaluation_span:
            links = [(link, name) for link, name in links if annotated[0] <= link.start and link.end <= annotated[1]]
        for start, end, names in overlap_groups(links):
            yield SpeechSpan(number, start, end), set(names)


def unfound_phrases(report: Report) -> list[SpeechSpan]:
    """The gold's linked phrases that no run's link overlaps."""
    places = []
    for number, speech in enumerate(report.gold.speeches):
        is_found = _touching(link for run in report.runs for link in _linked(run.speeches[number]))
        places += [SpeechSpan(number, link.start, link.end) for link in required_phrases(speech) if not is_found(link)]
    return places


def required_phrases(speech: LinkedSpeech) -> list[Link]:
    return [link for link in _linked(speech) if not link.optional]


def left_out_of_the_pool(report: Report, name: str, pooled: Collection[str]) -> Report | None:
    """One run, scored without the gold phrases that it alone brought to the pool. None if that leaves no gold."""
    run = next(run for run in report.runs if run.name == name)
    others = [other for other in report.runs if other.name in pooled and other is not run]
    speeches = []
    for speech, own, *rest in zip(
        report.gold.speeches, run.speeches, *(other.speeches for other in others), strict=True
    ):
        is_own, is_shared = _touching(own.links), _touching(link for other in rest for link in other.links)
        speeches.append(
            replace(speech, links=tuple(link for link in speech.links if is_shared(link) or not is_own(link)))
        )
    gold = replace(report.gold, speeches=speeches)
    try:
        return score_runs(gold, [run], report.measure, require_nil=report.nil is Nil.REQUIRE)
    except BadFile:  # the run is known to fit, so the gold is empty
        return None


def _linked(speech: LinkedSpeech) -> Sequence[Link]:
    return [link for link in speech.links if link.entity]


def _touching(links: Iterable[Span]) -> Callable[[Span], bool]:
    """A function that says whether a span overlaps any of the links."""
    spans = sorted((link.start, link.end) for link in links)
    reaches = [0, *accumulate((end for _, end in spans), max)]
    return lambda span: reaches[bisect_left(spans, (span.end, 0))] > span.start
