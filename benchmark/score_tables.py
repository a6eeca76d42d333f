"""The tables of a report. The command prints them, and the dashboard shows and exports the very same."""

from collections import Counter
from collections.abc import Collection, Sequence
from html import escape
from itertools import combinations

from benchmark.comparison import Comparison
from benchmark.parts import WHOLE, Part
from benchmark.scoring.counts import Error
from benchmark.scoring.pool_bias import left_out_of_the_pool, pooled_phrases, required_phrases, unfound_phrases
from benchmark.scoring.report import Report, Score
from benchmark.tables import Cell, DrillDown, Probability, ScoreRow, ScoreTable

RATIOS = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
MACRO_RATIOS = {"macro_precision": "Macro precision", "macro_recall": "Macro recall", "macro_f1": "Macro F1"}
COUNTS = {"tp": "TP", "fp": "FP", "fn": "FN", "unjudged": "Unjudged"}
ERRORS = {
    Error.MISSED.value: "Missed",
    Error.SPURIOUS.value: "Spurious",
    Error.WRONG_ENTITY.value: "Wrong entity",
    Error.LINKED_NIL.value: "Linked a NIL",
    Error.WRONG_SPAN.value: "Wrong span",
}
FACETS = {"type": "Entity type", "form": "Form of mention", "department": "Department"}
RELATIVE_RECALL = "Recall is relative to the mentions that the systems and the annotators found."
RANGES = (
    "A range in place of a ratio is the least and the most that it can be, "
    "as some phrases or links are of unknown type or form, or wait for a question of identity."
)


def scores_table(
    report: Report, scores: Sequence[Score], part: Part, comparison: Comparison | None = None
) -> ScoreTable:
    """A `ScoreTable` with a row for each of `scores`, in one part or the `WHOLE`. A `comparison` adds intervals."""
    rows, has_intervals = [], False
    for score, macro in zip(scores, report.macro(scores, part), strict=True):
        values = score.of(part)._asdict() | score.figures(part)._asdict()
        intervals = comparison.intervals(score, part) if comparison else {}
        has_intervals |= bool(intervals)
        cells = [
            Cell(values[name], DrillDown(name, score.name, part.key), intervals.get(name)) for name in RATIOS | COUNTS
        ]
        section = ("For comparison", "Each system alone", "Preference orders")[min(len(score.runs), 2)]
        rows.append(
            ScoreRow(score.label, [*cells, Cell(macro.f1, DrillDown("f1", score.name, part.key))], score.name, section)
        )
    note = "Beside a ratio is its 95% bootstrap interval over debates. " * has_intervals + RELATIVE_RECALL
    if report.search and any(len(score.runs) > 1 for score in scores):
        note += f" {report.search.description}"
    columns = RATIOS | COUNTS | {"macro_f1": "Macro F1"}
    return _explaining_ranges(ScoreTable("scores", part.heading, "System", columns, rows, note))


def summary_html(report: Report, comparison: Comparison | None = None) -> str:
    """What a notebook shows: each run, the best order and the votes, and any tests between runs."""
    scores = list(dict.fromkeys([*report.singles, report.ranked()[0], *report.references]))
    tables = [scores_table(report, scores, WHOLE, comparison)]
    if comparison and comparison.pairs:
        tables.append(tests_table(comparison))
    notes = [f"Measure: {report.measure.name}. NIL: {report.nil}.", *report.notes]
    return "".join([*(f"<p>{escape(note)}</p>" for note in notes), *(table._repr_html_() for table in tables)])


def _explaining_ranges(table: ScoreTable) -> ScoreTable:
    return table._replace(note=f"{RANGES} {table.note}".strip()) if table.has_ranges else table


def averages_table(report: Report, scores: Sequence[Score]) -> ScoreTable:
    rows = []
    for score, macro in zip(scores, report.macro(scores), strict=True):
        values = zip([*RATIOS, *RATIOS], [*score.figures(), *macro], strict=True)
        rows.append(
            ScoreRow(score.label, [Cell(value, DrillDown(name, score.name)) for name, value in values], score.name)
        )
    note = "Micro ratios come from counts added up over all debates. Macro ratios are the mean of each debate's own."
    return _explaining_ranges(ScoreTable("averages", "Micro and macro", "System", RATIOS | MACRO_RATIOS, rows, note))


def facet_table(report: Report, scores: Sequence[Score], facet: str, ratio: str) -> ScoreTable:
    """One of `RATIOS` or `MACRO_RATIOS`, for each part and system."""
    name = ratio.removeprefix("macro_")
    rows = []
    for part in (part for part in report.parts if part.facet == facet):
        ratios = report.macro(scores, part) if ratio in MACRO_RATIOS else [score.figures(part) for score in scores]
        first = scores[0].of(part)
        cells = [Cell(first.tp + first.fn, DrillDown("recall", scores[0].name, part.key))]
        for score, its in zip(scores, ratios, strict=True):
            cells.append(Cell(getattr(its, name), DrillDown(name, score.name, part.key)))
        rows.append(ScoreRow(part.heading, cells))
    columns = {"phrases": "Gold phrases"} | {f"system-{score.row}": score.label for score in scores}
    title = f"{(RATIOS | MACRO_RATIOS)[ratio]} by {FACETS[facet].lower()}"
    return _explaining_ranges(ScoreTable(facet, title, FACETS[facet], columns, rows))


