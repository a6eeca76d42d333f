"""Projects' owners, what a deletion would remove, and removing what was loaded."""

import datetime

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from annotator.api.access import ADMINISTRATOR, OWNER, TEAM
from annotator.api.schemas import MessagesOut, Paging, RequestBody, StorableText
from annotator.corpus.models import Debate, Load
from annotator.rounds import corpus_removal, housekeeping, owners
from annotator.rounds.access import project_for
from annotator.rounds.models import Project

router = Router(tags=["Housekeeping"])


class OwnersIn(RequestBody):
    add: list[StorableText] = Field([], max_length=100, description="Names of accounts.")
    remove: list[StorableText] = Field([], max_length=100)


class NewOwnerIn(RequestBody):
    name: StorableText = Field(description="Of an account.")


class OwnedProjectOut(Schema):
    id: int
    name: str
    created: datetime.datetime
    is_archived: bool
    owners: list[str]

    @staticmethod
    def resolve_owners(project: Project) -> list[str]:
        return owners.owner_names(project)


@router.get("/projects/{int:project_id}/deletion", response=MessagesOut, auth=OWNER)
def describe_deletion(request: HttpRequest, project_id: int) -> MessagesOut:
    """What deleting it would remove."""
    return MessagesOut(messages=[housekeeping.describe_deletion(project_for(request, project_id))])


@router.get("/projects/{int:project_id}/owners", response=OwnedProjectOut, auth=TEAM)
def get_owners(request: HttpRequest, project_id: int) -> Project:
    return project_for(request, project_id)


@router.patch("/projects/{int:project_id}/owners", response=MessagesOut, auth=OWNER)
def change_owners(request: HttpRequest, project_id: int, change: OwnersIn) -> MessagesOut:
    """To hand it over, add someone and remove yourself. Removing an owner renews the open invitations."""
    return MessagesOut(messages=[owners.change_owners(project_for(request, project_id), change.add, change.remove)])


@router.get("/all-projects", response=list[OwnedProjectOut], auth=ADMINISTRATOR)
@paginate(Paging)
def list_all_projects(request: HttpRequest) -> QuerySet[Project]:
    """Also those that you cannot open."""
    return owners.all_projects()


@router.post("/all-projects/{int:project_id}/owners", response=MessagesOut, auth=ADMINISTRATOR)
def give_owner(request: HttpRequest, project_id: int, owner: NewOwnerIn) -> MessagesOut:
    return MessagesOut(messages=[owners.change_owners(get_object_or_404(Project, pk=project_id), [owner.name])])


@router.get("/debates/{int:debate_id}/removal", response=MessagesOut, auth=ADMINISTRATOR)
def describe_debate_removal(request: HttpRequest, debate_id: int) -> MessagesOut:
    """What removing it would take away, or a 400 that says why it has to stay."""
    return MessagesOut(messages=[corpus_removal.describe_removal(get_object_or_404(Debate, pk=debate_id))])


@router.delete("/debates/{int:debate_id}", response={204: None}, auth=ADMINISTRATOR)
def remove_debate(request: HttpRequest, debate_id: int) -> None:
    """In all its versions, unless it is in a sample."""
    corpus_removal.remove_debate(get_object_or_404(Debate, pk=debate_id))


@router.get("/loads/{int:load_id}/undo", response=MessagesOut, auth=ADMINISTRATOR)
def describe_undoing(request: HttpRequest, load_id: int) -> MessagesOut:
    """What undoing it would take away, or a 400 that says why it has to stay."""
    return MessagesOut(messages=[corpus_removal.describe_undoing(get_object_or_404(Load, pk=load_id))])


@router.post("/loads/{int:load_id}/undo", response={204: None}, auth=ADMINISTRATOR)
def undo_load(request: HttpRequest, load_id: int) -> None:
    """Remove what it added, and bring back what it replaced."""
    corpus_removal.undo_load(get_object_or_404(Load, pk=load_id))
