"""Reads files into the corpus, and records the outcome of each."""

import datetime
import hashlib
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from annotator.corpus.debates import describe_replacing, fuller_version, later_version, reading_of, store_debates
from annotator.corpus.jobs import HALTED, mark_if_killed, performing, record, silent, stop_if_cancelled
from annotator.corpus.load_summary import BROUGHT_BACK, summary_of
from annotator.corpus.models import Load, LoadedFile, RegisterFile
from annotator.corpus.questions import asked_again, checked_defaults, drop_questions, given_for, loads_with_questions
from annotator.corpus.registers import describe_file, listed_from, store_register, store_speakers
from annotator.corpus.uploads import Uploads, save_uploads
from annotator.site.http import BadField
from linkers.errors import UserError
from linkers.readers.files import workbooks
from linkers.readers.files.paths import File, find_files
from linkers.readers.proceedings.scenes import MADE_UP_ID
from linkers.sources import DebateDefaults, MissingDate, SourceFile, read_files
from linkers.wording import counted

Outcome = LoadedFile.Outcome
SHORT_BYTES = 300  # so little may well be said again, word for word, in another file


@dataclass(frozen=True)
class NewLoad:
    """What a user asks to load, on the page, by the command or through the API."""

    paths: Sequence[str]  # on the server, as typed
    uploads: Uploads
    defaults: DebateDefaults


def prepare_load(new: NewLoad, then: Callable[[Load], object] = lambda load: None) -> Load:
    """Check the request, save its uploads, and store a waiting load. `then` runs in the transaction that stores it."""
    defaults = checked_defaults(new.defaults)
    paths = [_existing_path(typed) for typed in new.paths if typed.strip()]
    if not paths and not new.uploads:
        raise UserError("Choose files, or name a path.")
    names = [upload.name or "" for upload in new.uploads]
    if len(names) > 3:
        names = [f"{names[0]} and {len(names) - 1} more"]
    name = ", ".join([*names, *map(str, paths)])
    folders = [save_uploads(new.uploads)] if new.uploads else []
    with transaction.atomic():  # only now, since saving a large upload would block annotators' saves
        load = _unfinished_load(folders + paths) or create_load(folders + paths, name)
        record(load, date=defaults.date, language=defaults.language)
        folder = str(folders[0]) if folders else ""
        record(load, upload_folder=folder, day_first=defaults.day_first, columns=defaults.columns)
        record(load, encoding=defaults.encoding)
        then(load)
    return load


def create_load(
    paths: list[Path], name: str, *, is_demo: bool = False, date: datetime.date | None = None, language: str = ""
) -> Load:
    absolute = [str(path.absolute()) for path in paths]  # the worker has a working folder of its own
    if unnamed := [path for path in absolute if path.encode(errors="replace").decode() != path]:
        raise UserError(f"{unnamed[0]!r} has a name that is not UTF-8. Rename it, or load its folder.")
    for earlier in loads_with_questions().filter(paths=absolute):  # this load asks again what is still open
        drop_questions(earlier)
    return Load.objects.create(name=name, paths=absolute, is_demo=is_demo, date=date, language=language)


def _unfinished_load(paths: list[Path]) -> Load | None:
    """An earlier load of these paths that did not finish, made ready to go on. A new one would hold only the rest."""
    wanted = {str(path.absolute()) for path in paths}
    unfinished = Load.objects.filter(is_demo=False, is_undone=False).exclude(status=Load.Status.FINISHED)
    for load in unfinished.order_by("-pk"):
        is_unread = load.status == Load.Status.WAITING and not load.files.filter(is_answered=True).exists()
        if set(load.paths) == wanted and (is_unread or _has_halted(load)):
            load.files.update(is_answered=False)
            record(load, status=Load.Status.WAITING, message="", created=timezone.now())
            return load
    return None


def perform_load(load: Load, tell: Callable[[str], None] = silent) -> None:
    """Store what is not stored yet. An interrupted load reads its files again, and stores nothing twice."""
    if load.status in (Load.Status.FINISHED, Load.Status.CANCELLED):
        return
    with performing(load), find_files(map(Path, load.paths)) as files:
        stop_if_cancelled()
        folder = os.path.commonpath([Path(file.name).parent for file in files]) if files else ""
        if Path(folder).suffix.lower() in workbooks.SUFFIXES:  # "Sheet1" alone would not say which file it is
            folder = str(Path(folder).parent)
        # Once the user has answered, only the files that they answered for are read.
        answered = {str(Path(folder, row.name)): row for row in load.files.filter(is_answered=True)}
        if answered:
            files = [file for file in files if file.name in answered]
            gone = [answered[name].pk for name in answered.keys() - {file.name for file in files}]
            load.files.filter(pk__in=gone).update(
                outcome=Outcome.DAMAGED,
                detail="it is no longer there",
                lacks_language=False,
                unclear_date="",
                table=None,
                readings=None,
            )
        else:
            load.files.all().delete()
        record(load, done=0, total=len(files))
        paths = {file.name: file.path for file in files}
        for position, source in enumerate(read_files(files, lambda file: _defaults_for(load, answered, file))):
            row = answered.get(source.name) or LoadedFile(load=load, position=position)
            row.name = str(Path(source.name).relative_to(folder))
            question = source.question if source.error or _was_uploaded(source, load) else None
            question = question or asked_again(row, source.error)
            if question:
                row.outcome, row.detail = Outcome.WITH_A_QUESTION, question.doubt
            else:
                row.outcome, row.detail = _store(source, load, row.name, paths[source.name])
            row.unclear_date, row.table = (question.unclear_date, question.table) if question else ("", None)
            if not row.table:  # a table's first rows may show that another code page was the right one
                row.readings = (question and question.readings) or None
            row.lacks_language = source.lacks_language
            if row.pk:
                row.save()
            else:
                LoadedFile.objects.bulk_create([row], ignore_conflicts=True)
            record(load, done=position + 1)
            tell(str(source.error or f"{row.name}: {row.get_outcome_display().lower()}: {row.detail}"))
        for each in (*_cut_short(load), load):
            store_speakers(each)
        load.files.filter(is_answered=True).update(is_answered=False)
        if not load.files.exclude(outcome__in=(Outcome.DAMAGED, Outcome.SKIPPED)).exists():
            raise UserError("No debates or registers were found that could be read.")
        record(load, message=summary_of(load))