def errors_table(scores: Sequence[Score]) -> ScoreTable:
    rows = [
        ScoreRow(score.label, [Cell(n, DrillDown(kind, score.name)) for kind, n in score.errors().items()], score.name)
        for score in scores
    ]
    note = "A wrong link on a phrase that it should have found is one error, though it is both an FP and an FN."
    return ScoreTable("errors", "Errors", "System", ERRORS, rows, note)


def tests_table(comparison: Comparison) -> ScoreTable:
    rows = []
    for tested in comparison.pairs:
        pair = tested if tested.gain >= 0 else comparison.difference(tested.other, tested.one)
        behind = DrillDown("differ", pair.one.name, other=pair.other.name)
        verdict = {True: "yes", False: "no", None: "too few debates"}[pair.is_significant]
        ps = [Cell(p if p is None else Probability(p), behind) for p in (pair.p, pair.corrected_p)]
        cells = [Cell(pair.gain, behind, comparison.gain_interval(pair)), *ps, Cell(verdict)]
        rows.append(ScoreRow(f"{pair.one.label} over {pair.other.label}", cells))
    columns = {"gain": "Difference in F1", "p": "p", "corrected_p": "Corrected p", "significant": "Significant"}
    note = "Two-sided paired permutation tests over debates, with Holm's correction, at 0.05."
    return ScoreTable("tests", "Significance", "Systems", columns, rows, note)


def exclusive_counts(report: Report) -> dict[tuple[str, str], int]:
    """For each run and each other, the phrases that the first links and the second does not."""
    tallied = Counter(frozenset(linking) for _, linking in pooled_phrases(report))
    names = [run.name for run in report.runs]
    return {
        (one, other): sum(times for linking, times in tallied.items() if one in linking and other not in linking)
        for one in names
        for other in names
    }


def exclusive_table(report: Report) -> ScoreTable:
    counts = exclusive_counts(report)
    rows = []
    for one, other in combinations([run.name for run in report.runs], 2):
        cells = [
            Cell(counts[one, other] + counts[other, one], DrillDown("exclusive", one, other=other)),
            Cell(counts[one, other], DrillDown("only", one, other=other)),
            Cell(counts[other, one], DrillDown("only", other, other=one)),
        ]
        rows.append(ScoreRow(f"{one} and {other}", cells))
    columns = {"exclusive": "Only one", "first": "Only the first", "second": "Only the second"}
    note = "Right or wrong, these are all that a preference order of the two can add, so they bound its gain in recall."
    return ScoreTable("exclusive", "Phrases that only one of a pair links", "Systems", columns, rows, note)


def unjudged_table(scores: Sequence[Score]) -> ScoreTable:
    rows = []
    for score in scores:
        counts, behind = score.overall, DrillDown("unjudged", score.name)
        cells = [Cell(counts.unjudged, behind), Cell(score.figures().f1, DrillDown("f1", score.name))]
        rows.append(
            ScoreRow(score.label, cells + [Cell(ratio, behind) for ratio in score.upper_bound.ratios], score.name)
        )
    columns = {"unjudged": "Unjudged", "f1": "F1"} | {f"upper_{key}": f"{RATIOS[key]} at most" for key in RATIOS}
    note = (
        "A link that overlaps no gold phrase, or waits for a question of identity, is among the FP. "
        "The upper bounds take every such link to be right."
    )
    return ScoreTable("unjudged", "Unjudged links", "System", columns, rows, note)


def left_out_table(report: Report, pooled: Collection[str]) -> ScoreTable:
    rows = []
    for score in (score for score in report.singles if score.name in pooled):
        cells = [Cell(score.figures().f1, DrillDown("f1", score.name))]
        if without := left_out_of_the_pool(report, score.name, pooled):
            values = without.scores[0].overall._asdict() | without.scores[0].figures()._asdict()
            cells += [Cell(values[name], DrillDown(f"left_out_{name}", score.name)) for name in _LEFT_OUT]
        rows.append(ScoreRow(score.label, cells + [Cell(None)] * (len(_LEFT_OUT) + 1 - len(cells)), score.name))
    columns = {"f1": "F1 in the pool"} | {f"left_out_{name}": heading for name, heading in _LEFT_OUT.items()}
    note = "Each system scored without the gold phrases that it alone brought to the pool, as a newcomer would be."
    return ScoreTable("left-out", "Left out of the pool", "System", columns, rows, note)


_LEFT_OUT = {"f1": "F1 left out", "precision": "Precision", "recall": "Recall", "unjudged": "Unjudged"}


def unfound_table(report: Report) -> ScoreTable:
    phrases = sum(len(required_phrases(speech)) for speech in report.gold.speeches)
    unfound = len(unfound_phrases(report))
    share = unfound / phrases if phrases else None
    cells = [Cell(phrases, DrillDown("gold")), Cell(unfound, DrillDown("unfound")), Cell(share, DrillDown("unfound"))]
    columns = {"phrases": "In the gold", "unfound": "Found by no system", "share": "Share"}
    note = f"{RELATIVE_RECALL} A mention that nobody marked is not in the gold, so true recall may be lower."
    return ScoreTable("unfound", "What no system found", "", columns, [ScoreRow("Linked phrases", cells)], note)
