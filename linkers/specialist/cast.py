"""Who can be meant in one debate: its speakers, those present, and the register's people around that day."""

import datetime
from collections import Counter
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import chain
from urllib.parse import quote

from linkers.debate import GOVERNMENT_ROLES, Debate, House, Role, Speaker
from linkers.links import Entity, EntityType
from linkers.register.names import Fit, NameIndex, Words, first_name, may_abbreviate, surname_in, words
from linkers.register.record import CAREER_GAP_DAYS, Record
from linkers.specialist.government import Government
from linkers.specialist.posts import Post, Rank, read_posts
from linkers.specialist.profile import Office
from linkers.specialist.roll import LIST_LAG_DAYS, Roll, days_after

LEAST_COALITION_POSTS = 4


class Standing(IntEnum):
    """How near someone is to a debate."""

    REMOTE = 0
    FORMER = 1
    RECENT = 2  # left lately, is about to come, or falls in a gap of the lists
    OTHER_HOUSE = 3
    SITS = 4
    ATTENDS = 5
    SPEAKS = 6


@dataclass(eq=False)
class Person:
    source: Record | Entity
    day: datetime.date | None
    standing: Standing
    posts: list[Post] = field(default_factory=list)  # on the day of the debate
    gender: str = ""  # by the form of address that the proceedings give them, or else by their first name
    stated_party: str = ""
    is_presumed: bool = False  # nothing shows them in their posts on that very day

    @cached_property
    def entity(self) -> Entity:
        return self.source.on(self.day) if isinstance(self.source, Record) else self.source

    @cached_property
    def party(self) -> str:
        return self.stated_party or (self.source.party_on(self.day) if isinstance(self.source, Record) else "")

    @property
    def speaks(self) -> bool:
        return self.standing is Standing.SPEAKS

    @property
    def days_away(self) -> int:
        dated = self.source.terms if isinstance(self.source, Record) else ()
        return min((abs(days_after(term, self.day)) for term in dated if self.day and term.role), default=0)

    def rank(self, office: Office) -> Rank | None:
        """As `Post.rank`, for the post that fits best."""
        return min((rank for post in self.posts if (rank := post.rank(office)) is not None), default=None)

    def may_be(self, gender: str) -> bool:
        return not gender or self.gender in ("", gender)


