"""Finding people and parties by what someone types, or by the words of a phrase."""

import datetime
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable

from linkers.register.names import LONGEST_PARTICLE, words
from linkers.register.record import RegisterEntry


class WordIndex:
    def __init__(self, records: Iterable[RegisterEntry]) -> None:
        self._bearers: dict[str, set[RegisterEntry]] = {}
        self._particles: set[str] = set()
        for record in records:
            for name in {term.name for term in record.terms}:
                short = [part for part in name.split() if part.islower() and len(part) <= LONGEST_PARTICLE]
                self._particles.update(*map(words, short))
            for term in record.terms:
                for word in words(term.name) + words(term.surname) + words(term.party if record.is_party else ""):
                    self._bearers.setdefault(word, set()).add(record)
        self._sorted = sorted(self._bearers)

    def search(self, text: str, day: datetime.date | None) -> list[RegisterEntry]:
        """The records that have most words of the text. Other words, such as a form of address, do no harm."""
        typed = list(dict.fromkeys(words(text)))
        telling = [word for word in typed if word not in self._particles] or typed
        whole = self._count(telling)
        particles = self._count(word for word in typed if word not in telling)
        found = whole.copy()
        if telling:  # the last word may be unfinished
            found.update(self._completions(telling[-1]))
        most = max(found.values(), default=0)
        return sorted(
            (record for record, count in found.items() if count == most),
            key=lambda record: (
                -whole[record],
                not record.sits(day),
                -particles[record],
                record.entity.label,
                record.entity.uri,
            ),
        )

    def _count(self, wanted: Iterable[str]) -> Counter[RegisterEntry]:
        return Counter(record for word in wanted for record in self._bearers.get(word, ()))

    def _completions(self, start: str) -> set[RegisterEntry]:
        longer = self._sorted[bisect_left(self._sorted, start) : bisect_left(self._sorted, start + "\U0010ffff")]
        return {record for word in longer for record in self._bearers[word]} - self._bearers.get(start, set())
