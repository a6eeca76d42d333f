"""Chooses each name's entity: one of its senses, the entity of the full name that it shortens, or NIL."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import log, log1p
from operator import attrgetter
from typing import NamedTuple

from linkers.generalist.context_model import PLACEHOLDER, ContextModel, context_words
from linkers.generalist.document import Document
from linkers.generalist.kb.store import MentionCounts
from linkers.generalist.linear_model import Features, Weights, magnitude, score, softmax, tenth
from linkers.generalist.spans import NameSpan
from linkers.generalist.words import WORD, page_title
from linkers.identity import wikipedia_uri
from linkers.links import Entity, EntityType

MAX_CONTENDERS = 4
OPENING_WORDS = 8  # of a document, which tend to give its subject
UNCHECKED = "the name taken as a title, unchecked"
UNKNOWN = "the knowledge base does not have this name"

_POSITION = attrgetter("occurrence")


class Occurrence(NamedTuple):
    text_index: int
    name: NameSpan


@dataclass(slots=True)
class EntityOption:
    entity: Entity | None
    reason: str
    commonness: float = 0  # its share of the name's links on Wikipedia
    gold: int = 0  # how often gold gives the name this entity
    probability: float = 0  # from `fit` and `gold` together
    fit: float = 0  # the context model's probability, with commonness as its prior
    short_for: "FullName | None" = None


class FullName(NamedTuple):
    occurrence: Occurrence
    text: str
    entity: Entity | None

    @property
    def type(self) -> EntityType:
        return (self.entity and self.entity.type) or self.occurrence.name.type


def by_title(name: str, language: str) -> Entity:
    return Entity(wikipedia_uri(language, name), page_title(name))


def with_type(entity: Entity, type: EntityType) -> Entity:
    return entity if entity.type else replace(entity, type=type)


class Disambiguator:
    """Long names are decided first and recorded, so that a short name can take the entity of its full name."""

    def __init__(self, document: Document) -> None:
        self._document, self._lexicon = document, document.lexicon
        self._full_names: dict[str, list[FullName]] = defaultdict(list)  # by each short form, in the text's order
        self._names_of: dict[str, set[str]] = defaultdict(set)  # by URI
        self._vocabulary = {word.lower() for paragraph in document.paragraphs for word in paragraph.words}
        opening = (
            word.lower()
            for paragraph in document.paragraphs[:OPENING_WORDS]
            for word in paragraph.words
            if word.isalpha()
        )
        self._opening = [word for word in opening if not document.is_stop_word(word)][:OPENING_WORDS]

    def longest_first(self, occurrences: Iterable[Occurrence]) -> list[Occurrence]:
        return sorted(occurrences, key=lambda occurrence: -self._text(occurrence).count(" "))

    def record(self, occurrence: Occurrence, option: EntityOption) -> None:
        text = self._text(occurrence)
        if option.entity:
            self._names_of[option.entity.uri].add(text)
        if len(words := text.split()) > 1 and not option.short_for:
            for short in {words[0], *(" ".join(words[at:]) for at in range(1, len(words)))}:
                insort(self._full_names[short.lower()], FullName(occurrence, text, option.entity), key=_POSITION)

    def options(self, occurrence: Occurrence, own_uri: str | None = None) -> list[EntityOption]:
        """What the name may mean, the best by rule first. Training gives `own_uri` to leave out the link's context."""
        text = self._text(occurrence)
        mention = self._mention(occurrence)
        options = self._senses(occurrence, mention, own_uri) if mention else []
        if not mention or not mention.senses:
            options += self._by_name(text)
        if not any(option.entity is None for option in options):
            options.append(EntityOption(None, "none of its known meanings fits" if options else UNKNOWN))
        options.sort(key=lambda option: -option.probability)
        if full := self._full_name(occurrence):
            uri = full.entity and full.entity.uri
            same = next((option for option in options if (option.entity and option.entity.uri) == uri), None)
            option = same or EntityOption(full.entity, "")
            option.short_for, option.reason = full, f"short for {full.text}, in the same debate"
            is_surname = full.type == EntityType.PERSON and full.text.lower().endswith(text.lower())
            others = [other for other in options if other is not option]
            if is_surname and text not in self._lexicon.countries:
                options = [option, *others]
            elif not same:
                options = [*others, option]
        return options

    def ranked(self, occurrence: Occurrence, weights: Weights) -> list[tuple[EntityOption, float | None]]:
        """The options, the best first, each with its probability if there is one."""
        options = self.options(occurrence)
        if weights and len(options) > 1:
            probabilities = softmax([score(weights, example) for example in self.features(occurrence, options)])
            return sorted(zip(options, probabilities, strict=True), key=lambda pair: -(pair[1] or 0))
        return [(option, None if option.short_for else option.probability or None) for option in options]

    def features(self, occurrence: Occurrence, options: Sequence[EntityOption]) -> Iterator[Features]:
        """The features of each option, for both training and prediction."""
        text, (start, end, label) = self._text(occurrence), occurrence.name
        name = frozenset(WORD.findall(text.lower()))
        words = context_words(self._document.texts[occurrence.text_index], start, end)
        at = words.index(PLACEHOLDER)
        neighbours = [f"<{word}" for word in words[at - 1 : at]] + [f">{word}" for word in words[at + 1 : at + 2]]
        neighbours = ["0" if word[1:].isdecimal() else word for word in neighbours]
        cues = [label, *neighbours, *(f"on {word}" for word in self._opening)]
        gold = sum(option.gold for option in options)
        evidence_level = f"{magnitude(gold)} {any(option.commonness for option in options)}"
        full = next((option.short_for for option in options if option.short_for), None)
        size = min(len(name), 3)
        for option in options:
            example = {f"gold {evidence_level}": option.gold / (gold or 1), "gold count": log1p(option.gold)}
            if long := option.short_for:
                ends_it = long.text.lower().endswith(text.lower())
                relation = f"{long.occurrence.name.label} {ends_it} {long.occurrence < occurrence}"
                example |= dict.fromkeys(["follows", f"follows {relation}", f"follows {label} {not option.entity}"], 1)
            if not option.entity:
                indicators = ["nil", f"nil {evidence_level}", f"nil {label} {size} {bool(full)}"]
                indicators += [f"nil gold {magnitude(option.gold)}"]
                indicators += [f"nil {cue}" for cue in cues[1:]] + [f"nil {text.isupper()} {size} {gold > 0}"]
            else:
                title = _title_words(option.entity.label)
                extra = [word for word in title if word not in name]  # such as "Scotland" in "Perth, Scotland"
                kind = " ".join(extra[-2:])
                present = sum(word in self._vocabulary for word in extra)
                ends_title = title[-1:] == text.lower().split()[-1:]
                has_other_name = bool(self._names_of.get(option.entity.uri, set()) - {text})
                example["commonness"] = log(option.commonness) / 5 if option.commonness else 0
                example[f"fit {gold > 0}"] = option.fit
                indicators = [
                    f"common {tenth(option.commonness)} {option.commonness > 0} {gold > 0}",
                    f"title {size} {name.issubset(title)} {min(len(extra), 3)} {min(len(extra) - present, 2)}",
                    f"surname {label} {size} {ends_title} {bool(extra)} {bool(option.short_for)}",
                    f"named {has_other_name}",
                    f"kind {kind}",
                    *(f"kind {kind} {cue}" for cue in cues),
                ]
            yield example | dict.fromkeys(indicators, 1)

    def _text(self, occurrence: Occurrence) -> str:
        return self._document.texts[occurrence.text_index][occurrence.name.start : occurrence.name.end]

    def _mention(self, occurrence: Occurrence) -> MentionCounts | None:
        printed = self._document.printed[occurrence.text_index][occurrence.name.start : occurrence.name.end]
        return self._lexicon.look_up(self._text(occurrence)) or self._lexicon.look_up(printed)

    def _senses(self, occurrence: Occurrence, mention: MentionCounts, own_uri: str | None) -> list[EntityOption]:
        """The mention's senses as options. All of Wikipedia's links weigh as much as one link in the in-domain gold."""
        senses, links, gold = mention.senses, mention.links, mention.gold
        commonness = {sense.id: sense.links / links for sense in senses if sense.links}
        fit = commonness
        if len(commonness) > 1:
            words = context_words(
                self._document.texts[occurrence.text_index], occurrence.name.start, occurrence.name.end
            )
            model: ContextModel = self._lexicon.context_model(mention.id)
            for sense in senses:
                if sense.entity.uri == own_uri:
                    model = model.without(sense.id, words)
            fit = dict(zip(commonness, model.probabilities(commonness, words), strict=True))
        total = gold + bool(links)
        options = []
        for sense in senses:
            share, chance = commonness.get(sense.id, 0), fit.get(sense.id, 0)
            evidence = [f"{share:.0%} of this name's links"] * bool(share)
            evidence += ["the words around it fit"] * (chance > share + 0.2)
            evidence += [f"{sense.gold} of its {gold} in gold"] * bool(sense.gold)
            probability = (chance + sense.gold) / total
            options.append(EntityOption(sense.entity, ", ".join(evidence), share, sense.gold, probability, chance))
        if mention.nil:
            reason = f"NIL {mention.nil} of {gold} times in gold"
            options.append(EntityOption(None, reason, gold=mention.nil, probability=mention.nil / total))
        return options

    def _by_name(self, text: str) -> list[EntityOption]:
        language = self._lexicon.language
        if entity := self._lexicon.titled(text):
            return [EntityOption(entity, "a title of this page")]
        if text in self._lexicon.countries:
            return [
                EntityOption(with_type(by_title(text, language), EntityType.PLACE), "the name of a country or region")
            ]
        return [] if self._lexicon.can_check_titles else [EntityOption(by_title(text, language), UNCHECKED)]

    def _full_name(self, occurrence: Occurrence) -> FullName | None:
        """The last full name before this short one, or else the first after it."""
        names = self._full_names.get(self._text(occurrence).lower())
        return names[max(0, bisect_left(names, occurrence, key=_POSITION) - 1)] if names else None


@lru_cache(1 << 14)
def _title_words(label: str) -> list[str]:
    return WORD.findall(label.lower().replace(".", ""))
