"""The list of projects, and a project's overview with its owner's actions."""

from django.contrib import messages
from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotator.corpus.jobs import HALTED
from annotator.corpus.kb_files import locate
from annotator.corpus.models import Debate
from annotator.corpus.systems import available_systems
from annotator.rounds.access import project_for, projects_of, seat_of, user_of
from annotator.rounds.blindness import left_open
from annotator.rounds.guidelines import has_unread_guidelines
from annotator.rounds.idle_projects import idle_projects
from annotator.rounds.models import NameLookup, Project
from annotator.rounds.pools import add_systems, link_project_task, pool_previewed, preview_pooling
from annotator.rounds.progress import ProjectProgress, measure_progress
from annotator.rounds.refreshing import open_refresh
from annotator.rounds.stages import count_single, finished_scenes, open_consensus, reopen_scene
from annotator.rounds.todays_resources import register_choices, todays_registers
from annotator.rounds.wikimedia import active_wikimedia, addresses, switch_off, switch_on
from annotator.site.http import address_of, reporting_errors
from annotator.site.models import User


def home(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    projects = projects_of(user).order_by("is_demo", "-pk")
    context = {
        "summaries": _summaries(user, list(projects.filter(is_archived=False))),
        "archived": projects.filter(is_archived=True),
        "has_debates": Debate.objects.filter(load__is_demo=False).exists(),
    }
    return render(request, "rounds/home.html", context)


def project(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id)
    if project.is_imported:
        return redirect("dashboard", project.pk)
    runs = list(project.runs.order_by("pk"))
    finished = finished_scenes(project.pk)
    context = {
        **_summaries(user_of(request), [project])[0],
        "tab": "overview",
        "origin": address_of("/", request).rstrip("/"),
        "has_left_seat": left_open(user_of(request)).filter(project=project).exists(),
        "runs": runs,
        "has_halted_run": any(run.status in HALTED for run in runs),
        "lost_knowledge_bases": [row for row in project.knowledge_bases.all() if not locate(row)],
        "links_by_title": not project.kb and any(run.system == "generalist" for run in runs),
        "other_systems": [system for system in available_systems() if system.name not in {run.system for run in runs}],
        "unpooled": list(project.unpooled_runs.order_by("pk")),
        "lookup": NameLookup.objects.filter(project=project).first(),
        "wikimedia": active_wikimedia(project.pk),
        "wikimedia_addresses": addresses(project),
        "finished_scenes": len(finished),
        "single_scenes": count_single(finished),
        "guidelines_changed": has_unread_guidelines(seat_of(user_of(request), project.pk)),
    }
    if context["is_owner"]:
        context |= {"has_open_refresh": bool(open_refresh(project)), "new_registers": _new_registers(project)}
    return render(request, "rounds/project.html", context)


@require_POST
def run_systems(request: HttpRequest, project_id: int) -> HttpResponse:
    """Add a system, and try the failed ones again."""
    project = project_for(request, project_id, owner=True)
    with reporting_errors(request):
        names = request.POST.getlist("system")
        if "preview" in request.POST:
            context = {"project": project, "tab": "overview", "names": names}
            return render(request, "rounds/pool.html", {**context, "pooling": preview_pooling(project, names)})
        if "previewed" in request.POST:
            pool_previewed(project, names)
        else:
            add_systems(project, names, pooled="only_score" not in request.POST)
        link_project_task.enqueue(project.pk)
    return redirect("project", project.pk)


@require_POST
def wikimedia(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, owner=True)
    if "off" in request.POST:
        switch_off(project)
    else:
        with reporting_errors(request):
            switch_on(project, request.POST.get("contact", ""))
            link_project_task.enqueue(project.pk)
    return redirect("project", project.pk)


@require_POST
def pilot(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, owner=True)
    with reporting_errors(request):
        shown = request.POST.get("scenes", "")
        opened = open_consensus(project.pk, int(shown) if shown.isdecimal() and len(shown) < 10 else None)
        messages.success(request, f"Scenes opened for consensus: {opened}.")
    return redirect("project", project.pk)


@require_POST
def reopen(request: HttpRequest, project_id: int, number: int) -> HttpResponse:
    project = project_for(request, project_id, owner=True)
    messages.success(request, reopen_scene(get_object_or_404(project.scenes, number=number)))
    return redirect("project", project.pk)


def _new_registers(project: Project) -> list[str]:
    """The lists and corrections that a refresh would take up. The speakers of other debates are no correction."""
    unused = {file for file in register_choices(project) if not file.is_from_debates}
    unused -= set(project.register_files.all())
    return [file.name for file in todays_registers(project) if file in unused] if unused else []


def _summaries(user: User, projects: list[Project]) -> list[dict[str, object]]:
    owned = set(user.owned_projects.values_list("pk", flat=True))
    idle = idle_projects(projects)
    prefetch_related_objects(idle, "runs")  # for their buttons

    def summary(project: Project, progress: ProjectProgress) -> dict[str, object]:
        mine = progress.of(user.pk)
        return {
            "project": project,
            "progress": progress,
            "mine": mine,
            "is_owner": project.pk in owned,
            "is_idle": project in idle,
            "empty_seats": sum(not row.seat.user for row in progress.seats),
            "scenes_left": mine.scenes - mine.submitted if mine else 0,
            "has_phrases_to_settle": any(found.waits_for(mine.seat if mine else None) for found in progress.revealed),
        }

    return list(map(summary, projects, measure_progress(projects)))
