"""What a rule concludes about a mention."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from linkers.specialist.members.conversation import Conversation
from linkers.specialist.members.mentions import Mention
from linkers.specialist.members.person import Person


@dataclass(slots=True)
class Finding:
    """It ends the search, even with nobody in it."""

    end: int
    people: Sequence[Person] = ()
    reason: str = ""
    score: float | None = None  # None abstains, with the people as contenders
    explicit: bool = True  # the words say who it is, without the conversation


Rule = Callable[[Mention, Conversation], Finding | None]


def one_of(end: int, people: Sequence[Person], reason: str, score: float, doubt: str) -> Finding:
    """A link if there is a single person, and else an abstention."""
    return Finding(end, people, reason, score) if len(people) == 1 else Finding(end, people, doubt)
