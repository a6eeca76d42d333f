"""Turns a language model's words and names into links: it finds the words in the text, and looks the names up."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from linkers.debate import Debate, Speaker, one_line
from linkers.generalist.kb.store import KnowledgeBase
from linkers.links import Entity, EntityType, Link
from linkers.register import Register
from linkers.register.matching import narrow
from linkers.register.names import Fit, words

_LETTER = r"[^\W\u0e00-\u0eff\u3040-\u9fff]"  # of a script that puts spaces between words


class ModelMention(NamedTuple):
    words: str
    name: str
    type: EntityType


class Passage(NamedTuple):
    """A speech, or a part of a long one."""

    speech: int  # its position in the debate
    start: int
    text: str


class NameResolver:
    """Gives only entities that the register or the knowledge base has, so a model cannot invent one."""

    def __init__(self, register: Register, kb: KnowledgeBase | None) -> None:
        self._register, self.kb = register, kb

    def resolve(self, mention: ModelMention, debate: Debate) -> Entity | None:
        register = self._register.part_for(debate, frozenset())
        return _party(register, mention, debate) or _person(register, mention, debate) or self._page(mention.name)

    def _page(self, name: str) -> Entity | None:
        if not self.kb:
            return None
        anchor = self.kb.mention(name)
        # Not what only gold taught the knowledge base, since that may be the gold on which the model is scored.
        senses = [sense.entity for sense in anchor.senses if sense.links] if anchor else []
        return self.kb.titled(name) or (senses[0] if len(senses) == 1 else None)


def _party(register: Register, mention: ModelMention, debate: Debate) -> Entity | None:
    if mention.type in (EntityType.PERSON, EntityType.PLACE) or not (name := words(mention.name)):
        return None
    named = [each for each in register.parties if any(name in (words(t.name), words(t.party)) for t in each.terms)]
    named = narrow(named, lambda party: party.sits(debate.date))
    return named[0].on(debate.date) if len(named) == 1 else None


def _person(register: Register, mention: ModelMention, debate: Debate) -> Entity | None:
    """A surname alone counts only for a mention that the model calls a person: Holland may also be a member."""
    is_full_name = Fit.FULL in register.names.find(words(mention.name)).values()
    if mention.type is EntityType.PERSON or (is_full_name and not mention.type):
        return register.identify(Speaker(mention.name), debate)
    return None


def place_mentions(
    mentions: Sequence[ModelMention],
    passages: Sequence[Passage],
    debate: Debate,
    names: NameResolver,
    counts: Counter[str],
) -> Iterator[tuple[int, Link]]:
    """Each link with the position of its speech. What is dropped is added to `counts`.

    Words with one meaning are linked wherever they stand. Words with several get them in turn, if the model listed
    every occurrence. Longer words go first, so "Bank of Norway" holds no link to Norway.
    """
    meanings: dict[str, list[Entity | None]] = defaultdict(list)
    for mention in mentions:
        meanings[one_line(mention.words)].append(names.resolve(mention, debate))
    taken: set[tuple[int, int]] = set()
    for phrase in sorted(meanings, key=len, reverse=True):
        entities = meanings[phrase]
        spans = _occurrences(phrase, passages, taken) or _occurrences(phrase, passages, taken, re.IGNORECASE)
        taken.update((speech, at) for speech, start, end in spans for at in range(start, end))
        has_one_meaning = len(set(entities)) == 1
        if not spans or not (has_one_meaning or len(spans) == len(entities)):
            counts["words_not_found"] += len(entities)
            continue
        counts["names_not_found"] += entities.count(None)
        in_turn = entities[:1] * len(spans) if has_one_meaning else entities
        for (speech, start, end), entity in zip(spans, in_turn, strict=True):
            if entity:
                yield speech, Link(start, end, entity, "llm")


def _occurrences(
    phrase: str, passages: Sequence[Passage], taken: set[tuple[int, int]], flags: int = 0
) -> list[tuple[int, int, int]]:
    """Speech, start and end of each free occurrence as whole words, whatever its spaces and apostrophes."""
    if not any(map(str.isalnum, phrase)):
        return []
    spelled = re.sub("['’]", "['’]", r"\s+".join(map(re.escape, phrase.split())))
    pattern = re.compile(rf"(?<!{_LETTER}){spelled}(?!{_LETTER})", flags)
    found = (
        (passage.speech, passage.start + hit.start(), passage.start + hit.end())
        for passage in passages
        for hit in pattern.finditer(passage.text)
    )
    return [span for span in found if taken.isdisjoint((span[0], at) for at in range(*span[1:]))]
