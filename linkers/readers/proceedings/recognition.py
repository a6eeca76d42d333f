"""Finds the reader for a file by its root element or its first lines."""

import re
import stat
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import cast

from linkers.errors import BadFile
from linkers.readers.columns import any_header, ask_columns, cells_in, listed
from linkers.readers.contents import FileContents
from linkers.readers.files import workbooks
from linkers.readers.files.code_pages import code_page_of, is_garbled
from linkers.readers.files.json_records import json_records
from linkers.readers.files.paths import OFFICE_SUFFIXES, File
from linkers.readers.files.text import decode, head_of, parse_json, saved_in, unfenced
from linkers.readers.files.xml import Element, local_name, parse, peek
from linkers.readers.languages import language_code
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
from linkers.readers.proceedings.mappings import reader as mapped
from linkers.readers.proceedings.mappings.schema import XmlMapping, read_mapping, shipped_mappings
from linkers.readers.proceedings.parlamint import corpus, sitting
from linkers.readers.questions import DebateDefaults, OpenQuestion
from linkers.readers.registers import is_list, read_list, term_table

MAX_FILE_MEGABYTES = 200
TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".tab", *workbooks.SUFFIXES})

_ABOUT_THE_DOWNLOAD = re.compile(
    r"(?<![a-z])(read.?me|leesmij|liesmich|licen[cs]es?|copying|copyright|changelog|(md5|sha\d*)sums?)(?![a-z])"
    r"|^(notice|authors|changes|citation|manifest|sources|requirements|robots)\.",
    re.I,
)
_NO_KNOWN_KIND = "not proceedings, a table with the columns speaker and text, or a register with names"
_LANGUAGE_LINE = re.compile(r"^language ?:(.+)", re.I | re.M)
_PARLAMINT_COPY = re.compile(r"ParlaMint-.*\.(txt|tsv|conllu|vert)")


class FileReader:
    """Reads a file of any format. Use one for each pass over some files: it caches the lists that they share."""

    def __init__(self) -> None:
        self._lists = lists = corpus.CorpusLists()
        self._own_mappings = cache(_sound_mappings)
        self._by_root: dict[str, Callable[[Element, Path], FileContents]] = {
            politicalmashup.ROOT: politicalmashup.read,
            vlos.ROOT: vlos.read,
            handelingen.ROOT: handelingen.HandelingenReader(),
            theyworkforyou.ROOT: theyworkforyou.read,
            theyworkforyou.AUSTRALIAN_ROOT: _read_openaustralia,
            akomantoso.ROOT: akomantoso.read,
            bundestag.ROOT: bundestag.read,
            sitting.ROOT: partial(sitting.read, lists=lists),
            corpus.CORPUS: partial(sitting.read_corpus, lists=lists),
            corpus.PERSONS: lists.read_list,
            corpus.ORGANISATIONS: lists.read_list,
        }

    def read(self, file: File, given: DebateDefaults) -> FileContents:
        """Where a file's code page is unclear, its language may settle it."""
        try:
            with saved_in(given.encoding):
                return self._read(file, given)
        except OpenQuestion as error:
            if not error.readings:
                raise
            question, head = error, head_of(file.path)
        languages = _stated_languages(head, given) or {given.language}
        page = code_page_of(languages)
        if page in question.readings and not is_garbled(question.readings[page], page):
            with saved_in(page):
                return self._read(file, given)
        is_debate = speech_table.is_table(head, given)
        if not is_debate and not is_list(head, given):
            is_debate = file.path.suffix.lower() not in TABLE_SUFFIXES
            if not is_debate and not ((unknown := _ask_columns(file.path, head, given)) and unknown.has_names):
                return FileContents(note=question.cause, question=question)  # it may be about anything
        has_language = any(languages) or not is_debate
        raise OpenQuestion(file.path, question.doubt, readings=question.readings, has_language=has_language)

    def _read(self, file: File, given: DebateDefaults) -> FileContents:
        path = file.path
        if file.refusal:
            raise BadFile(path, file.refusal)
        if not stat.S_ISREG((status := path.stat()).st_mode):
            raise BadFile(path, "a pipe or device; save it as a file first")
        if path in file.mappings:
            return FileContents(note=f"a mapping, used for the <{read_mapping(path).root}> files that come with it")
        root = peek(path)
        read = self._text_reader(file, given) if root is None else self._xml_reader(root, file, given)
        if isinstance(read, str):
            return FileContents(note=read)
        if status.st_size > MAX_FILE_MEGABYTES * 1_000_000:
            raise BadFile(path, f"larger than the limit of {MAX_FILE_MEGABYTES} MB for one file")
        return read(path)

    def _xml_reader(self, root: Element, file: File, given: DebateDefaults) -> Callable[[Path], FileContents] | str:
        """The function that reads the file, or the reason to skip it."""
        path, name = file.path, local_name(root)
        own = [mapping for mapping in self._own_mappings(file.mappings) if mapping.root.lower() == name.lower()]
        if len({replace(mapping, file="") for mapping in own}) > 1:
            raise BadFile(path, f"{listed([mapping.file for mapping in own])} are all mappings for <{name}>; give one")
        if own:
            return lambda path: mapped.read(parse(path), path, own[0], given)
        if root.tag == corpus.ORGANISATIONS and not file.is_named and self._lists.has_persons(root, path):
            return "part of a ParlaMint corpus, read with its list of persons"
        if root.tag == corpus.TAXONOMY:
            return "a TEI corpus's list of categories, which holds no debates"
        if read := self._by_root.get(root.tag) or self._by_root.get(name):
            return lambda path: read(parse(path), path)
        if shipped := shipped_mappings().get(name):
            return lambda path: mapped.read(parse(path), path, shipped, given)
        if name.lower() == "html" and path.suffix.lower() == ".xml":
            raise BadFile(path, "a web page saved as XML; download the file again", cast(int, root.sourceline))
        return _unknown_xml(root)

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
        if suffix in (".json", ".jsonl", ".ndjson") and file.is_named:
            return _report_json_damage
        if _ABOUT_THE_DOWNLOAD.search(path.name) and not file.is_named:
            return "a note about the download, not a debate"
        if suffix in TABLE_SUFFIXES or (suffix == ".txt" and _has_tabs_throughout(head)):
            return partial(_ask_what_it_is, head=head, given=given)
        if suffix in (".txt", ".text") or (file.is_named and suffix in ("", ".md")):
            return partial(plaintext.read, given=given)
        if suffix in (*OFFICE_SUFFIXES, ".pdf", ".doc", ".rtf"):
            return "a document; save it as plain text or CSV"
        return _NO_KNOWN_KIND


