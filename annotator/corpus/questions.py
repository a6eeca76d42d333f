"""A load's questions: a file's code page, date and language, the order of day and month, and its columns."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.db.models import Q, QuerySet

from annotator.corpus.jobs import record
from annotator.corpus.load_summary import summary_of
from annotator.corpus.models import Load, LoadedFile
from annotator.site.http import BadField
from linkers.errors import BadFile, UserError
from linkers.readers.files.code_pages import require_code_page
from linkers.readers.files.tables import column_key
from linkers.readers.languages import language_code
from linkers.readers.questions import DebateDefaults, OpenQuestion, TablePreview, require_meaning
from linkers.sources import MissingDate

ANSWERS_REMEMBERED = 200
_LACKS_DATE = Q(outcome=LoadedFile.Outcome.WITHOUT_A_DATE)
_IS_ASKED = Q(outcome=LoadedFile.Outcome.WITH_A_QUESTION)
_IS_OPEN = _LACKS_DATE | _IS_ASKED | Q(lacks_language=True)


def open_questions(load: Load) -> QuerySet[LoadedFile]:
    return load.files.filter(_IS_OPEN)


def loads_with_questions() -> QuerySet[Load]:
    asking = LoadedFile.objects.filter(_IS_OPEN).values("load")
    return Load.objects.filter(pk__in=asking, status=Load.Status.FINISHED).defer("paths").order_by("-pk")


def given_for(row: Load | LoadedFile) -> DebateDefaults:
    return DebateDefaults(row.date, row.language, row.day_first, row.columns, row.encoding)


def earlier_columns(headers: Sequence[str]) -> dict[str, str]:
    """What the user last said of a table with these headers. Minutes come each month, and are corrected."""
    keys = set(map(column_key, headers))
    answered = LoadedFile.objects.exclude(columns={}).filter(table__isnull=True, load__is_undone=False).order_by("-pk")
    chosen = answered.values_list("columns", flat=True)[:ANSWERS_REMEMBERED]
    return next((columns for columns in chosen if keys <= columns.keys()), {})


def checked_defaults(defaults: DebateDefaults) -> DebateDefaults:
    """The same, with the language as its code, and headers and meanings in one spelling."""
    typed = defaults.language.strip()
    if typed and not language_code(typed):
        raise BadField("language", f"{typed!r} is not a language's name or code, such as nl or en.")
    try:
        columns = {
            column_key(header.replace("\0", "")): require_meaning(meaning)
            for header, meaning in defaults.columns.items()
        }
    except ValueError as error:
        raise BadField("columns", f"{str(error)[0].upper()}{str(error)[1:]}.") from None
    try:
        encoding = require_code_page(defaults.encoding)
    except ValueError as error:
        raise BadField("encoding", f"{error}.") from None
    return replace(defaults, language=language_code(typed), columns=columns, encoding=encoding)


def store_answers(load: Load, answers: Mapping[int | None, DebateDefaults]) -> None:
    """Mark the files that can now be read again. The keys are files' positions, or None for all other files."""
    _refuse_active(load)
    answers = {position: checked_defaults(answer) for position, answer in answers.items()}
    files, otherwise = list(open_questions(load)), answers.get(None, DebateDefaults())
    for file in files:
        new = answers.get(file.position, otherwise).over(otherwise)
        known = new.over(given_for(file))
        file.language, file.day_first = known.language, known.day_first
        if file.outcome == LoadedFile.Outcome.WITHOUT_A_DATE:
            file.date = new.date
            file.is_answered = file.date is not None
        elif file.readings and (not file.table or known.encoding != file.encoding):
            file.date, file.encoding = known.date, known.encoding  # its headers may now be spelled otherwise
            file.is_answered = bool(new.encoding or new.language)
        elif file.table:
            file.date, file.columns = known.date, known.columns
            file.is_answered = not new.columns.keys().isdisjoint(map(column_key, file.table["headers"]))
        else:
            file.is_answered = new.day_first is not None if file.unclear_date else bool(file.language)
    if not any(file.is_answered for file in files):
        raise UserError("No file lacks what was given. Fill in what is missing for at least one file.")
    changed = ["date", "language", "day_first", "columns", "encoding", "is_answered"]
    LoadedFile.objects.bulk_update(files, changed, batch_size=100)
    record(load, status=Load.Status.WAITING)


def asked_again(file: LoadedFile, error: BadFile | None) -> OpenQuestion | None:
    """A table that cannot be read with the columns that the user chose is not damaged: the choice may be wrong."""
    if not (error and file.table) or isinstance(error, MissingDate):
        return None
    headers = file.table["headers"]
    meanings = [file.columns.get(column_key(header), "") for header in headers]
    place = f" on line {error.line}" if error.line else ""
    doubt = f"with this choice of columns it cannot be read{place}: {error.cause}. Choose again, or mend the file"
    return OpenQuestion(
        file.name, doubt, table=TablePreview(headers=headers, meanings=meanings, rows=file.table["rows"])
    )


def drop_questions(load: Load) -> None:
    """Stop asking, and skip the files that cannot be read without an answer."""
    _refuse_active(load)
    load.files.filter(_LACKS_DATE).update(outcome=LoadedFile.Outcome.SKIPPED, detail="no date was given")
    load.files.filter(_IS_ASKED).update(outcome=LoadedFile.Outcome.SKIPPED)
    load.files.update(lacks_language=False, unclear_date="", table=None, readings=None)
    if load.status == Load.Status.FINISHED and not load.is_undone:
        record(load, message=summary_of(load))
    remove_uploads(load)


def remove_uploads(load: Load) -> None:
    if load.upload_folder:
        shutil.rmtree(load.upload_folder, ignore_errors=True)


def _refuse_active(load: Load) -> None:
    if load.is_active:
        raise UserError("This load is still under way.")
