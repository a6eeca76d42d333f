"""Scoring your own linker's output in a project, and what a language model would be sent of it."""

from django.http import HttpRequest
from ninja import Field, File, Form, Router, UploadedFile

from annotator.api.access import OWNER, OWNER_UNLESS_BLIND
from annotator.api.schemas import MessagesOut
from annotator.corpus.systems import choose
from annotator.results.own_outputs import score_output
from annotator.rounds.access import project_for, user_of
from annotator.rounds.sending import describe_sending

router = Router(tags=["Projects"])


class ScoredOut(MessagesOut):
    name: str
    release: int | None = Field(description="The number of the release that scores it, unless none can yet.")
    waits_for_refresh: bool = Field(description="It is pooled and would reopen phrases: apply or discard the refresh.")


@router.post("/projects/{int:project_id}/outputs", response=ScoredOut, auth=OWNER_UNLESS_BLIND)
def upload_output(request: HttpRequest, project_id: int, file: File[UploadedFile], name: Form[str] = "") -> ScoredOut:
    """Add a linker's output on the sample, or replace the one of this name, and make the release that scores it."""
    scored = score_output(project_for(request, project_id), file, name, user_of(request))
    number = scored.release.number if scored.release else None
    return ScoredOut(
        name=scored.name, release=number, messages=scored.messages, waits_for_refresh=scored.waits_for_refresh
    )


@router.get("/projects/{int:project_id}/sending", response=MessagesOut, auth=OWNER)
def estimate_for_project(request: HttpRequest, project_id: int, system: str) -> MessagesOut:
    """How much a language model would be sent of the sample. Empty for another system."""
    amount = describe_sending(choose(system), project_for(request, project_id))
    return MessagesOut(messages=[amount] if amount else [])