def _cut_short(load: Load) -> list[Load]:
    """Other loads that did not get as far as their speakers. This load may have found their debates unchanged."""
    others = Load.objects.filter(is_undone=False).exclude(status=Load.Status.FINISHED).exclude(pk=load.pk)
    lacking = others.exclude(register_files__is_from_debates=True).order_by("pk")
    return [each for each in lacking if _has_halted(each)]


def _has_halted(load: Load) -> bool:
    return load.status in HALTED or mark_if_killed(load, Load.Status.STOPPED)


def _existing_path(typed: str) -> Path:
    unquoted = typed.strip().strip("\"'")  # file managers copy a path with quotes around it
    with suppress(OSError, RuntimeError, ValueError):  # a name that is too long, an unknown user's home, a NUL
        if Path(typed).exists():
            return Path(typed)
        if unquoted and (path := Path(unquoted).expanduser()).exists():
            return path
    raise BadField("path", f"The machine that runs Tellers has no file or folder {unquoted}.")


def _defaults_for(load: Load, answered: Mapping[str, LoadedFile], file: File) -> DebateDefaults:
    return given_for(answered.get(file.name, load)).over(given_for(load))


def _was_uploaded(source: SourceFile, load: Load) -> bool:
    """Whether the user chose this table itself. One that came along in an archive may be about anything."""
    path = Path(source.name)
    if not load.upload_folder or not path.is_relative_to(load.upload_folder):
        return False
    return path.parent == Path(load.upload_folder) or path.parent.suffix.lower() in workbooks.SUFFIXES


def _content_digest(path: Path) -> str:
    """By which the same file is known again, however it is read and, unless it is very short, whatever its name."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(os.fsencode(path.name) if path.stat().st_size < SHORT_BYTES else b"")
    return digest.hexdigest()


def _store(source: SourceFile, load: Load, name: str, path: Path) -> tuple[Outcome, str]:
    if isinstance(error := source.error, MissingDate):
        return Outcome.WITHOUT_A_DATE, ", or ".join(filter(None, ("give the day on which it was held", error.hint)))
    if error:
        return Outcome.DAMAGED, f"line {error.line}: {error.cause}" if error.line else error.cause
    if source.skipped:
        return Outcome.SKIPPED, source.skipped
    if source.version and (later := later_version(source.version)):
        return Outcome.SUPERSEDED, f"a later version is stored, from {later}"
    whole = [debate for debate in source.debates if source.version or not fuller_version(debate, name)]
    excerpts = ""
    if len(whole) < len(source.debates):
        fuller = next(filter(None, (fuller_version(debate, name) for debate in source.debates)), "")
        excerpts = f"an excerpt is left out, since the whole debate is stored, from {fuller}"
        if not whole:
            return Outcome.SUPERSEDED, excerpts
    has_own_ids = source.version or not all(MADE_UP_ID.match(debate.id) for debate in whole)
    digest = "" if has_own_ids else _content_digest(path)
    version = reading_of(digest, load) if digest else source.version
    debates = store_debates(whole, load, name, version)
    loads = {debate.load_id for debate in debates}
    parts = (
        [counted(len(debates), "debate"), counted(sum(debate.words for debate in debates), "word")] if debates else []
    )
    if replacing := describe_replacing(debates, load, version):
        loads.add(load.pk)  # even if it only brings back a version that an earlier load stored
        parts += replacing
    if source.terms:
        replaced = set(RegisterFile.objects.exclude(replaced_by=None).values_list("pk", flat=True))
        file = store_register(source.terms, load, name, digest)
        loads.add(file.load_id)
        parts.append(describe_file(file))
        if file.pk in replaced and not file.replaced_by:
            loads.add(load.pk)
            parts.append(BROUGHT_BACK)
    elif digest and (earlier := listed_from(digest).first()):
        parts.append(f"in place of its earlier reading as the register {earlier.name}")  # see `store_speakers`
    language = "it does not say in which language it is" if source.lacks_language else ""
    if source.warning or language or excerpts:
        return Outcome.READ_WITH_A_WARNING, "; ".join(
            filter(None, (", ".join(parts), source.warning, excerpts, language))
        )
    return Outcome.STORED if load.pk in loads else Outcome.UNCHANGED, ", ".join(parts)
