"""Who can be meant in one debate: its speakers, those present, and the register's people on that day."""

from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import quote

from linkers.debate import GOVERNMENT_ROLES, Debate, Speaker
from linkers.links import Entity, EntityType
from linkers.register import Register
from linkers.register.names import Fit, NameIndex, Words, first_name, words
from linkers.register.record import Record
from linkers.specialist.posts import Post, read_posts
from linkers.specialist.profile import Office, Profile


@dataclass(eq=False, slots=True)
class Person:
    entity: Entity
    posts: list[Post] = field(default_factory=list)  # on the day of the debate
    gender: str = ""  # by the form of address that the proceedings give them
    speaks: bool = False
    attends: bool = False
    last_mention: int = 0  # the higher the later; 0 if there was none yet

    def holds(self, office: Office) -> bool:
        return any(post.rank(office) is not None for post in self.posts)


class Cast:
    def __init__(self, debate: Debate, register: Register, profile: Profile) -> None:
        self._debate, self._register, self._profile = debate, register, profile
        self._people: dict[str, Person] = {}
        self._listed: dict[Speaker, Person] = {}
        self._mentions = 0
        self.speaking: Person | None = None
        speakers = debate.speakers
        # Those with an id or a first name go first, so that a bare surname can join one of them.
        for speaker in sorted([*speakers, *debate.attendees], key=_is_only_a_surname):
            is_named = speaker.name and profile.chair.isdisjoint(words(speaker.name))
            if is_named and speaker not in self._listed:
                self._listed[speaker] = self._enlist(speaker)
        for speaker in filter(self._listed.__contains__, speakers):
            self._listed[speaker].speaks = True
        self._names = NameIndex(
            (name, speaker.surname, person)
            for speaker, person in self._listed.items()
            for name in {speaker.name, person.entity.label}
        )

    def give_floor(self, speaker: Speaker) -> None:
        """The proceedings name each speaker, which counts as a mention."""
        self.speaking = self._listed.get(speaker)
        if self.speaking:
            self.note_mention(self.speaking)

    def note_mention(self, person: Person) -> None:
        self._mentions += 1
        person.last_mention = self._mentions

    def is_name(self, form: Words) -> bool:
        """Whether anyone ever had this name, in office or not."""
        return bool(self._names.find(form) or self._register.names.find(form))

    def is_first_name(self, form: Words) -> bool:
        return form in self._names.first_names or form in self._register.names.first_names

    def named(self, form: Words) -> dict[Person, Fit]:
        """Those with this name who are in the debate or have a place in its house on its day."""
        bearers = dict(self._names.find(form))
        for record, fit in self._register.bearers(form).items():
            if record.sits(self._debate.date, self._debate.house) or record.entity.uri in self._people:
                person = self._known(record)
                bearers[person] = max(fit, bearers.get(person, fit))
        return bearers

    @cached_property
    def government(self) -> list[Person]:
        """Everyone with a post, by the debate or by the register."""
        posts = self._register.government(self._debate.date) if self._debate.date else []
        people = [*self._listed.values(), *(self._known(record) for record, _ in posts)]
        return [person for person in dict.fromkeys(people) if person.posts]

    def _enlist(self, speaker: Speaker) -> Person:
        known = self._register.identify(speaker, self._debate)
        if known and (record := self._register.record(known.uri)):
            person = self._known(record)
        else:
            person = self._sole_namesake(speaker) or self._stranger(speaker)
        person.attends = True
        person.gender = person.gender or self._profile.addresses.get(speaker.address.lower(), "")
        if speaker.role in GOVERNMENT_ROLES:
            person.posts.extend(read_posts(speaker.role, speaker.portfolio, self._profile))
        return person

    def _known(self, record: Record) -> Person:
        if record.entity.uri not in self._people:
            day = self._debate.date
            terms = [term for term in record.terms_on(day) if day and term.role in GOVERNMENT_ROLES]
            posts = [post for term in terms for post in read_posts(term.role, term.portfolio, self._profile)]
            self._people[record.entity.uri] = Person(record.on(day), posts)
        return self._people[record.entity.uri]

    def _stranger(self, speaker: Speaker) -> Person:
        """A speaker whom the register lacks. A name alone identifies someone only within a sitting."""
        sitting = self._debate.sitting or self._debate.id
        uri = speaker.uri or f"urn:tellers:speaker:{quote(sitting, safe='')}:{quote(speaker.name, safe='')}"
        description = " · ".join(filter(None, [speaker.role, speaker.portfolio, speaker.party]))
        entity = Entity(uri, speaker.name, EntityType.PERSON, speaker.same_as, description)
        return self._people.setdefault(uri, Person(entity))

    def _sole_namesake(self, speaker: Speaker) -> Person | None:
        """Files sometimes give one speaker both in full and by surname alone."""
        if not _is_only_a_surname(speaker):
            return None
        surname = words(speaker.name)
        namesakes = {
            person
            for other, person in self._listed.items()
            if words(other.name)[-len(surname) :] == surname and speaker.party in ("", other.party)
        }
        return namesakes.pop() if len(namesakes) == 1 else None


def _is_only_a_surname(speaker: Speaker) -> bool:
    return not speaker.uri and not first_name(speaker.name, speaker.surname)
