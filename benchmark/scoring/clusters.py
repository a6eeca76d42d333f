"""A gold standard and its runs, cut into the smallest pieces that can be scored apart.

A cluster is a chain of overlapping gold phrases and links. Most clusters have the same shape as many others, so each
shape is scored only once.
"""

from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from benchmark.formats.neleval import usual_tag
from benchmark.measures import Measure, Nil, Placing
from benchmark.parts import GROUPS, Form, group_of
from benchmark.scoring.alignment import unmasked
from benchmark.scoring.elevant_rules import widen
from benchmark.scoring.shapes import Claim, Shape, Target
from linkers.identity import Identity, wikipedia_page
from linkers.links import Entity, EntityType, Link, LinkedSpeech

_GOLD = -1  # in place of a run's number


class _Meaning(NamedTuple):
    type: EntityType
    name: str
    key: str
    known: frozenset[str]  # the keys of the gold entities that it names


_NIL = _Meaning(EntityType.UNKNOWN, "", "", frozenset({""}))
_NIL_GROUP = GROUPS.index((EntityType.UNKNOWN, Form.NAME))

# A link with what decides its score. These are plain tuples, as there is one for every link of every run:
# start, end, group, run, the entity's key, the known keys, its widened span, its other traits, and the link.
_Entry = tuple[int, int, int, int, str, frozenset[str], tuple[int, int] | None, tuple[Any, ...], Link]


class Cluster(NamedTuple):
    shape: int  # in `Clusterer.shapes`
    entries: list[_Entry]

    @property
    def phrases(self) -> list[Link]:
        """Those behind the shape's targets."""
        return [entry[-1] for entry in self.entries if entry[3] == _GOLD]

    @property
    def links(self) -> list[Link]:
        """Those behind the shape's claims."""
        return [entry[-1] for entry in self.entries if entry[3] != _GOLD]


