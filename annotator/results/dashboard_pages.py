"""The template context of each page of the dashboard."""

import re
from dataclasses import replace
from functools import partial
from html import escape
from itertools import groupby
from operator import attrgetter

from django.core.paginator import Paginator
from django.utils.safestring import SafeString

from annotator.results.applying import application_of, learned_application_of
from annotator.results.dashboard import DashboardQuery
from annotator.results.dashboard_figure import chart_and_cross, colour_of, figure_of
from annotator.results.dashboard_phrases import excerpts, listing_of
from benchmark.measures import MEASURES
from benchmark.parts import WHOLE
from benchmark.releases.contents import scene_of
from benchmark.score_tables import FACETS, MACRO_RATIOS, RANGES, RATIOS, RELATIVE_RECALL
from benchmark.scoring.combinations import LEARNED
from benchmark.scoring.pool_bias import required_phrases
from benchmark.scoring.report import Score
from benchmark.scoring.significance import MIN_DEBATES
from benchmark.tables import Cell, DrillDown, ScoreTable, figure, span

PageContext = dict[str, object]

_PAGES = {
    "release-dashboard": "Scores",
    "dashboard-breakdown": "Breakdown",
    "dashboard-compare": "Compare",
    "dashboard-learned": "Learned combination",
    "dashboard-pool": "Pool bias",
}
_PHRASES_PER_PAGE = 40
_ORDERS_PER_PAGE = 20
_ORDERS_TO_CHOOSE_FROM = 100  # six systems have 1,950
_EXAMPLES = 5
_TABLE_FORMATS = {"CSV": "csv", "LaTeX": "tex"}


def common(dashboard: DashboardQuery) -> PageContext:
    """What every page has: the tabs, the settings and the line on the release."""
    chosen = [run.name for run in dashboard.report.runs]
    gold = dashboard.report.gold.speeches
    return {
        "dashboard": dashboard,
        "required_phrases": sum(len(required_phrases(speech)) for speech in gold),
        "optional_phrases": sum(link.optional for speech in gold for link in speech.links if link.entity),
        "pages": [(view, title, dashboard.address(view)) for view, title in _PAGES.items()],
        "scenes": len(set(map(scene_of, gold))) if dashboard.choice.split else dashboard.release.scenes,
        "measures": MEASURES.values(),
        "systems": [(name, name in chosen) for name in dashboard.opened.runs],
        "gold_address": dashboard.address_of(DrillDown("gold")),
    }


def scores(dashboard: DashboardQuery) -> PageContext:
    comparison, report = dashboard.comparison, dashboard.report
    best, lead, cross_validated = comparison.best, comparison.lead, comparison.cross_validated
    equals = [score for score in report.scores if score.overall.f1 == best.overall.f1 and score is not best]
    equals = [score for score in equals if score.is_fair]
    context: PageContext = {
        "page": "release-dashboard",
        "best": best,
        "application": application_of(dashboard),
        "best_ratios": _ratios(dashboard, best),
        "equals": equals,
        "equal_address": equals and dashboard.address("dashboard-compare", run=best.name, other=equals[0].name),
        "cross_validated": cross_validated and figure(cross_validated.f1),
        "cross_validated_address": dashboard.address_of(DrillDown("cross_validated")),
        "unpooled": _unpooled(dashboard),
        "figure": figure_of(dashboard),
        "downloads": {format.upper(): dashboard.address("dashboard-figure", format) for format in ("svg", "pdf")},
        "summary": _downloads(dashboard, "summary"),
        "parts": [WHOLE, *report.parts],
        "relative_recall": RELATIVE_RECALL,
        "ranges": RANGES,
        "fewest_debates": 0 if comparison.intervals(best) else MIN_DEBATES,
    }
    if lead:
        unranked = [(score.label, figure(score.figures().f1)) for score in comparison.unranked_rivals]
        context |= {"lead": lead, "gain": _gain(dashboard, best, lead.other), "unranked": unranked}
    return context | _order(dashboard) | _all_scores(dashboard)


