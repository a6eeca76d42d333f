"""Who can be meant in one debate: its speakers, those present, and the register's people around that day."""

import datetime
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache, partial
from itertools import chain, islice, product

from linkers.debate import GOVERNMENT_ROLES, Debate, House, Role, Speaker
from linkers.links import Entity, EntityType
from linkers.register.entry import RegisterEntry
from linkers.register.names import (
    LONGEST_PARTICLE,
    Fit,
    NameIndex,
    Words,
    first_name,
    may_abbreviate,
    surname_in,
    words,
)
from linkers.specialist.members.government import Government
from linkers.specialist.members.person import Person, Proximity, proximity_of
from linkers.specialist.members.register_index import RegisterIndex
from linkers.specialist.posts import Post, Rank, read_posts
from linkers.specialist.profiles.profile import Office

LEAST_COALITION_POSTS = 4
MOST_BASE_FORMS = 32  # of one inflected name
MOST_SEARCHES = 30  # for a word in a debate's text; after that, splitting the text into words is quicker


class _SittingCache:
    """Look-ups that all debates of one house on one day share."""

    def __init__(self, index: RegisterIndex, day: datetime.date | None, house: House) -> None:
        self._index = index
        self.proximity = cache(
            lambda record: Proximity.REMOTE if index.is_outsider(record) else proximity_of(record, day, house)
        )
        self.identify = cache(partial(index.register.identify, debate=Debate("", (), date=day, house=house)))
        self.government = cache(partial(Government, index, day))
        self.attendees = lru_cache(maxsize=1)(self._attendee_index)

    def _attendee_index(self, attendees: tuple[Speaker, ...]) -> NameIndex[Speaker]:
        return NameIndex((*name, each) for each in attendees for name in self._index.spellings(each.name, each.surname))


_sitting_cache = lru_cache(maxsize=1)(_SittingCache)


