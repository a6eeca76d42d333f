"""A backup is a zip file: the database, always as SQLite, and the files that users added to the data folder."""

import hashlib
import json
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import django
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.models import Model
from filelock import FileLock

from annotator.site.copying import (
    copy_database,
    database_errors,
    holds_data,
    other_database,
    sqlite_settings,
    tables_of,
)
from annotator.site.home import HOME, KEPT_KNOWLEDGE_BASES, KNOWLEDGE_BASES, PROFILES, UPLOADS
from linkers.errors import BadFile, UserError
from linkers.scratch import scratch_folder

DATABASE = "tellers.sqlite3"
KEY = "secret-key"
MANIFEST = "backup.json"
RESTORING = HOME / "unfinished-restore.json"  # while it exists, only `restore` may use the data folder
# What else is in the data folder can be fetched again.
KEPT = (KEY, "demo.kb", "systems", PROFILES.name, UPLOADS.name, KNOWLEDGE_BASES.name)
# The columns that may hold a path into the data folder, or a list of them.
PATHS = {
    "corpus_run": ("kb",),
    "corpus_knowledgebasefile": ("path",),
    "corpus_load": ("paths", "upload_folder"),
    "corpus_knowledgebasebuild": ("upload",),
    "rounds_project": ("kb",),
}


def write_backup(file: Path, *, knowledge_bases: bool = True) -> None:
    """Write a backup while the server may run. It has this name only when complete, and only its owner can read it."""
    kept = [name for name in KEPT if knowledge_bases or name != KNOWLEDGE_BASES.name]
    draft = file.with_name(f"{file.name}.partial")  # in plain sight, if this process is killed
    # The database first, so that every file that its rows name exists already.
    with FileLock(HOME / "backup.lock"), _snapshot(connections["default"]) as database:
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600, exist_ok=False)
        try:
            with draft.open("wb") as stream:
                with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
                    archive.writestr(MANIFEST, json.dumps({"home": str(HOME)}))
                    with archive.open(DATABASE, "w", force_zip64=True) as entry:
                        shutil.copyfileobj(database, entry)
                    for path in _files(kept):
                        with suppress(FileNotFoundError):  # an upload is deleted once it is loaded
                            if not _is_second_name(path):
                                archive.write(path, path.relative_to(HOME))
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)


