"""Every span of a document that could be a name: spaCy's entities, runs of capitals, and the lexicon's names."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from spacy.language import Language as Pipeline

from linkers.generalist.document import Document, Line
from linkers.generalist.kb.store import MentionCounts
from linkers.generalist.languages import LANGUAGES, PARTICLES
from linkers.generalist.spans import Name, recognise, trim
from linkers.generalist.words import MAX_NAME_WORDS, WORD
from linkers.links import EntityType

_BETWEEN_NAMES = frozenset("/!?;")
_NAME_IN_COMPOUND = re.compile(r"(?:[a-z]{3,}-)?(.*?)(?:-[a-z]{3,}|'(?:ers?|en|t?je))*")  # motie-Visser, EU-landen


@dataclass(slots=True, eq=False)
class Candidate:
    line: Line
    first: int  # token
    last: int
    name: Name
    text: str
    mention: MentionCounts | None
    is_known: bool  # as a mention, a title or a country
    is_recognised: bool = False  # by spaCy, with these very bounds
    is_run: bool = False  # a whole run of capitals

    @property
    def span(self) -> tuple[int, int, int]:
        return self.line.place.text, self.name.start, self.name.end

    @property
    def opens_sentence(self) -> bool:
        """So that its first capital says nothing."""
        return self.line.is_shouted or self.line.opens_sentence(self.first)


def find_candidates(document: Document, nlp: Pipeline) -> list[Candidate]:
    """They overlap."""
    recognised = recognise(nlp, document.texts, document.excerpts())
    candidates: list[Candidate] = []
    for line in document.lines:
        names = recognised[line.place.text]
        first, last = (bisect_left(names, offset, key=lambda name: name.start) for offset in line.place[1:])
        candidates += _Search(document, line).run(names[first:last])
    return candidates


class _Search:
    def __init__(self, document: Document, line: Line) -> None:
        self._document, self._lexicon, self._line = document, document.lexicon, line
        self._language = LANGUAGES[self._lexicon.language]
        self._text = document.texts[line.place.text]
        self._found: dict[tuple[int, int], Candidate] = {}

    def run(self, recognised: list[Name]) -> list[Candidate]:
        for name in recognised:
            first, last = self._tokens(name)
            self._line.labels.update(dict.fromkeys(range(first, last + 1), name.label))
            if trimmed := trim(self._text, name, self._language, self._lexicon.is_title):
                self._add_recognised(trimmed)
        for place in range(len(self._line.capitals)):
            self._add_runs(place)
            self._add_known(self._line.capitals[place])
        return list(self._found.values())

    def _tokens(self, name: Name) -> tuple[int, int]:
        return bisect_right(self._line.starts, name.start) - 1, bisect_left(self._line.starts, name.end) - 1

    def _add(self, first: int, last: int) -> Candidate:
        """Without the common part of a compound, unless the whole is known or the text has its own tokens."""
        start, end = self._line.starts[first], self._line.end(last)
        text = self._text[start:end]
        is_compound = ("-" in text or "'" in text) and not self._document.is_tokenised and not self._lexicon.knows(text)
        if is_compound and (name := _NAME_IN_COMPOUND.fullmatch(text)) and not name[1].islower():
            start, end = start + name.start(1), start + name.end(1)
        return self._add_span(first, last, start, end)

    def _add_span(self, first: int, last: int, start: int, end: int) -> Candidate:
        if (start, end) not in self._found:
            text, name = self._text[start:end], Name(start, end, self._line.labels.get(last, ""))
            known = self._lexicon.look_up(text), self._lexicon.knows(text)
            self._found[start, end] = Candidate(self._line, first, last, name, text, *known)
        return self._found[start, end]

    def _add_recognised(self, name: Name) -> None:
        """From its first capital to its last, for the recogniser often takes in a neighbour."""
        line, text = self._line, self._text[name.start : name.end]
        first, last = self._tokens(name)
        capitals = line.capitals[bisect_left(line.capitals, first) : bisect_right(line.capitals, last)]
        if not capitals:
            if not text.islower():  # in a script without capitals
                self._add_span(first, last, name.start, name.end).is_recognised = True
            return
        if not self._lexicon.is_title(text):
            while len(capitals) > 1 and self._leads_up(capitals[0], capitals[1], name):
                del capitals[0]
            has_particle = capitals[0] == first + 1 and line.words[first] in PARTICLES - {"&", "of"}
            has_number = last == capitals[-1] + 1 and line.words[last].isdecimal()
            first, last = first if has_particle else capitals[0], last if has_number else capitals[-1]
            if self._is_several(line.words[first : last + 1], name):
                return
        self._add(first, last).is_recognised = True

    def _leads_up(self, at: int, following: int, name: Name) -> bool:
        """Whether a word with a capital stands before the name: an office, or the first of the sentence."""
        word = self._line.words[at]
        if not word.istitle() or word.lower() in PARTICLES.difference(self._language.articles):
            return False
        if not self._line.opens_sentence(at):
            return name.type == EntityType.PERSON and self._document.is_never_a_name(word)
        is_idle = self._document.is_stop_word(word) or self._document.is_never_a_name(word)
        return is_idle or (following > at + 1 and self._document.is_common(word))

    def _is_several(self, words: list[str], name: Name) -> bool:
        """As "Visser/Smit" and "Visser en Smit"."""
        if not _BETWEEN_NAMES.isdisjoint(words) or words.count("(") != words.count(")"):
            return True
        between = (word for word in words[1:] if word.islower() and word not in PARTICLES)
        return name.type == EntityType.PERSON and any(map(self._document.is_stop_word, between))

    def _add_runs(self, place: int) -> None:
        """From one capital to each later one, over other capitals and particles."""
        capitals, words = self._line.capitals, self._line.words
        first = previous = capitals[place]
        is_run = not self._is_idle(first) and not (place and self._continues(capitals[place - 1], first))
        for following, last in enumerate(capitals[place : place + MAX_NAME_WORDS], place + 1):
            if last > previous and not self._is_joined(previous, last):
                if last - previous > 3 or not PARTICLES.issuperset(words[previous + 1 : last]):
                    break
                is_run = False
            is_whole = following == len(capitals) or not self._is_joined(last, capitals[following])
            self._add(first, last).is_run |= is_run and is_whole
            previous = last

    def _continues(self, previous: int, at: int) -> bool:
        return self._is_joined(previous, at) and not self._is_idle(previous)

    def _is_joined(self, previous: int, at: int) -> bool:
        """Next to each other, or sharing an ending: "Zorg- en Woonwet"."""
        return at == previous + 1 or (at == previous + 3 and self._text.startswith("- ", self._line.end(previous)))

    def _is_idle(self, at: int) -> bool:
        word = self._line.words[at]
        return self._document.is_never_a_name(word) or (
            self._line.opens_sentence(at) and self._document.is_common(word)
        )

    def _add_known(self, capital: int) -> None:
        """The lexicon's names that start at a capital, or at the number or particle before it."""
        line = self._line
        before = line.word(capital - 1)
        for first in range(capital - (before.isdecimal() or before in PARTICLES), capital + 1):
            key: list[str] = []
            for last in range(first, min(len(line.words), first + MAX_NAME_WORDS)):
                if words := WORD.findall(line.words[last].casefold()):
                    key += words
                    text = self._text[line.starts[first] : line.end(last)]
                    if last >= capital and (self._lexicon.look_up(text) or text in self._lexicon.countries):
                        self._add(first, last)
                    if not self._lexicon.has_longer(" ".join(key)):
                        break
