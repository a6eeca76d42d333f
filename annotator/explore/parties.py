"""Which of the debates' labels are parties, and the one name under which the explorer counts each."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from linkers.debate import Role
from linkers.register import Register
from linkers.register.entry import RegisterEntry
from linkers.register.matching import may_be_one_party
from linkers.register.names import Words, words
from linkers.specialist.parties import known_parties
from linkers.specialist.profiles.profile import NO_PROFILE, Party, Profile


class PartyLabel(NamedTuple):
    """What a debate gives as the party of one of its speakers."""

    debate: int
    role: str
    party: str


class PartyName(NamedTuple):
    text: str
    aliases: tuple[str, ...] = ()


class PartyNames:
    """For one parliament. A party goes by the name that its debates use most, or else its lists."""

    def __init__(self, register: Register, profile: Profile = NO_PROFILE, labels: Iterable[PartyLabel] = ()) -> None:
        self._known: dict[Words, list[Party]] = defaultdict(list)
        for party in known_parties(register, profile):
            for name in {*map(words, party.names + party.exact)}:
                self._known[name].append(party)
        labels = list(labels)
        terms = [term for record in register.records if not record.is_party for term in record.terms if term.party]
        listed = {term.party for term in terms if not term.is_seen}
        self.not_parties = {name for name in (*listed, *(each.party for each in labels)) if _is_a_number(name)}
        if profile.parties:
            self.not_parties |= self._town_labels(labels) - listed
        stated, in_terms = Counter(each.party for each in labels), Counter(term.party for term in terms)
        used = sorted({*stated, *in_terms} - {""}, key=lambda name: (-stated[name], -in_terms[name], name))
        self._in_use = {words(name): (rank, name) for rank, name in reversed(list(enumerate(used)))}
        self._spellings = {
            words(name): other for name, other in _spellings(register).items() if words(name) not in self._known
        }

    def name(self, text: str, day: datetime.date | None = None) -> PartyName | None:
        """The day tells apart parties that had the same name."""
        if not text or text in self.not_parties:
            return None
        spelt = self._spellings.get(words(text), text)
        parties = self._known.get(words(spelt), [])
        if len(parties) > 1 and day:
            parties = [party for party in parties if party.start <= day.year <= party.end]
        names = [spelt]
        if len(parties) == 1:
            every = parties[0].names + parties[0].exact
            names = [name for name in every if len(self._known[words(name)]) == 1] or names
        _, best = min(self._in_use.get(words(name), (len(self._in_use) << 8, name)) for name in names)
        return PartyName(best, tuple(sorted({text, *names} - {best})))

    def of_record(self, record: RegisterEntry, day: datetime.date | None) -> PartyName | None:
        terms = tuple(term for term in record.terms if term.party not in self.not_parties)
        return self.name(RegisterEntry(record.entity, terms).party_on(day), day)

    def _town_labels(self, labels: list[PartyLabel]) -> set[str]:
        """Old proceedings label only namesakes, with a town. Such debates have few labels and no known party."""
        debates: dict[int, list[PartyLabel]] = defaultdict(list)
        for label in labels:
            debates[label.debate].append(label)
        real = set()
        for its in debates.values():
            members = [each for each in its if each.role == Role.MEMBER]
            is_usual = 2 * sum(bool(each.party) for each in members) >= len(members)
            if is_usual or any(words(each.party) in self._known for each in its):
                real |= {each.party for each in its}
        return {each.party for each in labels} - real


def _is_a_number(name: str) -> bool:
    return bool(name) and not any(map(str.isalpha, name))


def _spellings(register: Register) -> dict[str, str]:
    """Other names for a party, where the same members show it: Green Shore for GS."""
    pairs = {
        (listed.party, seen.party)
        for record in register.records
        for seen in record.terms
        if seen.is_seen and seen.party
        for listed in record.terms_on(seen.start)
        if not listed.is_seen and listed.party
    }
    longest_first = sorted(pairs, key=lambda pair: (-len(pair[1]), pair))  # a joint group gives way to its part
    spellings = {listed: seen for listed, seen in longest_first if may_be_one_party(listed, seen)}
    for record in register.records:
        shortest_first = sorted({term.party for term in record.terms}, key=lambda name: (len(name), name))
        for short, long in combinations(shortest_first, 2):
            if len(short) > 1 and short.upper() == "".join(filter(str.isupper, long)):
                spellings[short] = long
                if spellings.get(long) == short:
                    del spellings[long]
    return {name: spellings.get(other, other) for name, other in spellings.items()}
