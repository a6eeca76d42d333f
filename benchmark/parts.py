"""The parts by which a score is broken down: entity type, form of mention and department."""

import re
import unicodedata
from enum import StrEnum
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from linkers.links import EntityType


class Form(StrEnum):
    NAME = "name"
    OFFICE = "office"


GROUPS = tuple(product(EntityType, Form))  # each phrase and link is in one
PAPER_TYPES = (EntityType.PERSON, EntityType.ORGANISATION)
NO_DEPARTMENT = "Without department"
_TYPE_HEADINGS = {
    EntityType.PERSON: "Persons",
    EntityType.ORGANISATION: "Organisations",
    EntityType.PLACE: "Places",
    EntityType.OTHER: "Other types",
    EntityType.UNKNOWN: "Unknown type",
}
_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_PARTICLE = 3


class Part(NamedTuple):
    facet: str  # "type", "form" or "department"; empty for the whole
    value: str
    heading: str

    @property
    def key(self) -> str:
        return self.facet and f"{self.facet}:{self.value}"

    @property
    def groups(self) -> list[int]:
        """Which of `GROUPS` it holds."""
        held = ({"type": type or "unknown", "form": form} for type, form in GROUPS)
        return [number for number, values in enumerate(held) if values.get(self.facet, self.value) == self.value]

    @property
    def department(self) -> str | None:
        """None if it draws on all departments."""
        return self.value if self.facet == "department" else None


WHOLE = Part("", "", "Overall")
TYPE_PARTS = {type: Part("type", type.value or "unknown", heading) for type, heading in _TYPE_HEADINGS.items()}
FORM_PARTS = (Part("form", Form.NAME.value, "By name"), Part("form", Form.OFFICE.value, "By office"))


def department_part(department: str) -> Part:
    return Part("department", department, department)


@lru_cache(maxsize=1 << 14)
def form_of(phrase: str, name: str) -> Form:
    """A person is mentioned by office when the phrase has no word of their name. That holds in any language."""
    *first, surname = _words(name.partition(" (")[0]) or [""]
    if not surname or not phrase or "*" in phrase:
        return Form.NAME
    names = {surname, *(word for word in first if len(word) > _LONGEST_PARTICLE)}
    is_named = any(word in names or word.removesuffix("s") in names for word in _words(phrase))
    return Form.NAME if is_named else Form.OFFICE


def _words(text: str) -> list[str]:
    if not text.isascii():
        text = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return _WORD.findall(text.casefold())
