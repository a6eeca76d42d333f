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
from annotator.rounds.guidelines import as_html, changed_passages, revise_guidelines
from annotator.rounds.models import Invitation
from annotator.rounds.seats import add_seat, close_seat, set_pairs, take_free_seat, take_seat, vacate_seat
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
def pairs(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, owner=True)
    set_pairs(project, "on" in request.POST)
    messages.success(request, f"Each open scene now goes to {'two annotators' if project.in_pairs else 'everyone'}.")
    return redirect("project", project.pk)


@require_POST
def change_seat(request: HttpRequest, project_id: int, number: int) -> HttpResponse:
    project = project_for(request, project_id, owner=True)
    seat = get_object_or_404(project.seats, number=number)
    with reporting_errors(request):
        match request.POST.get("action"):
            case "take":
                take_free_seat(seat, user_of(request))
            case "renew":
                vacate_seat(seat, holder="")
            case "vacate":
                vacate_seat(seat, request.POST.get("holder"))
            case "close":
                messages.success(request, close_seat(seat, request.POST.get("holder")))
    return redirect("project", project.pk)


def guidelines(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, owner=request.method == "POST")
    user = user_of(request)
    if request.method == "POST":
        with reporting_errors(request):
            known = request.POST.get("latest", "")
            based_on = int(known) if known.isdecimal() and len(known) < 10 else None
            revise_guidelines(project, request.POST.get("text", ""), user, based_on)
            messages.success(request, "The guidelines are saved.")
            return redirect("guidelines", project.pk)
    versions = get_list_or_404(project.guidelines.select_related("author").order_by("-version"))
    shown = next((version for version in versions if str(version.version) == request.GET.get("version")), versions[0])
    seat = seat_of(user, project.pk)
    is_news = bool(seat and shown == versions[0] and 0 < seat.guidelines_read < shown.version)
    since = seat.guidelines_read if seat and is_news else shown.version - 1
    earlier = next((version for version in versions if version.version == since), None)
    if seat and shown == versions[0]:
        project.seats.filter(pk=seat.pk, guidelines_read__lt=shown.version).update(guidelines_read=shown.version)
    context = {
        "project": project,
        "is_news": is_news,
        "earlier": earlier,
        "changes": changed_passages(earlier.text, shown.text) if earlier else [],
        "tab": "guidelines",
        "versions": versions,
        "shown": shown,
        "html": as_html(shown.text),
        "draft": request.POST.get("text", shown.text),
        "is_owner": is_owner(user, project),
        "seat": seat,
    }
    return render(request, "rounds/guidelines.html", context)
