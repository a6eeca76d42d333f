"""Evaluates a mapping's XPaths on one file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from linkers.debate import one_line
from linkers.errors import BadFile
from linkers.readers.files.xml import XML_ID, XML_LANG, Element, all_text, local_name
from linkers.readers.proceedings.mappings.schema import XmlMapping, compiled


class Selector:
    """An XPath that the mapping leaves out selects nothing. One that fails raises `BadFile`."""

    def __init__(self, mapping: XmlMapping, path: Path) -> None:
        self._mapping, self._path = mapping, path

    def error(self, xpath: str, cause: str) -> BadFile:
        return BadFile(self._path, f"the XPath {xpath[:200]!r} in the mapping {self._mapping.file} {cause}")

    def elements(self, xpath: str, start: Element) -> list[Element]:
        found = self.values(xpath, start)
        if not all(isinstance(each, Element) for each in found):
            raise self.error(xpath, "must select elements, not text or attributes")
        return found

    def text(self, xpath: str, start: Element, between: str = " ") -> str:
        """All that it selects, on one line: a first name and a surname may be two elements."""
        return between.join(self._texts(xpath, start))

    def first_text(self, xpath: str, start: Element) -> str:
        return next(self._texts(xpath, start), "")

    def _texts(self, xpath: str, start: Element) -> Iterator[str]:
        texts = (all_text(each) if isinstance(each, Element) else str(each) for each in self.values(xpath, start))
        return filter(None, map(one_line, texts))

    def values(self, xpath: str, start: Element) -> list[Any]:
        try:
            found: Any = compiled(xpath)(start) if xpath else []
        except (etree.XPathError, re.error, TypeError) as error:
            hint = "; write names without a prefix" if "prefix" in str(error) else ""
            raise self.error(xpath, f"fails: {error}{hint}") from None
        return found if isinstance(found, list) else [f"{found:.15g}" if isinstance(found, float) else found]


def drop_namespaces(root: Element) -> None:
    """So that an XPath can use bare names. In XPath 1.0, `//speech` would miss one in a default namespace."""
    for element in root.iter("*"):
        if element.tag[0] == "{":
            element.tag = local_name(element)
        for name, value in element.items():
            if name[0] == "{" and name not in (XML_ID, XML_LANG):
                element.set(bare := str(name).rpartition("}")[2], element.get(bare, value))
