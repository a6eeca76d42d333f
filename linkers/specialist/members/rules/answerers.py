"""Mentions by an office alone, where the conversation says which of its holders is meant."""

import re
from collections import Counter
from itertools import chain, islice

from linkers.register.matching import narrow
from linkers.register.names import passage_words
from linkers.specialist.members.conversation import Conversation
from linkers.specialist.members.mentions import Mention
from linkers.specialist.members.person import Person, Standing
from linkers.specialist.members.posts import Rank
from linkers.specialist.members.rules.finding import Finding
from linkers.specialist.members.rules.wording import is_definite
from linkers.specialist.profiles.profile import Office

ABSENT_REACH = 200  # characters in which someone absent goes before those who answer
SPEECH_REACH = 3000
TOPIC_REACH = 300
SHORTEST_TOPIC = 5  # letters
LEAD_SHARE = 2 / 3  # of the floor time of those who answer

_SENTENCE_END = re.compile(r"[.?!\n]|$")


def by_last_mention(mention: Mention, talk: Conversation) -> Finding | None:
    """The paper's rule: the speaker who holds the office, or the last mentioned of several."""
    office = mention.cue.office
    if not (office and is_definite(mention, talk.cast.profile)):
        return None
    speakers = [person for person in talk.cast.holders(office) if person.speaks]
    if len(speakers) == 1:
        return _found(mention, speakers[0], "the only speaker with this office", 0.9)
    if heard := [person for person in speakers if person in talk.last_heard]:
        return _found(mention, max(heard, key=talk.recency), "the last mentioned speaker with this office", 0.7)
    return Finding(mention.end, speakers, "several speakers hold this office, and none was mentioned yet")


def by_conversation(mention: Mention, talk: Conversation) -> Finding | None:
    """Whoever was just named, or else whoever answers in this part of the debate."""
    office = mention.cue.office
    if not (office and is_definite(mention, talk.cast.profile)):
        return None
    speakers = talk.cast.answering(office)
    others = [person for person in speakers if person is not talk.speaking]
    if absent := _absent_just_named(mention, office, others, talk):
        return _found(mention, absent, "holds this office and was just named", 0.75)
    if len(others) > 1:
        return _one_of_several(mention, office, others, talk)
    if others:
        return _found(mention, others[0], "the only speaker with this office who can be meant", 0.9)
    if speakers:
        return _found(mention, speakers[0], "the only speaker with this office, of themselves", 0.7)
    return _one_who_is_silent(mention, office, talk)


def _found(mention: Mention, person: Person, reason: str, score: float) -> Finding:
    return Finding(mention.end, [person], reason, score, explicit=False)


def _absent_just_named(mention: Mention, office: Office, answering: list[Person], talk: Conversation) -> Person | None:
    """Questions go to those who answer, and so does a sentence that has just set them against the absent one."""
    text = mention.text
    named = (each for each in talk.just_named(mention.start, SPEECH_REACH) if each.person.rank(office) is not None)
    absent = next(named, None)
    if not absent or absent.person.speaks or (answering and not absent.by_office):
        return None
    between = text[absent.end : mention.start]
    if not answering and not (talk.speaking and talk.speaking.rank(office) is not None):
        return absent.person
    end = _SENTENCE_END.search(text, mention.end)
    if "\n" in between or not end or end[0] == "?":
        return None
    sentence = passage_words(between.rpartition(". ")[2] + text[mention.start : end.start()])
    if len(between) <= 2 * ABSENT_REACH and not talk.cast.profile.looking_back.isdisjoint(sentence):
        return absent.person
    set_against = any(each.person.speaks and absent.end - each.end <= ABSENT_REACH for each in named)
    return absent.person if len(between) <= ABSENT_REACH and not set_against else None


def _one_of_several(mention: Mention, office: Office, speakers: list[Person], talk: Conversation) -> Finding:
    for naming in talk.just_named(mention.start, SPEECH_REACH):
        if naming.person in speakers and naming.person.rank(office) is not Rank.RARELY:
            return _found(mention, naming.person, "the speaker with this office who was last named", 0.85)
    after, before = list(talk.others(1, in_scene=True)), list(talk.others(-1, in_scene=True))
    for person in chain(after[:1], before, after):
        if person in speakers:
            return _found(mention, person, "holds this office and answers in this scene", 0.85)
    usual = narrow(speakers, lambda person: person.rank(office) is not Rank.RARELY)
    if len(concerned := _concerned(mention, usual, talk)) == 1:
        return _found(mention, concerned[0], "holds this office, with the portfolio that is talked of", 0.7)
    lead = max(usual, key=talk.floor_time.__getitem__)
    if talk.floor_time[lead] >= LEAD_SHARE * sum(map(talk.floor_time.__getitem__, usual)):
        return _found(mention, lead, "holds this office and gives most of the answers", 0.7)
    for person in islice(talk.others(1), 1):
        if person in speakers:
            return _found(mention, person, "holds this office and speaks next", 0.7)
    return Finding(mention.end, speakers, "several speakers hold this office, and nothing tells them apart")


def _concerned(mention: Mention, speakers: list[Person], talk: Conversation) -> list[Person]:
    """Those with a subject in their portfolio that the words around the mention have, and the others lack."""
    around = " ".join(passage_words(mention.text[max(0, mention.start - TOPIC_REACH) : mention.end + TOPIC_REACH]))
    subjects = {
        person: {word for post in person.posts for word in talk.cast.profile.subjects(post.portfolio)}
        for person in speakers
    }
    holders = Counter(chain(*subjects.values()))
    telling = {word for word, count in holders.items() if count == 1 and len(word) >= SHORTEST_TOPIC and word in around}
    return [person for person in speakers if subjects[person] & telling]


def _one_who_is_silent(mention: Mention, office: Office, talk: Conversation) -> Finding:
    """Nobody with the office speaks: the answer comes on another day, or from a colleague."""
    holders = [person for person in talk.cast.holders(office) if not person.is_premier]
    named = sorted((each for each in holders if each in talk.named), key=talk.recency, reverse=True)
    if named and talk.is_in_scene(talk.recency(named[0])[0]):
        return _found(mention, named[0], "holds this office and was named in this scene", 0.75)
    if len(welcomed := [person for person in named if person in talk.welcomed]) == 1:
        return _found(mention, welcomed[0], "holds this office and was welcomed by the chair", 0.75)
    departments = {post.department for each in talk.cast.speakers.values() for post in each.posts if post.department}
    colleagues = [each for each in holders if any(post.department in departments for post in each.posts)]
    colleagues = narrow(colleagues, lambda person: not any(post.is_junior for post in person.posts))
    if len(colleagues) == len(departments) == 1:
        return _found(mention, colleagues[0], "holds this office in the department that answers", 0.7)
    present = [person for person in holders if person.standing is Standing.ATTENDS]
    near = list(dict.fromkeys([*named, *colleagues, *present]))
    return Finding(mention.end, near, "nobody with this office speaks in this debate")
