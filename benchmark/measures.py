"""What counts as a right link. Each definition has a worked example in docs/measures.md."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto


class Nil(StrEnum):
    """Whether mentions of things in no knowledge base are scored."""

    IGNORE = "ignore"
    REQUIRE = "require"
    ONLY = "only"


class Placing(Enum):
    """Where a link must be, to be credited with a phrase."""

    OVERLAP = auto()
    SPAN = auto()
    WORDS = auto()  # on the same whole words, by ELEVANT's rules
    SPEECH = auto()


@dataclass(frozen=True)
class Measure:
    """A definition of a right link. `MEASURES` has them all by name."""

    name: str
    summary: str
    placing: Placing
    needs_entity: bool = True
    needs_tag: bool = False
    nil: Nil | None = None  # set for neleval's measures, which ignore --nil

    @property
    def compares_sets(self) -> bool:
        """As neleval does: what is listed twice counts once."""
        return self.nil is not None


def _neleval(name: str, summary: str, nil: Nil, *, needs_entity: bool = True) -> Measure:
    return Measure(name, summary, Placing.SPAN, needs_entity, needs_tag="typed" in name, nil=nil)


OVERLAP = Measure("overlap", "the right entity, on any part of the phrase", Placing.OVERLAP)
EXACT = Measure("exact", "the right entity, on exactly the phrase", Placing.SPAN)
SPANS = Measure("spans", "exactly the phrase, whatever the entity", Placing.SPAN, needs_entity=False)
ELEVANT = Measure("elevant", "the right entity, on the same whole words, as ELEVANT counts", Placing.WORDS)
_NELEVAL = (
    _neleval("strong_link_match", "span and entity, without NILs", Nil.IGNORE),
    _neleval("strong_all_match", "span and entity, with NILs", Nil.REQUIRE),
    _neleval("strong_nil_match", "the span, of NILs only", Nil.ONLY),
    _neleval("strong_mention_match", "the span, with NILs", Nil.REQUIRE, needs_entity=False),
    _neleval("strong_linked_mention_match", "the span, without NILs", Nil.IGNORE, needs_entity=False),
    _neleval("strong_typed_link_match", "span, entity and type, without NILs", Nil.IGNORE),
    _neleval("strong_typed_all_match", "span, entity and type, with NILs", Nil.REQUIRE),
    _neleval("strong_typed_nil_match", "span and type, of NILs only", Nil.ONLY),
    _neleval("strong_typed_mention_match", "span and type, with NILs", Nil.REQUIRE, needs_entity=False),
    Measure("entity_match", "the right entity, anywhere in the speech", Placing.SPEECH, nil=Nil.IGNORE),
)
MEASURES = {measure.name: measure for measure in (OVERLAP, EXACT, SPANS, ELEVANT, *_NELEVAL)}