class Cast:
    """People are looked up when a mention asks for them, since most of those present are never mentioned."""

    def __init__(self, debate: Debate, roll: Roll) -> None:
        self.debate, self.roll, self.profile = debate, roll, roll.profile
        self._people: dict[str, Person] = {}
        self._listed: dict[Speaker, Person] = {}
        self._named: dict[Words, dict[Person, Fit]] = {}
        self._holders: dict[Office, list[Person]] = {}
        self._attendees = _index(debate.attendees, roll)
        speakers = debate.speakers
        ministers = (
            each for each in (*speakers, *debate.attendees) if each.role in GOVERNMENT_ROLES and words(each.name)
        )
        self.government = _government(roll, debate.date, frozenset(ministers))
        # Those with an id or a first name go first, so that a bare surname can join one of them.
        for speaker in sorted(speakers, key=_is_only_a_surname):
            if speaker.name and self.profile.chair.isdisjoint(words(speaker.name)):
                self._enlist(speaker).standing = Standing.SPEAKS
        self.speakers = dict(self._listed)
        self.speakers_names = NameIndex(
            (*roll.untitled(name, speaker.surname), person)
            for speaker, person in self.speakers.items()
            for name in (speaker.name, person.entity.label)
        )

    def is_first_name(self, form: Words) -> bool:
        indexes = (self.speakers_names, self._attendees, self.roll.register.names)
        return form in self.profile.first_names or any(form in index.first_names for index in indexes)

    def starts_a_name(self, word: str) -> bool:
        plain = "".join(words(word))
        forms = {(plain,), *((plain.removesuffix(ending),) for ending in self.profile.possessives)}
        return not (forms.isdisjoint(self._first_words) and forms.isdisjoint(self.roll.register.names.first_words))

    def is_common_word(self, word: str) -> bool:
        """Whether the debate also has it without a capital."""
        return f" {word} " in self._text

    def named(self, form: Words) -> dict[Person, Fit]:
        """Everyone who ever had this name."""
        if form not in self._named:
            bearers = [
                *self.speakers_names.find(form).items(),
                *((self._enlist(speaker), fit) for speaker, fit in self._attendees.find(form).items()),
                *((self.known(record), fit) for record, fit in self.roll.bearers(form).items()),
            ]
            fits = self._named[form] = {}
            for person, fit in bearers:
                fits[person] = max(fit, fits.get(person, fit))
        return self._named[form]

    def holders(self, office: Office) -> list[Person]:
        """Everyone who is called by this office on the day, by the debate or by the register."""
        if office not in self._holders:
            self._holders[office] = [person for person in self._governing if person.rank(office) is not None]
        return self._holders[office]

    def known(self, record: Record) -> Person:
        if record.entity.uri not in self._people:
            listed, presumed = self.government.listed.get(record), self.government.presumed.get(record)
            person = Person(record, self.debate.date, self._standing(record), list(listed or presumed or ()))
            person.is_presumed, person.gender = bool(presumed), self.profile.gender_of(record.entity.label)
            self._people[record.entity.uri] = person
        return self._people[record.entity.uri]

    def appoint(self, person: Person, post: Post) -> None:
        """The debate itself has said that they hold a post."""
        person.posts.append(post)
        self._governing.setdefault(person)
        self._holders.clear()

    def past_posts(self, office: Office) -> list[tuple[Person, Post]]:
        """The latest first."""
        return [(self.known(record), post) for record, post in self.government.past if post.rank(office) is not None]

    def has_held(self, person: Person, office: Office | None = None) -> bool:
        """Whether they have, or ever had, this office or any."""
        past = (post for record, post in self.government.past if record is person.source)
        return any(not office or post.rank(office) is not None for post in chain(person.posts, past))

    def is_of_the_house(self, person: Person) -> bool:
        """Whether they are a member of it, and not only a minister."""
        terms = person.source.terms_on(person.day) if isinstance(person.source, Record) else []
        return any(term.role is Role.MEMBER and term.house is self.debate.house for term in terms)

    def may_be_a_peer(self, person: Person) -> bool:
        """Ministers without a seat in the lower house are peers, and former ministers often become one."""
        if person.entity.label.partition(" ")[0].lower() in self.profile.peers:
            return True
        if isinstance(person.source, Entity) or (person.speaks and self.debate.house is House.UPPER):
            return self.debate.house is not House.LOWER
        houses = {term.house for term in person.source.terms_on(person.day) if term.role is Role.MEMBER}
        was_peer = any(term.house is House.UPPER for term in person.source.terms)
        return House.LOWER not in houses and (was_peer or self.has_held(person))

    def are_in_coalition(self, one: Person, other: Person) -> bool:
        return all(any(may_abbreviate(each.party, party) for party in self._governing_parties) for each in (one, other))

    @cached_property
    def _governing_parties(self) -> set[str]:
        seats = Counter(person.party for person in self._governing if person.party and self.is_of_the_house(person))
        return {party for party, posts in seats.items() if posts >= LEAST_COALITION_POSTS}

    @cached_property
    def _first_words(self) -> set[Words]:
        return self.speakers_names.first_words | self._attendees.first_words

    @cached_property
    def _text(self) -> str:
        return " ".join(speech.text for speech in self.debate.speeches)

    @cached_property
    def _governing(self) -> dict[Person, None]:
        present = [self._enlist(each) for each in self.debate.attendees if each.role in GOVERNMENT_ROLES and each.name]
        known = map(self.known, [*self.government.listed, *self.government.presumed])
        return dict.fromkeys(person for person in (*self.speakers.values(), *present, *known) if person.posts)

    def _standing(self, record: Record) -> Standing:
        day = self.debate.date
        if record.sits(day, self.debate.house):
            return Standing.SITS
        if not day or record.sits(day):
            return Standing.OTHER_HOUSE
        gaps = [days_after(term, day) for term in record.terms if term.start or term.end]
        if any(abs(gap) <= LIST_LAG_DAYS for gap in gaps):
            return Standing.RECENT
        return Standing.FORMER if any(0 < gap <= CAREER_GAP_DAYS for gap in gaps) else Standing.REMOTE

    def _enlist(self, speaker: Speaker) -> Person:
        if speaker in self._listed:
            return self._listed[speaker]
        known = self.roll.register.identify(speaker, self.debate)
        if known and (record := self.roll.register.record(known.uri)):
            person = self.known(record)
        else:
            person = self._listed_namesake(speaker) or self._past_the_lists(speaker) or self._stranger(speaker)
        self._listed[speaker] = person
        person.standing = max(person.standing, Standing.ATTENDS)
        person.stated_party = person.stated_party or speaker.party
        title = (speaker.address or speaker.name.partition(" ")[0]).lower()
        person.gender = self.profile.addresses.get(title) or person.gender or self.profile.gender_of(speaker.name)
        if person.is_presumed and speaker.role is Role.MEMBER and speaker.party:  # they speak for their party
            person.posts, person.is_presumed = [], False
        if speaker.role in GOVERNMENT_ROLES:
            if person.is_presumed:
                person.posts, person.is_presumed = [] if speaker.portfolio else person.posts, False
            titled = read_posts(speaker.role, speaker.address, self.profile)
            is_whole = titled[0].title and (titled[0].title.sole or not speaker.portfolio or titled[-1].forms)
            person.posts += titled if is_whole else read_posts(speaker.role, speaker.portfolio, self.profile)
        return person

    def _listed_namesake(self, speaker: Speaker) -> Person | None:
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

    def _past_the_lists(self, speaker: Speaker) -> Person | None:
        """A bare surname on a day that the lists just miss, if party or government vouches for it."""
        if not _is_only_a_surname(speaker):
            return None
        near = [self.known(record) for record in self.roll.bearers(words(speaker.surname or surname_in(speaker.name)))]
        near = [person for person in near if person.standing >= Standing.RECENT]
        if len(near) != 1:
            return None
        in_party = speaker.party and near[0].party and may_abbreviate(speaker.party, near[0].party)
        return near[0] if in_party or (speaker.role in GOVERNMENT_ROLES and self.has_held(near[0])) else None

    def _stranger(self, speaker: Speaker) -> Person:
        """A speaker whom the register lacks. A name alone identifies someone only within a sitting."""
        sitting = self.debate.sitting or self.debate.id
        uri = speaker.uri or f"urn:tellers:speaker:{quote(sitting, safe='')}:{quote(speaker.name, safe='')}"
        description = " · ".join(filter(None, [speaker.role, speaker.portfolio, speaker.party]))
        entity = Entity(uri, speaker.name, EntityType.PERSON, speaker.same_as, description)
        return self._people.setdefault(uri, Person(entity, self.debate.date, Standing.ATTENDS))


_government = lru_cache(maxsize=8)(Government)


@lru_cache(maxsize=8)
def _index(attendees: tuple[Speaker, ...], roll: Roll) -> NameIndex[Speaker]:
    """The debates of a sitting share their list."""
    return NameIndex((*roll.untitled(each.name, each.surname), each) for each in attendees)


def _is_only_a_surname(speaker: Speaker) -> bool:
    return not speaker.uri and not first_name(speaker.name, speaker.surname)
