"""Links the corpus and indexes the links, by the worker or in the foreground."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from django.db import transaction
from django.db.models import Count
from django_tasks import task

from annotator.corpus.corpus_runs import start_corpus_run
from annotator.corpus.debates import corpus_debates
from annotator.corpus.jobs import silent
from annotator.corpus.models import RegisterFile, Run
from annotator.corpus.registers import current_files
from annotator.corpus.runs import perform_run
from annotator.corpus.systems import knowledge_bases
from annotator.explore.indexing import update_index
from annotator.explore.models import Index
from benchmark.formats.reading import Tell
from linkers.errors import UserError
from linkers.generalist.kb.store import KnowledgeBase

DEFAULT_SYSTEM = "specialist"


@dataclass(frozen=True)
class LinkingRequest:
    """What the page, the command and the API ask for. Whatever is left out gets its default."""

    system: str = ""  # a name, or a preference order with commas
    registers: Sequence[int | str] = ()  # the ids of register files
    kb: Path | str | None = None  # any file, from a command; else one of `kb_choices()`, or "" for none


def start_linking(request: LinkingRequest, tell: Tell | None = None) -> Run:
    """Checks the request and queues it. With `tell`, which gets the linkers' messages, it is done at once."""
    system = ",".join(dict.fromkeys(filter(None, request.system.split(",")))) or DEFAULT_SYSTEM
    available = {str(file.pk): file for file in default_registers()}
    try:
        files = [available[str(id)] for id in request.registers] or list(available.values())
    except KeyError as error:
        raise UserError(f"There is no register file {error} for these debates.") from None
    kb = default_kb() if request.kb is None else request.kb
    if isinstance(kb, Path):
        kb = str(KnowledgeBase(kb).path.resolve())
    elif kb and kb not in kb_choices():
        raise UserError("There is no such knowledge base. Add it on the Systems page first.")
    return link_corpus_now(system, files, kb, tell) if tell else link_corpus(system, files, kb)


def link_corpus(system: str, register_files: Iterable[RegisterFile], kb: str) -> Run:
    """Leaves the work to the worker. An equal run is resumed, and links only what is new."""
    run = start_corpus_run(system, register_files, kb)
    with transaction.atomic():
        _waiting_index(run)
        link_and_index.enqueue(run.pk)
    return run


def link_corpus_now(system: str, register_files: Iterable[RegisterFile], kb: str, tell: Tell = silent) -> Run:
    """Does the work in this process. A failure is left in the status and message of the run, or of its `index`."""
    run = start_corpus_run(system, register_files, kb)
    index = _waiting_index(run)
    perform_run(run, tell)
    update_index(index)
    run.refresh_from_db()
    return run


def link_again(run: Run) -> Run:
    """Resume, or link what is new. If a system has changed since, that makes a new run."""
    files = {*run.register_files.all(), *(file for file in default_registers() if file.is_from_debates)}
    return link_corpus(",".join(system["name"] for system in run.definition), files, run.kb)


@task()
def link_and_index(run_id: int) -> None:
    for run in Run.objects.filter(pk=run_id):
        Index.objects.get_or_create(run=run)
        Index.objects.filter(run=run).exclude(status=Index.Status.CANCELLED).update(status=Index.Status.WAITING)
        perform_run(run)
        update_index(run.index)  # of a cancelled or failed run too: what it has linked can be explored


def _waiting_index(run: Run) -> Index:
    return Index.objects.update_or_create(run=run, defaults={"status": Index.Status.WAITING, "message": ""})[0]


def default_registers() -> list[RegisterFile]:
    """The demo's register files for the demo's debates, and otherwise all others."""
    is_demo = corpus_debates().filter(load__is_demo=True).exists()
    return list(current_files(is_demo))


def kb_choices() -> list[str]:
    """The paths that a page or an API call may name: those installed, and those that a run uses."""
    used = Run.objects.exclude(kb="").values_list("kb", flat=True).distinct().order_by("kb")
    return list(dict.fromkeys([*(str(kb.path) for kb in knowledge_bases()), *used]))


def default_kb() -> str:
    """An installed one in the language of most debates, or else the one that the latest run on them used."""
    languages = corpus_debates().values_list("language").annotate(count=Count("pk")).order_by("-count", "language")[:1]
    fitting = (str(kb.path) for language, _ in languages for kb in knowledge_bases() if kb.language == language)
    used = Run.objects.filter(debates__in=corpus_debates()).exclude(kb="").order_by("-pk")
    return next(fitting, "") or used.values_list("kb", flat=True).first() or ""
