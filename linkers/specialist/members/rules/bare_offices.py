"""Rules for an office without a portfolio ("the minister"), where the conversation shows which holder is meant."""

import re
from collections import Counter
from itertools import chain, islice

from linkers.register.matching import narrow
from linkers.register.names import passage_words
from linkers.specialist.members.conversation import SPEECH_REACH, Conversation
from linkers.specialist.members.mentions import Mention
from linkers.specialist.members.person import Person, Proximity
from linkers.specialist.members.rules.common import Decision, inferred, is_definite
from linkers.specialist.posts import Rank
from linkers.specialist.profiles.profile import Office

ABSENT_REACH = 200  # characters in which an absent holder who was just named is preferred to those who answer
TOPIC_REACH = 300  # characters on each side of a mention
TURNS_BACK = 4  # in which the last named of several absent holders is still the subject
MANY_ANSWER = 3  # holders who speak in one section, which then is a series of questions or bills
SHORTEST_TOPIC = 5  # letters
LEAD_SHARE = 2 / 3  # of the floor time of those who answer

_SENTENCE_END = re.compile(r"[.?!\n]|$")


def by_last_mention(mention: Mention, context: Conversation) -> Decision | None:
    """The paper's rule: the speaker who holds the office, or the last mentioned of several."""
    office = mention.cue.office
    if not (office and is_definite(mention, context.profile)):
        return None
    speakers = [person for person in context.people.holders(office) if person.speaks]
    if len(speakers) == 1:
        return inferred(mention, speakers[0], "the only speaker with this office", 0.9)
    if seen := [person for person in speakers if person in context.last_seen]:
        return inferred(mention, max(seen, key=context.recency), "the last mentioned speaker with this office", 0.7)
    return Decision(mention.end, speakers, "several speakers hold this office, and none was mentioned yet")


def by_conversation(mention: Mention, context: Conversation) -> Decision | None:
    """Whoever was just named, or else whoever answers in this part of the debate."""
    office = mention.cue.office
    if not (office and is_definite(mention, context.profile)):
        return None
    speakers = context.people.answering(office)
    if mention.cue.gender:
        speakers = [person for person in speakers if person.may_be(mention.cue.gender)]
    others = [person for person in speakers if person is not context.speaking]
    if absent := _absent_just_named(mention, office, others, context):
        return inferred(mention, absent, "holds this office and was just named", 0.75)
    if len(others) > 1:
        return _one_of_several(mention, office, others, context)
    if others:
        return inferred(mention, others[0], "the only speaker with this office who can be meant", 0.9)
    if speakers:
        return inferred(mention, speakers[0], "the only speaker with this office, of themselves", 0.7)
    return _silent_holder(mention, office, context)


def _absent_just_named(
    mention: Mention, office: Office, answering: list[Person], context: Conversation
) -> Person | None:
    """A holder who does not speak but was just named, unless this is a question or contrasts them with a speaker."""
    if not context.mentions:
        return None
    text = mention.text
    named = (
        each
        for each in context.just_named(mention.start, SPEECH_REACH)
        if context.people.goes_by(each.person, office) and each.person.may_be(mention.cue.gender)
    )
    absent = next(named, None)
    if not absent or absent.person.speaks or (answering and not absent.by_office):
        return None
    between = text[absent.end : mention.start]
    if not answering and not (context.speaking and context.speaking.rank(office) is not None):
        return absent.person
    end = _SENTENCE_END.search(text, mention.end)
    if "\n" in between or not end or end[0] == "?":
        return None
    sentence = passage_words(between.rpartition(". ")[2] + text[mention.start : end.start()])
    if len(between) <= 2 * ABSENT_REACH and not context.profile.words.looking_back.isdisjoint(sentence):
        return absent.person
    is_contrasted = any(each.person.speaks and absent.end - each.end <= ABSENT_REACH for each in named)
    return absent.person if len(between) <= ABSENT_REACH and not is_contrasted else None


