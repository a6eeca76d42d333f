"""Linking the corpus, and the explorer's views of a run."""

import datetime
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema
from ninja.pagination import paginate
from pydantic import ConfigDict, create_model

from annotator.api.access import ADMINISTRATOR, ADMINISTRATOR_UNLESS_BLIND
from annotator.api.schemas import FILE, JobOut, Paging, RequestBody, StorableText
from annotator.corpus.jobs import cancel
from annotator.explore import counts, downloads, linking
from annotator.explore.concordance import interruption_lines, mention_lines
from annotator.explore.explorer import Explorer, indexes, open_explorer
from annotator.explore.graph import graph_of
from annotator.explore.models import Index
from annotator.explore.selection import EXPLANATIONS, Selection, read_selection
from annotator.rounds.access import user_of
from annotator.site.http import attachment
from linkers.links import Entity

router = Router(tags=["Explorer"], auth=ADMINISTRATOR_UNLESS_BLIND)

RUN = "/corpus-runs/{int:run_id}"
T = TypeVar("T")

_FIELDS: dict[str, Any] = {name: (str, Field("", description=text)) for name, text in EXPLANATIONS.items()}
SelectionIn: Any = create_model("SelectionIn", __base__=Schema, **_FIELDS)
PagedSelectionIn: Any = create_model("PagedSelectionIn", __base__=(Paging.Input, SelectionIn))


class SearchIn(Paging.Input):
    q: StorableText = Field("", description="A URI, or the starts of words in a name or in any wording.")


class CorpusRunIn(RequestBody):
    model_config = ConfigDict(json_schema_extra={"examples": [{"system": "members,parties"}]})

    system: StorableText = Field(linking.DEFAULT_SYSTEM, description="A name, or a preference order with commas.")
    registers: list[int] = Field([], description="The ids of register files. By default, all.")
    kb: str | None = Field(None, description='By default one in the language of most debates; "" for none.')


class CorpusRunOut(Schema):
    id: int = Field(validation_alias="run_id")
    system: str = Field(validation_alias="run.system")
    version: str = Field(validation_alias="run.version")
    is_active: bool = Field(description="Ask again until this is false.")
    seconds_left: int | None = Field(validation_alias="run.seconds_left")
    linking: JobOut = Field(validation_alias="run")
    indexing: JobOut

    @staticmethod
    def resolve_is_active(index: Index) -> bool:
        return index.is_active or index.run.is_active

    @staticmethod
    def resolve_indexing(index: Index) -> Index:
        return index


class AccuracyOut(Schema):
    precision: float | None
    recall: float | None
    source: str


class PageOut(Schema, Generic[T]):
    items: list[T]
    count: int
    system: str = Field(description="Which made the links.")
    accuracy: AccuracyOut | None = Field(description="The system's, in the latest release that has it.")
    linked_debates: int
    missing_debates: int = Field(description="Those that the counts leave out: new, replaced or not linked yet.")


class CountOut(Schema, Generic[T]):
    value: T
    count: int


class RateOut(CountOut[T], Generic[T]):
    words: int = Field(description="All that was said then, or by them.")
    per_million: float | None


class PeriodOut(Schema):
    name: str
    start: datetime.date
    end: datetime.date


class LineOut(Schema):
    date: datetime.date
    house: str
    debate: str
    speech: str
    speaker: Entity | None
    party: str
    entity: Entity
    start: int
    end: int
    before: str
    text: str
    after: str
    path: str = Field(description="Of the page that shows it in its debate.")


class NodeOut(Schema):
    key: str
    label: str
    party: str


class EdgeOut(Schema):
    source: NodeOut
    target: NodeOut
    replies: int = Field(description="Mentions in a direct reply.")
    others: int = Field(description="All other mentions.")
    interruptions: int


@router.post("/corpus-runs", response={202: CorpusRunOut}, auth=ADMINISTRATOR)
def link_corpus(request: HttpRequest, new: CorpusRunIn) -> Index:
    """Run a system over every debate. An equal run is taken up again, and links only what is new."""
    run = linking.start_linking(linking.LinkingRequest(new.system, new.registers, new.kb))
    return get_corpus_run(request, run.pk)


@router.get("/corpus-runs", response=list[CorpusRunOut], auth=ADMINISTRATOR)
@paginate(Paging)
def list_corpus_runs(request: HttpRequest) -> QuerySet[Index]:
    """The latest first."""
    return indexes()


@router.get(RUN, response=CorpusRunOut, auth=ADMINISTRATOR)
def get_corpus_run(request: HttpRequest, run_id: int) -> Index:
    return get_object_or_404(indexes(), run_id=run_id)


@router.post(f"{RUN}/cancel", response=CorpusRunOut, auth=ADMINISTRATOR)
def cancel_corpus_run(request: HttpRequest, run_id: int) -> Index:
    """What it has linked is kept."""
    index = get_corpus_run(request, run_id)
    cancel(index.run)
    return index


