"""Listing, cancelling and resuming jobs of every kind."""

from django.http import HttpRequest
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from annotator.api.access import ANYONE
from annotator.api.schemas import MessagesOut, Paging, RequestBody
from annotator.corpus.models import Job
from annotator.jobs import control
from annotator.rounds.access import user_of

router = Router(tags=["Jobs"], auth=ANYONE)


class ListedJobOut(Schema):
    name: str
    title: str
    project_id: int | None = Field(None, alias="project.pk")
    status: Job.Status = Field(alias="row.status")
    is_active: bool = Field(alias="row.is_active")
    can_resume: bool
    done: int = Field(alias="row.done")
    total: int = Field(alias="row.total")
    message: str = Field(alias="row.message")


class JobIn(RequestBody):
    name: str = Field(description="As the list gives it, such as load-3.")


@router.get("/jobs", response=list[ListedJobOut])
@paginate(Paging)
def list_jobs(request: HttpRequest) -> list[control.ListedJob]:
    """The unfinished jobs of the projects that you own, and for an administrator those outside any project."""
    return control.unfinished_jobs(user_of(request))


@router.post("/jobs/cancel", response=MessagesOut)
def cancel_job(request: HttpRequest, job: JobIn) -> MessagesOut:
    """What it has done is kept."""
    return MessagesOut(messages=[control.cancel_job(job.name, user_of(request))])


@router.post("/jobs/resume", response={202: MessagesOut})
def resume_job(request: HttpRequest, job: JobIn) -> MessagesOut:
    return MessagesOut(messages=[control.resume_job(job.name, user_of(request))])
