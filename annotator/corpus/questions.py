"""What a load asks the user: the date or the language of a file that does not state it."""

from collections.abc import Mapping

from django.db.models import Q, QuerySet

from annotator.corpus.jobs import record
from annotator.corpus.models import Load, LoadedFile
from annotator.corpus.uploads import remove_uploads
from linkers.sources import DebateDefaults

Outcome = LoadedFile.Outcome

_IS_OPEN = Q(outcome=Outcome.WITHOUT_A_DATE) | Q(lacks_language=True)


def open_questions(load: Load) -> QuerySet[LoadedFile]:
    return load.files.filter(_IS_OPEN)


def loads_with_questions() -> QuerySet[Load]:
    asking = LoadedFile.objects.filter(_IS_OPEN).values("load")
    return Load.objects.filter(pk__in=asking, status=Load.Status.FINISHED).defer("paths").order_by("-pk")


def answer_questions(load: Load, by_position: Mapping[int, DebateDefaults], otherwise: DebateDefaults) -> bool:
    """Note the answers. True if a file can now be read again, which performing the load does."""
    files = list(open_questions(load))
    for file in files:
        own = by_position.get(file.position, DebateDefaults())
        file.language = own.language or otherwise.language or file.language
        if file.outcome == Outcome.WITHOUT_A_DATE:
            file.date = own.date or otherwise.date
            file.is_answered = file.date is not None
        else:
            file.is_answered = bool(file.language)
    LoadedFile.objects.bulk_update(files, ["date", "language", "is_answered"], batch_size=100)
    if is_answered := any(file.is_answered for file in files):
        record(load, status=Load.Status.WAITING)
    return is_answered


def drop_questions(load: Load) -> None:
    load.files.filter(outcome=Outcome.WITHOUT_A_DATE).update(outcome=Outcome.SKIPPED, detail="no date was given")
    load.files.update(lacks_language=False)
    remove_uploads(load)
