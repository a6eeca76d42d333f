"""The owner's pages for refreshing a project, and for replacing or removing one of its runs."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from annotator.rounds import refreshing, run_removal
from annotator.rounds.access import project_for, user_of
from annotator.rounds.lookup_refresh import start_lookup
from annotator.rounds.models import NameLookup, Project
from annotator.rounds.name_lookup import languages_in, stop_lookup, what_is_sent
from annotator.rounds.refreshing import RefreshChoice
from annotator.rounds.run_changes import describe_effects
from annotator.rounds.todays_resources import kb_options, register_choices, todays_registers, todays_systems
from annotator.site.http import reporting_errors
from linkers.errors import UserError


@require_http_methods(["GET", "HEAD", "POST"])
def refresh(request: HttpRequest, project_id: int) -> HttpResponse:
    project = _own_project(request, project_id)
    if request.method == "POST":
        with reporting_errors(request):
            if "apply" in request.POST:
                outcome = refreshing.apply_refresh(refreshing.previewed_refresh(project, request.POST["apply"]))
                messages.success(request, f"The change is made. {outcome}")
                return redirect("project", project.pk)
            if "discard" in request.POST:
                refreshing.discard_refresh(project, refreshing.previewed_refresh(project, request.POST["discard"]))
            elif "stop" in request.POST:
                stop_lookup(project)
            else:
                _start(request, project)
        return redirect("refresh", project.pk)
    context: dict[str, object] = {
        "project": project,
        "tab": "overview",
        "lookup": NameLookup.objects.filter(project=project).first(),
        "what_is_sent": what_is_sent(languages_in(project)),
        "history": project.refreshes.exclude(applied=None).select_related("author").order_by("-pk"),
    }
    if pending := refreshing.open_refresh(project):
        effects = refreshing.effects_of(pending)
        context |= {
            "refresh": pending,
            "effects": effects,
            "summary": describe_effects(effects),
            "reopens": any(effect.reopened for effect in effects),
        }
    else:
        context |= {
            "files": register_choices(project),
            "ticked": todays_registers(project),
            "used": list(project.register_files.order_by("pk")),
            "languages": [(code, kb_options(project, code)) for code in languages_in(project)],
        }
    return render(request, "rounds/refresh.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def run(request: HttpRequest, project_id: int, system: str) -> HttpResponse:
    project = _own_project(request, project_id)
    run = get_object_or_404(project.runs, system=system)
    if request.method == "POST":
        with reporting_errors(request):
            if "again" in request.POST:
                refreshing.check_none_open(project)
                refreshing.start_refresh(project, RefreshChoice(systems=[system]), user_of(request))
                return redirect("refresh", project.pk)
            if "remove" in request.POST:
                run_removal.remove_run(project, system, user_of(request))
                messages.success(request, f"Removed the run {system}.")
                return redirect("project", project.pk)
        return redirect("project-run", project.pk, system)
    context = {"project": project, "tab": "overview", "run": run, "systems": todays_systems(run)}
    try:
        context["removal"] = run_removal.describe_removal(project, system)
    except UserError as error:
        context["refusal"] = str(error)
    return render(request, "rounds/run.html", context)


def _own_project(request: HttpRequest, project_id: int) -> Project:
    project = project_for(request, project_id, owner=True)
    if project.is_imported:
        raise Http404
    return project


def _start(request: HttpRequest, project: Project) -> None:
    refreshing.check_none_open(project)
    kb = [""] if "no_kb" in request.POST else list(filter(None, request.POST.getlist("kb")))
    registers = request.POST.getlist("registers") if "lists_registers" in request.POST else None
    choice = RefreshChoice.of({"registers": registers, "kb": kb})
    if contact := request.POST.get("look_up", "").strip():
        start_lookup(project, contact, choice, user_of(request))
    elif not refreshing.start_refresh(project, choice, user_of(request)):
        messages.success(request, "The project is up to date.")