def _all_scores(dashboard: DashboardQuery) -> PageContext:
    """The table of all scores, with one page of its preference orders."""
    table, orders = dashboard.table("scores"), {order.name for order in dashboard.report.orders}
    paginator = Paginator([row for row in table.rows if row.run in orders], _ORDERS_PER_PAGE)
    sheet = paginator.get_page(dashboard.query.get("page"))
    shown = table._replace(rows=[*(row for row in table.rows if row.run not in orders), *sheet])
    return {"table": _grid(dashboard, "scores", shown, sortable=True), "sheet": sheet}


def _order(dashboard: DashboardQuery) -> PageContext:
    best = dashboard.comparison.best
    tried = dashboard.score("order", best)
    systems = {score.name: (number, colour_of(number)) for number, score in enumerate(dashboard.report.singles, 1)}
    return {
        "tried": tried,
        "is_as_good": tried.overall.f1 == best.overall.f1,
        "tried_ratios": _ratios(dashboard, tried),
        "behind_best": figure((best.overall.f1 or 0) - (tried.overall.f1 or 0)),
        "tried_address": dashboard.address("dashboard-compare", run=tried.name, other=best.name) * (tried is not best),
        "order_address": dashboard.address("dashboard-order"),
        "order": [(name, name in tried.runs, *systems[name]) for name in dict.fromkeys([*tried.runs, *systems])],
    }


def tried(dashboard: DashboardQuery) -> PageContext:
    return _order(dashboard) | {"figure": {"tried_at": chart_and_cross(dashboard)[1]}}


def breakdown(dashboard: DashboardQuery) -> PageContext:
    facets = [facet for facet in FACETS if any(part.facet == facet for part in dashboard.report.parts)]
    return {
        "page": "dashboard-breakdown",
        "ratios": (RATIOS | MACRO_RATIOS).items(),
        "facets": [_table(dashboard, facet) for facet in ["splits"] * bool(dashboard.splits) + facets],
        "tables": [_table(dashboard, key) for key in ("errors", "averages")],
    }


def compare(dashboard: DashboardQuery) -> PageContext:
    one, other = dashboard.pair
    report = dashboard.report
    best = [score for score in report.ranked() if len(score.runs) > 1][:_ORDERS_TO_CHOOSE_FROM]
    offered = {*best, one, other}
    orders = [order for order in report.orders if order in offered]
    heading = "Orders" if len(orders) == len(report.orders) else "The best orders"
    context: PageContext = {
        "page": "dashboard-compare",
        "choices": {"Systems": report.singles, "For comparison": report.references, heading: orders},
        "unlearned": LEARNED if report.can_learn and not report.learned else "",
        "selects": [("run", "Compare", one), ("other", "with", other)],
    }
    if one is not other:
        listing = listing_of(dashboard, "differ")
        context |= {
            "difference": dashboard.comparison.difference(one, other),
            "gain": _gain(dashboard, one, other),
            "table": _table(dashboard, "pair"),
            "listing": listing,
            "excerpts": excerpts(listing, listing.places[:_EXAMPLES]),
        }
    return context | {"tables": [_table(dashboard, key) for key in ("tests", "exclusive") if len(report.runs) > 1]}


def learned(dashboard: DashboardQuery) -> PageContext:
    dashboard = replace(dashboard, learns=True)
    comparison, report = dashboard.comparison, dashboard.report
    context: PageContext = {"page": "dashboard-learned"}
    if not (score := report.learned) or not report.learner:
        return context
    single = next(each for each in report.ranked() if len(each.runs) == 1)
    rivals = [rival for rival in dict.fromkeys([single, comparison.best]) if rival.is_fair and score.is_fair]
    cross_validated = comparison.cross_validated
    return context | {
        "learned": score,
        "application": partial(learned_application_of, dashboard),  # called only for an administrator
        "ratios": _ratios(dashboard, score),
        "folds": report.learner.folds,
        "threshold": figure(report.learner.combination.threshold),
        "rivals": [(comparison.difference(score, rival), _gain(dashboard, score, rival)) for rival in rivals],
        "cross_validated": cross_validated and figure(cross_validated.f1),
        "tables": [_table(dashboard, key) for key in ("learned", "weights", "memory")],
    }


