"""The questions of identity in a project's gold, and the team's corrections."""

import datetime

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from annotator.api.access import TEAM_UNLESS_BLIND
from annotator.api.schemas import Paging, RequestBody, StorableText
from annotator.rounds import corrections
from annotator.rounds.access import project_for, user_of
from annotator.rounds.entity_types import GoldMention, GoldTypes
from annotator.rounds.identity_questions import Question, open_questions
from annotator.rounds.models import IdentityCorrection
from benchmark.annotation.corrections import CorrectionKind
from linkers.errors import UserError

router = Router(tags=["Rounds"])


class MentionOut(Schema):
    id: str
    scene: int
    start: int = Field(validation_alias="place.start")
    end: int = Field(validation_alias="place.end")


class CorrectionIn(RequestBody):
    kind: CorrectionKind
    entity: StorableText = Field(description="Any URI of an entity of the gold.")
    others: list[StorableText] = Field([], description="One URI. A split takes all that leave, and a check none.")
    mentions: list[StorableText] = Field([], description="The ids of those in which to replace it. By default, all.")


class CorrectionsIn(RequestBody):
    corrections: list[CorrectionIn] = []
    undo: int | None = Field(None, ge=1, lt=2**63, description="The id of a correction, in place of `corrections`.")
    preview: bool = Field(False, description="Say what would change, and do nothing.")


class EffectsOut(Schema):
    corrections: list[str]
    effects: list[str]


class CorrectionOut(Schema):
    id: int
    kind: CorrectionKind
    description: str
    undoes: int | None = Field(validation_alias="undoes_id")
    author: str | None = Field(None, validation_alias="author.username")
    created: datetime.datetime

    @staticmethod
    def resolve_description(row: IdentityCorrection) -> str:
        return corrections.describe_correction(row)


@router.get("/projects/{int:project_id}/entities/questions", response=list[Question], auth=TEAM_UNLESS_BLIND)
@paginate(Paging)
def list_identity_questions(request: HttpRequest, project_id: int) -> list[Question]:
    """Is `entity` the same as `other`? Answer with a correction of the kind `same` or `different`."""
    return open_questions(GoldTypes.of(project_for(request, project_id)))


@router.get("/projects/{int:project_id}/entities/mentions", response=list[MentionOut], auth=TEAM_UNLESS_BLIND)
@paginate(Paging)
def list_gold_mentions(request: HttpRequest, project_id: int, uri: str) -> list[GoldMention]:
    types = GoldTypes.of(project_for(request, project_id))
    return types.mentions_of(types.find(uri).entity)


@router.get("/projects/{int:project_id}/entities/corrections", response=list[CorrectionOut], auth=TEAM_UNLESS_BLIND)
@paginate(Paging)
def list_corrections(request: HttpRequest, project_id: int) -> QuerySet[IdentityCorrection]:
    """Oldest first, with those that were undone."""
    return project_for(request, project_id).identity_corrections.select_related("author")


@router.post("/projects/{int:project_id}/entities/corrections", response=EffectsOut, auth=TEAM_UNLESS_BLIND)
def correct_entities(request: HttpRequest, project_id: int, given: CorrectionsIn) -> corrections.CorrectionPlan:
    """All are made, or none. Answers and releases stay as they are."""
    project = project_for(request, project_id)
    if bool(given.undo) == bool(given.corrections):
        raise UserError("Give either `corrections` or `undo`.")
    if given.undo:
        plan = corrections.plan_undoing(project, given.undo)
    else:
        wanted = [corrections.NewCorrection(**each.model_dump()) for each in given.corrections]
        plan = corrections.plan_corrections(project, wanted)
    if not given.preview:
        corrections.carry_out(plan, user_of(request))
    return plan