class DebatePeople:
    """People are looked up when a mention asks for them, since most of those present are never mentioned."""

    def __init__(self, debate: Debate, index: RegisterIndex) -> None:
        self.debate, self.index, self.profile = debate, index, index.profile
        self._sitting = _sitting_cache(index, debate.date, debate.house)
        self._people: dict[str, Person] = {}
        self._identified: dict[Speaker, Person] = {}
        self._exclusive_offices = [each for each in self.profile.offices if each.exclusive]
        self._inflects = bool(self.profile.inflection)
        self._by_surname: dict[str, list[Speaker]] = {}
        self._not_indexed: list[Speaker] = []  # most debates never need that index
        self.lessons = 0  # how many posts the text has given to people
        self._named: dict[Words, dict[Person, Fit]] = {}
        self._posts: dict[Office, list[tuple[Person, Post]]] = {}
        self._answering: dict[Office, list[Person]] = {}
        self._is_common: dict[str, bool] = {}
        self._attendees = self._sitting.attendees(debate.attendees)
        speakers = debate.speakers
        ministers = (
            each for each in (*speakers, *debate.attendees) if each.role in GOVERNMENT_ROLES and words(each.name)
        )
        self.government = self._sitting.government(frozenset(ministers))
        # Speakers with an id or a first name go first, so that a bare surname can be matched to one of them.
        for speaker in sorted(speakers, key=_is_only_a_surname):
            if speaker.name and self.profile.words.chair.isdisjoint(words(speaker.name)):
                person = self._identify(speaker)
                person.proximity, person.speaks = Proximity.SPEAKS, True
        self.speakers = dict(self._identified)
        self.speakers_names = NameIndex(
            (*spelling, person)
            for speaker, person in self.speakers.items()
            for spelling in self._spellings(speaker, person)
        )

    def _spellings(self, speaker: Speaker, person: Person) -> Iterator[tuple[str, str]]:
        for name in dict.fromkeys((speaker.name, person.name)):
            yield from self.index.spellings(name, speaker.surname)
        if self.profile.first_names_alone and first_name(speaker.name, speaker.surname):
            yield speaker.name.split()[0], speaker.name.split()[0]

    def is_first_name(self, form: Words) -> bool:
        forms = self._base_forms(form)
        known = (self.profile.first_names.genders, *(names.first_names for names in self._indexes))
        return any(each in first_names for each in forms for first_names in known)

    @property
    def _indexes(self) -> tuple[NameIndex[Person], NameIndex[Speaker], NameIndex[RegisterEntry]]:
        return self.speakers_names, self._attendees, self.index.register.names

    def _base_forms(self, form: Words) -> list[Words]:
        """The form itself, and the known names that it may be an inflection of."""
        if not self._inflects:
            return [form]
        speakers, attendees, listed = (each.words for each in self._indexes)
        bases = (
            [
                base
                for base in self.profile.inflection.bases(word)
                if base in listed or base in speakers or base in attendees
            ]
            for word in form
        )
        return list(dict.fromkeys([form, *islice(product(*bases), MOST_BASE_FORMS)]))

    def name_starts(self, capitalised: set[str]) -> dict[str, bool]:
        """The words with which someone's name can start, and whether they can be the whole of it."""
        starts = {word: is_whole for word in capitalised if (is_whole := self.index.name_start(word)) is not None}
        for names in self.speakers_names, self._attendees:
            for word in names.capitalised & capitalised:
                if word.lower() not in self.profile.words.not_people:
                    starts[word] = starts.get(word) or bool(names.find(words(word)))
            for word in capitalised if self._inflects and names.first_words else ():
                bases = self.profile.inflection.bases(word)
                if not names.first_words.isdisjoint(bases) and word.lower() not in self.profile.words.not_people:
                    starts[word] = starts.get(word) or any(names.find((base,)) for base in bases)
        return starts

    def is_common_word(self, word: str) -> bool:
        """Whether the debate also has it without a capital."""
        if word not in self._is_common:
            is_rarely_asked = len(self._is_common) < MOST_SEARCHES
            self._is_common[word] = f" {word} " in self._text if is_rarely_asked else word in self._vocabulary
        return self._is_common[word]

    def named(self, form: Words) -> dict[Person, Fit]:
        """Everyone in the debate or the register with this name, and how well it fits them."""
        if (fits := self._named.get(form)) is None:
            namesakes = []
            for base in self._base_forms(form):
                namesakes += self._bearers(base)
                for cut in range(1, len(base)) if self.profile.surname_first else ():
                    namesakes += [each for each in self._bearers(base[cut:] + base[:cut]) if each[1] is Fit.FULL]
            if not namesakes and self.profile.middle_names and _has_middle_name(form):
                namesakes = [each for each in self.named(form[::2]).items() if each[1] is Fit.FULL]
            fits = self._named[form] = {}
            for person, fit in namesakes:
                fits[person] = max(fit, fits.get(person, fit))
        return fits

    def _bearers(self, form: Words) -> list[tuple[Person, Fit]]:
        bearers = list(self.speakers_names.find(form).items())
        if attendees := self._attendees.find(form):
            bearers += [(self._identify(speaker), fit) for speaker, fit in attendees.items()]
        if records := self.index.namesakes(form):
            bearers += [(self.known(record), fit) for record, fit in records.items()]
        return bearers

    def posts(self, office: Office) -> list[tuple[Person, Post]]:
        """The posts on that day, by the debate or the register, whose holders can be called by this office."""
        if office not in self._posts:
            self._posts[office] = [
                (person, post) for person in self._governing for post in person.posts if post.rank(office) is not None
            ]
        return self._posts[office]

    def holders(self, office: Office, gender: str = "") -> list[Person]:
        return list(dict.fromkeys(person for person, _ in self.posts(office) if person.may_be(gender)))

    def goes_by(self, person: Person, office: Office) -> bool:
        """Whether the office's bare name can mean them. A prime minister has a title of their own."""
        if person.rank(office) is None or person.is_premier:
            return False
        return all(each is office or person.rank(each) is not Rank.OWN for each in self._exclusive_offices)

    def answering(self, office: Office) -> list[Person]:
        """The speakers who are called by this office."""
        if office not in self._answering:
            speakers = dict.fromkeys(self.speakers.values())
            self._answering[office] = [each for each in speakers if self.goes_by(each, office)]
        return self._answering[office]

    def known(self, record: RegisterEntry) -> Person:
        if not (person := self._people.get(record.entity.uri)):
            listed, presumed = self.government.listed.get(record), self.government.presumed.get(record)
            proximity, posts = self._sitting.proximity(record), list(listed or presumed or ())
            person = Person(record, self.debate.date, proximity, posts, bool(presumed), self.index.gender(record))
            self._people[record.entity.uri] = person
        return person

    def appoint(self, person: Person, post: Post) -> None:
        """Record a post that the text of the debate gives to someone."""
        person.posts.append(post)
        self._governing.setdefault(person)
        self._posts.clear()
        self._answering.clear()
        self.lessons += 1

    def has_held(self, person: Person, office: Office | None = None) -> bool:
        """Whether they have, or ever had, this office or any."""
        begun = [
            each
            for each in person.terms
            if each.role in GOVERNMENT_ROLES and person.day and each.days_before(person.day) >= 0
        ]
        past = (post for term in begun for post in read_posts(term.role, term.portfolio, self.profile))
        return any(not office or post.rank(office) is not None for post in chain(person.posts, past))

    def may_be_a_peer(self, person: Person) -> bool:
        """Ministers without a seat in the lower house are peers, and former ministers often become one."""
        if person.name.partition(" ")[0].lower() in self.profile.addresses.peers:
            return True
        if person.speaks and self.debate.house:
            return self.debate.house is House.UPPER
        was_peer = any(term.house is House.UPPER for term in person.terms)
        return not person.is_member_of(House.LOWER) and (was_peer or self.has_held(person))

    def are_in_coalition(self, one: Person, other: Person) -> bool:
        return all(any(may_abbreviate(each.party, party) for party in self._governing_parties) for each in (one, other))

    @cached_property
    def _governing_parties(self) -> set[str]:
        seats = Counter(
            person.party for person in self._governing if person.party and person.is_member_of(self.debate.house)
        )
        return {party for party, posts in seats.items() if posts >= LEAST_COALITION_POSTS}

    @cached_property
    def _text(self) -> str:
        return " ".join(["", *(speech.text for speech in self.debate.speeches), ""])

    @cached_property
    def _vocabulary(self) -> set[str]:
        return set(self._text[1:-1].split(" "))

    @cached_property
    def _governing(self) -> dict[Person, None]:
        present = [
            self._identify(each) for each in self.debate.attendees if each.role in GOVERNMENT_ROLES and each.name
        ]
        known = map(self.known, [*self.government.listed, *self.government.presumed])
        return dict.fromkeys(person for person in (*self.speakers.values(), *present, *known) if person.posts)

    def _identify(self, speaker: Speaker) -> Person:
        """The person behind a speaker or attendee, with the party, gender and posts that the debate gives them."""
        if speaker in self._identified:
            return self._identified[speaker]
        known = self._sitting.identify(speaker)
        if known and (record := self.index.register.record(known.uri)):
            person = self.known(record)
            person.entity = known
        else:
            person = self._identified_namesake(speaker) or self._out_of_term(speaker) or self._unregistered(speaker)
        self._identified[speaker] = person
        self._not_indexed.append(speaker)
        person.proximity = max(person.proximity, Proximity.ATTENDS)
        person.stated_party = person.stated_party or speaker.party
        title = (speaker.address or speaker.name.partition(" ")[0]).lower()
        person.gender = self.profile.addresses.genders.get(title) or person.gender or self.index.gender_of(speaker.name)
        if person.is_presumed and speaker.role is Role.MEMBER and speaker.party:  # they speak for their party
            person.posts, person.is_presumed = [], False
        if speaker.role in GOVERNMENT_ROLES:
            if person.is_presumed:
                person.posts, person.is_presumed = [] if speaker.portfolio else person.posts, False
            titled = read_posts(speaker.role, speaker.address, self.profile)
            is_whole = titled[0].title and (titled[0].title.sole or not speaker.portfolio or titled[-1].forms)
            if is_whole and speaker.portfolio:  # the register may have this post from the debate, without its title
                person.posts = [each for each in person.posts if each.title or each.portfolio != speaker.portfolio]
            person.posts += titled if is_whole else read_posts(speaker.role, speaker.portfolio, self.profile)
        return person

    def _identified_namesake(self, speaker: Speaker) -> Person | None:
        """Files sometimes give one speaker both in full and by surname alone, and a scan may break a surname in two."""
        if not _is_only_a_surname(speaker):
            return None
        while self._not_indexed:
            parts = words((other := self._not_indexed.pop()).name)
            for ending in {"".join(parts), *(" ".join(parts[at:]) for at in range(len(parts)))}:
                self._by_surname.setdefault(ending, []).append(other)
        surname = words(speaker.name)
        others = chain(*(self._by_surname.get(joint.join(surname), ()) for joint in (" ", "")))
        namesakes = {self._identified[other] for other in others if speaker.party in ("", other.party)}
        return namesakes.pop() if len(namesakes) == 1 else None

    def _out_of_term(self, speaker: Speaker) -> Person | None:
        """Match a bare surname to someone with no term on that day, if their party, post or full name confirms it."""
        if not _is_only_a_surname(speaker):
            return None
        namesakes = list(map(self.known, self.index.namesakes(words(speaker.surname or surname_in(speaker.name)))))
        near = [each for each in namesakes if each.proximity >= Proximity.RECENT] or [
            each for each in namesakes if each.proximity is Proximity.FORMER and self._has_returned(each, speaker)
        ]
        if len(near) != 1:
            return None
        in_party = speaker.party and near[0].party and may_abbreviate(speaker.party, near[0].party)
        governs = speaker.role in GOVERNMENT_ROLES and self.has_held(near[0])
        return near[0] if in_party or governs or self._has_returned(near[0], speaker) else None

    def _has_returned(self, person: Person, speaker: Speaker) -> bool:
        """Whether the speaker holds a post that this person held, or is a guest whose full name is in the debate."""
        if speaker.role in GOVERNMENT_ROLES:
            subjects = self.profile.subjects(speaker.portfolio)
            return bool(subjects) and any(self.profile.subjects(each.portfolio) == subjects for each in person.terms)
        return not speaker.party and bool(first_name(person.name, "")) and person.name in self._text

    def _unregistered(self, speaker: Speaker) -> Person:
        uri = speaker.uri_in(self.debate.sitting or self.debate.id)
        description = " · ".join(filter(None, [speaker.role, speaker.portfolio, speaker.party]))
        entity = Entity(uri, speaker.name, EntityType.PERSON, speaker.same_as, description)
        return self._people.setdefault(uri, Person(entity, self.debate.date, Proximity.ATTENDS))


def _has_middle_name(form: Words) -> bool:
    """Whether a name or an initial stands between two words. Anything of a length between may be "and"."""
    return len(form) == 3 and not 1 < len(form[1]) <= LONGEST_PARTICLE


def _is_only_a_surname(speaker: Speaker) -> bool:
    return not speaker.uri and not first_name(speaker.name, speaker.surname)