def restore_backup(file: Path) -> None:
    """Fill the data folder, and the database that the settings name. Django must not be set up yet."""
    HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(HOME / "migrate.lock"), scratch_folder(HOME, ".restore-") as scratch:
        if not RESTORING.exists():
            _refuse_to_replace([KEY, DATABASE])
        old_home, names = _unpack(file, scratch)
        with (scratch / DATABASE).open("rb") as database:
            digest = hashlib.file_digest(database, "sha256").hexdigest()
        has_begun_copying = _take_back() == digest
        _refuse_to_replace(names)
        try:
            _note_restore(scratch, names, digest if has_begun_copying else "")
            for name in names:
                if name != DATABASE:
                    (HOME / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.move(scratch / name, HOME / name)
            (HOME / KEY).chmod(0o600)
            django.setup()  # only now, or it would make a key of its own
            with database_errors("The database could not be restored"):
                own = connections["default"]
                is_filled = own.vendor != "sqlite" and holds_data(own)
                if not is_filled:
                    _note_restore(scratch, names, digest)
                if not (is_filled and has_begun_copying):  # the copy is one transaction, so it is whole
                    _restore_database(scratch / DATABASE, old_home)
        except Exception:
            _take_back()
            RESTORING.unlink(missing_ok=True)
            raise
        RESTORING.unlink()


def _note_restore(scratch: Path, names: list[str], copying: str) -> None:
    """`copying` is the digest of the backup's database, once that is being copied into an empty one."""
    (draft := scratch / RESTORING.name).write_text(json.dumps({"files": names, "copying": copying}), "utf-8")
    draft.replace(RESTORING)


def _take_back() -> str:
    """Remove the files of a restore that did not finish. Returns what it was copying."""
    if not RESTORING.exists():
        return ""
    note = json.loads(RESTORING.read_text("utf-8"))
    for name in note["files"]:
        (HOME / name).unlink(missing_ok=True)
    return str(note["copying"])


def chosen_knowledge_bases() -> set[Path]:
    """The path that each project and run was given. It also reads a database that has not been upgraded."""
    tables = [table for table, column in _path_columns(connections["default"]) if column == "kb"]
    return {Path(kb) for table in tables for kb in table._base_manager.values_list("kb", flat=True) if kb}


@contextmanager
def _snapshot(database: Database) -> Iterator[BinaryIO]:
    """A copy as a SQLite file. It loses its name while it is still empty, so a killed process leaves nothing of it."""
    for left in HOME.glob(".backup-*"):
        shutil.rmtree(left, ignore_errors=True)
    with (
        TemporaryDirectory(prefix=".backup-", dir=HOME) as folder,
        Path(folder, DATABASE).open("w+b") as stream,
    ):
        with (
            database_errors("The database could not be copied"),
            other_database(sqlite_settings(Path(folder, DATABASE))) as copy,
        ):
            copy.cursor().execute("PRAGMA journal_mode=MEMORY")
            shutil.rmtree(folder, ignore_errors=True)  # Windows refuses, and leaves it to the next backup
            if database.vendor == "sqlite":
                database.ensure_connection()
                with database.wrap_database_errors:
                    database.connection.backup(copy.connection)  # one step: it reads a snapshot and blocks no writer
            else:
                copy_database(database, copy)
        yield stream


def _files(names: list[str]) -> Iterator[Path]:
    for top in (HOME / name for name in names):
        for path in (top, *sorted(top.rglob("*"))):
            # A hidden file is still being written.
            if path.is_file() and not any(part.startswith(".") for part in path.relative_to(HOME).parts):
                yield path


def _is_second_name(path: Path) -> bool:
    """Whether it is the kept version of a knowledge base that the backup holds under its own name."""
    if not path.is_relative_to(KEPT_KNOWLEDGE_BASES):
        return False
    others = filter(Path.is_file, (*HOME.glob("*.kb"), *KNOWLEDGE_BASES.rglob("*.kb")))
    return any(other.samefile(path) for other in others if KEPT_KNOWLEDGE_BASES not in other.parents)


def _refuse_to_replace(names: list[str]) -> None:
    if taken := next((name for name in names if (HOME / name).exists()), None):
        raise UserError(f"{HOME} holds an installation already ({taken}). Set TELLERS_HOME to a new folder.")


def _unpack(file: Path, folder: Path) -> tuple[PurePath, list[str]]:
    """Extract a backup. Returns the data folder of which it was made, and the names of its files."""
    try:
        with ZipFile(file) as archive:
            names = [each.filename for each in archive.infolist() if not each.is_dir() and each.filename != MANIFEST]
            if not {MANIFEST, DATABASE, KEY} <= set(archive.namelist()):
                raise BadFile(file, "it is no backup of Tellers")
            for name in names:
                parts = PurePosixPath(name).parts
                if ".." in parts or (name != DATABASE and parts[0] not in KEPT):
                    raise BadFile(file, f"{name!r} does not belong in a backup of this version of Tellers")
            archive.extractall(folder, names)
            home = json.loads(archive.read(MANIFEST))["home"]
            return PureWindowsPath(home) if PureWindowsPath(home).drive else PurePosixPath(home), names
    except (BadZipFile, zlib.error, EOFError, ValueError, KeyError, TypeError, RuntimeError) as error:
        raise BadFile(file, f"it is damaged, cut short or no backup of Tellers ({error})") from error


def _restore_database(file: Path, old_home: PurePath) -> None:
    own = connections["default"]
    with other_database(sqlite_settings(file)) as restored:
        for table, column in _path_columns(restored):
            rows = table._base_manager.using(restored.alias)
            for id, value in list(rows.values_list("pk", column)):
                if (moved := _moved(value, old_home)) != value:
                    rows.filter(pk=id).update(**{column: moved})
        if own.vendor != "sqlite":
            copy_database(restored, own)
            return
    if (place := Path(own.settings_dict["NAME"])).exists():
        raise UserError(f"There is a database at {place} already.")
    shutil.move(file, place)


def _path_columns(database: Database) -> list[tuple[type[Model], str]]:
    return [
        (table, field.name)
        for table in tables_of(database)
        for field in table._meta.concrete_fields
        if field.name in PATHS.get(table._meta.db_table, ())
    ]


def _moved(value: Any, old_home: PurePath) -> Any:
    if isinstance(value, list):
        return [_moved(each, old_home) for each in value]
    path = type(old_home)(value)  # as the machine that made the backup wrote it
    return str(HOME.joinpath(*path.relative_to(old_home).parts)) if path.is_relative_to(old_home) else value
