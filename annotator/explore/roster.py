"""Who the speakers are, and for which party they speak, by the register."""

import datetime
from functools import cache, partial
from typing import NamedTuple

from annotator.corpus import models as corpus
from annotator.corpus.debates import as_speaker
from annotator.corpus.parliaments import part_of
from annotator.explore.columns import CHAIR, GOVERNMENT
from linkers.debate import GOVERNMENT_ROLES, Debate, House, Role, Speaker
from linkers.links import Entity, EntityType
from linkers.register import Register
from linkers.register.matching import may_be_one_party
from linkers.register.record import Record


class Person(NamedTuple):
    entity: Entity | None
    party: str
    role: Role
    words: int


class Roster:
    def __init__(self, register: Register) -> None:
        self._part = cache(partial(part_of, register))
        self._spellings = _party_spellings(register)

    def speakers(self, debate: corpus.Debate) -> dict[int, Person]:
        """By the ids of their rows."""
        occasion = Debate(
            debate.sitting or debate.key, (), date=debate.date, house=House(debate.house), parliament=debate.parliament
        )
        rows = debate.speakers.filter(words__gt=0).order_by("pk")
        return {row.pk: self._person(as_speaker(row), occasion, row.words) for row in rows}

    def party_of_absent(self, record: Record, day: datetime.date) -> str:
        governs = any(term.role in GOVERNMENT_ROLES for term in record.terms_on(day))
        return GOVERNMENT if governs else self._party(record, day)

    def _person(self, speaker: Speaker, occasion: Debate, words: int) -> Person:
        register = self._part(occasion.parliament)
        known = register.identify(speaker, occasion)
        record = register.record(known.uri) if known else None
        if speaker.role is Role.CHAIR:
            party = CHAIR
        elif speaker.role in GOVERNMENT_ROLES:
            party = GOVERNMENT
        else:
            party = speaker.party or (self._party(record, occasion.date) if record else "")
        return Person(record.entity if record else _stranger(speaker, occasion.id), party, speaker.role, words)

    def _party(self, record: Record, day: datetime.date | None) -> str:
        listed = record.party_on(day)
        return self._spellings.get(listed, listed)


def _party_spellings(register: Register) -> dict[str, str]:
    """What the debates call the parties of the lists, where the same members show it: GroenLinks for GL."""
    pairs = {
        (listed.party, seen.party)
        for record in register.records
        for seen in record.terms
        if seen.is_seen and seen.party
        for listed in record.terms_on(seen.start)
        if not listed.is_seen and listed.party
    }
    longest_first = sorted(pairs, key=lambda pair: (-len(pair[1]), pair))  # a joint group gives way to its part
    return {listed: seen for listed, seen in longest_first if may_be_one_party(listed, seen)}


def _stranger(speaker: Speaker, sitting: str) -> Entity | None:
    """Someone whom the register lacks, under the URI that the member linker gives them."""
    if not speaker.name and not speaker.uri:
        return None
    return Entity(speaker.uri_in(sitting), speaker.name, EntityType.PERSON, speaker.same_as)
