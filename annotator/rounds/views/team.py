"""The people of a project, and its guidelines."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_list_or_404, get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotator.rounds.access import is_owner, project_for, seat_of, user_of
from annotator.rounds.guidelines import as_html, revise_guidelines
from annotator.rounds.models import Invitation
from annotator.rounds.seats import add_seat, close_seat, take_free_seat, take_seat, vacate_seat
from annotator.site.accounts import BACKEND
from annotator.site.forms import AccountForm
from annotator.site.http import reporting_errors


@login_not_required
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = Invitation.find(token)
    if not invitation:
        return render(request, "site/dead_link.html", status=404)
    project = invitation.seat.project
    form = None if request.user.is_authenticated else AccountForm(request.POST or None)
    if request.method == "POST" and (not form or form.is_valid()):
        with reporting_errors(request):
            with transaction.atomic():
                user = form.save() if form else user_of(request)
                take_seat(invitation, user)
            if form:
                login(request, user, BACKEND)
            return redirect("guidelines", project.pk)
    return render(request, "rounds/join.html", {"project": project, "form": form})


@require_POST
def new_seat(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, owner=True)
    with reporting_errors(request):
        add_seat(project)
    return redirect("project", project.pk)


@require_POST
def change_seat(request: HttpRequest, project_id: int, number: int) -> HttpResponse:
    project = project_for(request, project_id, owner=True)
    seat = get_object_or_404(project.seats, number=number)
    with reporting_errors(request):
        match request.POST.get("action"):
            case "take":
                take_free_seat(seat, user_of(request))
            case "renew" if seat.user:
                messages.warning(request, f"{seat.name} has taken this seat meanwhile.")
            case "vacate" | "renew":
                vacate_seat(seat)
            case "close":
                close_seat(seat)
    return redirect("project", project.pk)


def guidelines(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, owner=request.method == "POST")
    user = user_of(request)
    if request.method == "POST":
        with reporting_errors(request):
            revise_guidelines(project, request.POST.get("text", ""), user)
            messages.success(request, "The guidelines are saved.")
            return redirect("guidelines", project.pk)
    versions = get_list_or_404(project.guidelines.select_related("author").order_by("-version"))
    shown = next((version for version in versions if str(version.version) == request.GET.get("version")), versions[0])
    context = {
        "project": project,
        "tab": "guidelines",
        "versions": versions,
        "shown": shown,
        "html": as_html(shown.text),
        "draft": request.POST.get("text", shown.text),
        "is_owner": is_owner(user, project),
        "seat": seat_of(user, project.pk),
    }
    return render(request, "rounds/guidelines.html", context)
