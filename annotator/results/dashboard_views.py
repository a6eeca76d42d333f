"""The dashboard's addresses."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from annotator.results.dashboard import dashboard_of
from annotator.rounds.access import is_blind, is_owner, project_for, user_of


@require_safe
def dashboard(request: HttpRequest, project_id: int, number: int | None = None) -> HttpResponse:
    project = project_for(request, project_id)
    context = {"project": project, "tab": "dashboard", "is_owner": is_owner(user_of(request), project)}
    if is_blind(user_of(request), project):
        return render(request, "results/blind.html", context)
    listed = list(project.releases.all())
    release = next((release for release in listed if number in (None, release.number)), None)
    if number is not None and not release:
        raise Http404
    shown = {"releases": listed, "release": release, "dashboard": release and dashboard_of(release)}
    return render(request, "results/dashboard.html", context | shown)


urlpatterns = [
    path("projects/<int:project_id>/dashboard/", dashboard, name="dashboard"),
    path("projects/<int:project_id>/releases/<int:number>/dashboard/", dashboard, name="release_dashboard"),
]