def _sound_mappings(paths: tuple[Path, ...]) -> list[XmlMapping]:
    mappings = []
    for path in paths:
        with suppress(BadFile, OSError):  # reported when its own turn comes
            mappings.append(read_mapping(path))
    return mappings


def _unknown_xml(root: Element) -> str:
    kind = f"XML of a kind that Tellers does not read (<{local_name(root)}>)"
    return f"{kind}; give a mapping with it, as docs/mappings.md describes"


def _read_openaustralia(root: Element, path: Path) -> FileContents:
    """Anyone might call a root element `debates`, so the ids decide."""
    return theyworkforyou.read(root, path) if theyworkforyou.first_id(root) else FileContents(note=_unknown_xml(root))


def _has_tabs_throughout(head: str) -> bool:
    """Whether it is a table such as Excel saves as "Unicode text", and no transcript with a tab after each label."""
    lines = [line for line in head.splitlines()[:20] if line.strip()]
    tabs = {line.count("\t") for line in lines}
    is_indented = all(line.startswith("\t") for line in lines)
    return len(lines) > 1 and len(tabs) == 1 and tabs != {0} and not is_indented and ":" not in lines[0]


def _stated_languages(head: str, given: DebateDefaults) -> set[str]:
    header = speech_table.TABLE.choosing(given.columns).header(head)
    stated = cells_in(head, header, "language") if header else _LANGUAGE_LINE.findall(head)[:1]
    return set(map(language_code, stated)) - {""}


def _ask_what_it_is(path: Path, head: str, given: DebateDefaults) -> FileContents:
    decode(path.read_bytes(), path)  # its headers can only be shown once its letters are known
    question = _ask_columns(path, head, given)
    return FileContents(note=question.cause if question else _NO_KNOWN_KIND, question=question)


def _ask_columns(path: Path, head: str, given: DebateDefaults) -> OpenQuestion | None:
    if not (header := any_header(head)):
        return None
    layouts = [layout.choosing(given.columns) for layout in (term_table.TABLE, speech_table.TABLE)]
    doubt = f"it is unclear which of the columns {listed(header.names)} is which"
    return ask_columns(path, doubt, head, header, layouts)


def _report_json_damage(path: Path) -> FileContents:
    for line, record in json_records(unfenced(decode(path.read_bytes(), path)).encode().splitlines(True), path):
        parse_json(record.decode(), path, line)
    return FileContents(note=_NO_KNOWN_KIND)


def _report_damage(path: Path) -> FileContents:
    parse(path)
    return FileContents(note="XML whose root element comes too late to be recognised")
