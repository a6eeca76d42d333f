"""A ParlaMint corpus on disk: its root, the files that the root includes, and the lists beside a sitting."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from linkers.readers.contents import FileContents
from linkers.readers.files.text import printable
from linkers.readers.files.xml import XML_ID, XML_LANG, Element, parse, peek, xml_files_in
from linkers.readers.languages import language_code, parliament_code
from linkers.readers.registers.parlamint import TEI, People, house_in

CORPUS, PERSONS, ORGANISATIONS = TEI + "teiCorpus", TEI + "listPerson", TEI + "listOrg"
TAXONOMY = TEI + "taxonomy"

_INCLUDE = "{http://www.w3.org/2001/XInclude}include"
_COUNTRY = f"{TEI}teiHeader//{TEI}setting/{TEI}name[@type='country']"
_NAMES_SHOWN = 3
_ELSEWHERE = re.compile(r"[:\0\\]")  # a web address, or a path of Windows
_PARLIAMENT = re.compile(r"ParlaMint-([A-Z]{2}(?:-[A-Z]{2}(?=$|[_.]|-list|-en))?)")


def parliament_of(root: Element) -> str:
    """The "NL" or "ES-CT" that ParlaMint puts in the id of every file, or the country of a corpus with its sittings."""
    if match := _PARLIAMENT.match(root.get(XML_ID, "")):
        return match[1]
    country = root.find(_COUNTRY) if _holds_sittings(root) else None
    return "" if country is None else parliament_code(country.get("key", ""))


def _holds_sittings(root: Element) -> bool:
    return root.tag == CORPUS and root.find(f".//{TEI}TEI") is not None


def language_of(root: Element) -> str:
    return language_code(root.get(XML_LANG, ""))


class Includes(NamedTuple):
    found: list[Path]
    missing: list[str]
    refused: list[str]  # outside the root's folder


def included_files(root: Element, path: Path) -> Includes:
    includes = Includes([], [], [])
    folder = path.parent.resolve()

    @cache  # a root includes thousands of files, from a few folders
    def files_in(subfolder: str) -> set[str]:
        return {file.name for file in (folder / subfolder).glob("*") if file.is_file()}

    for include in root.iter(_INCLUDE):
        name = unquote(include.get("href", ""))
        subfolder, _, file = name.rpartition("/")
        if name.startswith("/") or "../" in name or _ELSEWHERE.search(name):
            includes.refused.append(name)
        elif file not in files_in(subfolder):
            includes.missing.append(name)
        elif (folder / name).resolve().is_relative_to(folder):
            includes.found.append(path.parent / name)
        else:
            includes.refused.append(name)
    return includes


class CorpusLists:
    """Finds the lists of persons and organisations beside a sitting, and caches them for the next sitting."""

    def __init__(self) -> None:
        self._lists_in = cache(_find_lists)
        self._latest: tuple[object, People] | None = None

    def people(self, root: Element, path: Path) -> People:
        parliament, language = parliament_of(root), language_of(root)
        if _holds_sittings(root) and root.find(f".//{TEI}person") is not None:  # a neighbour is another corpus
            name = root.get(XML_ID) or printable(path.stem)
            own = [root, *map(parse, included_files(root, path).found)]
            return People(own, parliament, language, corpus="" if _PARLIAMENT.match(name) else name)
        files = self._lists_beside(path, parliament)
        is_own = root.tag == TEI + "TEI" and root.find(f"{TEI}text/{TEI}back//{PERSONS}") is not None
        if is_own or (root.tag != TEI + "TEI" and path.absolute() not in files):
            return People([root, *map(parse, files), *_chambers(root)], parliament, language)
        key = (files, parliament, language)
        if self._latest is None or self._latest[0] != key:
            lists = (root if file == path.absolute() else parse(file) for file in files)
            self._latest = key, People(lists, parliament, language)
        return self._latest[1]

    def has_persons(self, root: Element, path: Path) -> bool:
        """Whether a list of persons lies beside the file."""
        roots = map(peek, self._lists_beside(path, parliament_of(root)))
        return any(each is not None and each.tag == PERSONS for each in roots)

    def read_list(self, root: Element, path: Path) -> FileContents:
        """The terms in a corpus root, a list of persons or a list of organisations."""
        terms = []
        if root.find(f".//{TEI}person") is not None:
            terms = self.people(root, path).all_terms(path.name)
        elif root.tag == ORGANISATIONS:
            terms = self.people(root, path).parties(path.name)
        includes = included_files(root, path)
        total = len(includes.found) + len(includes.missing) + len(includes.refused)
        note = "; ".join(
            f"{len(names):,} of the {total:,} files that it includes {fate}: {_first_few(names)}"
            for names, fate in (
                (includes.refused, "lie outside its folder and are refused"),
                (includes.missing, "are missing"),
            )
            if names
        )
        return FileContents(
            terms=terms, note=note or ("" if terms else "part of a ParlaMint corpus, read with its sittings")
        )

    def _lists_beside(self, path: Path, parliament: str) -> list[Path]:
        """The corpus's lists in the file's own folder or else, since sittings are filed by year, in the one above."""
        own_folder = path.absolute().parent
        for folder in (own_folder, own_folder.resolve().parent):
            if files := [file for file, of in self._lists_in(folder) if of in (parliament, "")]:
                return files
        return []


def _first_few(names: list[str]) -> str:
    return ", ".join(map(repr, names[:_NAMES_SHOWN])) + (", …" if len(names) > _NAMES_SHOWN else "")


def _chambers(sitting: Element) -> Iterator[Element]:
    """An `org` element for each house in a sitting's header. It shows who is a member if no list has that house."""
    for meeting in sitting.iterfind(f"{TEI}teiHeader//{TEI}meeting[@corresp]"):
        if house_in(ana := meeting.get("ana", "")):
            yield sitting.makeelement(
                TEI + "org", {XML_ID: meeting.get("corresp", "").lstrip("#"), "role": "parliament", "ana": ana}
            )


def _find_lists(folder: Path) -> list[tuple[Path, str]]:
    lists = []
    for file in xml_files_in(folder):
        with suppress(OSError):  # an unreadable neighbour is reported when its own turn comes
            root = peek(file)
            if root is not None and root.tag in (CORPUS, PERSONS, ORGANISATIONS):
                lists.append((file, parliament_of(root)))
    return lists
