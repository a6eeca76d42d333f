"""Who can be meant in one debate: its speakers, those present, and the register's people around that day."""

from collections import Counter
from functools import cached_property
from itertools import chain

from linkers.debate import GOVERNMENT_ROLES, Debate, House, Role, Speaker
from linkers.links import Entity, EntityType
from linkers.register.names import Fit, NameIndex, Words, first_name, may_abbreviate, surname_in, words
from linkers.register.record import RegisterEntry
from linkers.specialist.members.person import Person, Standing, days_after
from linkers.specialist.members.posts import Post, read_posts
from linkers.specialist.members.register_index import RegisterIndex
from linkers.specialist.members.sitting import sitting_of
from linkers.specialist.profiles.profile import Office

LEAST_COALITION_POSTS = 4


class DebatePeople:
    """People are looked up when a mention asks for them, since most of those present are never mentioned."""

    def __init__(self, debate: Debate, roll: RegisterIndex) -> None:
        self.debate, self.roll, self.profile = debate, roll, roll.profile
        self._sitting = sitting_of(roll, debate.date, debate.house)
        self._people: dict[str, Person] = {}
        self._listed: dict[Speaker, Person] = {}
        self._named: dict[Words, dict[Person, Fit]] = {}
        self._posts: dict[Office, list[tuple[Person, Post]]] = {}
        self._is_common: dict[str, bool] = {}
        self._answering: dict[Office, list[Person]] = {}
        self._attendees = self._sitting.index(debate.attendees)
        speakers = debate.speakers
        ministers = (
            each for each in (*speakers, *debate.attendees) if each.role in GOVERNMENT_ROLES and words(each.name)
        )
        self.government = self._sitting.government(frozenset(ministers))
        # Those with an id or a first name go first, so that a bare surname can join one of them.
        for speaker in sorted(speakers, key=_is_only_a_surname):
            if speaker.name and self.profile.chair.isdisjoint(words(speaker.name)):
                person = self._enlist(speaker)
                person.standing, person.speaks = Standing.SPEAKS, True
        self.speakers = dict(self._listed)
        self.speakers_names = NameIndex(
            (*roll.untitled(name, speaker.surname), person)
            for speaker, person in self.speakers.items()
            for name in {speaker.name, person.name}
        )

    def is_first_name(self, form: Words) -> bool:
        indexes = (self.speakers_names, self._attendees, self.roll.register.names)
        return form in self.profile.first_names or any(form in index.first_names for index in indexes)

    def name_starts(self, capitalised: set[str]) -> dict[str, bool]:
        """The words with which someone's name can start, and whether they can be the whole of it."""
        starts = {word: is_whole for word in capitalised if (is_whole := self.roll.name_start(word)) is not None}
        for index in self.speakers_names, self._attendees:
            for word in index.capitalised & capitalised:
                if word.lower() not in self.profile.not_people:
                    starts[word] = starts.get(word) or bool(index.find(words(word)))
        return starts

    def is_common_word(self, word: str) -> bool:
        """Whether the debate also has it without a capital."""
        if word not in self._is_common:
            self._is_common[word] = f" {word} " in self._text
        return self._is_common[word]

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

    def posts(self, office: Office) -> list[tuple[Person, Post]]:
        """The posts that are called by this office on the day, by the debate or by the register."""
        if office not in self._posts:
            posts = ((person, post) for person in self._governing for post in person.posts)
            self._posts[office] = [(person, post) for person, post in posts if post.rank(office) is not None]
        return self._posts[office]

    def holders(self, office: Office) -> list[Person]:
        return list(dict.fromkeys(person for person, _ in self.posts(office)))

    def answering(self, office: Office) -> list[Person]:
        """The speakers who are called by this office. A prime minister has a title of their own."""
        if office not in self._answering:
            speakers = dict.fromkeys(self.speakers.values())
            self._answering[office] = [
                each for each in speakers if each.rank(office) is not None and not each.is_premier
            ]
        return self._answering[office]

    def known(self, record: RegisterEntry) -> Person:
        if record.entity.uri not in self._people:
            listed, presumed = self.government.listed.get(record), self.government.presumed.get(record)
            person = Person(record, self.debate.date, self._sitting.standing(record), list(listed or presumed or ()))
            person.is_presumed, person.gender = bool(presumed), self.profile.gender_of(record.entity.label)
            self._people[record.entity.uri] = person
        return self._people[record.entity.uri]

    def appoint(self, person: Person, post: Post) -> None:
        """The debate itself has said that they hold a post."""
        person.posts.append(post)
        self._governing.setdefault(person)
        self._posts.clear()

    def has_held(self, person: Person, office: Office | None = None) -> bool:
        """Whether they have, or ever had, this office or any."""
        begun = [
            each
            for each in person.terms
            if each.role in GOVERNMENT_ROLES and person.day and days_after(each, person.day) >= 0
        ]
        past = (post for term in begun for post in read_posts(term.role, term.portfolio, self.profile))
        return any(not office or post.rank(office) is not None for post in chain(person.posts, past))

    def may_be_a_peer(self, person: Person) -> bool:
        """Ministers without a seat in the lower house are peers, and former ministers often become one."""
        if person.name.partition(" ")[0].lower() in self.profile.peers:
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
        return " ".join(speech.text for speech in self.debate.speeches)

    @cached_property
    def _governing(self) -> dict[Person, None]:
        present = [self._enlist(each) for each in self.debate.attendees if each.role in GOVERNMENT_ROLES and each.name]
        known = map(self.known, [*self.government.listed, *self.government.presumed])
        return dict.fromkeys(person for person in (*self.speakers.values(), *present, *known) if person.posts)

    def _enlist(self, speaker: Speaker) -> Person:
        if speaker in self._listed:
            return self._listed[speaker]
        known = self._sitting.identify(speaker)
        if known and (record := self.roll.register.record(known.uri)):
            person = self.known(record)
            person.entity = known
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
        """Files sometimes give one speaker both in full and by surname alone, and a scan may break a surname in two."""
        if not _is_only_a_surname(speaker):
            return None
        surname = words(speaker.name)
        namesakes = {
            person
            for other, person in self._listed.items()
            if (words(other.name)[-len(surname) :] == surname or "".join(words(other.name)) == "".join(surname))
            and speaker.party in ("", other.party)
        }
        return namesakes.pop() if len(namesakes) == 1 else None

    def _past_the_lists(self, speaker: Speaker) -> Person | None:
        """A bare surname on a day that the lists miss, if party, office or the debate's own words vouch for it."""
        if not _is_only_a_surname(speaker):
            return None
        bearers = list(map(self.known, self.roll.bearers(words(speaker.surname or surname_in(speaker.name)))))
        near = [each for each in bearers if each.standing >= Standing.RECENT] or [
            each for each in bearers if each.standing is Standing.FORMER and self._is_back(each, speaker)
        ]
        if len(near) != 1:
            return None
        in_party = speaker.party and near[0].party and may_abbreviate(speaker.party, near[0].party)
        governs = speaker.role in GOVERNMENT_ROLES and self.has_held(near[0])
        return near[0] if in_party or governs or self._is_back(near[0], speaker) else None

    def _is_back(self, person: Person, speaker: Speaker) -> bool:
        """Whether the speaker has a post that this person had, or is a guest of whom the debate says the full name."""
        if speaker.role in GOVERNMENT_ROLES:
            subjects = self.profile.subjects(speaker.portfolio)
            return bool(subjects) and any(self.profile.subjects(each.portfolio) == subjects for each in person.terms)
        return not speaker.party and bool(first_name(person.name, "")) and person.name in self._text

    def _stranger(self, speaker: Speaker) -> Person:
        """A speaker whom the register lacks."""
        uri = speaker.uri_in(self.debate.sitting or self.debate.id)
        description = " · ".join(filter(None, [speaker.role, speaker.portfolio, speaker.party]))
        entity = Entity(uri, speaker.name, EntityType.PERSON, speaker.same_as, description)
        return self._people.setdefault(uri, Person(entity, self.debate.date, Standing.ATTENDS))


def _is_only_a_surname(speaker: Speaker) -> bool:
    return not speaker.uri and not first_name(speaker.name, speaker.surname)
