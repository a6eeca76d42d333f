"""What a project's next release will say of itself: its publication, its splits, and which seats were models."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet
from pydantic import ValidationError

from annotator.results.models import PublicationSettings, ReleaseDocument
from annotator.rounds.models import Answer, Project, Seat
from annotator.rounds.stages import lock_project
from annotator.site.http import BadField
from benchmark.releases.contents import Provenance, ReleaseContents
from benchmark.releases.file_names import PROVENANCE
from benchmark.releases.publication import Publication
from benchmark.releases.splits import assign_splits
from linkers.errors import UserError


class SeatsUnclear(UserError):
    """A program answered for these seats, and nobody has said whether the answers are a person's or a model's."""

    def __init__(self, seats: Sequence[Seat]) -> None:
        named = " and ".join(f"seat {seat.number} ({seat.name})" for seat in seats)
        super().__init__(
            f"A program, not the annotation page, sent answers for {named}. Say whether a person or a model gave "
            f"them: on the Releases page, with --model-seat {seats[0].number} or --person-seat {seats[0].number}, "
            "or in `seats` of the API's publication."
        )
        self.seats = seats


def publication_of(project: Project) -> Publication:
    """As an owner set it, or else as the latest release has it, which may have been imported."""
    if settings := PublicationSettings.objects.filter(project=project).first():
        return Publication.model_validate(settings.details)
    latest = project.releases.first()
    return (latest and latest.provenance.publication) or Publication()


@transaction.atomic
def set_publication(project: Project, changes: Mapping[str, object]) -> Publication:
    """Changes the given fields of `Publication` for later releases."""
    lock_project(project.pk)
    try:
        publication = Publication.model_validate(publication_of(project).model_dump() | dict(changes))
    except ValidationError as invalid:
        [problem, *_] = invalid.errors()
        field = str(problem["loc"][0])
        raise BadField(field, f"For the {field}: {problem['msg'].removeprefix('Value error, ')}.") from None
    PublicationSettings.objects.update_or_create(project=project, defaults={"details": publication.model_dump()})
    return publication


def seats_behind(project: Project, contents: ReleaseContents) -> QuerySet[Seat]:
    """The seats that answered in the released scenes."""
    scenes = {speech.scene for speech in contents.gold}
    answers = Answer.objects.filter(scene__project=project, scene__key__in=scenes, refusal="")
    return project.seats.filter(pk__in=answers.values("seat")).select_related("user")


def check_seats(project: Project, contents: ReleaseContents) -> None:
    scripted = seats_behind(project, contents).filter(is_scripted=True, kind="")
    if unclear := [seat for seat in scripted if not seat.is_model]:
        raise SeatsUnclear(unclear)


def published(project: Project, contents: ReleaseContents) -> ReleaseContents:
    """The contents with the project's publication, its splits and its model seats."""
    publication = publication_of(project)
    update: dict[str, object] = {"publication": None, "splits": {}}
    if publication != Publication():
        update["publication"] = publication.model_copy(update={"title": publication.title or project.name})
    if publication.split:
        update["splits"] = assign_splits(contents.gold, publication.split, _earlier_splits(project))
    if not project.is_imported:
        models = seats_behind(project, contents).filter(kind=Seat.Kind.MODEL)
        if numbers := list(models.values_list("number", flat=True)):
            update |= {"model_labelled": True, "model_seats": numbers}
    return replace(contents, provenance=contents.provenance.model_copy(update=update))


def _earlier_splits(project: Project) -> dict[str, str]:
    """From every release, so that a debate that was left out of one comes back to its split."""
    documents = ReleaseDocument.objects.filter(release__project=project, path=PROVENANCE)
    provenances = (Provenance.model_validate_json(bytes(document.content)) for document in documents)
    return {debate: split for provenance in provenances for debate, split in provenance.splits.items()}
