"""What linkers produce, and what runs and gold standards are made of."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Protocol

from linkers.debate import Debate, House, Speaker
from linkers.readers.files.fillers import identifiers, is_filler


class EntityType(StrEnum):
    UNKNOWN = ""
    PERSON = "person"
    ORGANISATION = "organisation"
    PLACE = "place"
    OTHER = "other"


_TYPE_WORDS = {type.value: type for type in EntityType} | {
    "per": EntityType.PERSON,
    "org": EntityType.ORGANISATION,
    "organization": EntityType.ORGANISATION,
    "institution": EntityType.ORGANISATION,
    "loc": EntityType.PLACE,
    "location": EntityType.PLACE,
    "gpe": EntityType.PLACE,
    "misc": EntityType.OTHER,
    "miscellany": EntityType.OTHER,
}


def entity_type(word: str) -> EntityType:
    """The type behind one of the usual tags, such as PER or Organization."""
    return _TYPE_WORDS.get(word.strip().lower(), EntityType.UNKNOWN)


class Verdict(StrEnum):
    LINK = "link"
    NIL = "nil"  # a mention of something that is in no knowledge base
    NOT_A_MENTION = "not-a-mention"


class Learned(StrEnum):
    """Whether a link's system had learned from the very text in which the link stands."""

    NO = ""
    YES = "yes"
    MAYBE = "maybe"  # it learned from gold, and its knowledge base does not record which


@dataclass(frozen=True, slots=True)
class Entity:
    uri: str
    label: str = ""  # the entity's name, not the words that mention it
    type: EntityType = EntityType.UNKNOWN
    same_as: tuple[str, ...] = ()
    description: str = ""  # one line that tells it from its namesakes

    def __post_init__(self) -> None:
        # Here and in `Link`, so that it holds for every reader, service and plug-in, and for what is stored.
        if self.same_as and any(map(is_filler, self.same_as)):
            object.__setattr__(self, "same_as", identifiers(self.same_as))

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Entity":
        """The entity in a stored JSON object or database row that has a key for each field. Other keys are ignored."""
        type, same_as = EntityType(record["type"]), tuple(record["same_as"])
        return cls(record["uri"], record["label"], type, same_as, record["description"])

    @property
    def uris(self) -> tuple[str, ...]:
        return (self.uri, *self.same_as)


class Span(Protocol):
    """Code points of a speech's text, the end exclusive."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


@dataclass(frozen=True, slots=True)
class Link:
    start: int
    end: int
    entity: Entity | None  # None is NIL, unless the link abstains or is rejected
    system: str = ""
    score: float | None = None
    reason: str = ""
    contenders: tuple[Entity, ...] = ()  # what else the linker considered; candidates for the pool
    alternatives: tuple[Entity, ...] = ()  # in gold: other entities that are just as right
    rejected: bool = False  # in gold: judged not to be a mention
    tag: str = ""  # the class that another tool's file gives the mention: neleval's "GPE", ELEVANT's "QUANTITY"
    optional: bool = False  # in gold: missing it is no error. ELEVANT's quantities, dates and descriptions are optional
    # In gold: ELEVANT's nested labels, which together are as right as this link. They are not among the speech's
    # links. As in ELEVANT's own files, one label can be a part of two others; it is then equal in both places.
    parts: tuple["Link", ...] = ()
    phrase: str = field(default="", compare=False)  # what the link's file says that the span selects

    def __post_init__(self) -> None:
        if self.alternatives or (self.entity and is_filler(self.entity.uri)):
            valid = _identified((self.entity, *self.alternatives))
            object.__setattr__(self, "entity", valid[0] if valid else None)
            object.__setattr__(self, "alternatives", valid[1:])
        if self.contenders:
            object.__setattr__(self, "contenders", _identified(self.contenders))

    learned: Learned = Learned.NO

    @property
    def abstains(self) -> bool:
        """The linker saw a mention but could not choose, which is no claim that it is NIL."""
        return self.entity is None and bool(self.contenders)

    @property
    def verdict(self) -> Verdict:
        return Verdict.LINK if self.entity else Verdict.NOT_A_MENTION if self.rejected else Verdict.NIL


@dataclass(frozen=True, slots=True)
class LinkedSpeech:
    """One line of a run or a gold standard. It carries its own text, so that offsets can be checked."""

    id: str
    text: str  # empty if the format has only offsets, as neleval's
    links: tuple[Link, ...] = ()
    debate: str = ""
    scene: str = ""
    date: datetime.date | None = None
    house: House = House.UNKNOWN
    language: str = ""
    speaker: Speaker = field(default_factory=Speaker)
    department: str = ""  # in a sample: the department that its debate was counted under
    evaluation_span: tuple[int, int] | None = None  # in gold: the part that was annotated, if not the whole text


def _identified(entities: Iterable[Entity | None]) -> tuple[Entity, ...]:
    return tuple(entity for entity in entities if entity and not is_filler(entity.uri))


def overlaps(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def prefer(links_by_system: Iterable[Sequence[Link]]) -> list[Link]:
    """One speech's links under a preference order: a link is dropped if it overlaps an earlier system's kept link.

    Links without an entity never block, and give way to any later link that has one.
    """
    kept: list[Link] = []
    unlinked: list[Link] = []
    for links in links_by_system:
        free = _clear_of(kept, links)
        unlinked += _clear_of(unlinked, [link for link in free if not link.entity])
        kept += [link for link in free if link.entity]
    return sorted(kept + _clear_of(kept, unlinked), key=lambda link: (link.start, link.end))


def _clear_of(blockers: Sequence[Link], links: Sequence[Link]) -> list[Link]:
    taken = {offset for blocker in blockers for offset in range(blocker.start, blocker.end)}
    return [link for link in links if taken.isdisjoint(range(link.start, link.end))]


def linked_speeches(debate: Debate, links: Iterable[Sequence[Link]]) -> list[LinkedSpeech]:
    """A debate's speeches, each with its own links."""
    return [
        LinkedSpeech(
            id=speech.id,
            text=speech.text,
            links=tuple(speech_links),
            debate=debate.id,
            scene=speech.scene,
            date=debate.date,
            house=debate.house,
            language=debate.language,
            speaker=speech.speaker,
        )
        for speech, speech_links in zip(debate.speeches, links, strict=True)
    ]
