"""Scores a release for the dashboard and the API, with the measure and the systems that a query string names."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import quote

from django.http import Http404, QueryDict
from django.urls import reverse

from annotator.results.models import Release
from annotator.results.releases import OpenRelease, open_release
from benchmark import score_tables
from benchmark.comparison import Comparison
from benchmark.measures import MEASURES, OVERLAP, Nil
from benchmark.parts import WHOLE, Part
from benchmark.releases.contents import ReleasedSystem
from benchmark.releases.file_names import GOLD, run_path
from benchmark.releases.publication import SPLITS
from benchmark.releases.splits import by_split
from benchmark.scoring.alignment import align_run
from benchmark.scoring.combinations import LEARNED
from benchmark.scoring.counts import Range
from benchmark.scoring.report import LinkSet, Report, Score, score_runs
from benchmark.tables import Cell, DrillDown, ScoreRow, ScoreTable
from benchmark.weights_table import weights_table
from linkers.errors import BadFile, UserError


class UnknownChoice(UserError):
    """The query names a measure or a system that does not exist."""


class ScoringChoice(NamedTuple):
    """The settings that every link between the dashboard's pages keeps."""

    measure: str = OVERLAP.name
    nil: str = Nil.IGNORE.value
    systems: tuple[str, ...] = ()  # empty for all
    split: str = ""  # likewise


