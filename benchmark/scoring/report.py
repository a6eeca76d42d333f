"""Runs scored against a gold standard. The command and the dashboard both come here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from benchmark.measures import OVERLAP, Measure, Nil, Placing
from benchmark.parts import FORM_PARTS, PAPER_TYPES, TYPE_PARTS, WHOLE, Part, department_part
from benchmark.sampling import NO_DEPARTMENT
from benchmark.scoring.alignment import LinkSet, align_run
from benchmark.scoring.clusters import Clusterer, Shape, SpeechClusters
from benchmark.scoring.combinations import LEARNED, Kept
from benchmark.scoring.counts import Figures, Ratios, ratios_of
from benchmark.scoring.leakage import Learning, learning_of, worst
from benchmark.scoring.learned import Learner, LinkKey, kept_in
from benchmark.scoring.order_search import Search, search_orders
from benchmark.scoring.scored_links import LinkReducer
from benchmark.scoring.scores import Score
from benchmark.scoring.shape_results import Order, ShapeResults
from benchmark.scoring.tally import ScoreTally
from linkers.errors import BadFile
from linkers.links import LinkedSpeech
from linkers.wording import counted

__all__ = ["LinkSet", "Report", "Score", "score_runs"]

MOST_RUNS_LISTED = 6  # 1,950 orders; one more run would make 13,692, so then only those that a search finds are listed


@dataclass(frozen=True, eq=False)
class Report:
    """The scores of some runs against one gold. A notebook shows it as a table."""

    gold: LinkSet
    runs: list[LinkSet]  # cut down to the gold's speeches, and in their order
    measure: Measure
    nil: Nil
    scores: list[Score]  # the runs in the order given, then their preference orders, shortest first
    references: list[Score]  # the votes, the learned combination and the best possible choice, if runs were combined
    notes: list[str]  # what the gold lacks, and where it and a run do not cover the same speeches
    tally: ScoreTally  # which numbers the runs by name
    search: Search | None = None  # for the best order, if runs were combined
    learner: Learner | None = None  # behind the learned combination, if there is one

    def _repr_html_(self) -> str:
        from benchmark.score_tables import summary_html  # which imports this module

        return summary_html(self)

    @property
    def singles(self) -> list[Score]:
        """The score of each run alone, in the order given."""
        return self.scores[: len(self.runs)]

    @property
    def orders(self) -> list[Score]:
        """The scores of the preference orders, shortest first."""
        return self.scores[len(self.runs) :]

    @property
    def named(self) -> list[Score]:
        """The scores that no search picked on this gold: the runs and, if there was no search, the orders."""
        return self.singles if self.search else self.scores

    @property
    def learned(self) -> Score | None:
        """The cross-validated score of the learned combination."""
        return next((score for score in self.references if score.name == LEARNED), None)

    @property
    def can_learn(self) -> bool:
        """A learned combination needs runs to combine, and another debate to learn from than the one it scores."""
        return bool(self.search) and self.tally.debates > 1

    @property
    def departments(self) -> list[Part]:
        """Empty if the gold names none."""
        departments = self.tally.departments
        return [] if departments == [NO_DEPARTMENT] else list(map(department_part, departments))

    @cached_property
    def parts(self) -> list[Part]:
        """The parts worth showing: the paper's two types, and whatever else tells phrases apart."""

        def occurs(part: Part) -> bool:
            return any(any(score.of(part)) for score in self.singles)

        types = [part for type, part in TYPE_PARTS.items() if type in PAPER_TYPES or occurs(part)]
        return [*types, *(FORM_PARTS if all(map(occurs, FORM_PARTS)) else ()), *self.departments]

    def ranked(self) -> list[Score]:
        """The scores from the highest F1 down, but unfair ones last. Ties go by length, and then by name."""
        return sorted(self.scores, key=lambda score: (not score.is_fair, -(score.overall.f1 or 0), score.row))

    def by_debate(self, scores: Sequence[Score], part: Part = WHOLE) -> NDArray[np.int32]:
        """Debates × scores × the fields of `Counts`."""
        return self.tally.by_debate([score.row for score in scores], part)

    def macro(self, scores: Sequence[Score], part: Part = WHOLE) -> list[Figures]:
        """Each ratio's mean over the debates in which it is defined."""
        means = _mean_ratios(self.by_debate(scores, part))
        if not part.doubtful_groups and not self.tally.if_same:
            return [Figures(*ratios) for ratios in means]
        rows = [score.row for score in scores]
        extremes = (counts for tally in self.tally.outcomes for counts in tally.extremes_by_debate(rows, part))
        return list(map(Figures.between, means, *map(_mean_ratios, extremes)))

    def unlisted(self, orders: Iterable[tuple[str, ...]]) -> list[tuple[str, ...]]:
        """Those of `orders` that are preference orders of these runs, but not among `scores`."""
        names, listed = {run.name for run in self.runs}, {score.runs for score in self.scores}
        return sorted(order for order in set(orders) - listed if len(names.intersection(order)) == len(order) > 1)

    def with_orders(self, orders: Iterable[tuple[str, ...]]) -> "Report":
        """The same report, with more preference orders, each given as the names of its runs."""
        number_of = {score.name: score.row for score in self.singles}
        added = [tuple(map(number_of.__getitem__, order)) for order in self.unlisted(orders)]
        return _combined(self, [*self.tally.orders[len(self.runs) :], *added])

    def with_learned(self) -> "Report":
        """The same report, with the learned combination among its references if it `can_learn`."""
        if self.learner or not self.can_learn:
            return self
        learner = Learner(self.tally, [self.runs[place] for place in _by_name(self.runs)], self.nil)
        kept = learner.held_out()
        tally = _keeping(self, self.tally, kept)
        tally.if_same = self.tally.if_same and _keeping(self, self.tally.if_same, kept)
        scores, references = _scores(tally, self.runs, [score.learning for score in self.singles])
        return replace(self, scores=scores, references=references, tally=tally, learner=learner)


