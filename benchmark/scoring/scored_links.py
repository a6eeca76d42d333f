"""Which gold phrases and links count, and which entities they name: "The same entity" and "NIL" in docs/measures.md."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from benchmark.formats.neleval import usual_tag
from benchmark.measures import Measure, Nil, Placing
from benchmark.parts import GROUPS, Form, group_of
from benchmark.scoring.alignment import unmasked
from benchmark.scoring.identifiers import gold_entities
from linkers.identity import Identity, wikipedia_page
from linkers.links import Entity, EntityType, Link, LinkedSpeech

GOLD = -1  # in place of a run's number
NIL = ""  # in place of an entity's key. Any two NILs are equal
_NIL_GROUP = GROUPS.index((EntityType.UNKNOWN, Form.NAME))
_MOST_MEANINGS = 1 << 15  # that are remembered: most entities of a large file occur only once or twice


class ScoredLink(NamedTuple):
    """A gold phrase or a run's link, reduced to what a measure looks at."""

    source: Link
    run: int  # or `GOLD`
    start: int
    end: int
    group: int  # its type and form, as an index of `parts.GROUPS`
    entity: Hashable  # equal for the same entity, or `NIL`
    gold_entities: frozenset[Hashable]  # those that are valid for a phrase, or that a link names, if they matter
    words: tuple[int, int] | None  # for ELEVANT: the span widened to whole words
    name: tuple[int, int] | None  # the name inside a phrase; for ELEVANT, widened
    counts: bool  # a phrase is a TP or an FN; a link is an FP unless it is right
    tag: str  # if the measure compares it
    abstains: bool = False  # scored as no link, but it takes its place in a preference order
    rejected: bool = False
    optional: bool = False
    is_part: bool = False  # of a nested label
    parts: tuple[int, ...] = ()  # in a shape: the indexes of its nested labels
    in_question: bool = False  # it may name its phrase's entity by another identifier

    def names(self, phrase: "ScoredLink") -> bool:
        """A link that names two gold entities is right only if both are valid for the phrase."""
        return bool(self.gold_entities) and self.gold_entities <= phrase.gold_entities


class _Meaning(NamedTuple):
    type: EntityType
    name: str
    key: str
    gold_entities: frozenset[str]


_NIL_MEANING = _Meaning(EntityType.UNKNOWN, "", NIL, frozenset({NIL}))


class LinkReducer:
    """Makes `ScoredLink`s. Only the gold says which URIs are the same, so no run can change a run's score."""

    def __init__(self, gold: Iterable[LinkedSpeech], voting: Iterable[Link], measure: Measure, nil: Nil) -> None:
        """The `same_as` lists of the `voting` links decide only which of them vote together."""
        entities = gold_entities(gold)
        self._identity = Identity(entities)
        joining = [link.entity for link in voting if link.entity and link.entity.same_as]
        self._voters = Identity(entities + joining) if joining and not measure.compares_sets else self._identity
        self._widens, self._needs_tag = measure.placing is Placing.WORDS, measure.needs_tag
        self._needs_entity = measure.needs_entity
        self._scores_entities, self._scores_nils = nil is not Nil.ONLY, nil is not Nil.IGNORE
        self._meanings: dict[object, _Meaning] = {}

    def phrases(self, gold: LinkedSpeech) -> Iterator[ScoredLink]:
        for root in gold.links:
            if not root.abstains:
                for phrase in dict.fromkeys(with_parts(root)) if root.parts else (root,):
                    yield self._phrase(phrase, gold.text, is_part=phrase is not root)

    def _phrase(self, phrase: Link, text: str, is_part: bool) -> ScoredLink:
        type, name, key, valid = self._meaning(phrase.entity) if phrase.entity else _NIL_MEANING
        for other in map(self._meaning, phrase.alternatives):
            if other.type and not type:
                type, name = other.type, other.name
            elif other.type is type:
                name = name or other.name
            valid |= other.gold_entities
        start, end = phrase.start, phrase.end
        group = group_of(type, name, text[start:end]) if phrase.entity else _NIL_GROUP
        words = widen(text, start, end) if self._widens else None
        counts = (self._scores_entities if phrase.entity else self._scores_nils) and not phrase.rejected
        tag = usual_tag(phrase) if self._needs_tag else phrase.tag if self._widens else ""
        inner = widen(text, *phrase.name_span) if phrase.name_span and self._widens else phrase.name_span
        marks = False, phrase.rejected, phrase.optional, is_part
        return ScoredLink(phrase, GOLD, start, end, group, key, valid, words, inner, counts, tag, *marks)

    def links(self, speech: LinkedSpeech, run: int, gold: LinkedSpeech) -> Iterator[ScoredLink]:
        text = unmasked(speech.text, gold.text) if self._widens else speech.text or gold.text
        annotated = gold.evaluation_span
        for link in speech.links:
            start, end = link.start, link.end
            if link.entity:
                type, name, key, named = self._meaning(link.entity)
                group, counts, abstains = group_of(type, name, text[start:end]), self._scores_entities, False
            elif self._scores_nils or self._widens:  # in ELEVANT even an ignored NIL picks a nested label
                key, named, abstains = NIL, _NIL_MEANING.gold_entities, link.abstains
                group, counts = _NIL_GROUP, self._scores_nils and not abstains
            else:
                continue
            if annotated and not annotated[0] <= start < end <= annotated[1]:
                counts = False
            words = widen(text, start, end) if self._widens else None
            tag = usual_tag(link) if self._needs_tag else ""
            scored = ScoredLink(link, run, start, end, group, key, named, words, None, counts, tag, abstains)
            yield scored._replace(in_question=True) if link.may_be else scored

    def _meaning(self, entity: Entity) -> _Meaning:
        """An entity without a type, or a person without a name, takes the gold's."""
        spelled = entity.uri, entity.same_as, entity.type, entity.label  # far quicker to hash than the entity
        if (meaning := self._meanings.get(spelled)) is None:
            if len(self._meanings) == _MOST_MEANINGS:
                self._meanings.clear()
            known = [uri for uri in entity.uris if self._identity.knows(uri)]
            type, name = entity.type, entity.label
            if known and (not type or (type is EntityType.PERSON and not name)):
                in_gold = [self._identity.complete(Entity(uri)) for uri in known]
                type = type or min(filter(None, (other.type for other in in_gold)), default=EntityType.UNKNOWN)
                name = name or in_gold[0].label
            meaning = self._meanings[spelled] = _Meaning(
                type=type,
                name=name or next((page[1] for page in map(wikipedia_page, entity.uris) if page), ""),
                key=self._voters.key(known[0] if known else entity.uri),
                gold_entities=frozenset(map(self._identity.key, known if self._needs_entity else ())),
            )
        return meaning


def with_parts(phrase: Link) -> Iterator[Link]:
    yield phrase
    for part in phrase.parts:
        yield from with_parts(part)


def widen(text: str, start: int, end: int) -> tuple[int, int]:
    """A span grown to whole words. As in ELEVANT, it never grows onto the text's last character."""
    if end > len(text):  # a format without text
        return start, end
    while start > 0 and _is_in_word(text[start - 1]):
        start -= 1
    while end < len(text) - 1 and _is_in_word(text[end]):
        end += 1
    opens_a_quotation = text[start] == '"' and '"' not in text[start + 1 : end]
    return start + opens_a_quotation, end


def _is_in_word(character: str) -> bool:
    return character.isalnum() or character in "'\"_"
