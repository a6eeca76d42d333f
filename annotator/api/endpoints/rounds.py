"""A project's team and guidelines, how far its rounds are, and what the revealed answers show."""

import datetime
from dataclasses import replace
from typing import Literal

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from annotator.api.access import OWNER, TEAM, TEAM_UNLESS_BLIND
from annotator.api.schemas import Paging, RequestBody
from annotator.rounds import models, seats, stages
from annotator.rounds.access import is_owner, project_for, user_of
from annotator.rounds.agreement import AgreementRow, project_agreement
from annotator.rounds.entity_types import GoldEntity, GoldTypes
from annotator.rounds.guidelines import revise_guidelines
from annotator.rounds.progress import SceneProgress, measure_progress
from annotator.site.http import address_of
from linkers.links import EntityType

router = Router(tags=["Rounds"])


class SeatOut(Schema):
    number: int
    annotator: str | None = Field(None, validation_alias="user.username")
    is_active: bool
    invitation: str | None = Field(description="The link to join by, if one is open. It works once.")

    @staticmethod
    def resolve_invitation(seat: models.Seat, context: dict[str, HttpRequest]) -> str | None:
        if not hasattr(seat, "invitation") or seat.invitation.has_expired:
            return None
        return address_of(reverse("join", args=[seat.invitation.token]), context["request"])


class GuidelinesOut(Schema):
    version: int
    text: str
    author: str | None = Field(None, validation_alias="author.username")
    created: datetime.datetime


class GuidelinesIn(RequestBody):
    text: str = Field(description="In Markdown.")


class SeatProgressOut(Schema):
    number: int = Field(validation_alias="seat.number")
    name: str = Field(validation_alias="seat.name")
    phrases: int = Field(description="In the scenes that are this seat's.")
    scenes: int
    answered: int = Field(description="Phrases.")
    submitted: int = Field(description="Scenes.")
    seconds_per_phrase: float | None = Field(description="The median. Only owners see it.")


class ProgressOut(Schema):
    scenes: int
    phrases: int
    scenes_in_consensus: int
    unsettled: int = Field(description="Phrases that wait for a decision in those scenes.")
    is_finished: bool
    model_labelled: bool
    seats: list[SeatProgressOut]


class SeatInSceneOut(Schema):
    number: int = Field(validation_alias="seat.number")
    answered: int
    is_submitted: bool


class SceneOut(Schema):
    number: int = Field(validation_alias="scene.number")
    key: str = Field(validation_alias="scene.key")
    debate: str = Field(validation_alias="scene.scene.debate.key")
    date: datetime.date = Field(validation_alias="scene.scene.debate.date")
    department: str = Field(validation_alias="scene.department")
    words: int = Field(validation_alias="scene.words")
    phrases: int
    in_consensus: bool = Field(validation_alias="scene.in_consensus")
    unsettled: int | None = Field(None, validation_alias="revealed.unsettled")
    seats: list[SeatInSceneOut]


class PilotOut(Schema):
    opened: int = Field(description="Scenes.")


class TypesIn(RequestBody):
    types: dict[str, Literal["person", "organisation", "place", "other"]] = Field(description="By URI.")


@router.get("/projects/{int:project_id}/seats", response=list[SeatOut], auth=OWNER)
@paginate(Paging)
def list_seats(request: HttpRequest, project_id: int) -> QuerySet[models.Seat]:
    return project_for(request, project_id).seats.select_related("user", "invitation")


@router.post("/projects/{int:project_id}/seats", response={201: SeatOut}, auth=OWNER)
def add_seat(request: HttpRequest, project_id: int) -> models.Seat:
    """It takes part in the scenes whose answers have not been revealed."""
    return seats.add_seat(project_for(request, project_id))


@router.post("/projects/{int:project_id}/seats/{int:number}/invitation", response={201: SeatOut}, auth=OWNER)
def invite(request: HttpRequest, project_id: int, number: int) -> models.Seat:
    """A new link. Whoever had the seat loses it, and whoever joins carries on with its answers."""
    seats.vacate_seat(_seat(request, project_id, number))
    return _seat(request, project_id, number)


