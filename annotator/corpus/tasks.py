"""Hands loads to the worker."""

from collections.abc import Mapping

from django.db import transaction
from django_tasks import task

from annotator.corpus.loading import NewLoad, perform_load, prepare_load
from annotator.corpus.models import Load
from annotator.corpus.questions import open_questions, remove_uploads, store_answers
from linkers.sources import DebateDefaults


def start_load(new: NewLoad) -> Load:
    return prepare_load(new, then=lambda load: load_files.enqueue(load.pk))


@transaction.atomic
def answer_questions(load: Load, answers: Mapping[int | None, DebateDefaults]) -> None:
    """Store the answers, as `store_answers` takes them, and have the worker read those files again."""
    store_answers(load, answers)
    load_files.enqueue(load.pk)


@task()
def load_files(load_id: int) -> None:
    load = Load.objects.get(pk=load_id)
    perform_load(load)
    is_read = load.status in (Load.Status.FINISHED, Load.Status.FAILED) and load.done == load.total
    if is_read and not open_questions(load).exists():  # or else it needs them to go on
        remove_uploads(load)
