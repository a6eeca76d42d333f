"""What the words around a mention say about it."""

from linkers.specialist.members.mentions import Mention
from linkers.specialist.profiles.profile import Profile

_OPENING_MARKS = "\"'‘“„(—"


def word_before(mention: Mention, profile: Profile) -> str:
    """The last word that is not a modifier, in lower case."""
    for word in reversed(mention.words_before()):
        word = word.lower().removesuffix("-").replace("—", "-").rpartition("-")[2].lstrip(_OPENING_MARKS)
        if word not in profile.modifiers:
            return word
    return ""


def is_former(mention: Mention, profile: Profile) -> bool:
    return word_before(mention, profile) in profile.former


def is_definite(mention: Mention, profile: Profile) -> bool:
    """One present holder is meant: not any, a former or a foreign one, and not the first half of a compound."""
    if mention.text.startswith("-", mention.end):
        return False
    return word_before(mention, profile) in profile.determiners or _is_a_call(mention, profile)


def starts_sentence(text: str, start: int) -> bool:
    return text[max(0, start - 3) : start].rstrip(" " + _OPENING_MARKS)[-1:] in ".?!:\n"


def _is_a_call(mention: Mention, profile: Profile) -> bool:
    """The office is a clause of its own, or follows a form of address."""
    text, start = mention.text, mention.start
    after = text[mention.end : mention.end + 1]
    if starts_sentence(text, start):
        return after == ","
    return (text[start - 2 : start] == ", " and after in ".?!,") or bool(
        profile.addresses.get(word_before(mention, profile))
    )
