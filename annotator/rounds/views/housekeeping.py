"""A project's settings, the administrator's list of all projects, and removing what was loaded."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from annotator.corpus.models import Debate, Load
from annotator.rounds import corpus_removal
from annotator.rounds.access import is_owner, project_for, user_of
from annotator.rounds.housekeeping import delete_project, describe_deletion, set_archived
from annotator.rounds.models import Project
from annotator.rounds.owners import all_projects, change_owners
from annotator.rounds.projects import confirm_name, rename_project
from annotator.site.accounts import human_accounts
from annotator.site.http import for_administrators, reporting_errors
from linkers.errors import UserError


def settings(request: HttpRequest, project_id: int) -> HttpResponse:
    project, user = project_for(request, project_id, owner=True), user_of(request)
    if request.method == "POST":
        with reporting_errors(request):
            messages.success(request, _change(project, request))
        return redirect("project-settings", project.pk) if is_owner(user, project) else redirect("home")
    accounts = human_accounts().filter(is_active=True).exclude(owned_projects=project)
    context = {
        "project": project,
        "tab": "settings",
        "owners": project.owners.order_by("username"),
        "suggestions": accounts if user.is_superuser else accounts.filter(seats__project=project),
        "deletion": describe_deletion(project),
    }
    return render(request, "rounds/settings.html", context)


def _change(project: Project, request: HttpRequest) -> str:
    name = request.POST.get("name", "")
    match request.POST.get("action"):
        case "rename":
            return rename_project(project, name)
        case "archive" | "unarchive" as action:
            return set_archived(project, action == "archive")
        case "add-owner":
            return change_owners(project, add=[name])
        case "hand-over":
            return change_owners(project, add=[name], remove=[user_of(request).username])
        case "remove-owner":
            return change_owners(project, remove=[name])
        case "delete":
            confirm_name(project, name)
            return delete_project(project)
    raise UserError("Choose what to change.")


@for_administrators
@require_safe
def every_project(request: HttpRequest) -> HttpResponse:
    context = {"projects": all_projects(), "accounts": human_accounts().filter(is_active=True)}
    return render(request, "rounds/all_projects.html", context)


@for_administrators
@require_POST
def give_owner(request: HttpRequest, project_id: int) -> HttpResponse:
    project = get_object_or_404(Project, pk=project_id)
    with reporting_errors(request):
        messages.success(request, change_owners(project, add=[request.POST.get("name", "")]))
    return redirect("all-projects")


@for_administrators
def remove_debate(request: HttpRequest, id: int) -> HttpResponse:
    debate = get_object_or_404(Debate, pk=id)
    return _confirming(
        request,
        "Remove this debate",
        reverse("debate", args=[id]),
        lambda: corpus_removal.describe_removal(debate),
        lambda: corpus_removal.remove_debate(debate),
    )


@for_administrators
def undo_load(request: HttpRequest, id: int) -> HttpResponse:
    load = get_object_or_404(Load, pk=id)
    return _confirming(
        request,
        "Undo this load",
        reverse("load", args=[id]),
        lambda: corpus_removal.describe_undoing(load),
        lambda: corpus_removal.undo_load(load),
    )


def _confirming(
    request: HttpRequest, title: str, back: str, describe: Callable[[], str], perform: Callable[[], str]
) -> HttpResponse:
    context = {"title": title, "back": back}
    try:
        if request.method == "POST":
            messages.success(request, perform())
            return redirect("corpus")
        context["description"] = describe()
    except UserError as error:
        context["refusal"] = str(error)
    return render(request, "rounds/remove_from_corpus.html", context)
