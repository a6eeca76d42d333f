"""The state of a debate at a mention: who speaks, who spoke, who is about to, and who was named."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from linkers.debate import Role
from linkers.specialist.members.debate_people import DebatePeople
from linkers.specialist.members.person import Person
from linkers.specialist.posts import PortfolioFit, Post
from linkers.specialist.profiles.profile import Department

LOOK_AROUND = 40  # speeches
QUESTION_REACH = 20  # speeches from a question to its answer, and from there to the reply
SPEECH_REACH = 3000  # characters in which an earlier mention in the same speech still counts


@dataclass(slots=True)
class EarlierMention:
    """A mention, earlier in the current speech, that was linked."""

    person: Person
    end: int
    by_office: bool


class Conversation:
    def __init__(self, people: DebatePeople) -> None:
        self.people, self.profile = people, people.profile
        self.is_borrowed = self.profile.is_borrowed_by(people.debate.parliament)
        self._speeches = people.debate.speeches
        self._speakers = [people.speakers.get(speech.speaker) for speech in self._speeches]
        self.speech = 0
        self.speaking: Person | None = None
        self.mentions: list[EarlierMention] = []  # in this speech
        self.unheld_post: Post | None = None  # the last in this speech whose holder is not known
        self.named: set[Person] = set()  # by name, seat or portfolio, and not only through the conversation
        self.welcomed: set[Person] = set()  # named by the chair in opening the debate
        self.last_seen: dict[Person, tuple[int, int]] = {}  # speech and offset of their last mention or turn
        self._last_turn: dict[Person, int] = {}

    def start_speech(self, speech: int) -> None:
        self.speech, self.speaking, self.mentions = speech, self._speakers[speech], []
        self.unheld_post = None
        if self.speaking:
            self.last_seen[self.speaking] = (speech, 0)
            self._last_turn[self.speaking] = speech

    def note(self, person: Person, end: int, explicit: bool, by_office: bool) -> None:
        self.mentions.append(EarlierMention(person, end, by_office))
        self.last_seen[person] = (self.speech, end)
        if explicit:
            self.named.add(person)
            if self.speech == 0 and self.chair_speaks:
                self.welcomed.add(person)

    def recency(self, person: Person) -> tuple[int, int]:
        return self.last_seen.get(person, (-1, 0))

    def just_named(self, position: int, within: int) -> Iterator[EarlierMention]:
        """The mentions of others than the speaker, at most `within` characters back, the latest first."""
        for earlier in reversed(self.mentions):
            if position - earlier.end > within:
                return
            if earlier.person is not self.speaking:
                yield earlier

    def is_in_scene(self, speech: int) -> bool:
        return self._speeches[speech].scene == self._speeches[self.speech].scene

    def others(self, step: int, in_scene: bool = False) -> Iterator[Person]:
        """Who speaks after (1) or before (-1) this speech, the nearest first, without the speaker and the chair."""
        last = min(len(self._speeches), self.speech + LOOK_AROUND) if step > 0 else max(-1, self.speech - LOOK_AROUND)
        for at in range(self.speech + step, last, step):
            if in_scene and not self.is_in_scene(at):
                return
            person = self._speakers[at]
            if person and person is not self.speaking and self._speeches[at].speaker.role is not Role.CHAIR:
                yield person

    def counterpart(self, holders: Collection[Person]) -> Person | None:
        """Which of these the speaker deals with, where one section holds several questions or bills.

        That is whoever speaks between two of the speaker's turns, or else whoever presented the current item.
        """
        for step in -1, 1:
            turn = self._nearest_turn(self.speech, step, holders)
            if turn is not None and self.speaking and self._nearest_turn(turn, step, [self.speaking]) is not None:
                return self._speakers[turn]
        if self._government_opens and (spoke := [each for each in holders if each in self._last_turn]):
            return max(spoke, key=self._last_turn.__getitem__)
        return None

    def _nearest_turn(self, speech: int, step: int, people: Collection[Person]) -> int | None:
        turns = range(speech + step, min(len(self._speeches), max(-1, speech + step * QUESTION_REACH)), step)
        return next((at for at in turns if self._speakers[at] in people), None)

    @cached_property
    def _government_opens(self) -> bool:
        turns = zip(self._speakers, self._speeches, strict=True)
        return next((bool(by.posts) for by, speech in turns if by and speech.speaker.role is not Role.CHAIR), False)

    @property
    def chair_speaks(self) -> bool:
        return self._speeches[self.speech].speaker.role is Role.CHAIR

    def is_responsible(self, person: Person) -> bool:
        """Whether the debate's title names a portfolio of theirs, as that of a budget or a hearing does."""
        whole = (form for post in person.posts for form, fit in post.forms.items() if fit >= PortfolioFit.ALIAS)
        return any(f" {' '.join(form)} " in self._title for form in whole)

    @cached_property
    def answering_departments(self) -> set[Department]:
        return {post.department for each in self.people.speakers.values() for post in each.posts if post.department}

    @cached_property
    def _title(self) -> str:
        return f" {' '.join(self.profile.subjects(self.people.debate.title))} "

    @cached_property
    def floor_time(self) -> Counter[Person | None]:
        """How many characters each person speaks in the whole debate."""
        time: Counter[Person | None] = Counter()
        for person, speech in zip(self._speakers, self._speeches, strict=True):
            time[person] += len(speech.text)
        return time
