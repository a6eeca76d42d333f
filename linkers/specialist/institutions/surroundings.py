"""The words around a listed name, which can show that it means something else there."""

import re

from linkers.specialist.institutions.known import Known
from linkers.specialist.institutions.names import InstitutionNames, Use
from linkers.specialist.name_search import fold

REACH = 60  # characters
CAPITALISES_NOUNS = ("de", "lb")

_WORDS_BEFORE = re.compile(r"[\w'’ -]*")  # matched on the reversed text
_WORDS_AFTER = re.compile(r"[\w -]*")
_SENTENCE_END = re.compile(r"(?:^|[.?!:\n\"“„‘'])\W*$")


class NameSurroundings:
    def __init__(self, text: str, start: int, end: int, names: InstitutionNames) -> None:
        self._name, self._names, self._words = text[start:end], names, names.words
        left = text[max(0, start - REACH) : start]
        self._left = match[0][::-1] if (match := _WORDS_BEFORE.match(left[::-1])) else ""
        self._right = match[0] if (match := _WORDS_AFTER.match(text, end, end + REACH)) else ""
        self._before_clause = left.removesuffix(self._left)
        self._before, self._after = self._left.split(), self._right.split()

    def allow(self, use: Use, known: Known) -> bool:
        kind = known.institution.kind
        if known.is_national and kind != "place" and self._is_abroad:
            return False
        if use in (Use.HOUSE, Use.CABINET):
            has_capital = use is Use.CABINET or self._name.rpartition(" ")[2][0].isupper()
            return has_capital and not (self._right.startswith("-") or self._goes_on(connected=True))
        if kind == "person":  # not "Melania Trump" or "Trump Tower"
            is_titled = bool(self._before) and self._before[-1] in self._words.respectful
            return (is_titled or not self._is_end_of_name) and not self._goes_on(connected=False)
        if use is Use.SHORT:
            is_definite = bool(self._before) and self._left.endswith(" ") and not self._is_end_of_name
            return is_definite and not (self._right.startswith("-") or self._goes_on(connected=True))
        if kind == "place" or use is Use.ADJECTIVE:
            is_noun = use is not Use.ADJECTIVE or self._has_noun
            is_code = self._name[-1].isdecimal()  # a road, which often stands before a town
            goes_on = self._goes_on(connected=False) and not (is_code or self._precedes_office)
            return is_noun and not (self._follows_office or self._is_end_of_name or goes_on)
        if use is Use.COMMON and not self._name.isupper():
            is_mere_capital = not self._before and self._clause_opens_sentence and self._name.istitle()
            is_bare_ministry = kind == "ministry" and self._follows_office
            return not (is_mere_capital or is_bare_ministry or self._is_end_of_name or self._goes_on(connected=False))
        if kind == "programme" and self._name.istitle():  # not "Brexit Impact Scan"
            return not self._goes_on(connected=False) or self._precedes_office
        return not (kind == "ministry" and self._follows_office)

    @property
    def _clause_opens_sentence(self) -> bool:
        return bool(_SENTENCE_END.search(self._before_clause))

    @property
    def _capitals_tell(self) -> bool:
        return self._names.language not in CAPITALISES_NOUNS

    @property
    def _follows_office(self) -> bool:
        return f" {fold(self._left)}".replace("-", " ").endswith(self._names.offices)

    @property
    def _precedes_office(self) -> bool:
        return bool(self._after) and self._after[0] in self._words.respectful

    @property
    def _is_abroad(self) -> bool:
        """Whether it is another country's, as in "the French Ministry of Defence" and "the Supreme Court of India"."""
        foreign, after = self._names.foreign, [fold(word) for word in self._after[:4]]
        if self._before and fold(self._before[-1]).removesuffix("'s") in foreign and self._left.endswith(" "):
            return True
        small = next((at for at, word in enumerate(after) if word not in self._words.connectors), 0)
        is_of = small and after[0] in self._words.connectors[:1]
        return bool(is_of) and any(" ".join(after[small:end]) in foreign for end in range(small + 1, len(after) + 1))

    @property
    def _has_noun(self) -> bool:
        """An adjective that stands alone is mostly a language or a people."""
        return bool(self._after) and self._after[0] not in self._words.stop_words

    @property
    def _is_end_of_name(self) -> bool:
        """As in "New Mexico", "Oost-Afrika" and "the University of Wales"."""
        if self._left.endswith("-"):
            return self._before[-1][0].isupper()
        before = self._before[:-1] if self._before[-1:] == list(self._words.connectors[:1]) else self._before
        if not (before and self._capitals_tell and before[-1].istitle()) or fold(before[-1]) in self._words.stop_words:
            return False
        return len(before) > 1 or not self._clause_opens_sentence

    def _goes_on(self, connected: bool) -> bool:
        """As in "British Airways" and, if `connected`, "the House of Representatives"."""
        if self._right.startswith("-"):
            return self._right[1:2].isupper() and self._capitals_tell
        after = self._after
        if connected and after and after[0] in self._words.connectors[:2]:
            after = [word for word in after if word not in self._words.connectors]
        return self._capitals_tell and bool(after) and len(after[0]) > 1 and after[0][0].isupper()
