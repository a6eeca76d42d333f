"""A specialist for any type of entity, from a user's table of names and URIs."""

from collections.abc import Sequence
from pathlib import Path

from linkers.debate import Debate
from linkers.identity import Identity
from linkers.links import Entity, Link
from linkers.readers.name_table import read_name_table
from linkers.specialist.name_search import Dictionary, NameEntry, fold

SYSTEM = "dictionary"
SCORE = 0.9
MOST_WARNINGS = 20


class TableLinker:
    def __init__(self, path: Path) -> None:
        rows = read_name_table(path)
        identity = Identity(row.value for row in rows)
        entities = {identity.key(entity.uri): entity for entity in identity.distinct(row.value for row in rows)}
        entries = [row._replace(value=entities[identity.key(row.value.uri)]) for row in rows]
        self.warnings = _ambiguities(entries, path.name)
        self._dictionary = Dictionary(entries)

    def link(self, debate: Debate) -> list[list[Link]]:
        return [[_link(*hit) for hit in self._dictionary.find(speech.text)] for speech in debate.speeches]


def _link(start: int, end: int, entities: list[Entity]) -> Link:
    if len(entities) > 1:
        return Link(start, end, None, SYSTEM, None, "the table gives this name to several", tuple(entities))
    return Link(start, end, entities[0], SYSTEM, SCORE, "a name in the table")


def _ambiguities(entries: Sequence[NameEntry[Entity]], file: str) -> list[str]:
    homonyms: dict[str, list[NameEntry[Entity]]] = {}
    for entry in entries:
        homonyms.setdefault(fold(entry.name), []).append(entry)
    warnings = []
    for group in homonyms.values():
        for name in dict.fromkeys(entry.name for entry in group):
            uris = list(dict.fromkeys(entry.value.uri for entry in group if entry.name == name or not entry.exact))
            if len(uris) > 1:
                warnings.append(f"{file}: {name!r} names {len(uris)} entities and is not linked: {', '.join(uris[:5])}")
                break
    if len(warnings) > MOST_WARNINGS:
        warnings[MOST_WARNINGS:] = [f"{file}: {len(warnings) - MOST_WARNINGS} more names have several entities"]
    return warnings
