"""What the rules share: their result, and tests of the words around a mention."""

from collections.abc import Sequence
from dataclasses import dataclass

from linkers.specialist.members.mentions import Mention
from linkers.specialist.members.person import Person
from linkers.specialist.profiles.profile import Profile

_OPENING_MARKS = "\"'‘“„(—«¿¡"


@dataclass(slots=True)
class Decision:
    """Whom a mention means, and where it ends. No later rule is tried, even if `people` is empty."""

    end: int
    people: Sequence[Person] = ()
    reason: str = ""
    score: float | None = None  # None abstains, with the people as contenders
    explicit: bool = True  # the words say who it is, without the conversation
    by_name: bool = False  # the mention holds a name


def inferred(mention: Mention, person: Person, reason: str, score: float) -> Decision:
    """A link that rests on the conversation, not on the words of the mention."""
    return Decision(mention.end, [person], reason, score, explicit=False)


def one_of(end: int, people: Sequence[Person], reason: str, score: float, doubt: str) -> Decision:
    """A link if there is a single person, and else an abstention."""
    return Decision(end, people, reason, score) if len(people) == 1 else Decision(end, people, doubt)


def word_before(mention: Mention, profile: Profile) -> str:
    """The last word that is not a modifier, in lower case."""
    if mention.previous_word is None:
        mention.previous_word = _word_before(mention, profile)
    return mention.previous_word


def _word_before(mention: Mention, profile: Profile) -> str:
    for word in reversed(mention.words_before()):
        if word in profile.words.determiners and word not in profile.words.modifiers:  # by far the commonest case
            return word
        word = word.lower().removesuffix("-").replace("—", "-").rpartition("-")[2].lstrip(_OPENING_MARKS)
        word = word.replace("’", "'")
        word = profile.as_listed(word if word.endswith("'") else word.rpartition("'")[2])  # "l'ancien"
        if word not in profile.words.modifiers:
            return word
    return ""


def is_former(mention: Mention, profile: Profile) -> bool:
    word = word_before(mention, profile)
    return word in profile.words.former or word in profile.words.previous


def is_definite(mention: Mention, profile: Profile) -> bool:
    """Whether one current holder is meant: "the minister", but not "a minister" or "the former minister"."""
    if mention.text.startswith("-", mention.end):
        return False
    word, lists = word_before(mention, profile), profile.words
    if word in lists.determiners or mention.is_addressed:
        return True
    if mention.cue.definite or (profile.offices_alone and mention.cue.office):
        return not any(word in each for each in (lists.indefinite, lists.former, lists.previous, lists.shadow))
    return is_vocative(mention, profile)


def starts_sentence(text: str, start: int) -> bool:
    return text[max(0, start - 3) : start].rstrip(" " + _OPENING_MARKS)[-1:] in ".?!:\n"


def is_vocative(mention: Mention, profile: Profile) -> bool:
    """Whether the office addresses someone: it is a clause of its own, or follows a form of address."""
    text, start = mention.text, mention.start
    after = text[mention.end : mention.end + 1]
    if starts_sentence(text, start):
        return after == ","
    return (text[start - 2 : start] == ", " and after in ".?!,:;") or bool(
        profile.addresses.genders.get(word_before(mention, profile))
    )
