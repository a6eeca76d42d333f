"""The parts by which a score is broken down: entity type, form of mention and department."""

import re
from enum import StrEnum
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from linkers.links import EntityType
from linkers.register.names import LONGEST_PARTICLE, folded


class Form(StrEnum):
    NAME = "name"
    OFFICE = "office"
    UNKNOWN = "unknown"  # counted as by name, but it could be by office


GROUPS = tuple(product(EntityType, Form))  # a group is a type with a form; each phrase and link is in one
PAPER_TYPES = (EntityType.PERSON, EntityType.ORGANISATION)
_TYPE_HEADINGS = {
    EntityType.PERSON: "Persons",
    EntityType.ORGANISATION: "Organisations",
    EntityType.PLACE: "Places",
    EntityType.OTHER: "Other types",
    EntityType.UNKNOWN: "Unknown type",
}
_WORD = re.compile(r"[^\W\d_]+")


class Part(NamedTuple):
    """One type, form or department, or the `WHOLE`. `Report.parts` lists those of a report."""

    facet: str  # "type", "form" or "department"; empty for the whole
    value: str
    heading: str

    @property
    def key(self) -> str:
        return self.facet and f"{self.facet}:{self.value}"

    @property
    def groups(self) -> list[int]:
        """The indexes of the `GROUPS` that count towards it."""
        if self.facet == "form":
            return [n for n, (_, form) in enumerate(GROUPS) if (form is Form.OFFICE) == (self.value == Form.OFFICE)]
        return [n for n, (type, _) in enumerate(GROUPS) if self.facet != "type" or self.value == (type or "unknown")]

    @property
    def doubtful_groups(self) -> list[int]:
        """The groups of unknown type or form, whose phrases and links may or may not belong to it."""
        if self.facet == "form":
            return [number for number, (_, form) in enumerate(GROUPS) if form is Form.UNKNOWN]
        if self.facet == "type" and self.value != "unknown":
            return [number for number, (type, _) in enumerate(GROUPS) if type is EntityType.UNKNOWN]
        return []

    @property
    def certain_groups(self) -> list[int]:
        return sorted(set(self.groups) - set(self.doubtful_groups))

    @property
    def department(self) -> str | None:
        """None if it covers all departments."""
        return self.value if self.facet == "department" else None


WHOLE = Part("", "", "Overall")
TYPE_PARTS = {type: Part("type", type.value or "unknown", heading) for type, heading in _TYPE_HEADINGS.items()}
FORM_PARTS = (Part("form", Form.NAME.value, "By name"), Part("form", Form.OFFICE.value, "By office"))


def department_part(department: str) -> Part:
    return Part("department", department, department)


@lru_cache(maxsize=1 << 14)
def group_of(type: EntityType, name: str, phrase: str) -> int:
    """The index in `GROUPS` of a phrase that mentions an entity of this type and name."""
    if type not in (EntityType.PERSON, EntityType.UNKNOWN):
        return GROUPS.index((type, Form.NAME))
    form = form_of(phrase, name) if name else Form.UNKNOWN
    if form is Form.OFFICE and type is EntityType.UNKNOWN:  # only if it is a person
        form = Form.UNKNOWN
    return GROUPS.index((type, form))


def has_type(group: int) -> bool:
    return GROUPS[group][0] is not EntityType.UNKNOWN


def form_of(phrase: str, name: str) -> Form:
    """A person is mentioned by office when the phrase has no word of their name. That holds in any language."""
    *first, surname = _words(name.partition(" (")[0]) or [""]
    if not surname or not phrase or "*" in phrase:
        return Form.NAME
    names = {surname, *(word for word in first if len(word) > LONGEST_PARTICLE)}
    is_named = any(word in names or word.removesuffix("s") in names for word in _words(phrase))
    return Form.NAME if is_named else Form.OFFICE


def _words(text: str) -> list[str]:
    return _WORD.findall(folded(text))
