"""Runs scored against a gold standard. The command and the dashboard both come here."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from benchmark.clusters import Cluster, Clusterer
from benchmark.combinations import Order, Place, every_order, kept_links, single_runs
from benchmark.measures import OVERLAP, TYPES, Counts, Measure, count
from linkers.errors import BadFile
from linkers.links import EntityType, Link, LinkedSpeech


@dataclass(frozen=True)
class LinkSet:
    """A run or a gold standard."""

    name: str
    file: str  # what messages call it
    speeches: Sequence[LinkedSpeech]


@dataclass(frozen=True, eq=False)
class Score:
    """Of one run, or of one preference order of runs."""

    runs: tuple[str, ...]
    by_scene: NDArray[np.int32]  # the gold's scenes in order × TYPES × the fields of `Counts`

    @property
    def name(self) -> str:
        return ",".join(self.runs)

    @cached_property
    def overall(self) -> Counts:
        return Counts(*self.by_scene.sum(axis=(0, 1)).tolist())

    def of_type(self, type: EntityType) -> Counts:
        return Counts(*self.by_scene[:, TYPES.index(type)].sum(axis=0).tolist())


@dataclass(frozen=True)
class Report:
    scores: list[Score]  # the runs in the order given, then their preference orders, shortest first
    notes: list[str]  # where a run and the gold do not cover the same speeches

    @property
    def singles(self) -> list[Score]:
        return [score for score in self.scores if len(score.runs) == 1]

    @property
    def orders(self) -> list[Score]:
        return [score for score in self.scores if len(score.runs) > 1]

    def ranked(self) -> list[Score]:
        """The highest F1 first. Of equals, the order with the fewest runs comes first."""
        return sorted(self.scores, key=lambda score: -(score.overall.f1 or 0))


def score_runs(
    gold: LinkSet,
    runs: Sequence[LinkSet],
    measure: Measure = OVERLAP,
    *,
    require_nil: bool = False,
    with_orders: bool = False,
) -> Report:
    if not _has_something_to_score(gold.speeches, require_nil):
        raise BadFile(gold.file, "this gold has no linked phrase, so there is nothing to score")
    orders = every_order(len(runs)) if with_orders else single_runs(len(runs))
    texts = {speech.id: speech.text for speech in gold.speeches}
    links = [_links_by_speech(run, texts) for run in runs]

    clusterer = Clusterer(gold.speeches, require_nil)
    scenes: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for speech in gold.speeches:
        scene = (speech.debate, speech.scene) if speech.scene else (speech.id,)
        scenes[scene] += clusterer.cut(speech.links, [run.get(speech.id, ()) for run in links])

    outcomes, outcome_of = _outcomes(clusterer.clusters, orders, measure)
    by_scene = np.zeros((len(orders), len(scenes), len(TYPES), len(Counts._fields)), np.int32)
    for scene_number, clusters in enumerate(scenes.values()):
        by_scene[:, scene_number] = outcomes[outcome_of[clusters]].sum(axis=0, dtype=np.int32)
    return Report(
        scores=[
            Score(tuple(runs[run].name for run in order), counts)
            for order, counts in zip(orders, by_scene, strict=True)
        ],
        notes=[note for run in runs for note in _coverage_notes(run, texts)],
    )


def _has_something_to_score(gold: Sequence[LinkedSpeech], require_nil: bool) -> bool:
    phrases = (link for speech in gold for link in speech.links if not link.rejected and not link.abstains)
    return any(require_nil or phrase.entity for phrase in phrases)


def _outcomes(
    clusters: Sequence[Cluster], orders: Sequence[Order], measure: Measure
) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """The counts that clusters can yield, and for each cluster and order the index of the one that it does."""
    selections_at: dict[tuple[Place, ...], tuple[list[int], NDArray[np.intp]]] = {}
    outcomes: list[list[int]] = []
    outcome_of = np.empty((len(clusters), len(orders)), np.intp)
    for number, cluster in enumerate(clusters):
        places = tuple((claim.start, claim.end, claim.run, claim.has_entity) for claim in cluster.claims)
        if places not in selections_at:
            distinct: dict[int, int] = {}
            indexes = [distinct.setdefault(kept, len(distinct)) for kept in kept_links(places, orders)]
            selections_at[places] = list(distinct), np.array(indexes, np.intp)
        selections, selection_of = selections_at[places]
        outcome_of[number] = len(outcomes) + selection_of
        outcomes += count(cluster, selections, measure)
    return np.array(outcomes, np.int32).reshape(-1, len(TYPES), len(Counts._fields)), outcome_of


def _links_by_speech(run: LinkSet, texts: dict[str, str]) -> dict[str, Sequence[Link]]:
    for speech in run.speeches:
        if (expected := texts.get(speech.id, speech.text)) != speech.text:
            at = next(at for at, (one, other) in enumerate(zip_longest(expected, speech.text)) if one != other)
            raise BadFile(
                run.file,
                f"the text of speech {speech.id!r} is not the gold's: at offset {at}, "
                f"expected {expected[at : at + 30]!r} but found {speech.text[at : at + 30]!r}",
            )
    return {speech.id: speech.links for speech in run.speeches}


def _coverage_notes(run: LinkSet, texts: dict[str, str]) -> list[str]:
    shared = [speech for speech in run.speeches if speech.id in texts]
    notes = []
    if extra := len(run.speeches) - len(shared):
        notes.append(f"left out {extra:,} of its {len(run.speeches):,} speeches, which the gold lacks")
    if missing := len(texts) - len(shared):
        notes.append(f"lacks {missing:,} of the gold's {len(texts):,} speeches, whose phrases count as misses")
    if shared and not any(speech.links for speech in shared):
        notes.append("has no links in the gold's speeches")
    return [f"{run.file}: {note}" for note in notes]