def _by_name(runs: Sequence[LinkSet]) -> list[int]:
    """The runs' places, sorted by name. A tally takes them in this order, so the order given can decide no tie."""
    return sorted(range(len(runs)), key=lambda place: runs[place].name)


def _keeping(report: Report, tally: ScoreTally, kept: Sequence[set[LinkKey]]) -> ScoreTally:
    """The tally with the learned combination's row. Two clusters now share a shape only if it keeps the same links."""
    shapes, numbers, speeches = list[Shape](), dict[tuple[int, Kept], int](), []
    for (speech, clusters), keys in zip(tally.speeches, kept, strict=True):
        renumbered = SpeechClusters(shapes)
        for cluster in clusters:
            shape = tally.results.shapes[cluster.shape]
            number = numbers.setdefault((cluster.shape, kept_in(cluster, shape.run_of, keys)), len(numbers))
            if number == len(shapes):
                shapes.append(shape)
            renumbered.append(number, cluster.phrases, cluster.links)
        speeches.append((speech, renumbered))
    runs, learned = len(report.runs), [links for _, links in numbers]
    results = ShapeResults(shapes, runs, report.measure, report.nil, learned)
    return ScoreTally(speeches, results, tally.orders[runs:], with_references=True)


def _mean_ratios(by_debate: NDArray[np.int32]) -> list[Ratios]:
    ratios = ratios_of(by_debate)
    sums, sizes = np.nansum(ratios, axis=0).tolist(), (~np.isnan(ratios)).sum(axis=0).tolist()
    return [
        Ratios(*(total / size if size else None for total, size in zip(*each, strict=True)))
        for each in zip(sums, sizes, strict=True)
    ]