def _one_of_several(mention: Mention, office: Office, speakers: list[Person], context: Conversation) -> Decision:
    for earlier in context.just_named(mention.start, SPEECH_REACH):
        if earlier.person in speakers and earlier.person.rank(office) is not Rank.RARELY:
            return inferred(mention, earlier.person, "the speaker with this office who was last named", 0.85)
    after, before = context.others(1, in_scene=True), context.others(-1, in_scene=True)
    for person in chain(islice(after, 1), before, after):
        if person in speakers:
            return inferred(mention, person, "holds this office and answers in this scene", 0.85)
    usual = narrow(speakers, lambda person: person.rank(office) is not Rank.RARELY)
    counterpart = context.counterpart(usual)
    in_turn = counterpart and inferred(mention, counterpart, "holds this office and deals with this speaker", 0.75)
    if in_turn and sum(each.rank(office) is Rank.OWN for each in context.people.answering(office)) >= MANY_ANSWER:
        return in_turn
    if len(on_topic := _by_topic(mention, usual, context)) == 1:
        return inferred(mention, on_topic[0], "holds this office, with the portfolio that is talked of", 0.7)
    lead = max(usual, key=context.floor_time.__getitem__)
    rivals = {*usual, *(each for each in context.people.holders(office) if each.rank(office) is Rank.OWN)}
    if context.floor_time[lead] >= LEAD_SHARE * sum(map(context.floor_time.__getitem__, rivals)):
        return inferred(mention, lead, "holds this office and gives most of the answers", 0.7)
    if in_turn:
        return in_turn
    for person in islice(context.others(1), 1):
        if person in speakers:
            return inferred(mention, person, "holds this office and speaks next", 0.7)
    return Decision(mention.end, speakers, "several speakers hold this office, and nothing tells them apart")


def _by_topic(mention: Mention, speakers: list[Person], context: Conversation) -> list[Person]:
    """The speakers whose portfolio has a word that occurs near the mention and is in no other speaker's portfolio."""
    around = " ".join(passage_words(mention.text[max(0, mention.start - TOPIC_REACH) : mention.end + TOPIC_REACH]))
    subjects = {
        person: {word for post in person.posts for word in context.profile.subjects(post.portfolio)}
        for person in speakers
    }
    holders = Counter(chain(*subjects.values()))
    distinctive = {
        word for word, count in holders.items() if count == 1 and len(word) >= SHORTEST_TOPIC and word in around
    }
    return [person for person in speakers if subjects[person] & distinctive]


def _silent_holder(mention: Mention, office: Office, context: Conversation) -> Decision:
    """Nobody with the office speaks: the answer comes on another day, or from a colleague."""
    holders = [
        each for each in context.people.holders(office, mention.cue.gender) if context.people.goes_by(each, office)
    ]
    named = sorted((each for each in holders if each in context.named), key=context.recency, reverse=True)
    last_named = context.recency(named[0])[0] if named else 0
    if named and context.is_in_scene(last_named) and (len(named) == 1 or context.speech - last_named <= TURNS_BACK):
        return inferred(mention, named[0], "holds this office and was named in this scene", 0.75)
    if len(welcomed := [person for person in named if person in context.welcomed]) == 1:
        return inferred(mention, welcomed[0], "holds this office and was welcomed by the chair", 0.75)
    departments = context.answering_departments
    colleagues = [each for each in holders if any(post.department in departments for post in each.posts)]
    colleagues = narrow(colleagues, lambda person: not any(post.is_junior for post in person.posts))
    if len(colleagues) == len(departments) == 1:
        return inferred(mention, colleagues[0], "holds this office in the department that answers", 0.7)
    if len(responsible := [each for each in holders if context.is_responsible(each)]) == 1 and not named:
        return inferred(mention, responsible[0], "holds this office in the department that the title names", 0.7)
    present = [person for person in holders if person.proximity is Proximity.ATTENDS]
    near = list(dict.fromkeys([*named, *colleagues, *present]))
    return Decision(mention.end, near, "nobody with this office speaks in this debate")
