"""Decides which of a document's candidates are names: by rules, or by a model learned from gold."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from linkers.generalist.candidates import Candidate
from linkers.generalist.document import Document, Paragraph
from linkers.generalist.languages import LANGUAGES
from linkers.generalist.linear_model import Features, Weights, magnitude, score, tenth
from linkers.links import EntityType

RARELY_LINKED = 0.01  # a link probability below which an anchor is no evidence of a name
OFTEN_LINKED = 0.1  # and one above which it is, even where every noun has a capital


class SpanFilter:
    def __init__(self, document: Document, candidates: Sequence[Candidate]) -> None:
        self._document, self._candidates, self._lexicon = document, candidates, document.lexicon
        self._capitalises_nouns = LANGUAGES[self._lexicon.language].capitalises_nouns
        self._times_recognised = Counter(each.text for each in candidates if each.is_recognised)
        self._times_a_run = Counter(each.text for each in candidates if each.is_run and not each.opens_sentence)
        self._last_words = {text.rpartition(" ")[2] for text in self._times_recognised if " " in text}

    def select(self, weights: Weights) -> list[Candidate]:
        """The candidates that are names, in order and without overlaps. Without weights, the rules decide."""
        if not weights:
            return self.by_rule()
        scores = dict(zip(self._candidates, (score(weights, example) for example in self.features()), strict=True))
        return _without_overlaps(sorted((each for each in scores if scores[each] > 0), key=lambda each: -scores[each]))

    def by_rule(self) -> list[Candidate]:
        """Prefers long candidates, but known and recognised names go before a mere run of capitals."""

        def rank(candidate: Candidate) -> tuple[bool, int]:
            is_mere_run = not (candidate.is_known or candidate.is_recognised)
            return self._lexicon.can_check_titles and is_mere_run, -len(candidate.text)

        return _without_overlaps(sorted(filter(self._is_plausible, self._candidates), key=rank))

    def features(self) -> Iterator[Features]:
        """The features of each candidate, for both training and prediction."""
        by_rule = set(self.by_rule())
        known = defaultdict(list)  # by each of their tokens
        for candidate in self._candidates:
            for at in range(candidate.first, candidate.last + 1) if candidate.is_known else ():
                known[candidate.paragraph.excerpt, at].append(candidate)
        for candidate in self._candidates:
            around = known[candidate.paragraph.excerpt, candidate.first]
            is_nested = any(other.last >= candidate.last and other is not candidate for other in around)
            yield dict.fromkeys(self._features(candidate, candidate in by_rule, is_nested), 1.0)

    def _is_plausible(self, candidate: Candidate) -> bool:
        text, document = candidate.text, self._document
        words = candidate.paragraph.words[candidate.first : candidate.last + 1]
        if len(text) < 2 or all(document.is_office_or_date(word) or word.islower() for word in words):
            return candidate.is_known and len(words) > 1
        link_probability = candidate.mention.link_probability if candidate.mention else None
        is_known = candidate.is_known and (link_probability is None or link_probability >= RARELY_LINKED)
        is_run = candidate.is_run and not candidate.opens_sentence and not candidate.name.is_date_or_number
        if len(words) > 1 or not text.istitle():
            return is_known or candidate.is_recognised or (is_run and (text.isupper() or not self._capitalises_nouns))
        if document.is_stop_word(text) or (document.is_common_compound(text) and not is_known):
            return text in self._last_words and not candidate.opens_sentence
        if self._capitalises_nouns:
            is_recognised = candidate.is_recognised and candidate.name.type != EntityType.OTHER
            return is_recognised or text in self._lexicon.countries or (link_probability or 0) > OFTEN_LINKED
        if candidate.opens_sentence:
            # Without a knowledge base, the recogniser's mistake would become a link, and not a NIL.
            is_recognised = candidate.is_recognised and self._lexicon.can_check_titles
            has_evidence = is_known or is_recognised or text in self._times_a_run or text in self._last_words
            return has_evidence and not document.is_common(text)
        if candidate.is_recognised:
            return is_known or text in self._last_words or not document.is_common(text)
        return is_known or (is_run and not document.counts[text.lower()])

    def _features(self, candidate: Candidate, is_by_rule: bool, is_nested: bool) -> list[str]:
        paragraph, first, last, text = candidate.paragraph, candidate.first, candidate.last, candidate.text
        words, before, after = paragraph.words[first : last + 1], paragraph.word(first - 1), paragraph.word(last + 1)
        position = "shouted" if paragraph.is_all_caps else "opening" if candidate.opens_sentence else "inside"
        size, is_long = min(len(words), 4), len(words) > 1
        sides = f"{_shape(before)[:2]}|{_shape(after)[:2]}"
        use, occurrences = f"{candidate.is_known}", 0
        if candidate.mention and candidate.mention.occurrences:
            use, occurrences = f"{tenth(candidate.mention.link_probability or 0)}", candidate.mention.occurrences
        return [
            "bias",
            f"rule {is_by_rule} {position}",
            f"spacy {candidate.is_recognised} {candidate.name.label}",
            f"spacy bounds {candidate.is_recognised} {sides}",
            f"labels {'|'.join([paragraph.labels.get(at, '') for at in (first - 1, first, last, last + 1)])}",
            f"use {use} {magnitude(occurrences)}",
            f"use as {use} {is_long} {position == 'inside'}",
            f"known {candidate.is_known} {size} {sides}",
            f"nested {is_nested} {candidate.is_known}",
            f"run {candidate.is_run} {size} {position}",
            f"shape {' '.join(map(_shape, paragraph.printed[first : first + size]))}",
            f"sides {_shape(before)} {_shape(words[0])} {_shape(words[-1])} {_shape(after)}",
            f"common first {position} {is_long} {self._commonness(words[0])}",
            f"common last {paragraph.is_all_caps} {is_long} {self._commonness(words[-1])}",
            f"elsewhere {position} {is_long} {min(self._times_recognised[text], 3)} {min(self._times_a_run[text], 2)}",
            f"surname {text in self._last_words} {sides}",
            f"first {words[0].lower()}",
            f"first of {is_long} {words[0].lower()}",
            f"last of {is_long} {words[-1].lower()}",
            f"ending {words[-1][-3:]}",
            f"before {before}",
            f"after {after}",
            f"two before {paragraph.word(first - 2).lower()} {_shape(before)}",
            f"two after {_shape(after)} {paragraph.word(last + 2).lower()}",
            f"name before {self._word_as_name(paragraph, first - 1)} {is_long}",
            f"name after {self._word_as_name(paragraph, last + 1)} {is_long}",
            f"ends {self._word_as_name(paragraph, first)} {self._word_as_name(paragraph, last)}"
            if is_long
            else "one word",
            *(f"inner {word.lower()}" for word in words[1:-1]),
        ]

    def _commonness(self, word: str) -> str:
        return f"{self._document.is_common(word):d}{word.lower() in self._lexicon.common_words:d}"

    def _word_as_name(self, paragraph: Paragraph, at: int) -> str:
        """A feature value that tells how likely the word is to be a name on its own."""
        if not (word := paragraph.word(at))[:1].isupper():
            return ""
        mention = self._lexicon.look_up(word)
        use = round(2 * (mention.link_probability or 0)) if mention else "new"
        return f"{use} {self._document.is_common(word):d} {paragraph.opens_sentence(at):d}"


def _without_overlaps(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Keeps each candidate that overlaps no earlier one that was kept, and sorts them by position."""
    taken: dict[int, set[int]] = defaultdict(set)
    kept = []
    for candidate in candidates:
        text, start, end = candidate.span
        if taken[text].isdisjoint(range(start, end)):
            taken[text].update(range(start, end))
            kept.append(candidate)
    return sorted(kept, key=lambda candidate: candidate.span)


@lru_cache(1 << 16)
def _shape(word: str) -> str:
    """A word's pattern of capitals and digits: Xx for Perth, XX-0 for MIG-29."""
    marks = "".join("X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c for c in word)
    return re.sub(r"(X)XX+|([x0])\2+", lambda same: "XX" if same[1] else same[2], marks)[:6]
