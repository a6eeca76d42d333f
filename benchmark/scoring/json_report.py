"""A report as `tellers score --json` prints it."""

from collections.abc import Collection
from itertools import combinations

from benchmark.comparison import Comparison, Difference
from benchmark.parts import FORM_PARTS, TYPE_PARTS, WHOLE, Part
from benchmark.score_tables import exclusive_counts
from benchmark.scoring.counts import Counts, Figures, Range
from benchmark.scoring.pool_bias import left_out_of_the_pool, unfound_phrases
from benchmark.scoring.report import Report, Score

Record = dict[str, object]


def report_record(comparison: Comparison, *, with_significance: bool, pooled: Collection[str]) -> Record:
    report = comparison.report
    runs = _score_records(report, report.scores + report.references)
    for score, run in zip(report.scores + report.references, runs, strict=True):
        run["learned_from_text"] = score.learning and score.learning._asdict()
        if with_significance:
            run["intervals"] = comparison.intervals(score) or None
        if score in report.singles and score.name in pooled:
            without = left_out_of_the_pool(report, score.name, pooled)
            run["left_out"] = without and _left_out_record(without.scores[0])
    record: Record = {"measure": report.measure.name, "nil": report.nil, "runs": runs[: len(report.scores)]}
    record["found_by_no_run"] = len(unfound_phrases(report))
    if misplaced := sum(speech.misplaced for speech in report.gold.speeches):
        record["misplaced_phrases"] = misplaced
    if search := report.search:
        counts = exclusive_counts(report)
        cross_validated = comparison.cross_validated
        record |= {
            "references": runs[len(report.scores) :],
            "best": comparison.best.name if comparison.best.is_fair else None,
            "search": {
                "method": "exhaustive" if search.is_exhaustive else "local",
                "orders_tried": search.tried,
                "description": search.description,
            },
            "cross_validated": cross_validated and _counts_record(cross_validated),
            "linked_by_only_one": [
                {"runs": (one, other), "first": counts[one, other], "second": counts[other, one]}
                for one, other in combinations([run.name for run in report.runs], 2)
            ],
        }
    if with_significance:
        record |= {
            "seed": comparison.seed,
            "debates": report.tally.debates,
            "tests": [difference_record(comparison, pair) for pair in comparison.pairs],
            "lead": comparison.lead and difference_record(comparison, comparison.lead),
        }
    return record


def _score_records(report: Report, scores: list[Score]) -> list[Record]:
    def of(part: Part) -> list[Record]:
        return [
            score.of(part)._asdict()
            | _figures_record(score.figures(part))
            | {"macro": _figures_record(macro), "errors": score.errors(part)}
            for score, macro in zip(scores, report.macro(scores, part), strict=True)
        ]

    facets = {"by_type": TYPE_PARTS.values(), "by_form": FORM_PARTS, "by_department": report.departments}
    broken_down = {facet: {part.value: of(part) for part in parts} for facet, parts in facets.items()}
    return [
        {"name": score.name, **overall, "upper_bound": score.upper_bound.ratios._asdict()}
        | {facet: {value: rows[number] for value, rows in parts.items()} for facet, parts in broken_down.items()}
        for number, (score, overall) in enumerate(zip(scores, of(WHOLE), strict=True))
    ]


def _figures_record(figures: Figures) -> Record:
    record: Record = {}
    for name, figure in figures._asdict().items():
        record |= {name: None, f"{name}_range": list(figure)} if isinstance(figure, Range) else {name: figure}
    return record


def _left_out_record(score: Score) -> Record:
    return score.overall._asdict() | _figures_record(score.figures())


def _counts_record(counts: Counts) -> Record:
    return counts._asdict() | counts.ratios._asdict()


def difference_record(comparison: Comparison, difference: Difference) -> Record:
    return {
        "runs": (difference.one.name, difference.other.name),
        "f1_difference": difference.gain if difference.is_known else None,
        "interval": comparison.gain_interval(difference),
        "p": difference.p,
        "corrected_p": difference.corrected_p,
        "comparisons": difference.comparisons,
        "significant": difference.is_significant,
        "learned_from_text": [side.learning and side.learning._asdict() for side in (difference.one, difference.other)],
    }