def pool(dashboard: DashboardQuery) -> PageContext:
    return {
        "page": "dashboard-pool",
        "unpooled": _unpooled(dashboard),
        **{key.replace("-", "_"): _table(dashboard, key) for key in ("unjudged", "left-out", "unfound")},
    }


def phrases(dashboard: DashboardQuery) -> PageContext:
    listing = listing_of(dashboard, dashboard.query.get("show", ""))
    sheet = Paginator(listing.places, _PHRASES_PER_PAGE).get_page(dashboard.query.get("page"))
    return {"listing": listing, "sheet": sheet, "excerpts": excerpts(listing, list(sheet))}


def _table(dashboard: DashboardQuery, key: str) -> PageContext:
    return _grid(dashboard, key, dashboard.table(key))


def _grid(dashboard: DashboardQuery, key: str, table: ScoreTable, sortable: bool = False) -> PageContext:
    def heading(column: str, text: str) -> PageContext:
        wrappable = SafeString(re.sub("(_+)", r"\1<wbr>", escape(text)))  # a system's name has no spaces
        first = column if column == "name" else f"-{column}"
        direction = {column: "ascending", f"-{column}": "descending"}.get(dashboard.sorting)
        sorting = first if dashboard.sorting != first else f"-{column}" if first == column else column
        kept = {name: dashboard.query.get(name, "") for name in ("part", "order")}
        address = dashboard.address("release-dashboard", sort=sorting, **kept)
        return {"text": text, "address": address, "direction": direction} if sortable else {"text": wrappable}

    sections = [
        (
            section,
            [(row, [_cell(dashboard, *each) for each in zip(table.columns, row.cells, strict=True)]) for row in rows],
        )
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
        "is_by_system": key in FACETS or key == "splits",
        "downloads": _downloads(dashboard, key),
    }


def _downloads(dashboard: DashboardQuery, key: str) -> dict[str, str]:
    kept = {name: dashboard.query.get(name, "") for name in ("part", "sort", "ratio", "run", "other")}
    return {
        label: dashboard.address("dashboard-table", key, format, **kept) for label, format in _TABLE_FORMATS.items()
    }


def _cell(dashboard: DashboardQuery, column: str, cell: Cell) -> SafeString:
    """A cell's HTML. A page has hundreds, and a template is slow at them."""
    marks = f'data-figure="{escape(column)}"' + ' class="undefined"' * (cell.value is None)
    tag, link = ("a", f' href="{escape(dashboard.address_of(cell.behind))}"') if cell.behind else ("span", "")
    bounds = f"<small>{escape(cell.bounds)}</small>" if cell.interval else ""
    return SafeString(f"<td><{tag} {marks}{link}>{escape(cell.text)}</{tag}>{bounds}</td>")


def _ratios(dashboard: DashboardQuery, score: Score) -> list[tuple[str, str, str, str]]:
    intervals = dashboard.comparison.intervals(score)
    cells = {key: Cell(getattr(score.figures(), key), None, intervals.get(key)) for key in RATIOS}
    return [
        (RATIOS[key], cell.text, dashboard.address_of(DrillDown(key, score.name)), cell.bounds)
        for key, cell in cells.items()
    ]


def _gain(dashboard: DashboardQuery, one: Score, other: Score) -> PageContext:
    difference = dashboard.comparison.difference(one, other)
    interval = dashboard.comparison.gain_interval(difference)
    return {
        "size": figure(abs(difference.gain)),
        "interval": interval and span(interval),
        "phrases": dashboard.address_of(DrillDown("differ", one.name, other=other.name)),
        "comparison": dashboard.address("dashboard-compare", run=one.name, other=other.name),
    }


def _unpooled(dashboard: DashboardQuery) -> list[PageContext]:
    """The systems whose unjudged links the annotators could still judge."""
    if dashboard.release.project.is_imported:
        return []
    return [
        {"score": score, "address": dashboard.address_of(DrillDown("unjudged", score.name))}
        | {"f1": figure(score.figures().f1), "at_most": figure(score.upper_bound.f1)}
        for score in dashboard.report.singles
        if score.name not in dashboard.opened.pooled and score.overall.unjudged and score.is_judged
    ]
