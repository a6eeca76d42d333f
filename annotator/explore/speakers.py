"""Identifies each speaker, as the member linker does, and the party for which they speak."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from annotator.corpus import models as corpus
from annotator.corpus.debates import as_speaker, corpus_debates, read_debate
from annotator.corpus.registers import part_of
from annotator.corpus.resources import home_profiles
from annotator.explore.columns import CHAIR, GOVERNMENT
from annotator.explore.parties import PartyLabel, PartyName, PartyNames
from annotator.explore.titles import is_title, title_entity
from linkers.debate import GOVERNMENT_ROLES, STAND_IN, Debate, House, Role, Speaker
from linkers.links import Entity, EntityType
from linkers.register import Register
from linkers.register.entry import RegisterEntry
from linkers.register.names import first_name, words
from linkers.register.term import LONGEST_ABSENCE
from linkers.specialist.members.debate_people import DebatePeople
from linkers.specialist.members.register_index import RegisterIndex
from linkers.specialist.profiles.loading import Profiles
from linkers.specialist.profiles.profile import NO_PROFILE


class ResolvedSpeaker(NamedTuple):
    entity: Entity | None
    party: PartyName | None
    role: Role
    words: int
    stand_in: str  # for a title, or a bare surname that the register alone cannot place: its URI within the sitting


class SpeakerResolver:
    def __init__(self, register: Register) -> None:
        self._profiles = Profiles(home_profiles())
        self._part = cache(partial(part_of, register))
        self._register_index = cache(RegisterIndex)
        labels = defaultdict(list)
        rows = corpus.Speaker.objects.filter(debate__in=corpus_debates(), words__gt=0)
        for parliament, debate, role, party in rows.values_list("debate__parliament", "debate_id", "role", "party"):
            labels[parliament].append(PartyLabel(debate, role, party))
        self._parties = cache(lambda parliament: self._party_names(parliament, labels[parliament]))
        self._parliaments = sorted(labels)

    def speakers(self, debate: corpus.Debate) -> dict[int, ResolvedSpeaker]:
        """The debate's speakers, by the ids of their database rows."""
        register, sitting = self._part(debate.parliament), debate.sitting or debate.key
        occasion = Debate(sitting, (), date=debate.date, house=House(debate.house), parliament=debate.parliament)
        index = self._register_index(register, self._profiles.choose(debate.parliament, debate.language))
        # This reads the whole text, so it waits until a speaker is in doubt.
        debate_people = cache(lambda: DebatePeople(read_debate(debate), index))
        people = {}
        for row in debate.speakers.filter(words__gt=0).order_by("pk"):
            speaker, stand_in = as_speaker(row), ""
            known = register.identify(speaker, occasion)
            if not known and speaker.name and not speaker.uri and not first_name(speaker.name, speaker.surname):
                person, stand_in = debate_people().speakers.get(speaker), speaker.uri_in(sitting)
                known = person.entity if person else None
            record = register.record(known.uri) if known else None
            entity = record.entity if record else known or _unregistered(speaker, sitting)
            if entity and (not record or record.is_unlisted) and _is_only_a_title(entity, speaker, index):
                title = title_entity(entity.label, debate.parliament, occasion.house)
                stand_in = stand_in or entity.uri
                entity = replace(title, same_as=record.entity.uris) if record else title
            people[row.pk] = ResolvedSpeaker(
                entity, self._party(speaker, record, debate), speaker.role, row.words, stand_in
            )
        return people

    def party_of_absent(self, record: RegisterEntry, debate: corpus.Debate) -> PartyName | None:
        if any(term.role in GOVERNMENT_ROLES for term in record.terms_on(debate.date)):
            return PartyName(GOVERNMENT)
        return self._parties(debate.parliament).of_record(record, debate.date)

    def is_party_name(self, text: str) -> bool:
        """Whether a party still has this name. Later debates may have made another of its names the usual one."""
        names = (self._parties(parliament).name(text) for parliament in self._parliaments)
        return all(name and name.text.casefold() == text.casefold() for name in names)

    @property
    def not_parties(self) -> set[str]:
        return {name for parliament in self._parliaments for name in self._parties(parliament).not_parties}

    def _party(self, speaker: Speaker, record: RegisterEntry | None, debate: corpus.Debate) -> PartyName | None:
        if speaker.role is Role.CHAIR:
            return PartyName(CHAIR)
        if speaker.role in GOVERNMENT_ROLES:
            return PartyName(GOVERNMENT)
        parties = self._parties(debate.parliament)
        stated = parties.name(speaker.party, debate.date)
        if stated or not record or _is_a_guest(speaker, record, debate.date):
            return stated
        return parties.of_record(record, debate.date)

    def _party_names(self, parliament: str, labels: list[PartyLabel]) -> PartyNames:
        profile = self._profiles.choose(parliament, "")
        if not parliament:  # then the parties that its speakers state may show whose profile it is
            languages = corpus_debates().filter(parliament="").values_list("language", flat=True).distinct()
            stated = {words(each.party) for each in labels}
            profiles = (self._profiles.choose("", language) for language in sorted(languages))
            profile = next((each for each in profiles if not stated.isdisjoint(each.party_names)), NO_PROFILE)
        return PartyNames(self._part(parliament), profile, labels)


def stand_ins(people: Iterable[ResolvedSpeaker]) -> Iterator[Entity]:
    """Joins each URI that holds within a sitting to the one speaker who has it, since links may carry that URI."""
    namesakes = defaultdict(set)
    for person in people:
        if person.stand_in and person.entity:
            namesakes[person.stand_in].add(person.entity.uri)
    for stand_in, uris in namesakes.items():
        if len(uris) == 1 and stand_in not in uris:
            yield Entity(uris.pop(), same_as=(stand_in,))


def _is_only_a_title(entity: Entity, speaker: Speaker, index: RegisterIndex) -> bool:
    """In "Mr Clerk" and "Jane Clerk" the title is a surname."""
    is_a_name = index.gender_of(entity.label) or speaker.address.lower() in index.profile.addresses.genders
    return entity.uri.startswith(STAND_IN) and is_title(entity.label) and not is_a_name


def _is_a_guest(speaker: Speaker, record: RegisterEntry, day: datetime.date) -> bool:
    """A former member who is invited to speak does not do so for their old party."""
    return speaker.role is not Role.MEMBER and record.days_from(day) > LONGEST_ABSENCE.days


def _unregistered(speaker: Speaker, sitting: str) -> Entity | None:
    """Someone whom the register lacks, under the URI that the member linker gives them."""
    if not speaker.name and not speaker.uri:
        return None
    return Entity(speaker.uri_in(sitting), speaker.name, EntityType.PERSON, speaker.same_as)