def score_runs(
    gold: LinkSet,
    runs: Sequence[LinkSet],
    measure: Measure = OVERLAP,
    *,
    require_nil: bool = False,
    with_orders: bool = False,
    learns: bool = True,
) -> Report:
    """Scores each run against the gold, and returns the `Report`. Raises `BadFile` if a run does not fit the gold.

    `require_nil` also scores mentions of things in no knowledge base. `with_orders` adds preference orders, votes
    and the learned combination. That one is slow: `learns=False` leaves it to `Report.with_learned`.
    """
    nil = measure.nil or (Nil.REQUIRE if require_nil else Nil.IGNORE)
    phrases = (link for speech in gold.speeches for link in speech.links if not link.rejected and not link.abstains)
    if not any(nil is not Nil.IGNORE or phrase.entity for phrase in phrases):
        raise BadFile(gold.file, "this gold has no linked phrase, so there is nothing to score")
    is_combined = with_orders and len(runs) > 1
    lists_all = is_combined and len(runs) <= MOST_RUNS_LISTED
    notes = [note] if (note := misplaced_note(gold.speeches)) else []
    places = _by_name(runs)
    if measure.compares_sets and (unlisted := _unlisted_speeches(gold, [runs[place] for place in places])):
        gold = replace(gold, speeches=[*gold.speeches, *unlisted])
        notes.append(
            f"{gold.file}: lacks {len(unlisted):,} of the runs' speeches; as in neleval, their links are wrong"
        )
    fits = [align_run(run, gold.speeches, measure.needs_entity) for run in runs]
    fitted = [[fit.speeches.get(speech.id) or LinkedSpeech(speech.id, "") for speech in gold.speeches] for fit in fits]

    lengths = range(2, len(runs) + 1) if lists_all else ()
    orders = [order for length in lengths for order in permutations(range(len(runs)), length)]

    def tally_of(linked: list[list[LinkedSpeech]]) -> ScoreTally:
        voters = (link for run in linked if is_combined for speech in run for link in speech.links)
        clusterer = Clusterer(LinkReducer(gold.speeches, voters, measure, nil), measure)
        speeches = [(speech, clusterer.cut(speech, rest)) for speech, *rest in zip(gold.speeches, *linked, strict=True)]
        results = ShapeResults(clusterer.shapes, len(runs), measure, nil)
        return ScoreTally(speeches, results, orders, with_references=lists_all)

    tally = tally_of([fitted[place] for place in places])
    if any(link.in_question for shape in tally.results.shapes for link in shape.links):
        tally.if_same = tally_of([list(map(_as_if_same, fitted[place])) for place in places])
    fitted_runs = [
        LinkSet(run.name, run.file, speeches, is_accepted=True) for run, speeches in zip(runs, fitted, strict=True)
    ]
    scores, references = _scores(tally, fitted_runs, [learning_of(speeches) for speeches in fitted])
    notes += [note for fit in fits for note in fit.notes]
    report = Report(gold, fitted_runs, measure, nil, scores, references, notes, tally)
    if lists_all:
        report = replace(report, search=Search(possible=len(report.orders), tried=len(report.orders)))
    elif is_combined:
        report = _searched(report)
    return report.with_learned() if learns else report


def misplaced_note(gold: Iterable[LinkedSpeech]) -> str:
    """What goes with every score on a gold that was read without its misplaced phrases. Empty for any other."""
    if not (count := sum(speech.misplaced for speech in gold)):
        return ""
    phrases = counted(count, "misplaced phrase")
    return f"The gold was read without {phrases}. Missing such a phrase is no error, and a link on it counts as wrong."


def _as_if_same(speech: LinkedSpeech) -> LinkedSpeech:
    links = (replace(link, entity=link.may_be, may_be=None) if link.may_be else link for link in speech.links)
    return replace(speech, links=tuple(links))


def _searched(report: Report) -> Report:
    """The report with the best order, and those that cross-validation chooses."""
    fair = sorted(score.row for score in report.singles if score.is_fair)
    runs = fair if len(fair) > 1 else range(len(report.runs))
    search = search_orders(report.tally, runs, has_small_clusters=report.measure.placing is not Placing.SPEECH)
    return _combined(replace(report, search=search), search.winners)


def _combined(report: Report, orders: Iterable[Order]) -> Report:
    listed = sorted(set(orders), key=lambda order: (len(order), order))
    tally = ScoreTally(report.tally.speeches, report.tally.results, listed, with_references=bool(report.search))
    if if_same := report.tally.if_same:
        tally.if_same = ScoreTally(if_same.speeches, if_same.results, listed, tally.with_references)
    scores, references = _scores(tally, report.runs, [score.learning for score in report.singles])
    return replace(report, scores=scores, references=references, tally=tally)


def _scores(
    tally: ScoreTally, runs: Sequence[LinkSet], learnings: Sequence[Learning | None]
) -> tuple[list[Score], list[Score]]:
    """The scores of the runs and their orders, and those of the references."""
    scores, places = [], _by_name(runs)
    for row, order in enumerate(tally.orders):
        names = tuple(runs[places[run]].name for run in order)
        scores.append(Score(",".join(names), names, row, tally, worst(learnings[places[run]] for run in order)))
    scores[: len(runs)] = [scores[places.index(place)] for place in range(len(runs))]
    references = enumerate(tally.results.references if tally.with_references else (), len(scores))
    return scores, [Score(name, (), row, tally, worst(learnings)) for row, name in references]


def _unlisted_speeches(gold: LinkSet, runs: Sequence[LinkSet]) -> list[LinkedSpeech]:
    """neleval's format has no way to list a speech without phrases, so its gold implies those that the runs have."""
    if any(speech.text for speech in gold.speeches):
        return []
    listed = {speech.id for speech in gold.speeches}
    ids = dict.fromkeys(speech.id for run in runs for speech in run.speeches if speech.id not in listed)
    return [LinkedSpeech(id, "") for id in ids]
