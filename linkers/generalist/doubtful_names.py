"""Which unknown spans are no name at all, and which names are too doubtful to be taken as the title of a page."""

import re
from collections import Counter
from collections.abc import Sequence

from linkers.debate import Debate
from linkers.generalist.candidates import Candidate
from linkers.generalist.document import Document
from linkers.generalist.languages import LANGUAGES, PARTICLES
from linkers.generalist.words import name_key
from linkers.links import EntityType

FREQUENT = 5  # mentions in a debate

_ROAD = re.compile(r"[A-Z]\d{1,3}")
_FORMULA = re.compile(r"CO ?[2₂]?|(?:[NS]O|NH|CH)[x2-4₂-₄]|[NH][2₂]O|PM\d+|Q[1-4]")  # emissions, and quarters
_SENTENCE_BREAK = re.compile(r"[a-z]{3}\. ")


class DoubtfulNames:
    def __init__(self, debate: Debate, document: Document, candidates: Sequence[Candidate]) -> None:
        self._document, self._language = document, LANGUAGES[document.lexicon.language]
        people = (*debate.speakers, *debate.attendees)
        self._people = {name_key(each.name) for each in people}
        self._surnames = {name_key(each.surname or each.name.rpartition(" ")[2]) for each in people} - {""}
        self._times = Counter(each.text for each in candidates)
        recognised = (each for each in candidates if each.is_recognised and each.name.type == EntityType.PERSON)
        self._people |= {name_key(each.text) for each in recognised if " " in each.text}
        self._last_names = {person.rpartition(" ")[2] for person in self._people}

    def without_junk(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """The candidates that may be names. Where several were joined, each part stays a candidate."""
        junk = [each for each in candidates if self._is_junk(each)]
        inside = {(each.paragraph.excerpt, at) for each in junk for at in range(each.first, each.last + 1)}
        dropped = set(junk)
        kept = [each for each in candidates if each not in dropped]
        for each in kept:
            is_part = {(each.paragraph.excerpt, at) for at in (each.first, each.last)} <= inside
            each.is_run |= is_part and (each.first == each.last or name_key(each.text) in self._people)
        return kept

    def _is_junk(self, candidate: Candidate) -> bool:
        """Whether the words are no name, or several names that the recogniser joined."""
        words = candidate.text.split()
        if candidate.is_known:
            return False
        if _FORMULA.fullmatch(candidate.text):
            return True
        if len(words) == 1:
            is_document_number = words[0][0].isdecimal() and not words[0].isalnum()
            is_common = words[0] in self._language.not_names or self._document.is_common_compound(words[0])
            return is_document_number or (is_common and name_key(words[0]) not in self._last_names)
        is_road_and_town = _ROAD.fullmatch(words[0]) and words[1].istitle()
        if is_road_and_town or _SENTENCE_BREAK.search(candidate.text):
            return True
        return self._starts_with_an_opener(candidate, words) or self._ends_in_a_person(words)

    def has_no_page(self, candidate: Candidate) -> bool:
        """Whether it is a name that is seldom a title: a surname alone, an adjective, a label, or a one-off run."""
        words, paragraph = candidate.text.split(), candidate.paragraph
        if candidate.is_known:
            return False
        if name_key(candidate.text) in self._surnames:
            return True
        if len(words) == 1 and (self._is_adjective(candidate) or self._is_label(candidate)):
            return True
        if all(word.lower() in PARTICLES for word in words[:-1]):
            before = paragraph.word(candidate.first - 1).lower()
            is_in_compound = paragraph.starts[candidate.first] < candidate.name.start  # "motie-Visser"
            is_person = candidate.name.type == EntityType.PERSON and (is_in_compound or len(words) > 1)
            return is_person or before in self._language.addresses
        has_small_word = any(word.islower() for word in words)
        return has_small_word and not candidate.is_recognised and self._times[candidate.text] == 1

    def _ends_in_a_person(self, words: list[str]) -> bool:
        """As in "Utrecht van Ada de Wit": a small word, and then someone whom the debate names elsewhere."""
        tails = (" ".join(words[at + 1 :]) for at in range(1, len(words) - 2) if words[at].islower())
        return any(name_key(tail) in self._people for tail in tails)

    def _starts_with_an_opener(self, candidate: Candidate, words: list[str]) -> bool:
        """As in "Betaalt Zorgnet": a sentence's first word, seen only here, before a name that is frequent."""
        if len(words) != 2 or not candidate.opens_sentence or name_key(words[1]) in self._surnames:
            return False
        is_once = self._times[candidate.text] == self._times[words[0]] == 1
        return is_once and self._times[words[1]] >= FREQUENT

    def _is_label(self, candidate: Candidate) -> bool:
        """As in "Pijler 2" and "de Richtlijn": a common noun, whose page is not about the thing that is meant."""
        if not candidate.text.istitle() or self._language.capitalises_nouns:
            return False
        return bool(self._document.counts[candidate.text.lower()]) and candidate.name.type != EntityType.PLACE

    @staticmethod
    def _is_adjective(candidate: Candidate) -> bool:
        """NORP is spaCy's label for nationalities. Their plurals, such as "Koerden" and "Kurds", do have pages."""
        return candidate.name.label == "NORP" and candidate.text.istitle() and not candidate.text.endswith(("s", "n"))