@dataclass(frozen=True)
class DashboardQuery:
    release: Release
    query: QueryDict
    learns: bool = False

    @cached_property
    def opened(self) -> OpenRelease:
        return _opened(self.release, self.release.checksum)

    @cached_property
    def choice(self) -> ScoringChoice:
        default, named = ScoringChoice(), set(self.query.getlist("system"))
        measure, nil = self.query.get("measure", default.measure), self.query.get("nil", default.nil)
        if measure not in MEASURES:
            raise UnknownChoice(f"There is no measure {measure!r}. Choose from: {', '.join(MEASURES)}.")
        if nil not in (Nil.IGNORE, Nil.REQUIRE):
            raise UnknownChoice("For 'nil', choose from: ignore, require.")
        if unknown := named - self.opened.runs.keys():
            systems = ", ".join(self.opened.runs)
            raise UnknownChoice(
                f"Release {self.release.number} has no system {min(unknown)!r}. Choose from: {systems}."
            )
        if (split := self.query.get("split", "")) and split not in self.splits:
            advice = f"Choose from: {', '.join(self.splits)}." if self.splits else "It is not split."
            raise UnknownChoice(f"Release {self.release.number} has no split {split!r}. {advice}")
        chosen = tuple(name for name in self.opened.runs if name in named)
        return ScoringChoice(measure, nil, chosen if len(chosen) < len(self.opened.runs) else (), split)

    @cached_property
    def splits(self) -> list[str]:
        return [split for split in SPLITS if split in self.release.provenance.splits.values()]

    @cached_property
    def searched(self) -> Comparison:
        """Learning takes seconds, so it waits until a page or the query asks for the learned combination."""
        compared = _compared(self.release, self.release.checksum, self.choice)
        is_named = LEARNED in (self.query.get("run"), self.query.get("other"))
        return _with_learned(compared) if self.learns or is_named else compared

    @cached_property
    def comparison(self) -> Comparison:
        """The search's result plus any order that the query names. With many systems the search lists only some."""
        named = (tuple(self.query.get(parameter, "").split(",")) for parameter in ("order", "run", "other"))
        unlisted = self.searched.report.unlisted(named)
        return _with_orders(self.searched, tuple(unlisted)) if unlisted else self.searched

    @property
    def report(self) -> Report:
        return self.comparison.report

    @cached_property
    def whole_pool(self) -> Report:
        """The scores of all systems, chosen or not, since pool bias depends on all of them."""
        return _compared(self.release, self.release.checksum, self.choice._replace(systems=())).report

    @cached_property
    def headline_scores(self) -> list[Score]:
        """The single systems, and the best order if it beats them."""
        return list(dict.fromkeys([*self.report.singles, self.comparison.best]))

    @cached_property
    def part(self) -> Part:
        parts = {part.key: part for part in (WHOLE, *self.report.parts)}
        if (key := self.query.get("part", "")) not in parts:
            raise Http404
        return parts[key]

    @cached_property
    def ratio(self) -> str:
        """The ratio that the breakdown's tables show."""
        if (ratio := self.query.get("ratio", "f1")) not in score_tables.RATIOS | score_tables.MACRO_RATIOS:
            raise Http404
        return ratio

    @property
    def sorting(self) -> str:
        """A column's key, after a minus if the highest comes first."""
        return self.query.get("sort", "-f1")

    def score(self, parameter: str, default: Score | None = None) -> Score:
        name = self.query.get(parameter)
        named = (score for score in self.report.scores + self.report.references if score.name == name)
        if not (score := next(named, None) if name else default):
            raise Http404
        return score

    @cached_property
    def pair(self) -> tuple[Score, Score]:
        lead, best = self.comparison.lead, self.comparison.best
        return self.score("run", best), self.score("other", lead.other if lead else best)

    def table(self, key: str) -> ScoreTable:
        if key in ("learned", "weights", "memory") and not self.learns:
            return replace(self, learns=True).table(key)
        report = self.report
        match key:
            case "scores":
                scores = report.singles + report.references + report.orders
                return _sorted(score_tables.scores_table(report, scores, self.part, self.comparison), self.sorting)
            case "summary":
                return score_tables.scores_table(report, self.headline_scores, self.part, self.comparison)._replace(
                    key=key
                )
            case "pair":
                return score_tables.scores_table(report, self.pair, WHOLE, self.comparison)._replace(key=key)
            case "learned" if report.learned:
                scores = [report.learned, *self.headline_scores]
                return score_tables.scores_table(report, scores, WHOLE, self.comparison)._replace(key=key)
            case "weights" if report.learner:
                return weights_table(report.learner, of_memory=False)
            case "memory" if report.learner:
                return weights_table(report.learner, of_memory=True)
            case "averages":
                return score_tables.averages_table(report, self.headline_scores)
            case _ if key in score_tables.FACETS:
                return score_tables.facet_table(report, self.headline_scores, key, self.ratio)
            case "splits" if self.splits:
                return self._splits_table()
            case "errors":
                return score_tables.errors_table(self.headline_scores)
            case "tests":
                return score_tables.tests_table(self.comparison)
            case "exclusive":
                return score_tables.exclusive_table(report)
            case "unjudged":
                return score_tables.unjudged_table(self.headline_scores)
            case "left-out":
                table = score_tables.left_out_table(self.whole_pool, self.opened.pooled)
                return table._replace(rows=[row for row in table.rows if row.run in {run.name for run in report.runs}])
            case "unfound":
                return score_tables.unfound_table(report)
        raise Http404

    def _splits_table(self) -> ScoreTable:
        """Each split's ratio for the single systems, which no choice on this gold has flattered."""
        rows = []
        for split in self.splits:
            try:
                report = _compared(self.release, self.release.checksum, self.choice._replace(split=split), False).report
            except BadFile:  # it has no linked phrase
                continue
            name = self.ratio.removeprefix("macro_")
            ratios = report.macro(report.singles) if name != self.ratio else [s.figures() for s in report.singles]
            first = report.singles[0].overall
            rows.append(ScoreRow(split, [Cell(first.tp + first.fn), *(Cell(getattr(each, name)) for each in ratios)]))
        columns = {"phrases": "Gold phrases"} | {f"system-{score.row}": score.label for score in self.report.singles}
        title = f"{(score_tables.RATIOS | score_tables.MACRO_RATIOS)[self.ratio]} by split"
        return ScoreTable("splits", title, "Split", columns, rows)

    @property
    def source(self) -> str:
        """For a caption, which must stand on its own in a paper."""
        labelled = ", model-labelled" * self.release.model_labelled
        release = f"{self.release.project.name}, release {self.release.number}{labelled}"
        release += f", {self.choice.split} split" * bool(self.choice.split)
        return f"{release}; measure {self.report.measure.name}, NIL {self.report.nil}."

    def address(self, view: str, *arguments: str, **parameters: str) -> str:
        path = reverse(view, args=(self.release.project_id, self.release.number, *arguments))
        return _with_query(path, self._carried + list(parameters.items()))

    def address_of(self, behind: DrillDown) -> str:
        """The address of the phrases behind a number. A page has thousands, so the path is resolved once."""
        return _with_query(self._phrases_path, [*self._carried, *zip(behind._fields, behind, strict=True)])

    @property
    def measure_query(self) -> str:
        """For a link to another release, which may have other systems and splits."""
        return _with_query("", [(key, value) for key, value in self._carried if key in ("measure", "nil")])

    @cached_property
    def _phrases_path(self) -> str:
        return reverse("dashboard-phrases", args=(self.release.project_id, self.release.number))

    @cached_property
    def _carried(self) -> list[tuple[str, str]]:
        """The choice as query parameters, without those that have their default."""
        default, (measure, nil, systems, split) = ScoringChoice(), self.choice
        changed = {("measure", measure), ("nil", nil)} - {("measure", default.measure), ("nil", default.nil)}
        return sorted(changed) + [("system", name) for name in systems] + [("split", split)]


