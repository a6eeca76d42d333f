"""Links the corpus and indexes the links, by the worker or in the foreground."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Count
from django_tasks import task

from annotator.corpus.corpus_runs import corpus_debates, start_corpus_run
from annotator.corpus.jobs import Tell, record, silent
from annotator.corpus.models import RegisterFile, Run
from annotator.corpus.runs import perform_run
from annotator.corpus.systems import knowledge_bases
from annotator.explore.indexing import update_index
from annotator.explore.models import Index
from linkers.errors import UserError

DEFAULT_SYSTEM = "specialist"


def link_corpus(system: str, register_files: Iterable[RegisterFile], kb: str) -> Run:
    """Leaves the work to the worker. An equal run is resumed, and links only what is new."""
    run = start_corpus_run(system, register_files, kb)
    with transaction.atomic():
        Index.objects.update_or_create(run=run, defaults={"status": Index.Status.WAITING, "message": ""})
        link_and_index.enqueue(run.pk)
    return run


def link_corpus_now(system: str, register_files: Iterable[RegisterFile], kb: str, tell: Tell = silent) -> Run:
    """A failure is left in the status and message of the run, or of its `index`."""
    run = start_corpus_run(system, register_files, kb)
    perform_run(run, tell)
    update_index(Index.objects.get_or_create(run=run)[0])
    run.refresh_from_db()
    return run


def link_again(run: Run) -> Run:
    """Resume, or link what is new. If a system has changed since, that makes a new run."""
    files = {*run.register_files.all(), *(file for file in default_registers() if file.is_from_debates)}
    return link_corpus(",".join(system["name"] for system in run.definition), files, run.kb)


@task()
def link_and_index(run_id: int) -> None:
    index = Index.objects.select_related("run").get(run_id=run_id)
    record(index, status=Index.Status.WAITING)
    perform_run(index.run, make_way=True)
    if index.run.status == Run.Status.WAITING:  # another job goes first
        link_and_index.enqueue(run_id)
    else:
        update_index(index)  # of a cancelled or failed run too: what it has linked can be explored


def default_registers() -> list[RegisterFile]:
    """All of them, but the demo's only for the demo's debates."""
    is_demo = corpus_debates().filter(load__is_demo=True).exists()
    return list(RegisterFile.objects.filter(load__is_demo=is_demo).order_by("pk"))


def kb_choices() -> list[str]:
    """The paths that a page or an API call may name: those installed, and those that a run uses."""
    used = Run.objects.exclude(kb="").values_list("kb", flat=True).distinct().order_by("kb")
    return list(dict.fromkeys([*(str(kb.path) for kb in knowledge_bases()), *used]))


def default_kb() -> str:
    """An installed one in the language of most debates, or else the one that the latest run on them used."""
    languages = corpus_debates().values_list("language").annotate(count=Count("pk")).order_by("-count")[:1]
    fitting = (str(kb.path) for language, _ in languages for kb in knowledge_bases() if kb.language == language)
    used = Run.objects.filter(debates__in=corpus_debates()).exclude(kb="").order_by("-pk")
    return next(fitting, "") or used.values_list("kb", flat=True).first() or ""


def chosen_kb(kb: str | None) -> str:
    """None asks for the default, and an empty text for none."""
    if kb and kb not in kb_choices():
        raise UserError("There is no such knowledge base. Add it on the Systems page first.")
    return default_kb() if kb is None else kb


def chosen_registers(ids: Iterable[object]) -> list[RegisterFile]:
    """No ids ask for the default."""
    files = {str(file.pk): file for file in default_registers()}
    try:
        return [files[str(id)] for id in ids] or list(files.values())
    except KeyError as error:
        raise UserError(f"There is no register file {error} for these debates.") from None