@router.post("/projects/{int:project_id}/seats/{int:number}/take", response=SeatOut, auth=OWNER)
def take_seat(request: HttpRequest, project_id: int, number: int) -> models.Seat:
    """Annotate yourself. You then see no gold, run or score of the project until its independent round is over."""
    seats.take_free_seat(_seat(request, project_id, number), user_of(request))
    return _seat(request, project_id, number)


@router.delete("/projects/{int:project_id}/seats/{int:number}", response={204: None}, auth=OWNER)
def close_seat(request: HttpRequest, project_id: int, number: int) -> None:
    """The scenes that it submitted still count, and the round no longer waits for it. This opens no consensus."""
    seats.close_seat(_seat(request, project_id, number))


@router.get("/projects/{int:project_id}/guidelines", response=list[GuidelinesOut], auth=TEAM)
@paginate(Paging)
def list_guidelines(request: HttpRequest, project_id: int) -> QuerySet[models.Guidelines]:
    """Every version, the latest first."""
    return project_for(request, project_id).guidelines.select_related("author").order_by("-version")


@router.post("/projects/{int:project_id}/guidelines", response=GuidelinesOut, auth=OWNER)
def write_guidelines(request: HttpRequest, project_id: int, new: GuidelinesIn) -> models.Guidelines:
    """The next version, unless the text is the same."""
    project = project_for(request, project_id)
    revise_guidelines(project, new.text, user_of(request))
    return project.guidelines.latest()


@router.get("/projects/{int:project_id}/progress", response=ProgressOut, auth=TEAM)
def get_progress(request: HttpRequest, project_id: int) -> dict[str, object]:
    project = project_for(request, project_id)
    [progress] = measure_progress([project])
    without_pace = [replace(seat, seconds_per_phrase=None) for seat in progress.seats]
    return {
        "scenes": len(progress.scenes),
        "phrases": progress.phrases,
        "scenes_in_consensus": len(progress.revealed),
        "unsettled": progress.unsettled,
        "is_finished": progress.is_finished,
        "model_labelled": progress.has_model,
        "seats": progress.seats if is_owner(user_of(request), project) else without_pace,
    }


@router.get("/projects/{int:project_id}/scenes", response=list[SceneOut], auth=TEAM)
@paginate(Paging)
def list_scenes(request: HttpRequest, project_id: int) -> list[SceneProgress]:
    """The sample, and how far each scene is."""
    return measure_progress([project_for(request, project_id)])[0].scenes


@router.post("/projects/{int:project_id}/scenes/{int:number}/reopen", response={204: None}, auth=OWNER)
def reopen_scene(request: HttpRequest, project_id: int, number: int) -> None:
    """Send it back to the independent round. Releases do not change."""
    stages.reopen_scene(get_object_or_404(project_for(request, project_id).scenes, number=number))


@router.post("/projects/{int:project_id}/pilot", response=PilotOut, auth=OWNER)
def open_pilot(request: HttpRequest, project_id: int) -> PilotOut:
    """Open consensus for the scenes that everyone has submitted, before the round is complete."""
    return PilotOut(opened=stages.open_consensus(project_id))


@router.get("/projects/{int:project_id}/agreement", response=list[AgreementRow], auth=TEAM_UNLESS_BLIND)
@paginate(Paging)
def list_agreement(request: HttpRequest, project_id: int) -> list[AgreementRow]:
    """In the scenes whose consensus has opened: overall, by entity type and by department."""
    return project_agreement(project_for(request, project_id))


@router.get("/projects/{int:project_id}/entities", response=list[GoldEntity], auth=TEAM_UNLESS_BLIND)
@paginate(Paging)
def list_gold_entities(request: HttpRequest, project_id: int) -> list[GoldEntity]:
    """Those without a type first, then the unconfirmed."""
    return GoldTypes.of(project_for(request, project_id)).gold_entities()


@router.patch("/projects/{int:project_id}/entities", response={204: None}, auth=TEAM_UNLESS_BLIND)
def confirm_types(request: HttpRequest, project_id: int, given: TypesIn) -> None:
    """They go into the next release. Any URI of an entity will do."""
    types = {uri: EntityType(type) for uri, type in given.types.items()}
    GoldTypes.of(project_for(request, project_id)).confirm(types, user_of(request))


def _seat(request: HttpRequest, project_id: int, number: int) -> models.Seat:
    return get_object_or_404(project_for(request, project_id).seats, number=number)
