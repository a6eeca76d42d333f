"""A load's questions: the date or the language of a file that does not state it."""

import shutil
from collections.abc import Mapping
from dataclasses import replace

from django.db.models import Q, QuerySet

from annotator.corpus.jobs import record
from annotator.corpus.models import Load, LoadedFile
from annotator.site.http import BadField
from linkers.errors import UserError
from linkers.readers.languages import language_code
from linkers.sources import DebateDefaults

_LACKS_DATE = Q(outcome=LoadedFile.Outcome.WITHOUT_A_DATE)
_IS_OPEN = _LACKS_DATE | Q(lacks_language=True)


def open_questions(load: Load) -> QuerySet[LoadedFile]:
    return load.files.filter(_IS_OPEN)


def loads_with_questions() -> QuerySet[Load]:
    asking = LoadedFile.objects.filter(_IS_OPEN).values("load")
    return Load.objects.filter(pk__in=asking, status=Load.Status.FINISHED).defer("paths").order_by("-pk")


def checked_defaults(defaults: DebateDefaults) -> DebateDefaults:
    """The same, with the language as its code."""
    typed = defaults.language.strip()
    if typed and not language_code(typed):
        raise BadField("language", f"{typed!r} is not a language code, such as nl or en.")
    return replace(defaults, language=language_code(typed))


def store_answers(load: Load, answers: Mapping[int | None, DebateDefaults]) -> None:
    """Mark the files that can now be read again. The keys are files' positions, or None for all other files."""
    _refuse_active(load)
    answers = {position: checked_defaults(answer) for position, answer in answers.items()}
    files, otherwise = list(open_questions(load)), answers.get(None, DebateDefaults())
    for file in files:
        own = answers.get(file.position, otherwise)
        file.language = own.language or otherwise.language or file.language
        if file.outcome == LoadedFile.Outcome.WITHOUT_A_DATE:
            file.date = own.date or otherwise.date
            file.is_answered = file.date is not None
        else:
            file.is_answered = bool(file.language)
    if not any(file.is_answered for file in files):
        raise UserError("No file lacks what was given. Fill in what is missing for at least one file.")
    LoadedFile.objects.bulk_update(files, ["date", "language", "is_answered"], batch_size=100)
    record(load, status=Load.Status.WAITING)


def drop_questions(load: Load) -> None:
    """Stop asking, and skip the files that lack a date."""
    _refuse_active(load)
    load.files.filter(_LACKS_DATE).update(outcome=LoadedFile.Outcome.SKIPPED, detail="no date was given")
    load.files.update(lacks_language=False)
    remove_uploads(load)


def remove_uploads(load: Load) -> None:
    if load.upload_folder:
        shutil.rmtree(load.upload_folder, ignore_errors=True)


def _refuse_active(load: Load) -> None:
    if load.is_active:
        raise UserError("This load is still under way.")
