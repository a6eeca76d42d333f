"""The scorer's one idea for speed: cut speeches into clusters that can be scored apart, and score equal ones once.

A cluster is a chain of overlapping gold phrases and links. Its shape is what remains when its offsets and entities are
numbered from zero, which changes no score. Most clusters have the same shape as many others.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from operator import attrgetter
from typing import Any, NamedTuple

from benchmark.measures import Measure, Placing
from benchmark.scoring.scored_links import GOLD, NIL, LinkReducer, ScoredLink, with_parts
from linkers.links import Link, LinkedSpeech

# Sorting by this leaves no trace of the order of a file's links.
_SORT_KEY = attrgetter("start", "end", "group", "run", "entity")
_RUN, _SOURCE = attrgetter("run"), attrgetter("source")
_NO_SOURCE: Any = None
_FIRST_UNCHANGED = ScoredLink._fields.index("counts")


class Shape(NamedTuple):
    """Its links have no `source` or `run`, so that equal links of different runs are judged once."""

    phrases: tuple[ScoredLink, ...]
    links: tuple[ScoredLink, ...]
    run_of: tuple[int, ...]  # for each link


class Cluster(NamedTuple):
    shape: int  # an index of `Clusterer.shapes`
    phrases: tuple[Link, ...]  # in the order of the shape's
    links: tuple[Link, ...]


class SpeechClusters:
    """The clusters of one speech, stored in three flat lists, which take a tenth of the memory of their `Cluster`s."""

    def __init__(self, all_shapes: Sequence[Shape]) -> None:
        self._all_shapes = all_shapes
        self.shapes: list[int] = []
        self._phrases: list[Link] = []
        self._links: list[Link] = []

    def append(self, shape: int, phrases: Iterable[Link], links: Iterable[Link]) -> None:
        self.shapes.append(shape)
        self._phrases += phrases
        self._links += links

    def __iter__(self) -> Iterator[Cluster]:
        phrases, links = iter(self._phrases), iter(self._links)
        for number in self.shapes:
            shape = self._all_shapes[number]
            yield Cluster(number, tuple(islice(phrases, len(shape.phrases))), tuple(islice(links, len(shape.links))))


class Clusterer:
    def __init__(self, reducer: LinkReducer, measure: Measure) -> None:
        self._reducer, self._placing = reducer, measure.placing
        self._numbers: dict[object, int] = {}
        self.shapes: list[Shape] = []

    def cut(self, gold: LinkedSpeech, runs: Iterable[LinkedSpeech]) -> SpeechClusters:
        scored = list(self._reducer.phrases(gold))
        for run, speech in enumerate(runs):
            scored += self._reducer.links(speech, run, gold)
        scored.sort(key=_SORT_KEY)
        reach_further = self._placing is Placing.WORDS or any(root.parts for root in gold.links)
        clusters = SpeechClusters(self.shapes)
        for chain in [scored] if self._placing is Placing.SPEECH else _chains(scored, reach_further):
            phrases: list[ScoredLink] = []
            links: list[ScoredLink] = []
            for link in chain:
                (phrases if link.run == GOLD else links).append(link)
            clusters.append(self._shape_of(phrases, links), map(_SOURCE, phrases), map(_SOURCE, links))
        return clusters

    def _shape_of(self, phrases: list[ScoredLink], links: list[ScoredLink]) -> int:
        renumbered = _renumbered(phrases + links)
        shape = self._numbers.setdefault((*renumbered, *map(_RUN, links)), len(self.shapes))
        if shape == len(self.shapes):
            scored = tuple(ScoredLink(_NO_SOURCE, 0, *fields) for fields in renumbered)
            self.shapes.append(Shape(scored[: len(phrases)], scored[len(phrases) :], tuple(map(_RUN, links))))
        return shape


def _renumbered(links: list[ScoredLink]) -> list[tuple[Any, ...]]:
    """The fields of each link from `start` on, with offsets and entities replaced by small numbers."""
    offsets = set()
    for link in links:
        offsets.add(link.start)
        offsets.add(link.end)
        if link.words:
            offsets.update(link.words)
        if link.name:
            offsets.update(link.name)
    rank = {offset: rank for rank, offset in enumerate(sorted(offsets))}
    numbers: dict[Hashable, Hashable] = {NIL: NIL}
    sets: dict[frozenset[Hashable], frozenset[Hashable]] = {}
    renumbered = []
    for link in links:
        words = link.words and (rank[link.words[0]], rank[link.words[1]])
        name = link.name and (rank[link.name[0]], rank[link.name[1]])
        entity = numbers.setdefault(link.entity, len(numbers))
        if (gold := sets.get(link.gold_entities)) is None:
            gold = frozenset([numbers.setdefault(key, len(numbers)) for key in link.gold_entities])
            sets[link.gold_entities] = gold
        if link.source.parts and link.run == GOLD:
            nested = {other.source: index for index, other in enumerate(links) if other.is_part}
            link = link._replace(parts=tuple(nested[part] for part in link.source.parts))
        unchanged = link[_FIRST_UNCHANGED:]
        renumbered.append((rank[link.start], rank[link.end], link.group, entity, gold, words, name, *unchanged))
    return renumbered


def _chains(links: list[ScoredLink], reach_further: bool) -> Iterator[list[ScoredLink]]:
    """Sorted links, cut wherever nothing before the cut reaches anything after it.

    With `reach_further`, a link also reaches as far as its widened span and its nested labels.
    """
    starts, ends = [link.start for link in links], [link.end for link in links]
    if reach_further:
        for index, link in enumerate(links):
            offsets = [offset for part in with_parts(link.source) for offset in (part.start, part.end)]
            offsets += link.words or ()
            starts[index], ends[index] = min(offsets), max(offsets)
        for index in reversed(range(len(links) - 1)):
            starts[index] = min(starts[index], starts[index + 1])
    first = reach = 0
    for index, (start, end) in enumerate(zip(starts, ends, strict=True)):
        if index and start >= reach:
            yield links[first:index]
            first = index
        if end > reach:
            reach = end
    if links:
        yield links[first:]
