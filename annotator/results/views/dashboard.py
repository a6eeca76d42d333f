"""The dashboard's views. All show gold, runs or scores, so all check access through `dashboard_view`."""

from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotator.results import dashboard_pages
from annotator.results.dashboard import DashboardQuery, UnknownChoice
from annotator.results.dashboard_pages import PageContext
from annotator.rounds.access import is_owner, project_for, user_of
from annotator.rounds.views.blind import refuse_if_blind
from linkers.errors import UserError


def dashboard_view(
    view: Callable[..., HttpResponseBase | PageContext], template: str = ""
) -> Callable[..., HttpResponseBase]:
    """Makes a view of a function that returns the context for `template`, or else a download."""

    @require_safe
    def guarded(request: HttpRequest, project_id: int, number: int | None = None, **arguments: str) -> HttpResponseBase:
        project = project_for(request, project_id)
        context: PageContext = {"project": project, "tab": "dashboard", "is_owner": is_owner(user_of(request), project)}
        if refusal := refuse_if_blind(request, context, 200 if number is None else 403):
            return refusal
        releases = list(project.releases.all())
        release = next((release for release in releases if number in (None, release.number)), None)
        if number is not None and not release:
            raise Http404
        others = [other for other in releases if other != release]
        context |= {"releases": releases, "release": release, "other_releases": others}
        if not release or not (dashboard := DashboardQuery(release, request.GET)).opened.runs:
            return render(request, "results/dashboard/empty.html", context, status=200 if template else 404)
        try:
            shown = view(dashboard, **arguments)
        except UnknownChoice:
            raise Http404 from None
        except UserError as error:
            return render(request, "results/dashboard/empty.html", context | {"problem": error}, status=400)
        if isinstance(shown, HttpResponseBase):
            return shown
        return render(
            request, f"results/dashboard/{template}.html", context | dashboard_pages.common(dashboard) | shown
        )

    return guarded
