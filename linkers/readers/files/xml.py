"""Parses untrusted XML: nothing is fetched, no other file is opened, and entity expansion is limited."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

import charset_normalizer
from lxml import etree

from linkers.debate import one_line
from linkers.errors import BadFile

Element = etree._Element

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

_SAFE: dict[str, Any] = {"resolve_entities": "internal", "no_network": True, "load_dtd": False, "huge_tree": False}
_LATE_DECLARATION = re.compile(rb"(?:\xef\xbb\xbf)?(\s++)(<\?xml\s[^>]*>)")
_OTHER_ENCODING = re.compile(rb"""<\?xml\s[^>]*encoding\s*=\s*["']((?:utf-16|iso-8859|latin|windows|cp)[\w-]*)""", re.I)
_PROLOGUE_BYTES = 1 << 16
_CHUNK_BYTES = 1 << 10


def parse(path: Path) -> Element:
    content = _declaration_first(path.read_bytes())
    try:
        return etree.fromstring(content, etree.XMLParser(**_options(content)))
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? line \d+, column \d+$", "", one_line(error.msg))[:200]
        if re.search(r"Entity '.*' not defined", cause):
            cause += " (an entity from another file is never read)"
        elif "XML_PARSE_HUGE" in cause:
            cause = "it is past the limit of 256 levels deep, or of 10 MB in one run of text"
        elif re.search(r"amplification|entity reference loop", cause, re.I):
            cause = "its entities swell it past the limit"
        elif "Invalid bytes in character encoding" in cause:
            cause = "it is not saved in the encoding that it declares; save it as UTF-8"
        raise BadFile(path, f"damaged XML at column {error.position[1]}: {cause}", error.lineno) from None


def peek(path: Path) -> Element | None:
    """The root element, good for its tag and attributes only. None if the file does not start as XML."""
    return next(parse_gradually(path), None)


def parse_gradually(path: Path) -> Iterator[Element]:
    """Parses the start of a file in small chunks, and yields the partly built root element after each."""
    with path.open("rb") as file:
        head = _declaration_first(file.read(_PROLOGUE_BYTES))
    parser = etree.XMLPullParser(["start"], **_options(head[: head.rfind(b">") + 1]))
    root, is_damaged, chunks = None, False, io.BytesIO(head)
    while not is_damaged and (chunk := chunks.read(_CHUNK_BYTES)):
        try:
            parser.feed(chunk)
        except etree.XMLSyntaxError:  # the damage may come after the root's tag
            is_damaged = True
        if root is None:
            root = next((cast(Element, element) for _, element in parser.read_events()), None)
        if root is not None:
            yield root


def _declaration_first(content: bytes) -> bytes:
    """Servers and pasting leave blank lines before the declaration. Put after it, they keep the lines' numbers."""
    late = _LATE_DECLARATION.match(content)
    return late[2] + late[1] + content[late.end() :] if late else content


def _options(content: bytes) -> dict[str, Any]:
    """An editor saves a file as UTF-8 and leaves its declaration, and Windows calls its own code page ISO-8859-1."""
    encoding = None
    if declared := _OTHER_ENCODING.match(content):
        candidates = ["utf-8", "cp1252"] if declared[1].lower() in (b"iso-8859-1", b"latin1") else ["utf-8"]
        matches = charset_normalizer.from_bytes(
            content, steps=1, chunk_size=1, cp_isolation=candidates, preemptive_behaviour=False
        )
        fitting = {name.replace("_", "-") for match in matches for name in match.could_be_from_charset}
        encoding = next(filter(fitting.__contains__, candidates), None)
    return {"encoding": encoding, "remove_comments": True, "remove_pis": True, **_SAFE}


def xml_files_in(folder: Path) -> list[Path]:
    """Notepad saves one as NAME.txt or NAME.xml.txt, so the caller must look at what each holds."""
    return sorted(file for file in folder.glob("*") if file.suffix.lower() in (".xml", ".txt") and file.is_file())


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def all_text(element: Element) -> str:
    """The text in and below an element, as it stands."""
    if len(element) == 0:
        return element.text or ""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def children_by_tag(element: Element) -> defaultdict[str, list[Element]]:
    """For an element with several kinds of child, one pass is much quicker than a search for each kind."""
    children = defaultdict(list)
    for child in element:
        children[child.tag].append(child)
    return children


def remove(element: Element, *tags: str) -> None:
    """Removes the descendants with these tags, and keeps the text around them."""
    etree.strip_elements(element, *tags, with_tail=False)


def find_line(element: Element, path: str) -> str:
    """The text of the first element at `path`, on one line. Empty if there is none."""
    found = element.find(path)
    return "" if found is None else one_line(all_text(found))
