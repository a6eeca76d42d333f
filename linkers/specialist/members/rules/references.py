"""Mentions such as "the hon. Gentleman", which only the turns of the conversation explain."""

from linkers.register.names import may_abbreviate
from linkers.specialist.members.conversation import Conversation
from linkers.specialist.members.mentions import LOOK_BACK, Mention, cue_at
from linkers.specialist.members.person import Person
from linkers.specialist.members.rules.finding import Finding
from linkers.specialist.members.rules.wording import is_definite

NAMED_REACH = 2000  # characters in which someone named is still the subject
ASIDE_REACH = 500  # the same for someone who takes no part, when there is a speaker to answer
ANSWER_REACH = 1500  # characters at the start of a speech that answer the one before
CLOSING = 120  # characters at the end of a speech in which the speaker gives way


def by_turn(mention: Mention, talk: Conversation) -> Finding | None:
    """Whoever was just named, is being given way to, or is being answered."""
    profile, text = talk.cast.profile, mention.text
    if not is_definite(mention, profile):
        return None
    if _is_named_next(mention, talk):
        return Finding(mention.end)
    before = text[max(0, mention.start - LOOK_BACK) : mention.start].lower()
    if len(text) - mention.end <= CLOSING and any(phrase in before for phrase in profile.giving_way):
        following = next(talk.others(1), None)
        if following and _fits(following, mention, talk):
            return Finding(mention.end, [following], "speaks next, after being given way to", 0.8, explicit=False)
        return Finding(mention.end)
    answered = next(talk.others(-1), None)
    is_answering = answered is not None and _fits(answered, mention, talk)
    for naming in talk.just_named(mention.start, NAMED_REACH):
        person = naming.person
        is_aside = (
            is_answering and not person.speaks and mention.start - naming.end > (0 if naming.by_office else ASIDE_REACH)
        )
        if not is_aside and _fits(person, mention, talk):
            return Finding(mention.end, [person], "was just named", 0.8, explicit=False)
    if answered and is_answering and (mention.start <= ANSWER_REACH or talk.is_in_scene(talk.recency(answered)[0])):
        return Finding(mention.end, [answered], "is being answered", 0.85, explicit=False)
    earlier = [each for each in dict.fromkeys(talk.others(-1)) if each.may_be(mention.cue.gender)]
    return Finding(mention.end, earlier, "nobody who fits was just named or is being answered")


def _is_named_next(mention: Mention, talk: Conversation) -> bool:
    """As in "my hon. Friend the Minister" and "the noble Lord, Lord Vale", where the second half is linked."""
    text, end = mention.text, mention.end
    if text.startswith(", ", end):
        return text[end + 2 : end + 3].isupper() and cue_at(text, end + 2, talk.cast.profile)
    return text.startswith(" ", end) and cue_at(text, end + 1, talk.cast.profile)


def _fits(person: Person, mention: Mention, talk: Conversation) -> bool:
    """Two members of one government are on one side, whatever their parties."""
    if not person.may_be(mention.cue.gender):
        return False
    speaker = talk.speaking
    if not (mention.cue.side and speaker and speaker.party and person.party) or talk.chair_speaks:
        return True
    same_party = may_abbreviate(speaker.party, person.party)
    if mention.cue.side == "other":
        return not same_party
    return same_party or talk.cast.are_in_coalition(speaker, person)
