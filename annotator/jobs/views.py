"""The page of unfinished jobs."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from annotator.jobs.control import cancel_job, resume_job, unfinished_jobs
from annotator.rounds.access import user_of
from annotator.site.http import reporting_errors


@require_http_methods(["GET", "HEAD", "POST"])
def jobs(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        with reporting_errors(request):
            if "cancel" in request.POST:
                messages.success(request, cancel_job(request.POST["cancel"], user_of(request)))
            else:
                messages.success(request, resume_job(request.POST.get("resume", ""), user_of(request)))
        return redirect("jobs")
    page = Paginator(unfinished_jobs(user_of(request)), 50).get_page(request.GET.get("page"))
    is_live = any(job.row.is_active and not job.can_resume for job in page)
    return render(request, "jobs/jobs.html", {"page": page, "is_live": is_live})