# A release never changes, so it is cached. The checksum is in the key because a restored database reuses ids.
@lru_cache(maxsize=2)
def _opened(release: Release, checksum: str) -> OpenRelease:
    return open_release(release)


@lru_cache(maxsize=9)
def _compared(release: Release, checksum: str, choice: ScoringChoice, with_orders: bool = True) -> Comparison:
    opened = _opened(release, checksum)
    gold = by_split(opened.gold, release.provenance.splits)[choice.split] if choice.split else opened.gold
    elsewhere = {speech.id for speech in opened.gold} - {speech.id for speech in gold}
    runs, refusals = [], []
    for name in choice.systems or opened.runs:
        run = LinkSet(name, run_path(name), opened.runs[name])
        try:
            if (
                MEASURES[choice.measure].needs_entity
                and not ReleasedSystem(**release.systems.get(name, {})).is_accepted
            ):
                align_run(run, opened.gold)  # an older release may hold what an import refuses
            runs.append(
                replace(run, speeches=[each for each in run.speeches if each.id not in elsewhere], is_accepted=True)
            )
        except UserError as error:
            refusals.append(f"No score for {error}")
    if refusals and not runs:
        raise UserError(". ".join(refusals))
    report = score_runs(
        LinkSet("gold", GOLD, gold),
        runs,
        MEASURES[choice.measure],
        require_nil=choice.nil == Nil.REQUIRE,
        with_orders=with_orders,
        learns=False,
    )
    return Comparison(replace(report, notes=refusals + report.notes))


@lru_cache(maxsize=2)
def _with_learned(comparison: Comparison) -> Comparison:
    return Comparison(comparison.report.with_learned())


@lru_cache(maxsize=4)
def _with_orders(comparison: Comparison, orders: tuple[tuple[str, ...], ...]) -> Comparison:
    return Comparison(comparison.report.with_orders(orders))


def _sorted(table: ScoreTable, sorting: str) -> ScoreTable:
    """Sorts each section. Undefined counts as lowest, a range as its low end, and ties keep their order."""
    key, columns = sorting.removeprefix("-"), list(table.columns)
    if key != "name" and key not in columns:
        raise Http404

    def value(row: ScoreRow) -> tuple[str, float]:
        if key == "name":
            return row.label.casefold(), 0
        figure = row.cells[columns.index(key)].value
        return "", -1 if figure is None else figure.low if isinstance(figure, Range) else float(figure)

    sections = list(dict.fromkeys(row.section for row in table.rows))
    rows = sorted(table.rows, key=value, reverse=sorting.startswith("-"))
    return table._replace(rows=sorted(rows, key=lambda row: sections.index(row.section)))


def _with_query(path: str, parameters: list[tuple[str, str]]) -> str:
    query = "&".join([f"{key}={_quoted(value)}" for key, value in parameters if value])
    return f"{path}?{query}" if query else path


@lru_cache(maxsize=1 << 12)
def _quoted(value: str) -> str:
    return quote(value, safe=",:")
