"""Every span of a document that could be a name: spaCy's entities, runs of capitals, and the lexicon's names."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from spacy.language import Language as Pipeline

from linkers.generalist.document import Document, Paragraph
from linkers.generalist.kb.store import MentionCounts
from linkers.generalist.languages import LANGUAGES, PARTICLES
from linkers.generalist.spans import NameSpan, recognise, trim
from linkers.generalist.words import MAX_NAME_WORDS, WORD
from linkers.links import EntityType

_BETWEEN_NAMES = frozenset("/!?;")
_NAME_IN_COMPOUND = re.compile(r"(?:[a-z]{3,}-)?(.*?)(?:-[a-z]{3,}|'(?:ers?|en|t?je))*")  # motie-Visser, EU-landen


@dataclass(slots=True, eq=False)
class Candidate:
    paragraph: Paragraph
    first: int  # the index of its first word
    last: int
    name: NameSpan
    text: str
    mention: MentionCounts | None
    is_known: bool  # as a mention, a title or a country
    is_recognised: bool = False  # by spaCy, with exactly these bounds
    is_run: bool = False  # a whole run of capitals

    @property
    def span(self) -> tuple[int, int, int]:
        return self.paragraph.excerpt.text_index, self.name.start, self.name.end

    @property
    def opens_sentence(self) -> bool:
        """Whether it starts a sentence or stands in a headline, where a capital is no sign of a name."""
        return self.paragraph.is_all_caps or self.paragraph.opens_sentence(self.first)


def find_candidates(document: Document, nlp: Pipeline) -> list[Candidate]:
    """The spans that could be names. They may overlap."""
    recognised = recognise(nlp, document.texts, document.excerpts())
    candidates: list[Candidate] = []
    for paragraph in document.paragraphs:
        names = recognised[paragraph.excerpt.text_index]
        _, start, end = paragraph.excerpt
        first, last = (bisect_left(names, offset, key=lambda name: name.start) for offset in (start, end))
        candidates += _CandidateFinder(document, paragraph).run(names[first:last])
    return candidates


class _CandidateFinder:
    def __init__(self, document: Document, paragraph: Paragraph) -> None:
        self._document, self._lexicon, self._paragraph = document, document.lexicon, paragraph
        self._language = LANGUAGES[self._lexicon.language]
        self._text = document.texts[paragraph.excerpt.text_index]
        self._found: dict[tuple[int, int], Candidate] = {}

    def run(self, recognised: list[NameSpan]) -> list[Candidate]:
        for name in recognised:
            first, last = self._tokens(name)
            self._paragraph.labels.update(dict.fromkeys(range(first, last + 1), name.label))
            if trimmed := trim(self._text, name, self._language, self._lexicon.is_title):
                self._add_recognised(trimmed)
        for nth in range(len(self._paragraph.capitals)):
            self._add_runs(nth)
            self._add_known(self._paragraph.capitals[nth])
        return list(self._found.values())

    def _tokens(self, name: NameSpan) -> tuple[int, int]:
        return bisect_right(self._paragraph.starts, name.start) - 1, bisect_left(self._paragraph.starts, name.end) - 1

    def _add(self, first: int, last: int) -> Candidate:
        """Adds a span of words. A compound is cut to its name, unless it is known whole or the text is tokenised."""
        start, end = self._paragraph.starts[first], self._paragraph.end(last)
        text = self._text[start:end]
        is_compound = ("-" in text or "'" in text) and not self._document.is_tokenised and not self._lexicon.knows(text)
        if is_compound and (name := _NAME_IN_COMPOUND.fullmatch(text)) and not name[1].islower():
            start, end = start + name.start(1), start + name.end(1)
        return self._add_span(first, last, start, end)

    def _add_span(self, first: int, last: int, start: int, end: int) -> Candidate:
        if (start, end) not in self._found:
            text, name = self._text[start:end], NameSpan(start, end, self._paragraph.labels.get(last, ""))
            known = self._lexicon.look_up(text), self._lexicon.knows(text)
            self._found[start, end] = Candidate(self._paragraph, first, last, name, text, *known)
        return self._found[start, end]

    def _add_recognised(self, name: NameSpan) -> None:
        """Adds spaCy's entity from its first capital to its last, since spaCy often includes a neighbouring word."""
        paragraph, text = self._paragraph, self._text[name.start : name.end]
        first, last = self._tokens(name)
        capitals = paragraph.capitals[bisect_left(paragraph.capitals, first) : bisect_right(paragraph.capitals, last)]
        if not capitals:
            if not text.islower():  # in a script without capitals
                self._add_span(first, last, name.start, name.end).is_recognised = True
            return
        if not self._lexicon.is_title(text):
            while len(capitals) > 1 and self._precedes_name(capitals[0], capitals[1], name):
                del capitals[0]
            has_particle = capitals[0] == first + 1 and paragraph.words[first] in PARTICLES - {"&", "of"}
            has_number = last == capitals[-1] + 1 and paragraph.words[last].isdecimal()
            first, last = first if has_particle else capitals[0], last if has_number else capitals[-1]
            if self._is_several_names(paragraph.words[first : last + 1], name):
                return
        self._add(first, last).is_recognised = True

    def _precedes_name(self, at: int, following: int, name: NameSpan) -> bool:
        """Whether a capitalised word is no part of the name after it: an office, or a sentence's first word."""
        word = self._paragraph.words[at]
        if not word.istitle() or word.lower() in PARTICLES.difference(self._language.articles):
            return False
        if not self._paragraph.opens_sentence(at):
            return name.type == EntityType.PERSON and self._document.is_office_or_date(word)
        is_ordinary = self._document.is_stop_word(word) or self._document.is_office_or_date(word)
        return is_ordinary or (following > at + 1 and self._document.is_common(word))

    def _is_several_names(self, words: list[str], name: NameSpan) -> bool:
        """Whether the words hold more than one name, as in "Visser/Smit" and "Visser en Smit"."""
        if not _BETWEEN_NAMES.isdisjoint(words) or words.count("(") != words.count(")"):
            return True
        between = (word for word in words[1:] if word.islower() and word not in PARTICLES)
        return name.type == EntityType.PERSON and any(map(self._document.is_stop_word, between))

    def _add_runs(self, nth: int) -> None:
        """Adds the spans from the nth capitalised word to each later one, with only capitals and particles between."""
        capitals, words = self._paragraph.capitals, self._paragraph.words
        first = previous = capitals[nth]
        is_run = not self._is_ordinary_word(first) and not (nth and self._continues(capitals[nth - 1], first))
        for following, last in enumerate(capitals[nth : nth + MAX_NAME_WORDS], nth + 1):
            if last > previous and not self._is_joined(previous, last):
                if last - previous > 3 or not PARTICLES.issuperset(words[previous + 1 : last]):
                    break
                is_run = False
            is_whole = following == len(capitals) or not self._is_joined(last, capitals[following])
            self._add(first, last).is_run |= is_run and is_whole
            previous = last

    def _continues(self, previous: int, at: int) -> bool:
        return self._is_joined(previous, at) and not self._is_ordinary_word(previous)

    def _is_joined(self, previous: int, at: int) -> bool:
        """Whether two words are adjacent, or share an ending as in "Zorg- en Woonwet"."""
        return at == previous + 1 or (at == previous + 3 and self._text.startswith("- ", self._paragraph.end(previous)))

    def _is_ordinary_word(self, at: int) -> bool:
        word = self._paragraph.words[at]
        return self._document.is_office_or_date(word) or (
            self._paragraph.opens_sentence(at) and self._document.is_common(word)
        )

    def _add_known(self, capital: int) -> None:
        """Adds the lexicon's names that start at a capital, or at the number or particle before it."""
        paragraph = self._paragraph
        before = paragraph.word(capital - 1)
        for first in range(capital - (before.isdecimal() or before in PARTICLES), capital + 1):
            key: list[str] = []
            for last in range(first, min(len(paragraph.words), first + MAX_NAME_WORDS)):
                if words := WORD.findall(paragraph.words[last].casefold()):
                    key += words
                    text = self._text[paragraph.starts[first] : paragraph.end(last)]
                    if last >= capital and (self._lexicon.look_up(text) or text in self._lexicon.countries):
                        self._add(first, last)
                    if not self._lexicon.has_longer(" ".join(key)):
                        break
