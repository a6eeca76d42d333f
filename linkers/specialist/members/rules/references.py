"""Rules for mentions such as "the hon. Gentleman", which only the turns of the conversation explain."""

from linkers.register.names import may_abbreviate
from linkers.specialist.members.conversation import Conversation
from linkers.specialist.members.mentions import LOOK_BACK, Mention, cue_at
from linkers.specialist.members.person import Person
from linkers.specialist.members.rules.common import Decision, inferred, is_definite

NAMED_REACH = 2000  # characters in which someone named is still the subject
ASIDE_REACH = 500  # the same for someone who takes no part, when there is a speaker to answer
ANSWER_REACH = 1500  # characters at the start of a speech that answer the one before
CLOSING = 120  # characters at the end of a speech in which the speaker gives way


def by_turn(mention: Mention, context: Conversation) -> Decision | None:
    """Whoever was just named, is being given way to, or is being answered."""
    profile, text = context.profile, mention.text
    if not is_definite(mention, profile):
        return None
    if _is_named_next(mention, context):
        return Decision(mention.end)
    before = text[max(0, mention.start - LOOK_BACK) : mention.start].lower()
    if len(text) - mention.end <= CLOSING and any(phrase in before for phrase in profile.words.giving_way):
        following = next(context.others(1), None)
        if following and _fits(following, mention, context):
            return inferred(mention, following, "speaks next, after being given way to", 0.8)
        return Decision(mention.end)
    answered = next(context.others(-1), None)
    is_answering = answered is not None and _fits(answered, mention, context)
    for earlier in context.just_named(mention.start, NAMED_REACH):
        person = earlier.person
        is_aside = (
            is_answering
            and not person.speaks
            and mention.start - earlier.end > (0 if earlier.by_office else ASIDE_REACH)
        )
        if not is_aside and _fits(person, mention, context):
            return inferred(mention, person, "was just named", 0.8)
    if (
        answered
        and is_answering
        and (mention.start <= ANSWER_REACH or context.is_in_scene(context.recency(answered)[0]))
    ):
        return inferred(mention, answered, "is being answered", 0.85)
    contenders = [each for each in dict.fromkeys(context.others(-1)) if each.may_be(mention.cue.gender)]
    return Decision(mention.end, contenders, "nobody who fits was just named or is being answered")


def _is_named_next(mention: Mention, context: Conversation) -> bool:
    """As in "my hon. Friend the Minister" and "the noble Lord, Lord Vale", where the second half is linked."""
    text, end = mention.text, mention.end
    if text.startswith(", ", end):
        return text[end + 2 : end + 3].isupper() and cue_at(text, end + 2, context.profile)
    return text.startswith(" ", end) and cue_at(text, end + 1, context.profile)


def _fits(person: Person, mention: Mention, context: Conversation) -> bool:
    """Two members of one government are on one side, whatever their parties."""
    if not person.may_be(mention.cue.gender):
        return False
    speaker = context.speaking
    if not (mention.cue.side and speaker and speaker.party and person.party) or context.chair_speaks:
        return True
    same_party = may_abbreviate(speaker.party, person.party)
    if mention.cue.side == "other":
        return not same_party
    return same_party or context.people.are_in_coalition(speaker, person)
