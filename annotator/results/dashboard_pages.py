"""What each page of the dashboard shows, as its template takes it."""

from html import escape
from itertools import groupby
from operator import attrgetter

from django.core.paginator import Paginator
from django.utils.safestring import SafeString

from annotator.results.applying import application_of
from annotator.results.dashboard import DashboardQuery
from annotator.results.dashboard_figure import colour_of, figure_of
from annotator.results.dashboard_phrases import excerpts, listing_of
from benchmark.measures import MEASURES
from benchmark.parts import WHOLE
from benchmark.score_tables import FACETS, MACRO_RATIOS, RANGES, RATIOS, RELATIVE_RECALL
from benchmark.scoring.pool_bias import required_phrases
from benchmark.scoring.report import Score
from benchmark.scoring.significance import MIN_DEBATES
from benchmark.tables import Behind, Cell, figure, span

Context = dict[str, object]

_PAGES = {
    "release-dashboard": "Scores",
    "dashboard-breakdown": "Breakdown",
    "dashboard-compare": "Compare",
    "dashboard-pool": "Pool bias",
}
_PHRASES_A_PAGE = 40
_EXAMPLES = 5
_TABLE_FORMATS = {"CSV": "csv", "LaTeX": "tex"}


def frame(study: DashboardQuery) -> Context:
    chosen = [run.name for run in study.report.runs]
    gold = study.report.gold.speeches
    return {
        "study": study,
        "required_phrases": sum(len(required_phrases(speech)) for speech in gold),
        "optional_phrases": sum(link.optional for speech in gold for link in speech.links if link.entity),
        "pages": [(view, title, study.address(view)) for view, title in _PAGES.items()],
        "measures": MEASURES.values(),
        "systems": [(name, name in chosen) for name in study.opened.runs],
        "gold_address": study.address_of(Behind("gold")),
    }


def scores(study: DashboardQuery) -> Context:
    comparison, report = study.comparison, study.report
    best, lead, cross_validated = comparison.best, comparison.lead, comparison.cross_validated
    equals = [score for score in report.scores if score.overall.f1 == best.overall.f1 and score is not best]
    equals = [score for score in equals if score.is_fair]
    context: Context = {
        "page": "release-dashboard",
        "best": best,
        "application": application_of(study),
        "best_ratios": _ratios(study, best),
        "equals": equals,
        "equal_address": equals and study.address("dashboard-compare", run=best.name, other=equals[0].name),
        "cross_validated": cross_validated and figure(cross_validated.f1),
        "cross_validated_address": study.address_of(Behind("cross_validated")),
        "unpooled": _unpooled(study),
        "figure": figure_of(study),
        "downloads": {format.upper(): study.address("dashboard-figure", format) for format in ("svg", "pdf")},
        "table": _table(study, "scores", sortable=True),
        "summary": _downloads(study, "summary"),
        "parts": [WHOLE, *report.parts],
        "relative_recall": RELATIVE_RECALL,
        "ranges": RANGES,
        "fewest_debates": 0 if comparison.intervals(best) else MIN_DEBATES,
    }
    if lead:
        context |= {"lead": lead, "gain": _gain(study, best, lead.other)}
    return context | _order(study)


def _order(study: DashboardQuery) -> Context:
    best = study.comparison.best
    tried = study.score("order", best)
    systems = {score.name: (number, colour_of(number)) for number, score in enumerate(study.report.singles, 1)}
    return {
        "tried": tried,
        "is_as_good": tried.overall.f1 == best.overall.f1,
        "tried_ratios": _ratios(study, tried),
        "behind_best": figure((best.overall.f1 or 0) - (tried.overall.f1 or 0)),
        "tried_address": study.address("dashboard-compare", run=tried.name, other=best.name) * (tried is not best),
        "order_address": study.address("dashboard-order"),
        "order": [(name, name in tried.runs, *systems[name]) for name in dict.fromkeys([*tried.runs, *systems])],
    }


def tried(study: DashboardQuery) -> Context:
    return _order(study) | {"figure": figure_of(study)}


def breakdown(study: DashboardQuery) -> Context:
    facets = [facet for facet in FACETS if any(part.facet == facet for part in study.report.parts)]
    return {
        "page": "dashboard-breakdown",
        "ratios": (RATIOS | MACRO_RATIOS).items(),
        "facets": [_table(study, facet) for facet in facets],
        "tables": [_table(study, key) for key in ("errors", "averages")],
    }


