"""The dashboard's form for the output of a user's own linker."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from annotator.corpus.code_page_question import asks_code_page
from annotator.results.own_outputs import score_output
from annotator.rounds.access import project_for, user_of
from annotator.rounds.views.blind import refuse_if_blind
from annotator.site.http import reporting_errors
from linkers.errors import UserError


@require_POST
@asks_code_page
def upload(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, owner=True)
    if refusal := refuse_if_blind(request, {"project": project, "tab": "dashboard", "is_owner": True}, 403):
        return refusal
    with reporting_errors(request):
        if not (file := request.FILES.get("file")):
            raise UserError("Choose the file with your linker's output.")
        scored = score_output(project, file, request.POST.get("name", ""), user_of(request))
        outcome, *warnings = scored.messages
        (messages.warning if scored.waits_for_refresh else messages.success)(request, outcome)
        for warning in warnings:
            messages.warning(request, warning)
        if scored.waits_for_refresh:
            return redirect("refresh", project.pk)
    return redirect("dashboard", project.pk)
