"""Cached look-up of one language's names: those of its knowledge base, if there is one, and its countries."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from linkers.generalist.context_model import ContextModel
from linkers.generalist.kb.facts import NIL, LinkedText
from linkers.generalist.kb.store import KnowledgeBase, MentionCounts, Sense
from linkers.generalist.languages import countries
from linkers.generalist.words import MAX_NAME_WORDS, WORD, name_key, without_punctuation

MAX_SENSES = 12  # of a name, besides those that gold has

_CACHED = 1 << 16  # names


class Lexicon:
    def __init__(self, language: str, kb: KnowledgeBase | None) -> None:
        self.language, self.kb = language, kb
        self.common_words = kb.common_words() if kb else frozenset()
        self.can_check_titles = bool(kb and kb.has_pages)
        self.countries = countries(language)
        words = [name_key(country).split() for country in self.countries]
        self._country_prefixes = {" ".join(name[:length]) for name in words for length in range(1, len(name))}
        self._excluded_links: Counter[tuple[str, str]] = Counter()  # by name and URI, or NIL
        self._excluded_occurrences: Counter[str] = Counter()
        self._mentions = lru_cache(1 << 10)(kb.mentions if kb else lambda key: [])
        self._merged = lru_cache(_CACHED)(self._merge)
        self.titled = lru_cache(_CACHED)(kb.titled if kb else lambda name: None)
        self.is_title = lru_cache(_CACHED)(kb.is_title if kb else lambda name: False)
        self.look_up = lru_cache(_CACHED)(self._look_up)
        self.has_longer = lru_cache(_CACHED)(self._has_longer)
        self.usual_spelling = lru_cache(_CACHED)(self._usual_spelling)
        self.context_model = lru_cache(1 << 11)(lambda id: ContextModel(kb.word_counts(id) if kb else {}))

    def exclude(self, texts: Sequence[LinkedText]) -> None:
        """Leave-one-out for training: until the next call, look-ups exclude the counts that came from these texts."""
        self._excluded_links, self._excluded_occurrences = Counter(), Counter()
        for text, links in texts:
            for start, end, title in links:
                self._excluded_links[without_punctuation(text[start:end]), self._uri_of(title)] += 1
            words = WORD.findall(text)
            for length in range(1, MAX_NAME_WORDS + 1):
                phrases = zip(*(words[at:] for at in range(length)), strict=False)
                self._excluded_occurrences.update(map(" ".join, phrases))
        self.look_up.cache_clear()
        self.usual_spelling.cache_clear()

    def gold_uris(self, texts: Sequence[LinkedText]) -> dict[tuple[int, int, int], str]:
        """The URI of each link, or NIL, by the index of its text, its start and its end."""
        links = ((at, *link) for at, each in enumerate(texts) for link in each.links)
        return {(at, start, end): self._uri_of(title) for at, start, end, title in links}

    def _uri_of(self, title: str) -> str:
        entity = self.kb.stored_as(title) if self.kb and title else None
        return entity.uri if entity else NIL

    def knows(self, text: str) -> bool:
        return bool(self.look_up(text) or text in self.countries or self.titled(text))

    def possible_ends(self, words: Sequence[str], first: int) -> Iterator[int]:
        """The indexes of the words at which a known name that starts at `first` may end."""
        key = words[first].casefold()
        yield first
        for last in range(first + 1, min(len(words), first + MAX_NAME_WORDS)):
            if not self.has_longer(key):
                return
            key += " " + words[last].casefold()
            yield last

    def _has_longer(self, key: str) -> bool:
        return key in self._country_prefixes or bool(self.kb and self.kb.has_longer(key))

    def _look_up(self, text: str) -> MentionCounts | None:
        mention = self._merged(without_punctuation(text))
        return self._without_excluded(mention) if mention and mention.text in self._excluded_occurrences else mention

    def _merge(self, name: str) -> MentionCounts | None:
        """All mentions that differ from the name only in punctuation, as one, without its rarest senses."""
        variants = [mention for mention in self._mentions(name.casefold()) if without_punctuation(mention.text) == name]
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

    def _without_excluded(self, mention: MentionCounts) -> MentionCounts | None:
        senses, excluded_nil = [], self._excluded_links[mention.text, NIL]
        linked, nil = mention.linked - excluded_nil, max(0, mention.nil - excluded_nil)
        for sense in mention.senses:
            excluded = self._excluded_links[mention.text, sense.entity.uri]
            in_gold, linked = min(excluded, sense.gold), linked - excluded
            if sense.links + sense.gold > excluded:
                senses.append(sense._replace(links=sense.links - (excluded - in_gold), gold=sense.gold - in_gold))
        senses.sort(key=_commonest_first)
        occurrences = max(0, mention.occurrences - self._excluded_occurrences[mention.text])
        rest = mention._replace(senses=senses, nil=nil, linked=max(0, linked), occurrences=occurrences)
        return rest if senses or nil else None

    def _usual_spelling(self, capitals: str) -> str | None:
        """The spelling of an all-caps word as a name. A long word stays all-caps only if no other form is known."""

        def preference(mention: MentionCounts) -> tuple[bool, float]:
            is_all_caps = len(capitals) > 3 and mention.text.isupper()
            return not is_all_caps, mention.links + mention.gold

        spellings = {mention.text for mention in self._mentions(name_key(capitals)) if not mention.text.islower()}
        known = {
            text: found for text in sorted(spellings) if text.upper() == capitals and (found := self.look_up(text))
        }
        return max(known, key=lambda text: preference(known[text]), default=None)


def _commonest_first(sense: Sense) -> tuple[float, int]:
    return -sense.links, -sense.gold