def compare(study: DashboardQuery) -> Context:
    one, other = study.pair
    report = study.report
    context: Context = {
        "page": "dashboard-compare",
        "choices": {"Systems": report.singles, "For comparison": report.references, "Orders": report.orders},
        "selects": [("run", "Compare", one), ("other", "with", other)],
    }
    if one is not other:
        listing = listing_of(study, "differ")
        context |= {
            "difference": study.comparison.difference(one, other),
            "gain": _gain(study, one, other),
            "table": _table(study, "pair"),
            "listing": listing,
            "excerpts": excerpts(listing, listing.places[:_EXAMPLES]),
        }
    return context | {"tables": [_table(study, key) for key in ("tests", "exclusive") if len(report.runs) > 1]}


def pool(study: DashboardQuery) -> Context:
    return {
        "page": "dashboard-pool",
        "unpooled": _unpooled(study),
        **{key.replace("-", "_"): _table(study, key) for key in ("unjudged", "left-out", "unfound")},
    }


def phrases(study: DashboardQuery) -> Context:
    listing = listing_of(study, study.query.get("show", ""))
    sheet = Paginator(listing.places, _PHRASES_A_PAGE).get_page(study.query.get("page"))
    return {"listing": listing, "sheet": sheet, "excerpts": excerpts(listing, list(sheet))}


def _table(study: DashboardQuery, key: str, sortable: bool = False) -> Context:
    table = study.table(key)

    def heading(column: str, text: str) -> Context:
        first = column if column == "name" else f"-{column}"
        direction = {column: "ascending", f"-{column}": "descending"}.get(study.sorting)
        sorting = first if study.sorting != first else f"-{column}" if first == column else column
        kept = {name: study.query.get(name, "") for name in ("part", "order")}
        address = study.address("release-dashboard", sort=sorting, **kept)
        return {"text": text, "address": address, "direction": direction} if sortable else {"text": text}

    sections = [
        (section, [(row, [_cell(study, *each) for each in zip(table.columns, row.cells, strict=True)]) for row in rows])
        for section, rows in groupby(table.rows, attrgetter("section"))
    ]
    return {
        "key": key,
        "title": table.title,
        "note": table.note,
        "headings": [heading(*column) for column in ({"name": table.corner} | table.columns).items()],
        "sections": sections,
        "has_ranges": table.has_ranges,
        "is_sortable": sortable,
        "is_by_system": key in FACETS,
        "downloads": _downloads(study, key),
    }


def _downloads(study: DashboardQuery, key: str) -> dict[str, str]:
    kept = {name: study.query.get(name, "") for name in ("part", "sort", "ratio", "run", "other")}
    return {label: study.address("dashboard-table", key, format, **kept) for label, format in _TABLE_FORMATS.items()}


def _cell(study: DashboardQuery, column: str, cell: Cell) -> SafeString:
    """A page has thousands of these, which would take a template a third of a second."""
    marks = f'data-figure="{escape(column)}"' + ' class="undefined"' * (cell.value is None)
    tag, link = ("a", f' href="{escape(study.address_of(cell.behind))}"') if cell.behind else ("span", "")
    bounds = f"<small>{escape(cell.bounds)}</small>" if cell.interval else ""
    return SafeString(f"<td><{tag} {marks}{link}>{escape(cell.text)}</{tag}>{bounds}</td>")


def _ratios(study: DashboardQuery, score: Score) -> list[tuple[str, str, str, str]]:
    intervals = study.comparison.intervals(score)
    cells = {key: Cell(getattr(score.overall, key), None, intervals.get(key)) for key in RATIOS}
    return [
        (RATIOS[key], cell.text, study.address_of(Behind(key, score.name)), cell.bounds) for key, cell in cells.items()
    ]


def _gain(study: DashboardQuery, one: Score, other: Score) -> Context:
    difference = study.comparison.difference(one, other)
    interval = study.comparison.gain_interval(difference)
    return {
        "size": figure(abs(difference.gain)),
        "interval": interval and span(interval),
        "phrases": study.address_of(Behind("differ", one.name, other=other.name)),
        "comparison": study.address("dashboard-compare", run=one.name, other=other.name),
    }


def _unpooled(study: DashboardQuery) -> list[Context]:
    """The systems whose unjudged links the annotators could still judge."""
    if study.release.project.is_imported:
        return []
    return [
        {"score": score, "address": study.address_of(Behind("unjudged", score.name))}
        | {"f1": figure(score.overall.f1), "at_most": figure(score.overall.upper_bound.f1)}
        for score in study.report.singles
        if score.name not in study.opened.pooled and score.overall.unjudged
    ]
