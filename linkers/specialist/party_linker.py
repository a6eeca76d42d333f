"""Political parties by their names: section 3.1 of the paper."""

import re
from collections.abc import Iterator

from linkers.debate import Debate
from linkers.identity import Identity
from linkers.links import Entity, Link
from linkers.register import Register
from linkers.specialist.dictionary import Dictionary, Entry, Hit
from linkers.specialist.profile import NO_PROFILE, Profile
from linkers.specialist.profile_files import Profiles

SYSTEM = "parties"
SCORE = 0.95
LOOK_BACK = 40  # characters: room for two words

_WORD_IN_MID_SENTENCE = re.compile(r"[\w,] (\w+) $")


class PartyLinker:
    def __init__(self, register: Register) -> None:
        self._register = register
        self._dictionaries: dict[Profile, Dictionary[Entity]] = {}

    def link(self, debate: Debate) -> list[list[Link]]:
        profile = Profiles().choose(debate.parliament, debate.language)
        if debate.parliament not in ("", profile.parliament):  # a shared language, but other parties
            profile = NO_PROFILE
        if profile not in self._dictionaries:
            self._dictionaries[profile] = Dictionary(_entries(self._register, profile))
        dictionary = self._dictionaries[profile]
        return [
            [_link(hit) for hit in dictionary.find(speech.text) if not _is_inside_a_name(hit, speech.text)]
            for speech in debate.speeches
        ]


def _entries(register: Register, profile: Profile) -> Iterator[Entry[Entity]]:
    """The names of the register's parties and the profile's. Where both have a name, it means the register's."""
    identity = Identity([record.entity for record in register.parties] + [party.entity for party in profile.parties])
    uncommon = {name.lower() for party in profile.parties for name in party.names}
    common = {name.lower() for party in profile.parties for name in party.exact}
    entities: dict[str, Entity] = {}
    taken = set()

    def one_entity(entity: Entity) -> Entity:
        return entities.setdefault(identity.key(entity.uri), identity.complete(entity))

    for record in register.parties:
        entity = one_entity(record.entity)
        for name in dict.fromkeys(name for term in record.terms for name in (term.name, term.party) if name):
            key = name.lower()
            taken.add(key)
            # A single word that the profile does not know may well be a common one.
            yield Entry(name, entity, exact=key in common or (name.isalpha() and key not in uncommon))
    for party in profile.parties:
        entity = one_entity(party.entity)
        for name in party.names + party.exact:
            if name.lower() not in taken:
                yield Entry(name, entity, exact=name in party.exact)


def _is_inside_a_name(hit: Hit[Entity], text: str) -> bool:
    """A plain word between two capitalised ones belongs to some longer name."""
    word, after = text[hit.start : hit.end], text[hit.end : hit.end + 2]
    if not (word.isalpha() and word.istitle() and after.startswith(" ") and after.isupper()):
        return False
    before = _WORD_IN_MID_SENTENCE.search(text, max(0, hit.start - LOOK_BACK), hit.start)
    return before is not None and before[1].istitle()


def _link(hit: Hit[Entity]) -> Link:
    if len(hit.values) > 1:
        return Link(hit.start, hit.end, None, SYSTEM, None, "several parties have this name", tuple(hit.values))
    return Link(hit.start, hit.end, hit.values[0], SYSTEM, SCORE, "a name of this party")
