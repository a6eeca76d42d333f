"""A backup is a zip file: the database, always as SQLite, and the files that users added to the data folder."""

import json
import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import django
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.models import Model
from filelock import FileLock

from annotator.site.copying import copy_database, database_errors, other_database, sqlite_settings, tables_of
from annotator.site.home import HOME, KEPT_KNOWLEDGE_BASES, KNOWLEDGE_BASES, PROFILES, UPLOADS
from linkers.errors import BadFile, UserError

DATABASE = "tellers.sqlite3"
KEY = "secret-key"
MANIFEST = "backup.json"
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
    """Write a backup while the server may run. The file appears only when complete, and only its owner can read it."""
    kept = [name for name in KEPT if knowledge_bases or name != KNOWLEDGE_BASES.name]
    with (
        TemporaryDirectory(prefix=".backup-", dir=HOME) as scratch,
        TemporaryDirectory(prefix=".backup-", dir=file.parent) as beside,
    ):
        # The database first, so that every file that its rows name exists already.
        _snapshot(connections["default"], Path(scratch, DATABASE))
        draft = Path(beside, file.name)
        draft.touch(mode=0o600)
        with draft.open("wb") as stream:
            with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
                archive.writestr(MANIFEST, json.dumps({"home": str(HOME)}))
                archive.write(Path(scratch, DATABASE), DATABASE)
                for path in _files(kept):
                    with suppress(FileNotFoundError):  # an upload is deleted once it is loaded
                        archive.write(path, path.relative_to(HOME))
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)


def restore_backup(file: Path) -> None:
    """Fill the data folder, and the database that the settings name. Django must not be set up yet."""
    HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(HOME / "migrate.lock"), TemporaryDirectory(prefix=".restore-", dir=HOME) as scratch:
        _refuse_to_replace([KEY, DATABASE])
        old_home, names = _unpack(file, Path(scratch))
        _refuse_to_replace(names)
        placed = []
        try:
            for name in names:
                if name != DATABASE:
                    (HOME / name).parent.mkdir(parents=True, exist_ok=True)
                    placed.append(HOME / name)
                    shutil.move(Path(scratch, name), HOME / name)
            (HOME / KEY).chmod(0o600)
            django.setup()  # only now, or it would make a key of its own
            _restore_database(Path(scratch, DATABASE), old_home)
        except BaseException:
            for path in placed:
                path.unlink(missing_ok=True)
            raise


def knowledge_bases_in_use() -> set[Path]:
    """The knowledge bases that projects and runs use, inside or outside the data folder."""
    tables = [table for table, column in _path_columns(connections["default"]) if column == "kb"]
    return {Path(kb) for table in tables for kb in table._base_manager.values_list("kb", flat=True) if kb}


def _snapshot(database: Database, file: Path) -> None:
    if database.vendor == "sqlite":
        database.ensure_connection()
        try:
            with closing(sqlite3.connect(file)) as copy:
                database.connection.backup(copy)  # in one step, which reads a snapshot and blocks no writer
        except sqlite3.Error as error:
            raise UserError(f"The database could not be copied: {error}") from error
    else:
        with database_errors("The database could not be copied"), other_database(sqlite_settings(file)) as other:
            copy_database(database, other)


def _files(names: list[str]) -> Iterator[Path]:
    for top in (HOME / name for name in names):
        for path in (top, *sorted(top.rglob("*"))):
            if path.is_relative_to(KEPT_KNOWLEDGE_BASES) and path.is_file() and path.stat().st_nlink > 1:
                continue  # the same file has another name
            # A hidden file is still being written.
            if path.is_file() and not any(part.startswith(".") for part in path.relative_to(HOME).parts):
                yield path


def _refuse_to_replace(names: list[str]) -> None:
    if taken := next((name for name in names if (HOME / name).exists()), None):
        raise UserError(f"{HOME} holds an installation already ({taken}). Set TELLERS_HOME to a new folder.")


def _unpack(file: Path, folder: Path) -> tuple[Path, list[str]]:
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
            return Path(json.loads(archive.read(MANIFEST))["home"]), names
    except (BadZipFile, zlib.error, EOFError, ValueError, KeyError, TypeError, RuntimeError) as error:
        raise BadFile(file, f"it is damaged, cut short or no backup of Tellers ({error})") from error


def _restore_database(file: Path, old_home: Path) -> None:
    own = connections["default"]
    with database_errors("The database could not be restored"), other_database(sqlite_settings(file)) as restored:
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


def _moved(value: Any, old_home: Path) -> Any:
    if isinstance(value, list):
        return [_moved(each, old_home) for each in value]
    return str(HOME / Path(value).relative_to(old_home)) if Path(value).is_relative_to(old_home) else value
