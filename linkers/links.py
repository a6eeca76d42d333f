"""Entities and links: what linkers return, and what runs and gold standards are made of."""

import datetime
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Final, Protocol, TypeVar

from linkers.debate import Debate, House, Speaker
from linkers.notebook import ShownAsTable
from linkers.readers.files.cells import keyword
from linkers.readers.files.fillers import identifiers, is_filler
from linkers.wording import counted

MAX_OFFSET = 10_000_000  # bounds a span where a file has no text
HOW_OFFSETS_COUNT = "offsets count code points from 0, the end exclusive"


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
    """The type for a usual tag, such as PER or Organization. Any other word gives UNKNOWN."""
    return _TYPE_WORDS.get(keyword(word), EntityType.UNKNOWN)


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
    """What a link points to: a URI, with the other URIs of the same thing in `same_as`."""

    uri: str
    label: str = ""  # the entity's name, not the words that mention it
    type: EntityType = EntityType.UNKNOWN
    same_as: tuple[str, ...] = ()
    description: str = ""  # one line that tells it from its namesakes

    def __post_init__(self) -> None:
        # Fillers such as "NA" are dropped here and in `Link`, which covers every reader, service and plug-in.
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


class Linkable(Span, Protocol):
    """A span that has an entity, or none: a `Link`, or the scorer's record of one."""

    @property
    def entity(self) -> object: ...


L = TypeVar("L", bound=Linkable)


# Its fields are `Final` instead of frozen, since a frozen class of this size takes five times as long to make.
@dataclass(slots=True, unsafe_hash=True)
class Link:
    """The span `text[start:end]` of a speech, with the entity that it mentions."""

    start: Final[int]
    end: Final[int]
    entity: Final[Entity | None]  # None is NIL, unless the link abstains or is rejected
    system: Final[str] = ""
    score: Final[float | None] = None
    reason: Final[str] = ""
    contenders: Final[tuple[Entity, ...]] = ()  # what else the linker considered; candidates for the pool
    alternatives: Final[tuple[Entity, ...]] = ()  # in gold: other entities that are just as right
    rejected: Final[bool] = False  # in gold: judged not to be a mention
    tag: Final[str] = ""  # the class that another tool's file gives the mention: neleval's "GPE", ELEVANT's "QUANTITY"
    # In gold: missing it is no error. ELEVANT's quantities, dates and descriptions are optional.
    optional: Final[bool] = False
    # In gold: ELEVANT's nested labels, which together are as right as this link. They are not among the speech's
    # links. As in ELEVANT's own files, one label can be a part of two others; it is then equal in both places.
    parts: Final[tuple["Link", ...]] = ()
    # In gold: the start and end of "Smit" in "de heer Smit". A link on those words is as right as one on the phrase.
    name_span: Final[tuple[int, int] | None] = None
    phrase: Final[str] = field(default="", compare=False)  # what the link's file says that the span selects
    learned: Final[Learned] = Learned.NO
    # In a project's gold: the URIs that a person found to be other entities. Unless this is None, a link that is not
    # among them, and may name the same entity by another kind of identifier, is not judged.
    different_from: Final[tuple[str, ...] | None] = field(default=None, compare=False)
    # In a run: the gold's entity, which the scorer sets on a link that is not judged for that reason.
    may_be: Final[Entity | None] = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if self.name_span and not self.start <= self.name_span[0] < self.name_span[1] <= self.end:
            start, end = self.name_span
            raise ValueError(f"the name at {start}-{end} is not inside its phrase at {self.start}-{self.end}")
        if self.alternatives or (self.entity and is_filler(self.entity.uri)):
            valid = _without_fillers((self.entity, *self.alternatives))
            object.__setattr__(self, "entity", valid[0] if valid else None)
            object.__setattr__(self, "alternatives", valid[1:])
        if self.contenders:
            object.__setattr__(self, "contenders", _without_fillers(self.contenders))

    @property
    def entities(self) -> tuple[Entity, ...]:
        """The entity and its alternatives."""
        return (self.entity, *self.alternatives) if self.entity else ()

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
    misplaced: int = 0  # in gold: how many phrases were left out, since they were not at their offsets
    is_tokenised: bool = False  # the text was put together from tokens, so its spaces may not be the original's


class LinkedSpeeches(ShownAsTable[LinkedSpeech]):
    """A run or a gold standard: a list of speeches, shown with a row for each link."""

    def rows(self) -> Iterator[dict[str, object]]:
        for speech in self:
            for link in speech.links:
                entity = link.entity or Entity("")
                yield {
                    "speech": speech.id,
                    "start": link.start,
                    "end": link.end,
                    "phrase": speech.text[link.start : link.end] or link.phrase,
                    "verdict": "abstains" if link.abstains else link.verdict.value,
                    "label": entity.label,
                    "uri": entity.uri,
                    "system": link.system,
                }

    def __repr__(self) -> str:
        links = sum(len(speech.links) for speech in self)
        return f"{counted(links, 'link')} in {counted(len(self), 'speech', 'speeches')}"


def _without_fillers(entities: Iterable[Entity | None]) -> tuple[Entity, ...]:
    return tuple(entity for entity in entities if entity and not is_filler(entity.uri))


class MisplacedSpan(ValueError):
    """A span lies outside its text, or selects other words than its phrase."""


def check_span(start: int, end: int, text: str | None, phrase: str = "", normalise: Callable[[str], str] = str) -> None:
    """Raise `MisplacedSpan` unless the span lies within `text` (None if unknown) and selects `phrase`, if one is given.

    The phrase and the selected text are compared after `normalise`.
    """
    if text is None:
        if not 0 <= start < end <= MAX_OFFSET:
            raise MisplacedSpan(f"the link at {start}-{end} is not a span between 0 and {MAX_OFFSET:,}")
        if phrase and len(phrase) != end - start:
            raise MisplacedSpan(f"the link at {start}-{end} cannot select {phrase[:80]!r}; the end is exclusive")
    elif not 0 <= start < end <= len(text):
        raise MisplacedSpan(f"the link at {start}-{end} is not a span of its text, which has {len(text)} characters")
    elif phrase and normalise(phrase) != normalise(text[start:end]):
        raise MisplacedSpan(
            f"the link at {start}-{end} should select {phrase[:80]!r} but selects {text[start:end][:80]!r}; "
            + HOW_OFFSETS_COUNT
        )


def overlaps(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def prefer(links_by_system: Iterable[Sequence[L]]) -> list[L]:
    """One speech's links under a preference order: a link is dropped if it overlaps an earlier system's kept link.

    Links without an entity never block, and give way to any later link that has one.
    """
    kept: list[L] = []
    unlinked: list[L] = []
    for links in links_by_system:
        free = _clear_of(kept, links)
        unlinked += _clear_of(unlinked, [link for link in free if not link.entity])
        kept += [link for link in free if link.entity]
    return sorted(kept + _clear_of(kept, unlinked), key=lambda link: (link.start, link.end))


def _clear_of(blockers: Sequence[L], links: Sequence[L]) -> list[L]:
    if not blockers or not links:
        return list(links)
    taken = {offset for blocker in blockers for offset in range(blocker.start, blocker.end)}
    return [link for link in links if taken.isdisjoint(range(link.start, link.end))]


def linked_speeches(debate: Debate, links: Iterable[Sequence[Link]]) -> list[LinkedSpeech]:
    """Pairs each speech of a debate with its list of links, as a linker's `link(debate)` returns them."""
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