class Clusterer:
    """Only the gold says which URIs are the same, so no run can change another's score, or its own."""

    def __init__(self, gold: Iterable[LinkedSpeech], links: Iterable[Link], measure: Measure, nil: Nil) -> None:
        """`links` are those that may vote. What they say is the same entity only decides who votes together."""
        phrases = (phrase for speech in gold for root in speech.links for phrase in _with_parts(root))
        entities = [entity for phrase in phrases if phrase.entity for entity in (phrase.entity, *phrase.alternatives)]
        self._identity = Identity(entities)
        vouched = [link.entity for link in links if link.entity and link.entity.same_as]
        self._voters = Identity(entities + vouched) if vouched and not measure.compares_sets else self._identity
        self._measure, self._nil = measure, nil
        self._meanings: dict[object, _Meaning] = {}
        self._numbers: dict[object, int] = {}
        self.shapes: list[Shape] = []

    def cut(self, gold: LinkedSpeech, runs: Iterable[LinkedSpeech | None]) -> list[Cluster]:
        entries = [entry for root in gold.links if not root.abstains for entry in self._phrase_entries(root, gold)]
        for number, run in enumerate(runs):
            if run:
                entries += self._link_entries(run, number, gold)
        entries.sort(key=itemgetter(0, 1, 2, 3, 4))
        if self._measure.placing is Placing.SPEECH:
            chains: Iterable[list[_Entry]] = [entries]
        else:
            chains = _chains(entries, self._measure.placing is Placing.WORDS or any(root.parts for root in gold.links))
        return [Cluster(self._number(chain), chain) for chain in chains]

    def _phrase_entries(self, root: Link, gold: LinkedSpeech) -> Iterator[_Entry]:
        for phrase in dict.fromkeys(_with_parts(root)) if root.parts else (root,):
            type, name, key, known = self._meaning(phrase.entity) if phrase.entity else _NIL
            for other in map(self._meaning, phrase.alternatives):
                if other.type and not type:
                    type, name = other.type, other.name
                elif other.type is type:
                    name = name or other.name
                known |= other.known
            start, end = phrase.start, phrase.end
            group = group_of(type, name, gold.text[start:end]) if phrase.entity else _NIL_GROUP
            words = widen(gold.text, start, end) if self._measure.placing is Placing.WORDS else None
            counts = self._nil is not (Nil.ONLY if phrase.entity else Nil.IGNORE) and not phrase.rejected
            tag = usual_tag(phrase) if self._measure.needs_tag else phrase.tag if words else ""
            traits = counts, bool(phrase.entity), tag, phrase.rejected, phrase.optional, phrase is not root
            yield start, end, group, _GOLD, key, known, words, traits, phrase

    def _link_entries(self, run: LinkedSpeech, number: int, gold: LinkedSpeech) -> Iterator[_Entry]:
        widens, needs_tag = self._measure.placing is Placing.WORDS, self._measure.needs_tag
        text = unmasked(run.text, gold.text) if widens else run.text or gold.text
        scores_entities, scores_nils = self._nil is not Nil.ONLY, self._nil is not Nil.IGNORE
        annotated = gold.evaluation_span
        for link in run.links:
            start, end = link.start, link.end
            if entity := link.entity:
                type, name, key, known = self._meaning(entity)
                group = group_of(type, name, text[start:end])
                counts = scores_entities
            elif scores_nils or widens:  # in ELEVANT even an ignored NIL picks a nested label
                group, key, known = _NIL_GROUP, _NIL.key, _NIL.known
                counts = scores_nils and not link.abstains
            else:
                continue
            if annotated and not annotated[0] <= start < end <= annotated[1]:
                counts = False
            traits = counts, entity is not None, usual_tag(link) if needs_tag else "", not entity and link.abstains
            yield start, end, group, number, key, known, widen(text, start, end) if widens else None, traits, link

    def _meaning(self, entity: Entity) -> _Meaning:
        spelled = entity.uri, entity.same_as, entity.type, entity.label  # far quicker to hash than the entity
        if (meaning := self._meanings.get(spelled)) is None:
            known = [uri for uri in entity.uris if self._identity.knows(uri)]
            type, name = entity.type, entity.label
            if known and (not type or (type is EntityType.PERSON and not name)):
                in_gold = [self._identity.complete(Entity(uri)) for uri in known]
                type = type or min(filter(None, (other.type for other in in_gold)), default=EntityType.UNKNOWN)
                name = name or in_gold[0].label
            meaning = self._meanings[spelled] = _Meaning(
                type=type,
                name=name or _title(entity),
                key=self._voters.key(known[0] if known else entity.uri),
                known=frozenset(map(self._identity.key, known)),
            )
        return meaning

    def _number(self, chain: list[_Entry]) -> int:
        offsets = {entry[0] for entry in chain} | {entry[1] for entry in chain}
        if widens := self._measure.placing is Placing.WORDS:
            offsets.update(offset for entry in chain for offset in entry[6] or ())
        rank = {offset: rank for rank, offset in enumerate(sorted(offsets))}
        valid_for: dict[str, int] = {}
        phrases = [entry for entry in chain if entry[3] == _GOLD]
        for index, entry in enumerate(phrases):
            for key in entry[5]:
                valid_for[key] = valid_for.get(key, 0) | 1 << index

        needs_entity = self._measure.needs_entity
        entities: dict[str, int] = {}
        targets, claims, runs = [], [], []
        for start, end, group, run, key, known, words, traits, link in chain:
            ranked = (rank[words[0]], rank[words[1]]) if widens and words else (0, 0)
            common = rank[start], rank[end], ranked, group, entities.setdefault(key, len(entities))
            if run == _GOLD:
                targets.append((*common, *traits, _indexes(link.parts, phrases) if link.parts else ()))
            else:
                # Hedging between two gold entities earns nothing, unless both are valid for the phrase.
                names = -1 if known or not needs_entity else 0
                for key in known if needs_entity else ():
                    names &= valid_for.get(key, 0)
                claims.append((*common, *traits, names))
                runs.append(run)
        number = self._numbers.setdefault((*targets, *claims, *runs), len(self.shapes))
        if number == len(self.shapes):
            self.shapes.append(Shape(tuple(map(Target._make, targets)), tuple(map(Claim._make, claims)), tuple(runs)))
        return number


def _with_parts(phrase: Link) -> Iterator[Link]:
    yield phrase
    for part in phrase.parts:
        yield from _with_parts(part)


def _indexes(parts: Sequence[Link], phrases: list[_Entry]) -> tuple[int, ...]:
    nested = {entry[-1]: index for index, entry in enumerate(phrases) if entry[7][-1]}
    return tuple(nested[part] for part in parts)


def _title(entity: Entity) -> str:
    return next((page[1] for page in map(wikipedia_page, entity.uris) if page), "")


def _chains(entries: list[_Entry], reach_further: bool) -> Iterator[list[_Entry]]:
    """Sorted entries, cut wherever nothing before the cut reaches anything after it."""
    starts, ends = [entry[0] for entry in entries], [entry[1] for entry in entries]
    if reach_further:
        for index, entry in enumerate(entries):
            offsets = [offset for link in _with_parts(entry[-1]) for offset in (link.start, link.end)]
            offsets += entry[6] or ()
            starts[index], ends[index] = min(offsets), max(offsets)
        for index in reversed(range(len(entries) - 1)):
            starts[index] = min(starts[index], starts[index + 1])
    first = reach = 0
    for index, (start, end) in enumerate(zip(starts, ends, strict=True)):
        if index and start >= reach:
            yield entries[first:index]
            first = index
        if end > reach:
            reach = end
    if entries:
        yield entries[first:]
