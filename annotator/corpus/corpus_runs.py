"""Runs over the whole corpus: starting, topping up, cancelling and resuming them.

`start_corpus_run` only plans. A command then calls `perform_run(run, tell)`. The worker's task makes way for others:

    perform_run(run, make_way=True)
    if run.status == Run.Status.WAITING:  # another job goes first
        this_task.enqueue(run.pk)

The run's debates are its `steps`. A debate that has left the corpus loses its step and its links.
"""

from collections.abc import Iterable
from dataclasses import asdict

from django.db import transaction
from django.db.models import F, QuerySet

from annotator.corpus.models import Debate, RegisterFile, Run, RunDebate
from annotator.corpus.runs import create_run
from annotator.corpus.systems import choose
from linkers.errors import UserError


def corpus_debates() -> QuerySet[Debate]:
    """The current versions of the debates. The demo's count only while there are no others."""
    current = Debate.objects.filter(is_current=True)
    real = current.filter(load__is_demo=False)
    return real if real.exists() else current


def start_corpus_run(system: str, register_files: Iterable[RegisterFile], kb: str) -> Run:
    """The run of this system over the corpus, with a step for each debate that it has not linked. Also resumes."""
    debates = corpus_debates()
    if not debates.exists():
        raise UserError("There are no debates to link. Load some first.")
    files = set(register_files)
    with transaction.atomic():
        run = _equal_run(system, files, kb) or create_run(system, [], files, kb)
        run = Run.objects.select_for_update().get(pk=run.pk)
        run.register_files.add(*files)
        new = debates.exclude(pk__in=run.steps.values("debate")).order_by("pk").values_list("pk", flat=True)
        RunDebate.objects.bulk_create(RunDebate(run=run, debate_id=id) for id in new)
        run.is_corpus, run.total = True, run.steps.count()
        if not run.is_active and (run.done < run.total or run.status != Run.Status.FINISHED):
            run.status, run.message, run.estimate = Run.Status.WAITING, "", None
        run.save()
    for step in run.steps.exclude(debate__in=debates):
        _drop(step)
    run.refresh_from_db()
    return run


def cancel_run(run: Run) -> None:
    """What it has linked is kept, and `start_corpus_run` goes on from there."""
    Run.objects.filter(pk=run.pk, status__in=[Run.Status.WAITING, Run.Status.RUNNING]).update(
        status=Run.Status.CANCELLED, message=""
    )
    run.refresh_from_db()


def seconds_left(run: Run) -> int | None:
    """By the words that remain and the pace so far. None unless it is running and has found its pace."""
    return run.estimate if run.status == Run.Status.RUNNING else None


def _equal_run(system: str, files: set[RegisterFile], kb: str) -> Run | None:
    """The same systems, versions, knowledge base and registers, but for the speakers of later loads.

    Every load adds a register file of its speakers, so those cannot make another run, or nothing would ever be reused.
    """
    definition = list(map(asdict, choose(system)))
    for run in Run.objects.filter(is_corpus=True, kb=kb).prefetch_related("register_files").order_by("-pk"):
        used = set(run.register_files.all())
        if run.definition == definition and used <= files and all(file.is_from_debates for file in files - used):
            return run
    return None


@transaction.atomic
def _drop(step: RunDebate) -> None:
    run = Run.objects.select_for_update().get(pk=step.run_id)
    if current := run.steps.filter(pk=step.pk).first():
        run.links.filter(speech__in=step.debate.speeches.all()).delete()
        Run.objects.filter(pk=run.pk).update(total=F("total") - 1, done=F("done") - int(current.is_linked))
        current.delete()
