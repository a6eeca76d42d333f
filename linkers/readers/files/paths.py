"""Expands a user's paths to files: those in a folder or an archive, and those that a corpus root includes."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from linkers.debate import one_line
from linkers.errors import BadFile
from linkers.readers.files import workbooks
from linkers.readers.files.archives import Allowance, is_packed, unpack
from linkers.readers.files.text import head_of, printable
from linkers.readers.files.xml import parse, peek
from linkers.readers.proceedings.parlamint.corpus import CORPUS, included_files
from linkers.scratch import scratch_folder

MAX_ARCHIVE_DEPTH = 3
_LONGEST_NAME = 200
_MAPPING_KEY = re.compile(r"^\W*(?:root\W*=|\[\s*spe(?:ech|aker))", re.MULTILINE | re.IGNORECASE)
_HIDDEN = re.compile(r"\.|__MACOSX|~\$|(?:thumbs\.db|desktop\.ini)$", re.IGNORECASE)  # "~$" marks Office's lock files
OFFICE_SUFFIXES = frozenset({".docx", ".xlsx", ".xlsm", ".pptx", ".odt", ".ods"})  # zip files, but not archives


@dataclass(frozen=True, slots=True)
class File:
    path: Path
    name: str  # as the user knows it: "debates.zip/2012/a.xml"
    is_named: bool = False  # by the user, not found in a folder or archive
    refusal: str = ""  # why it cannot be read
    mappings: tuple[Path, ...] = ()  # the XML mappings among the files that it came with


@contextmanager
def find_files(paths: Iterable[Path]) -> Iterator[list[File]]:
    """Each file once, in a fixed order. What was unpacked is removed on leaving, or later after a kill."""
    with ExitStack() as cleanup:
        named = list(map(Path, paths))
        finder = _Finder(cleanup, named)
        files = [
            file
            for path in named
            for each in (path, *_included(path))
            for file in finder.walk(File(each, printable(each), is_named=each is path))
        ]
        mappings = tuple(file.path for file in files if not file.refusal and is_mapping(file.path))
        yield [replace(file, mappings=mappings) for file in files] if mappings else files


def is_mapping(path: Path) -> bool:
    """Whether the file is meant as a mapping for XML, sound or not. Notepad saves it as NAME.toml.txt."""
    with suppress(OSError):
        is_toml = path.name.lower().endswith((".toml", ".toml.txt")) and path.is_file()
        return is_toml and bool(_MAPPING_KEY.search(head_of(path)))
    return False


class _Finder:
    def __init__(self, cleanup: ExitStack, named: Iterable[Path]) -> None:
        self._cleanup, self._named = cleanup, named
        self._seen: set[str] = set()

    @cached_property
    def _scratch(self) -> Path:
        folder = scratch_folder(Path(tempfile.gettempdir()), "tellers-unpacked-", is_shared=True)
        return self._cleanup.enter_context(folder)

    @cached_property
    def _short_names(self) -> dict[Path, str]:
        """A number for each folder above those that are read, since Windows allows a path only 260 characters."""
        above = {folder for path in (*self._named, self._scratch / "_") for folder in _resolved(path).parents}
        return {folder: str(number) for number, folder in enumerate(sorted(above))}

    def walk(self, start: File, allowance: Allowance | None = None, depth: int = 0) -> Iterator[File]:
        waiting = [start]
        while waiting:
            file = waiting.pop()
            if (real := os.path.realpath(file.path)) in self._seen:
                continue
            self._seen.add(real)
            try:
                if file.path.is_dir():
                    waiting += reversed(_children(file))
                elif file.path.is_file() and file.path.suffix.lower() in workbooks.SUFFIXES:
                    yield from self._sheets(file)
                elif file.path.is_file() and file.path.suffix.lower() not in OFFICE_SUFFIXES and is_packed(file.path):
                    yield from self._unpacked(file, allowance or Allowance(file.path), depth + 1)
                else:
                    yield file
            except OSError as error:
                yield File(file.path, file.name, refusal=error.strerror or str(error))

    def _sheets(self, book: File) -> list[File]:
        """Each sheet as a CSV file, since one may hold the minutes and another the members."""
        with book.path.open("rb") as file:
            if not workbooks.is_workbook(file.read(8)):  # some programs call their CSV ".xls"
                return [book]
        try:
            if book.path.stat().st_size > workbooks.MAX_UNPACKED_MEGABYTES * 1_000_000:
                raise BadFile(book.path, f"larger than the limit of {workbooks.MAX_UNPACKED_MEGABYTES} MB for one file")
            sheets = workbooks.sheets_as_csv(book.path.read_bytes(), book.path) or {"": ""}
        except BadFile as error:
            return [File(book.path, book.name, refusal=error.cause)]
        files = []
        for name, text in sheets.items():
            name = re.sub(r"[^\w -]", "_", name)[:40] if len(sheets) > 1 else ""
            path = Path(tempfile.mkdtemp(dir=self._scratch), f"{book.path.stem} {name}".strip() + ".csv")
            path.write_bytes(text.encode("utf-8-sig"))
            files.append(File(path, str(Path(book.name, name)), book.is_named and not name))
        return files

    def _unpacked(self, archive: File, allowance: Allowance, depth: int) -> Iterator[File]:
        def refused(cause: str) -> File:
            return File(archive.path, archive.name, refusal=cause)

        if depth > MAX_ARCHIVE_DEPTH:
            yield refused(f"past the limit of {MAX_ARCHIVE_DEPTH} archives in each other")
            return
        # Files that were compressed one by one are unpacked into one folder, where readers look for related files.
        folders = (self._short_names.get(each, each.name) for each in reversed(_resolved(archive.path).parents))
        target = Path(self._scratch, str(depth), *folders, archive.path.stem)
        if target.exists():
            target = Path(tempfile.mkdtemp(dir=self._scratch)) / target.name
        try:
            refusals = unpack(archive.path, target, allowance)
        except BadFile as error:
            shutil.rmtree(target) if target.is_dir() else target.unlink(missing_ok=True)
            yield refused(one_line(error.cause))
            return
        for member, cause in refusals:
            yield refused(f"its member {member[:_LONGEST_NAME]!r} is refused: {one_line(cause)}")
        found = list(self.walk(File(target, archive.name, archive.is_named), allowance, depth))
        yield from found if found or refusals else [refused("the archive is empty")]


def _resolved(path: Path) -> Path:
    """A file that is a link stays beside its neighbours."""
    return Path(os.path.realpath(path.parent), path.name)


def _children(folder: File) -> list[File]:
    paths = [path for path in folder.path.iterdir() if not _HIDDEN.match(path.name)]
    paths.sort(key=lambda path: (path.stem, path.name))  # plain before .ana
    return [File(path, str(Path(folder.name, printable(path.name)))) for path in paths]


def _included(path: Path) -> list[Path]:
    with suppress(OSError, BadFile):  # reported when the root itself is read
        if path.is_file() and (root := peek(path)) is not None and root.tag == CORPUS:
            return included_files(parse(path), path).found
    return []
