"""Loading files, the debates and the register."""

import datetime
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, UploadedFile
from ninja.pagination import paginate

from annotator.api.access import ADMINISTRATOR
from annotator.api.schemas import Entity, Job, Paging, RequestBody, Text, checked
from annotator.corpus import models, tasks
from annotator.corpus.debates import read_debate
from annotator.corpus.forms import GivenForm, LoadForm
from annotator.corpus.questions import answer_questions, drop_questions, open_questions
from annotator.corpus.registers import remove_register
from annotator.corpus.search import search_debates
from annotator.corpus.tasks import load_files
from annotator.corpus.views.register import whole_register
from linkers import debate, links, sources
from linkers.errors import UserError

router = Router(tags=["Corpus"], auth=ADMINISTRATOR)


class Load(Job):
    name: str


class LoadedFile(Schema):
    position: int
    name: str
    outcome: str = Field(validation_alias="get_outcome_display")
    detail: str
    lacks_language: bool


class Missing(RequestBody):
    """For the files that do not state their own."""

    date: datetime.date | None = None
    language: str = ""
    position: int | None = Field(None, description="Of one file. Without it, this is for all that lack it.")


class Debate(Schema):
    id: int
    key: str = Field(description="Its id in the proceedings, and in JSON Lines.")
    title: str
    date: datetime.date
    house: debate.House
    parliament: str
    language: str
    words: int
    file: str


class Speaker(Schema):
    name: str
    uri: str
    role: debate.Role
    party: str
    portfolio: str


class Speech(Schema):
    id: str
    scene: str
    speaker: Speaker
    text: str


class Term(Schema):
    name: str
    role: debate.Role
    house: debate.House
    party: str
    portfolio: str
    constituency: str
    start: datetime.date | None
    end: datetime.date | None
    source: str


class RegisterEntry(Schema):
    entity: Entity
    terms: list[Term]


class RegisterFile(Schema):
    id: int
    name: str
    term_count: int
    is_from_debates: bool


@router.post("/loads", response={202: Load})
def start_load(
    request: HttpRequest,
    uploads: File[list[UploadedFile] | None] = None,
    path: Form[str] = "",
    date: Form[str] = "",
    language: Form[str] = "",
) -> models.Load:
    """Proceedings and registers: `uploads`, a `path` on the server, or both.

    `date` (YYYY-MM-DD) and `language` are for the debates that do not state their own.
    """
    given = checked(LoadForm({"path": path, "date": date, "language": language}, request.FILES)).cleaned_data
    return tasks.start_load(**given)


@router.get("/loads", response=list[Load])
@paginate(Paging)
def list_loads(request: HttpRequest) -> QuerySet[models.Load]:
    """The latest first."""
    return models.Load.objects.order_by("-pk")


@router.get("/loads/{int:load_id}", response=Load)
def get_load(request: HttpRequest, load_id: int) -> models.Load:
    return get_object_or_404(models.Load, pk=load_id)


@router.get("/loads/{int:load_id}/files", response=list[LoadedFile])
@paginate(Paging)
def list_loaded_files(request: HttpRequest, load_id: int) -> QuerySet[models.LoadedFile]:
    """What became of each file. Those that need attention come first."""
    return get_load(request, load_id).files.all()


@router.post("/loads/{int:load_id}/questions", response={202: Load})
def give_what_is_missing(request: HttpRequest, load_id: int, missing: Missing) -> models.Load:
    """Give a date or a language, and read the files that lacked it again."""
    load, given = _asking(request, load_id), checked(GivenForm(missing.dict())).given()
    positions = open_questions(load).values_list("position", flat=True)
    answers = {position: given for position in positions if missing.position in (None, position)}
    with transaction.atomic():
        if not answer_questions(load, answers, sources.DebateDefaults()):
            raise UserError("No file lacks what was given.")
        load_files.enqueue(load.pk)
    return load


@router.delete("/loads/{int:load_id}/questions", response={204: None})
def leave_what_is_missing(request: HttpRequest, load_id: int) -> None:
    """Skip the files that lack a date."""
    drop_questions(_asking(request, load_id))


@router.get("/debates", response=list[Debate])
@paginate(Paging)
def list_debates(request: HttpRequest, q: Text = "") -> QuerySet[models.Debate]:
    """The latest first. Each word of `q` is in the title, the file's name or a speaker's, or is a period."""
    return search_debates(models.Debate.objects.filter(is_current=True), q).order_by("-date", "pk")


@router.get("/debates/{int:debate_id}/speeches", response=list[Speech])
@paginate(Paging)
def list_speeches(request: HttpRequest, debate_id: int) -> Iterable[debate.Speech]:
    return list(read_debate(get_object_or_404(models.Debate, pk=debate_id)).speeches)


@router.get("/register", response=list[Entity])
@paginate(Paging)
def search_register(request: HttpRequest, q: str = "", day: datetime.date | None = None) -> list[links.Entity]:
    """People and parties by name or office, as they were on `day`."""
    return [found.on(day) for found in whole_register().find(q, day)]


@router.get("/register/entry", response=RegisterEntry)
def get_register_entry(request: HttpRequest, uri: str) -> dict[str, object]:
    """Someone's terms, by any of their URIs."""
    if not (found := whole_register().record(uri)):
        raise Http404
    return {"entity": found.on(None), "terms": found.terms}


@router.get("/register/files", response=list[RegisterFile])
@paginate(Paging)
def list_register_files(request: HttpRequest) -> Iterable[models.RegisterFile]:
    return models.RegisterFile.objects.annotate(term_count=Count("terms")).order_by("pk")


@router.delete("/register/files/{int:file_id}", response={204: None})
def remove_register_file(request: HttpRequest, file_id: int) -> None:
    """Unless a project or a run uses it."""
    remove_register(get_object_or_404(models.RegisterFile, pk=file_id).pk)


def _asking(request: HttpRequest, load_id: int) -> models.Load:
    load = get_load(request, load_id)
    if load.is_active:
        raise UserError("This load is still under way.")
    return load
