"""Finds the reader for a file by its root element or its first lines."""

import re
import stat
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast

from linkers.errors import BadFile
from linkers.readers.columns import any_header, ask_columns, listed
from linkers.readers.contents import FileContents
from linkers.readers.files import workbooks
from linkers.readers.files.paths import OFFICE_SUFFIXES, File
from linkers.readers.files.text import decode, head_of
from linkers.readers.files.xml import Element, local_name, parse, peek
from linkers.readers.proceedings import (
    akomantoso,
    bundestag,
    handelingen,
    plaintext,
    politicalmashup,
    speech_table,
    theyworkforyou,
    vlos,
)
from linkers.readers.proceedings.parlamint import corpus, sitting
from linkers.readers.questions import DebateDefaults
from linkers.readers.registers import is_list, read_list, term_table

MAX_FILE_MEGABYTES = 200
TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".tab", *workbooks.SUFFIXES})

_ABOUT_THE_DOWNLOAD = re.compile(
    r"(?<![a-z])(read.?me|leesmij|liesmich|licen[cs]es?|copying|copyright|changelog|(md5|sha\d*)sums?)(?![a-z])"
    r"|^(notice|authors|changes|citation|manifest|sources|requirements|robots)\.",
    re.I,
)
_NO_KNOWN_KIND = "not proceedings, a table with the columns speaker and text, or a register with names"
_PARLAMINT_COPY = re.compile(r"ParlaMint-.*\.(txt|tsv|conllu|vert)")


class FileReader:
    """Reads a file of any format. Use one for each pass over some files: it caches the lists that they share."""

    def __init__(self) -> None:
        self._lists = lists = corpus.CorpusLists()
        self._by_root: dict[str, Callable[[Element, Path], FileContents]] = {
            politicalmashup.ROOT: politicalmashup.read,
            vlos.ROOT: vlos.read,
            handelingen.ROOT: handelingen.HandelingenReader(),
            theyworkforyou.ROOT: theyworkforyou.read,
            akomantoso.ROOT: akomantoso.read,
            bundestag.ROOT: bundestag.read,
            sitting.ROOT: partial(sitting.read, lists=lists),
            corpus.CORPUS: lists.read_list,
            corpus.PERSONS: lists.read_list,
            corpus.ORGANISATIONS: lists.read_list,
        }

    def read(self, file: File, given: DebateDefaults) -> FileContents:
        path = file.path
        if file.refusal:
            raise BadFile(path, file.refusal)
        if not stat.S_ISREG((status := path.stat()).st_mode):
            raise BadFile(path, "a pipe or device; save it as a file first")
        root = peek(path)
        read = self._text_reader(file, given) if root is None else self._xml_reader(root, file)
        if isinstance(read, str):
            return FileContents(note=read)
        if status.st_size > MAX_FILE_MEGABYTES * 1_000_000:
            raise BadFile(path, f"larger than the limit of {MAX_FILE_MEGABYTES} MB for one file")
        return read(path)

    def _xml_reader(self, root: Element, file: File) -> Callable[[Path], FileContents] | str:
        """The function that reads the file, or the reason to skip it."""
        path = file.path
        if root.tag == corpus.ORGANISATIONS and not file.is_named and self._lists.has_persons(root, path):
            return "part of a ParlaMint corpus, read with its list of persons"
        if read := self._by_root.get(root.tag) or self._by_root.get(local_name(root)):
            return lambda path: read(parse(path), path)
        if local_name(root).lower() == "html" and path.suffix.lower() == ".xml":
            raise BadFile(path, "a web page saved as XML; download the file again", cast(int, root.sourceline))
        return f"XML of a kind that Tellers does not read (<{local_name(root)}>)"

    def _text_reader(self, file: File, given: DebateDefaults) -> Callable[[Path], FileContents] | str:
        path, suffix = file.path, file.path.suffix.lower()
        head = head_of(path)
        if _PARLAMINT_COPY.fullmatch(path.name):
            return "a copy that ParlaMint derives from its TEI; Tellers reads the TEI"
        if speech_table.is_table(head, given):
            return partial(speech_table.read, head=head, given=given)
        if is_list(head, given):
            return partial(read_list, given=given)
        if suffix == ".xml":
            return _report_damage
        if _ABOUT_THE_DOWNLOAD.search(path.name) and not file.is_named:
            return "a note about the download, not a debate"
        if suffix in TABLE_SUFFIXES or (suffix == ".txt" and _has_tabs_throughout(head)):
            return partial(_ask_what_it_is, head=head, given=given)
        if suffix in (".txt", ".text") or (file.is_named and suffix in ("", ".md")):
            return partial(plaintext.read, given=given)
        if suffix in (*OFFICE_SUFFIXES, ".pdf", ".doc", ".rtf"):
            return "a document; save it as plain text or CSV"
        return _NO_KNOWN_KIND


def _has_tabs_throughout(head: str) -> bool:
    """Whether it is a table such as Excel saves as "Unicode text", and no transcript with a tab after each label."""
    lines = [line for line in head.splitlines()[:20] if line.strip()]
    tabs = {line.count("\t") for line in lines}
    is_indented = all(line.startswith("\t") for line in lines)
    return len(lines) > 1 and len(tabs) == 1 and tabs != {0} and not is_indented and ":" not in lines[0]


def _ask_what_it_is(path: Path, head: str, given: DebateDefaults) -> FileContents:
    if not (header := any_header(head)):
        decode(path.read_bytes(), path)  # a file that is not text gets that message
        return FileContents(note=_NO_KNOWN_KIND)
    layouts = [layout.choosing(given.columns) for layout in (term_table.TABLE, speech_table.TABLE)]
    doubt = f"it is unclear which of the columns {listed(header.names)} is which"
    question = ask_columns(path, doubt, head, header, layouts)
    return FileContents(note=question.cause, question=question)


def _report_damage(path: Path) -> FileContents:
    parse(path)
    return FileContents(note="XML whose root element comes too late to be recognised")
