"""The pages on one run. The query of each is a `Selection`."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, cast

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotator.explore import counts
from annotator.explore.columns import Column
from annotator.explore.concordance import ConcordanceLine, interruption_lines, mention_lines
from annotator.explore.downloads import download
from annotator.explore.explorer import Explorer, NotFound, open_explorer
from annotator.explore.graph import graph_of
from annotator.explore.graph_figure import ARROWS, NODES, draw_graph
from annotator.explore.selection import AND, Selection, read_selection
from annotator.explore.timeline_figure import draw_timeline
from annotator.rounds.blindness import Blind, has_read_links
from annotator.site.http import attachment, for_administrators
from annotator.site.models import User
from linkers.errors import UserError
from linkers.links import Entity

ROWS_PER_PAGE = 50
TOP = 10
SITTINGS_SHOWN = 8

_IN_THE_FORM = ("entity", "start", "end", "house", "speaker", "party", "near")


def explorer_page(view: Callable[..., Any]) -> Callable[..., HttpResponse]:
    """Opens the run for this person, reads the selection, and explains whatever stands in the way."""

    @for_administrators
    @require_safe
    @wraps(view)
    def page(request: HttpRequest, run: int, **arguments: str) -> Any:
        try:
            explorer = open_explorer(cast(User, request.user), run)
        except Blind as error:
            return render(request, "explore/refused.html", {"heading": "Not yet", "cause": error}, status=403)
        except NotFound:
            raise Http404 from None
        try:
            return view(request, explorer, read_selection(request.GET), **arguments)
        except UserError as error:
            context = {"heading": "This cannot be shown", "cause": error, "run": explorer.run}
            return render(request, "explore/refused.html", context, status=404 if isinstance(error, NotFound) else 400)

    return page


@explorer_page
def search(request: HttpRequest, explorer: Explorer, selection: Selection) -> HttpResponse:
    found = counts.find_entities(explorer, selection.q, ROWS_PER_PAGE + 1)
    context = {"text": selection.q, "searched": Selection(q=selection.q), **_first(found)}
    return _show(request, explorer, Selection(), "search", context)


@explorer_page
def entity(request: HttpRequest, explorer: Explorer, selection: Selection) -> HttpResponse:
    return _show(request, explorer, selection, "entity", _overview(explorer, selection))


@explorer_page
def questions(request: HttpRequest, explorer: Explorer, selection: Selection) -> HttpResponse:
    selection = replace(selection, only="questions")
    if selection.entity:
        return _show(request, explorer, selection, "entity", _overview(explorer, selection))
    found = counts.entities(explorer, explorer.mentions(selection), ROWS_PER_PAGE + 1)
    return _show(request, explorer, selection, "asked", _first(found) | _filters(explorer, selection))


@explorer_page
def mentions(request: HttpRequest, explorer: Explorer, selection: Selection) -> HttpResponse:
    context = _page_of_lines(request, explorer, explorer.mentions(selection), mention_lines)
    return _show(request, explorer, selection, "mentions", context | _filters(explorer, selection))


@explorer_page
def interruptions(request: HttpRequest, explorer: Explorer, selection: Selection) -> HttpResponse:
    selection = replace(selection, near="", together="", wording="", only="")
    context = _page_of_lines(request, explorer, explorer.interruptions(selection), interruption_lines)
    return _show(request, explorer, selection, "interruptions", context | _filters(explorer, selection))


@explorer_page
def graph(request: HttpRequest, explorer: Explorer, selection: Selection) -> HttpResponse:
    whole = graph_of(explorer, selection)
    page = Paginator(range(len(whole.counts)), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    days = counts.sitting_days(explorer, selection)
    context = {
        "drawing": draw_graph(whole),
        "limits": {"nodes": NODES, "arrows": ARROWS},
        "page": page,
        "edges": [(edge, whole.lines_of(edge).query) for edge in whole.edges(whole.counts[list(page.object_list)])],
        "days": days[: -SITTINGS_SHOWN - 1 : -1] if len(days) > 1 else [],
    }
    return _show(request, explorer, whole.selection, "graph", context | _filters(explorer, selection))


@explorer_page
def file(request: HttpRequest, explorer: Explorer, selection: Selection, name: str) -> HttpResponseBase:
    return attachment(download(explorer, selection, name), f"{explorer.run.system}-{name}")


def _first(found: list[counts.MentionCount[Entity]]) -> dict[str, Any]:
    return {"found": found[:ROWS_PER_PAGE], "has_more": len(found) > ROWS_PER_PAGE}


def _overview(explorer: Explorer, selection: Selection) -> dict[str, Any]:
    if not selection.entity:
        raise UserError("Choose an entity first.")
    rows = explorer.mentions(selection)
    return {
        "count": len(rows),
        "unit": "question" if selection.only == "questions" else "mention",
        "drawing": draw_timeline(explorer, selection, rows),
        "speakers": counts.speakers(explorer, selection, rows, TOP),
        "parties": counts.parties(explorer, selection, rows, TOP),
        "companions": counts.companions(explorer, selection, rows, TOP),
        "already_together": selection.together + AND if selection.together else "",
        "wordings": counts.wordings(explorer, rows, TOP),
        # Lines rule their reader out as an annotator of those speeches, so the first are shown only on request.
        "lines": mention_lines(explorer, rows[:TOP]) if explorer.user and has_read_links(explorer.user) else [],
        **_filters(explorer, selection),
    }


def _page_of_lines(
    request: HttpRequest, explorer: Explorer, rows: Column, read: Callable[[Explorer, Column], list[ConcordanceLine]]
) -> dict[str, Any]:
    page = Paginator(range(len(rows)), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return {"count": len(rows), "page": page, "lines": read(explorer, rows[list(page.object_list)])}


def _filters(explorer: Explorer, selection: Selection) -> dict[str, Any]:
    return {
        "speaker_choices": counts.speaker_choices(explorer, selection),
        "speaker": explorer.entity(selection.speaker) if selection.speaker else None,
        "party_choices": counts.party_choices(explorer, selection),
        "party": explorer.columns.parties.get(explorer.columns.party_id(selection.party), ""),
    }


def _show(
    request: HttpRequest, explorer: Explorer, selection: Selection, template: str, context: dict[str, Any]
) -> HttpResponse:
    without = {name: selection.changed(name, None).query for name in vars(selection)}
    carried = {name: value for name, value in vars(selection).items() if value and name not in _IN_THE_FORM}
    fixed = {"by"} if template == "graph" else {"entity", "about"}  # the page is about these
    fixed |= {"only"} if template in ("entity", "asked") and selection.only == "questions" else set()
    common = {
        "run": explorer.run,
        "accuracy": explorer.accuracy,
        "linked": explorer.columns.debates,
        "missing": explorer.missing,
        "repeated_names": explorer.columns.repeated_names,
        "selection": selection,
        "entity": explorer.entity(selection.entity) if selection.entity else None,
        "without": without,
        "carried": carried,
        "chips": [(words, without[name]) for name, words in explorer.describe(selection).items() if name not in fixed],
    }
    return render(request, f"explore/{template}.html", common | context)
