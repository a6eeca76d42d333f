"""Gives each name of a document its entity, out of its senses, the full name that it shortens, and NIL."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import log, log1p
from typing import NamedTuple

from linkers.generalist.bayes import ContextModel, features, softmax
from linkers.generalist.document import Document
from linkers.generalist.kb.store import MentionCounts
from linkers.generalist.linear_model import Features, Weights, magnitude, score, tenth
from linkers.generalist.spans import Name
from linkers.generalist.words import WORD, page_title
from linkers.identity import wikipedia_uri
from linkers.links import Entity, EntityType

CONTENDERS = 4
OPENING_WORDS = 8  # of a document, which tend to give its subject
UNCHECKED = "the name taken as a title, unchecked"
UNKNOWN = "the knowledge base does not have this name"


class Place(NamedTuple):
    text: int  # its place among the document's texts
    name: Name


@dataclass(slots=True)
class Option:
    entity: Entity | None
    reason: str
    commonness: float = 0  # its share of the name's links on Wikipedia
    gold: int = 0
    probability: float = 0  # by both, and by the words around the name
    fit: float = 0  # by Wikipedia's links and the words around the name
    follows: "FullName | None" = None


class FullName(NamedTuple):
    place: Place
    text: str
    entity: Entity | None

    @property
    def type(self) -> EntityType:
        return (self.entity and self.entity.type) or self.place.name.type


def by_title(name: str, language: str) -> Entity:
    return Entity(wikipedia_uri(language, name), page_title(name))


def typed(entity: Entity, type: EntityType) -> Entity:
    return entity if entity.type else replace(entity, type=type)


class Choices:
    """Long names are settled first, so that the short ones can follow them."""

    def __init__(self, document: Document) -> None:
        self._document, self._lexicon = document, document.lexicon
        self._full_names: dict[str, list[FullName]] = defaultdict(list)  # by each way to shorten them
        self._names_of: dict[str, set[str]] = defaultdict(set)  # by URI
        self._vocabulary = {word.lower() for line in document.lines for word in line.words}
        opening = (word.lower() for line in document.lines[:OPENING_WORDS] for word in line.words if word.isalpha())
        self._opening = [word for word in opening if not document.is_stop_word(word)][:OPENING_WORDS]

    def in_turn(self, places: Sequence[Place]) -> list[Place]:
        return sorted(places, key=lambda place: -self._text(place).count(" "))

    def settle(self, place: Place, option: Option) -> None:
        text = self._text(place)
        if option.entity:
            self._names_of[option.entity.uri].add(text)
        if len(words := text.split()) > 1 and not option.follows:
            for short in {words[0], *(" ".join(words[at:]) for at in range(1, len(words)))}:
                self._full_names[short.lower()].append(FullName(place, text, option.entity))

    def options(self, place: Place, own_uri: str | None = None) -> list[Option]:
        """The best by rule first. In training, `own_uri` keeps a link's own context from speaking for it."""
        text = self._text(place)
        mention = self._mention(place)
        options = self._senses(place, mention, own_uri) if mention else []
        if not mention or not mention.senses:
            options += self._by_name(text)
        if not any(option.entity is None for option in options):
            options.append(Option(None, "none of its known meanings fits" if options else UNKNOWN))
        options.sort(key=lambda option: -option.probability)
        if full := self._full_name(place):
            uri = full.entity and full.entity.uri
            same = next((option for option in options if (option.entity and option.entity.uri) == uri), None)
            option = same or Option(full.entity, "")
            option.follows, option.reason = full, f"short for {full.text}, in the same debate"
            is_surname = full.type == EntityType.PERSON and full.text.lower().endswith(text.lower())
            others = [other for other in options if other is not option]
            if is_surname and text not in self._lexicon.countries:
                options = [option, *others]
            elif not same:
                options = [*others, option]
        return options

    def ranked(self, place: Place, weights: Weights) -> list[tuple[Option, float | None]]:
        """With each one's probability, where that can be told."""
        options = self.options(place)
        if weights and len(options) > 1:
            chances = softmax([score(weights, example) for example in self.features(place, options)])
            return sorted(zip(options, chances, strict=True), key=lambda pair: -(pair[1] or 0))
        return [(option, None if option.follows else option.probability or None) for option in options]

    def features(self, place: Place, options: Sequence[Option]) -> Iterator[Features]:
        """For each option. Training and prediction both use this."""
        text, (start, end, label) = self._text(place), place.name
        name = frozenset(WORD.findall(text.lower()))
        words = features(self._document.texts[place.text], start, end)
        at = words.index("@")
        near = [f"<{word}" for word in words[at - 1 : at]] + [f">{word}" for word in words[at + 1 : at + 2]]
        near = ["0" if word[1:].isdecimal() else word for word in near]
        cues = [label, *near, *(f"on {word}" for word in self._opening)]
        gold = sum(option.gold for option in options)
        state = f"{magnitude(gold)} {any(option.commonness for option in options)}"
        full = next((option.follows for option in options if option.follows), None)
        size = min(len(name), 3)
        for option in options:
            example = {f"gold {state}": option.gold / (gold or 1), "gold count": log1p(option.gold)}
            if option.follows:
                ends_it = option.follows.text.lower().endswith(text.lower())
                relation = f"{option.follows.place.name.label} {ends_it} {option.follows.place < place}"
                example |= dict.fromkeys(["follows", f"follows {relation}", f"follows {label} {not option.entity}"], 1)
            if not option.entity:
                marks = [
                    "nil",
                    f"nil {state}",
                    f"nil {label} {size} {bool(full)}",
                    f"nil gold {magnitude(option.gold)}",
                ]
                marks += [f"nil {cue}" for cue in cues[1:]] + [f"nil {text.isupper()} {size} {gold > 0}"]
            else:
                title = _title_words(option.entity.label)
                extra = [word for word in title if word not in name]
                kind = " ".join(extra[-2:])
                present = sum(word in self._vocabulary for word in extra)
                ends_title = title[-1:] == text.lower().split()[-1:]
                is_named = bool(self._names_of.get(option.entity.uri, set()) - {text})
                example["commonness"] = log(option.commonness) / 5 if option.commonness else 0
                example[f"fit {gold > 0}"] = option.fit
                marks = [
                    f"common {tenth(option.commonness)} {option.commonness > 0} {gold > 0}",
                    f"title {size} {name.issubset(title)} {min(len(extra), 3)} {min(len(extra) - present, 2)}",
                    f"surname {label} {size} {ends_title} {bool(extra)} {bool(option.follows)}",
                    f"named {is_named}",
                    f"kind {kind}",
                    *(f"kind {kind} {cue}" for cue in cues),
                ]
            yield example | dict.fromkeys(marks, 1)

    def _text(self, place: Place) -> str:
        return self._document.texts[place.text][place.name.start : place.name.end]

    def _mention(self, place: Place) -> MentionCounts | None:
        printed = self._document.printed[place.text][place.name.start : place.name.end]
        return self._lexicon.look_up(self._text(place)) or self._lexicon.look_up(printed)

    def _senses(self, place: Place, mention: MentionCounts, own_uri: str | None) -> list[Option]:
        """All of Wikipedia's links weigh as much as one in gold, which knows the domain."""
        senses, links, gold = mention.senses, mention.links, mention.gold
        commonness = {sense.id: sense.links / links for sense in senses if sense.links}
        fit = commonness
        if len(commonness) > 1:
            words = features(self._document.texts[place.text], place.name.start, place.name.end)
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
            options.append(Option(sense.entity, ", ".join(evidence), share, sense.gold, probability, chance))
        if mention.nil:
            reason = f"NIL {mention.nil} of {gold} times in gold"
            options.append(Option(None, reason, gold=mention.nil, probability=mention.nil / total))
        return options

    def _by_name(self, text: str) -> list[Option]:
        language = self._lexicon.language
        if entity := self._lexicon.titled(text):
            return [Option(entity, "a title of this page")]
        if text in self._lexicon.countries:
            return [Option(typed(by_title(text, language), EntityType.PLACE), "the name of a country or region")]
        return [] if self._lexicon.can_check_titles else [Option(by_title(text, language), UNCHECKED)]

    def _full_name(self, place: Place) -> FullName | None:
        """The last one before the name, or else the first one after it."""
        names = self._full_names.get(self._text(place).lower(), [])
        earlier = [name for name in names if name.place < place]
        return max(earlier, key=_place) if earlier else min(names, key=_place, default=None)


def _place(name: FullName) -> Place:
    return name.place


@lru_cache(1 << 14)
def _title_words(label: str) -> list[str]:
    return WORD.findall(label.lower().replace(".", ""))