@router.post(f"{RUN}/resume", response={202: CorpusRunOut}, auth=ADMINISTRATOR)
def resume_corpus_run(request: HttpRequest, run_id: int) -> Index:
    """Link what is left or new. If a system has changed since, that makes a new run."""
    return get_corpus_run(request, linking.link_again(get_corpus_run(request, run_id).run).pk)


@router.get(f"{RUN}/search", response=PageOut[CountOut[Entity]])
def search_entities(request: HttpRequest, run_id: int, search: Query[SearchIn]) -> object:
    explorer = open_explorer(user_of(request), run_id)
    return _found(explorer, search, counts.find_entities(explorer, search.q.strip()))


@router.get(f"{RUN}/entities", response=PageOut[CountOut[Entity]])
def count_entities(request: HttpRequest, run_id: int, view: Query[PagedSelectionIn]) -> object:
    """What is mentioned most. With `only=questions`, who is asked most."""
    explorer, selection = _open(request, run_id, view)
    return _found(explorer, view, counts.entities(explorer, explorer.mentions(selection)))


@router.get(f"{RUN}/mentions", response=PageOut[LineOut])
def list_mentions(request: HttpRequest, run_id: int, view: Query[PagedSelectionIn]) -> object:
    """The concordance."""
    explorer, selection = _open(request, run_id, view)
    return _found(explorer, view, explorer.mentions(selection), lambda rows: mention_lines(explorer, rows))


@router.get(f"{RUN}/interruptions", response=PageOut[LineOut])
def list_interruptions(request: HttpRequest, run_id: int, view: Query[PagedSelectionIn]) -> object:
    """`entity` is who is interrupted, and `after` the opening of the speech."""
    explorer, selection = _open(request, run_id, view)
    return _found(explorer, view, explorer.interruptions(selection), lambda rows: interruption_lines(explorer, rows))


@router.get(f"{RUN}/timeline", response=PageOut[RateOut[PeriodOut]])
def count_by_period(request: HttpRequest, run_id: int, view: Query[PagedSelectionIn]) -> object:
    return _counted(request, run_id, view, counts.timeline)


@router.get(f"{RUN}/speakers", response=PageOut[RateOut[Entity]])
def count_by_speaker(request: HttpRequest, run_id: int, view: Query[PagedSelectionIn]) -> object:
    """Who mentions it. With `only=questions`, the top askers."""
    return _counted(request, run_id, view, counts.speakers)


@router.get(f"{RUN}/parties", response=PageOut[RateOut[str]])
def count_by_party(request: HttpRequest, run_id: int, view: Query[PagedSelectionIn]) -> object:
    return _counted(request, run_id, view, counts.parties)


@router.get(f"{RUN}/companions", response=PageOut[CountOut[Entity]])
def count_companions(request: HttpRequest, run_id: int, view: Query[PagedSelectionIn]) -> object:
    """The other entities in the same sentences."""
    return _counted(request, run_id, view, counts.companions)


@router.get(f"{RUN}/wordings", response=PageOut[CountOut[str]])
def count_wordings(request: HttpRequest, run_id: int, view: Query[PagedSelectionIn]) -> object:
    explorer, selection = _open(request, run_id, view)
    return _found(explorer, view, counts.wordings(explorer, explorer.mentions(selection)))


@router.get(f"{RUN}/graph", response=PageOut[EdgeOut])
def list_edges(request: HttpRequest, run_id: int, view: Query[PagedSelectionIn]) -> object:
    """Who mentions whom, and who interrupts whom. The most mentions outside direct replies come first."""
    explorer, selection = _open(request, run_id, view)
    graph = graph_of(explorer, selection)
    return _found(explorer, view, graph.counts, graph.edges)


@router.get(RUN + "/files/{name}", openapi_extra=FILE, description=f"One of {', '.join(downloads.FILES)}.")
def download_view(request: HttpRequest, run_id: int, name: str, narrowing: Query[SelectionIn]) -> HttpResponseBase:
    explorer, selection = _open(request, run_id, narrowing)
    return attachment(downloads.download(explorer, selection, name), f"{explorer.run.system}-{name}")


def _open(request: HttpRequest, run_id: int, narrowing: Schema) -> tuple[Explorer, Selection]:
    return open_explorer(user_of(request), run_id), read_selection(narrowing.dict())


def _counted(
    request: HttpRequest, run_id: int, view: PagedSelectionIn, count: Callable[..., Sequence[object]]
) -> object:
    explorer, selection = _open(request, run_id, view)
    return _found(explorer, view, count(explorer, selection, explorer.mentions(selection)))


def _found(explorer: Explorer, page: Paging.Input, rows: Any, read: Callable[[Any], object] = list) -> object:
    """Only the page's rows are read."""
    return {
        "items": read(rows[page.offset : page.offset + page.limit]),
        "count": len(rows),
        "system": explorer.run.system,
        "accuracy": explorer.accuracy,
        "linked_debates": explorer.columns.debates,
        "missing_debates": explorer.missing,
    }
