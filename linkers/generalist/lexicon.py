"""The names of one language, as a text spells them: those of its knowledge base if it has one, and its countries."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from linkers.generalist.bayes import ContextModel
from linkers.generalist.kb.facts import NIL, Passage
from linkers.generalist.kb.store import KnowledgeBase, MentionCounts, Sense
from linkers.generalist.languages import countries
from linkers.generalist.words import MAX_NAME_WORDS, WORD, name_key, page_title, spelling

MAX_SENSES = 12  # of a name, besides those that gold has

_CACHED = 1 << 16  # names


class Hidden(NamedTuple):
    """What some passages taught the knowledge base, by `spelling`."""

    links: Counter[tuple[str, str]]  # with the entity's URI, or NIL
    occurrences: Counter[str]


class Lexicon:
    def __init__(self, language: str, kb: KnowledgeBase | None) -> None:
        self.language, self.kb = language, kb
        self.common_words = kb.common_words() if kb else frozenset()
        self.can_check_titles = bool(kb and kb.has_pages)
        self.countries = countries(language)
        words = [name_key(country).split() for country in self.countries]
        self._country_openings = {" ".join(name[:length]) for name in words for length in range(1, len(name))}
        self._hidden = Hidden(Counter(), Counter())
        self._mentions = lru_cache(1 << 10)(kb.mentions if kb else lambda key: [])
        self._spelled = lru_cache(_CACHED)(self._merge)
        self.titled = lru_cache(_CACHED)(kb.titled if kb else lambda name: None)
        self.look_up = lru_cache(_CACHED)(self._look_up)
        self.has_longer = lru_cache(_CACHED)(self._has_longer)
        self.usual_spelling = lru_cache(_CACHED)(self._usual_spelling)
        self.context_model = lru_cache(1 << 11)(lambda id: ContextModel(kb.word_counts(id) if kb else {}))

    def hide(self, passages: Sequence[Passage]) -> None:
        """Answer as if these had not been read, so that a model which learns from them meets them as new text."""
        self._hidden = Hidden(Counter(), Counter())
        for text, links in passages:
            self._hidden.links.update((spelling(text[start:end]), self._uri_of(title)) for start, end, title in links)
            words = WORD.findall(text)
            for length in range(1, MAX_NAME_WORDS + 1):
                self._hidden.occurrences.update(map(" ".join, zip(*(words[at:] for at in range(length)), strict=False)))
        self.look_up.cache_clear()
        self.usual_spelling.cache_clear()

    def answers(self, passages: Sequence[Passage]) -> dict[tuple[int, int, int], str]:
        """The URI of each link, or NIL, by its passage, start and end."""
        links = ((at, *link) for at, passage in enumerate(passages) for link in passage.links)
        return {(at, start, end): self._uri_of(title) for at, start, end, title in links}

    def _uri_of(self, title: str) -> str:
        entity = self.kb.stored_as(title) if self.kb and title else None
        return entity.uri if entity else NIL

    def knows(self, text: str) -> bool:
        return bool(self.look_up(text) or text in self.countries or self.titled(text))

    def is_title(self, words: str) -> bool:
        """Of a page itself, and not of a redirect."""
        entity = self.titled(words)
        return entity is not None and entity.label == page_title(words)

    def known_from(self, words: Sequence[str], first: int) -> Iterator[int]:
        """The places where a name that starts at `first` may end."""
        key = words[first].casefold()
        yield first
        for last in range(first + 1, min(len(words), first + MAX_NAME_WORDS)):
            if not self.has_longer(key):
                return
            key += " " + words[last].casefold()
            yield last

    def _has_longer(self, key: str) -> bool:
        return key in self._country_openings or bool(self.kb and self.kb.has_longer(key))

    def _look_up(self, text: str) -> MentionCounts | None:
        mention = self._spelled(spelling(text))
        return self._unhidden(mention) if mention and mention.text in self._hidden.occurrences else mention

    def _merge(self, name: str) -> MentionCounts | None:
        """All mentions that differ from the name only in punctuation, as one, without its rarest senses."""
        variants = [mention for mention in self._mentions(name.casefold()) if spelling(mention.text) == name]
        if not variants:
            return None
        senses: dict[int, Sense] = {}
        for sense in (sense for variant in variants for sense in variant.senses):
            same = senses.get(sense.id)
            senses[sense.id] = (
                same._replace(links=same.links + sense.links, gold=same.gold + sense.gold) if same else sense
            )
        ranked = sorted(senses.values(), key=_commonest_first)
        return MentionCounts(
            id=max(variants, key=lambda variant: variant.links).id,
            text=name,
            senses=ranked[:MAX_SENSES] + [sense for sense in ranked[MAX_SENSES:] if sense.gold],
            nil=sum(variant.nil for variant in variants),
            linked=sum(variant.linked for variant in variants),
            occurrences=max(variant.occurrences for variant in variants),
            rare_links=sum(sense.links for sense in ranked[MAX_SENSES:] if not sense.gold),
        )

    def _unhidden(self, mention: MentionCounts) -> MentionCounts | None:
        senses, hidden_nil = [], self._hidden.links[mention.text, NIL]
        linked, nil = mention.linked - hidden_nil, max(0, mention.nil - hidden_nil)
        for sense in mention.senses:
            hidden = self._hidden.links[mention.text, sense.entity.uri]
            in_gold, linked = min(hidden, sense.gold), linked - hidden
            if sense.links + sense.gold > hidden:
                senses.append(sense._replace(links=sense.links - (hidden - in_gold), gold=sense.gold - in_gold))
        senses.sort(key=_commonest_first)
        occurrences = max(0, mention.occurrences - self._hidden.occurrences[mention.text])
        rest = mention._replace(senses=senses, nil=nil, linked=max(0, linked), occurrences=occurrences)
        return rest if senses or nil else None

    def _usual_spelling(self, capitals: str) -> str | None:
        """Of a word in capitals, if it is a name. A long one is an acronym only if no other spelling is known."""

        def preference(mention: MentionCounts) -> tuple[bool, float]:
            is_shouted = len(capitals) > 3 and mention.text.isupper()
            return not is_shouted, mention.links + mention.gold

        spellings = {mention.text for mention in self._mentions(name_key(capitals)) if not mention.text.islower()}
        known = {
            text: found for text in sorted(spellings) if text.upper() == capitals and (found := self.look_up(text))
        }
        return max(known, key=lambda text: preference(known[text]), default=None)


def _commonest_first(sense: Sense) -> tuple[float, int]:
    return -sense.links, -sense.gold
