"""Fits the learned combination, and cross-validates it: "The learned combination" in docs/measures.md."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmark.measures import Nil
from benchmark.parts import WHOLE
from benchmark.scoring.alignment import LinkSet, unmasked
from benchmark.scoring.clusters import Cluster
from benchmark.scoring.combinations import Kept
from benchmark.scoring.counts import f1_of
from benchmark.scoring.tally import ScoreTally
from linkers.combination import ENTITY, MEMORY, Combination, ProposedLink, proposals, proposed_by
from linkers.links import Link

FOLDS = 20
_INVERSE_PENALTY = 0.3  # scikit-learn's C
# A larger scale is a smaller penalty: for particular words and entities, which are rare, and for trust in each run.
_MEMORY_SCALE, _RUN_SCALE = 2, 3
_USUAL_GAIN = 0.06  # in F1, over the best single run

LinkKey = tuple[int, int, int, str]  # a run, a span and a URI


class _Example(NamedTuple):
    debate: int
    proposal: ProposedLink
    is_right: bool


class Learner:
    """Learns from a tally's gold which of its runs' links to keep."""

    def __init__(self, tally: ScoreTally, runs: Sequence[LinkSet], nil: Nil) -> None:
        self._tally, self._runs, self._keeps_nils = tally, runs, nil is not Nil.IGNORE

    @cached_property
    def combination(self) -> Combination:
        """Learned from the whole gold, to show and to apply. It is never scored."""
        return self._fit(range(self._tally.debates))

    @property
    def entity_names(self) -> dict[str, str]:
        """For each feature that is an entity, its name or else its URI."""
        linked = ((each.proposal.features, each.proposal.link.entity) for each in self._examples)
        return {
            name: entity.label or entity.uri
            for features, entity in linked
            for name in features
            if entity and name.startswith(ENTITY)
        }

    @property
    def folds(self) -> int:
        return min(FOLDS, self._tally.debates)

    def held_out(self) -> list[set[LinkKey]]:
        """The links that are kept in each speech, by a combination that did not learn from its debate."""
        tally, names = self._tally, {}
        for debate, (speech, _) in zip(tally.debate_of, tally.speeches, strict=True):
            names[debate] = speech.debate or speech.scene or speech.id
        # Dealt by name, so that the order of a file's lines changes nothing.
        fold_of = {debate: place % FOLDS for place, debate in enumerate(sorted(names, key=names.__getitem__))}
        fitted = [self._fit({debate for debate in names if fold_of[debate] != fold}) for fold in range(self.folds)]
        return [
            {key for each, _ in fitted[fold_of[debate]].kept(proposed) for key in _keys(each.run, each.link)}
            for debate, proposed in zip(tally.debate_of, self._proposals, strict=True)
        ]

    @cached_property
    def _proposals(self) -> list[list[ProposedLink]]:
        """For each speech. They are made from the text and the runs alone."""
        by_debate = defaultdict(list)
        for number, debate in enumerate(self._tally.debate_of):
            by_debate[debate].append(number)
        names, found = [run.name for run in self._runs], dict[int, list[ProposedLink]]()
        # A project's release joins a run's URIs as its gold does. Systems would then agree just where they are right.
        is_projects = any(link.different_from is not None for gold, _ in self._tally.speeches for link in gold.links)
        for numbers in by_debate.values():
            speeches = [(self._text(n), [run.speeches[n].links for run in self._runs]) for n in numbers]
            found |= zip(numbers, proposals(names, speeches, uses_same_as=not is_projects), strict=True)
        return [found[number] for number in sorted(found)]

    def _text(self, number: int) -> str:
        text = self._tally.speeches[number][0].text
        for run in self._runs:
            text = unmasked(text, run.speeches[number].text)
        return text

    @cached_property
    def _examples(self) -> list[_Example]:
        """Each proposal as the measure judges it alone. One that is neither a TP nor an FP teaches nothing."""
        tally, results, examples = self._tally, self._tally.results, []

        @cache
        def is_right(shape: int, index: int) -> bool | None:
            judgements = results.judge(shape, (index,)).judgements
            if any(not each.error for each in judgements):
                return True
            return False if any(each.link is not None for each in judgements) else None

        for debate, (_, clusters), proposed in zip(tally.debate_of, tally.speeches, self._proposals, strict=True):
            places = {
                (run, id(link)): (cluster.shape, index)
                for cluster in clusters
                for index, (run, link) in enumerate(
                    zip(results.shapes[cluster.shape].run_of, cluster.links, strict=True)
                )
            }
            for each in proposed:
                place = places.get((each.run, id(each.link)))
                if place and not each.link.may_be and (verdict := is_right(*place)) is not None:
                    examples.append(_Example(debate, each, verdict))
        return examples

    @cached_property
    def _matrix(self) -> tuple[list[str], NDArray[np.int_], Any]:
        """The features' names, their scales, and the scaled values of each example."""
        from scipy.sparse import csr_matrix
        from sklearn.feature_extraction import DictVectorizer

        vectoriser = DictVectorizer()
        values = vectoriser.fit_transform([example.proposal.features for example in self._examples])
        names = vectoriser.feature_names_
        trust = {proposed_by(run.name): _RUN_SCALE for run in self._runs}
        scales = np.array([_MEMORY_SCALE if name.startswith(MEMORY) else trust.get(name, 1) for name in names])
        indices, rows = values.indices.astype(np.int32), values.indptr.astype(np.int32)  # as liblinear needs them
        return names, scales, csr_matrix((values.data * scales[indices], indices, rows), values.shape)

    def _fit(self, debates: Collection[int]) -> Combination:
        from sklearn.linear_model import LogisticRegression  # it takes a second to load

        # A link raises F1 if its chance of being right is above half of that F1. That is not yet known.
        counts = self._tally.by_debate(range(len(self._runs)), WHOLE)[list(debates)].sum(axis=0)
        threshold = min(float(np.nan_to_num(f1_of(counts)).max()) + _USUAL_GAIN, 1) / 2
        rows = [row for row, example in enumerate(self._examples) if example.debate in debates]
        verdicts = [self._examples[row].is_right for row in rows]
        if len(set(verdicts)) < 2:  # nothing tells right from wrong, so it keeps what has most votes
            return Combination({proposed_by(run.name): 1 for run in self._runs}, 0, 0, self._keeps_nils)
        names, scales, values = self._matrix
        model = LogisticRegression(C=_INVERSE_PENALTY, solver="liblinear", intercept_scaling=5, random_state=0)
        model.fit(values[rows], verdicts)
        weights = {
            name: weight for name, weight in zip(names, (model.coef_[0] * scales).tolist(), strict=True) if weight
        }
        return Combination(weights, float(model.intercept_[0]), threshold, self._keeps_nils)


def kept_in(cluster: Cluster, run_of: Sequence[int], keys: set[LinkKey]) -> Kept:
    """The indexes of the cluster's links that are among `keys`. A link that its run lists twice is kept once."""
    links = enumerate(zip(run_of, cluster.links, strict=True))
    kept = {(link.start, link.end): index for index, (run, link) in links if not keys.isdisjoint(_keys(run, link))}
    return tuple(sorted(kept.values()))


def _keys(run: int, link: Link) -> list[LinkKey]:
    """A link that waits for a question of identity also goes by the entity that it may be."""
    uris = [entity.uri for entity in (link.entity, link.may_be) if entity] or [""]
    return [(run, link.start, link.end, uri) for uri in uris]
