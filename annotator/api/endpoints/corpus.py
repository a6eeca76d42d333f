"""Loading files, the debates and the register."""

import datetime
from collections.abc import Iterable

from django.db.models import Count, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, UploadedFile
from ninja.pagination import paginate

from annotator.api.access import ADMINISTRATOR
from annotator.api.schemas import JobOut, Paging, RequestBody, StorableText
from annotator.corpus import models, tasks
from annotator.corpus.debates import read_debate, search_debates
from annotator.corpus.loading import NewLoad
from annotator.corpus.questions import drop_questions
from annotator.corpus.registers import corpus_register_files, remove_register, whole_register
from annotator.site.http import BadField
from linkers import debate, links
from linkers.readers.files.dates import require_day
from linkers.readers.questions import MEANINGS, DebateDefaults, read_column_answer

router = Router(tags=["Corpus"], auth=ADMINISTRATOR)


class LoadOut(JobOut):
    name: str


class LoadedFileOut(Schema):
    position: int
    name: str
    outcome: str = Field(validation_alias="get_outcome_display")
    detail: str
    lacks_language: bool
    unclear_date: str = Field(description="If set, answer with `day_first`.")
    table: dict[str, list[str] | list[list[str]]] | None = Field(
        description="If set, answer with `columns`. It has the `headers`, their known `meanings`, and the first `rows`."
    )
    readings: dict[str, str] | None = Field(description="If set, answer with `encoding`: the key of the right words.")


class AnswerIn(RequestBody):
    """For the files that do not state their own."""

    date: datetime.date | None = None
    language: str = ""
    day_first: bool | None = Field(None, description="Whether 03/04/2012 is in April.")
    columns: dict[str, str] = Field({}, description=f"By a column's header, one of: {', '.join(MEANINGS)}.")
    encoding: str = Field("", description="The Windows code page, such as cp1250.")
    position: int | None = Field(None, description="Of one file. Without it, this is for all that lack it.")


class DebateOut(Schema):
    id: int
    key: str = Field(description="Its id in the proceedings, and in JSON Lines.")
    title: str
    date: datetime.date
    house: debate.House
    parliament: str
    language: str
    words: int
    file: str


class SpeakerOut(Schema):
    name: str
    uri: str
    role: debate.Role
    party: str
    portfolio: str


class SpeechOut(Schema):
    id: str
    scene: str
    speaker: SpeakerOut
    text: str


class TermOut(Schema):
    name: str
    role: debate.Role
    house: debate.House
    party: str
    portfolio: str
    constituency: str
    start: datetime.date | None
    end: datetime.date | None
    source: str


class RegisterEntryOut(Schema):
    entity: links.Entity
    terms: list[TermOut]


class RegisterFileOut(Schema):
    id: int
    name: str
    term_count: int
    is_from_debates: bool


@router.post("/loads", response={202: LoadOut})
def start_load(
    request: HttpRequest,
    uploads: File[list[UploadedFile] | None] = None,
    path: Form[str] = "",
    date: Form[str] = "",
    language: Form[str] = "",
    day_first: Form[bool | None] = None,
    column: Form[list[str] | None] = None,
    encoding: Form[str] = "",
) -> models.Load:
    """Proceedings and registers: `uploads`, a `path` on the server, or both.

    `date` (YYYY-MM-DD) and `language` are for the debates that do not state their own. `day_first` says whether
    03/04/2012 is in April, and each `column`, such as `Remarks=text`, what a table's own header means.
    `encoding`, such as cp1250, is for files that are not Unicode.
    """
    try:
        day = require_day(date) if date.strip() else None
    except ValueError as error:
        raise BadField("date", f"{error}.") from None
    try:
        columns = dict(map(read_column_answer, column or []))
    except ValueError as error:
        raise BadField("column", f"{error}.") from None
    defaults = DebateDefaults(day, language, day_first, columns, encoding)
    return tasks.start_load(NewLoad([path], uploads or [], defaults))


@router.get("/loads", response=list[LoadOut])
@paginate(Paging)
def list_loads(request: HttpRequest) -> QuerySet[models.Load]:
    """The latest first."""
    return models.Load.objects.order_by("-pk")


@router.get("/loads/{int:load_id}", response=LoadOut)
def get_load(request: HttpRequest, load_id: int) -> models.Load:
    return get_object_or_404(models.Load, pk=load_id)


@router.get("/loads/{int:load_id}/files", response=list[LoadedFileOut])
@paginate(Paging)
def list_loaded_files(request: HttpRequest, load_id: int) -> QuerySet[models.LoadedFile]:
    """What became of each file. Those that need attention come first."""
    return get_load(request, load_id).files.all()


@router.post("/loads/{int:load_id}/questions", response={202: LoadOut})
def give_what_is_missing(request: HttpRequest, load_id: int, missing: AnswerIn) -> models.Load:
    """Give what files leave open, and read those files again."""
    load = get_load(request, load_id)
    answer = DebateDefaults(missing.date, missing.language, missing.day_first, missing.columns, missing.encoding)
    tasks.answer_questions(load, {missing.position: answer})
    return load


@router.delete("/loads/{int:load_id}/questions", response={204: None})
def leave_what_is_missing(request: HttpRequest, load_id: int) -> None:
    """Skip the files that cannot be read without an answer."""
    drop_questions(get_load(request, load_id))


@router.get("/debates", response=list[DebateOut])
@paginate(Paging)
def list_debates(request: HttpRequest, q: StorableText = "") -> QuerySet[models.Debate]:
    """The latest first. Each word of `q` is in the title, the file's name or a speaker's, or is a period."""
    return search_debates(q)


@router.get("/debates/{int:debate_id}/speeches", response=list[SpeechOut])
@paginate(Paging)
def list_speeches(request: HttpRequest, debate_id: int) -> Iterable[debate.Speech]:
    return list(read_debate(get_object_or_404(models.Debate, pk=debate_id)).speeches)


@router.get("/register", response=list[links.Entity])
@paginate(Paging)
def search_register(request: HttpRequest, q: str = "", day: datetime.date | None = None) -> list[links.Entity]:
    """People and parties by name or office, as they were on `day`."""
    return [found.on(day) for found in whole_register().find(q, day)]


@router.get("/register/entry", response=RegisterEntryOut)
def get_register_entry(request: HttpRequest, uri: str) -> dict[str, object]:
    """Someone's terms, by any of their URIs."""
    if not (found := whole_register().record(uri)):
        raise Http404
    return {"entity": found.on(None), "terms": found.terms}


@router.get("/register/files", response=list[RegisterFileOut])
@paginate(Paging)
def list_register_files(request: HttpRequest) -> Iterable[models.RegisterFile]:
    return corpus_register_files().annotate(term_count=Count("terms"))


@router.delete("/register/files/{int:file_id}", response={204: None})
def remove_register_file(request: HttpRequest, file_id: int) -> None:
    """Unless a project or a run uses it."""
    remove_register(get_object_or_404(models.RegisterFile, pk=file_id).pk)
