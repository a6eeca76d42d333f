"""Mentions by constituency: "the hon. Member for Z"."""

from linkers.register.matching import narrow
from linkers.register.names import words
from linkers.specialist.members.conversation import Conversation
from linkers.specialist.members.mentions import BRACKETS, Mention, Reading, capitalised_run, phrases_at
from linkers.specialist.members.person import LIST_LAG_DAYS, days_after
from linkers.specialist.members.register_index import Holding
from linkers.specialist.members.rules.finding import Finding, one_of
from linkers.specialist.members.rules.wording import is_former

_SEVERAL = "several members fit this constituency"


def by_seat(mention: Mention, talk: Conversation) -> Finding | None:
    """Whoever sits for the constituency on that day. The name that editors add in brackets is part of the mention."""
    finding = _member(mention, talk)
    brackets = finding and finding.score and BRACKETS.match(mention.text, finding.end)
    if finding and brackets and set(words(brackets[0])) & set(words(finding.people[0].name)):
        finding.end = brackets.end()
    return finding


def _member(mention: Mention, talk: Conversation) -> Finding | None:
    cast, day = talk.cast, talk.cast.debate.date
    position = mention.end + (mention.end > mention.start)
    phrases = phrases_at(mention.text, position, cast.profile, origin=position)
    readings = [reading for reading in phrases if reading.capitalised]
    if not (day and readings and any(map(str.isupper, mention.text[position : position + 5]))):
        return None
    known = [(each, terms) for each in readings if (terms := cast.roll.seats.get(cast.roll.seat_key(each.words)))]
    if known and is_former(mention, cast.profile):
        return _predecessor(position + known[0][0].length, known[0][1], talk)
    for reading, terms in known:
        if members := [cast.known(record) for record, term in terms if term.covers(day)]:
            members = narrow(list(dict.fromkeys(members)), lambda person: person.speaks)
            return one_of(position + reading.length, members, "sits for this constituency on that day", 0.98, _SEVERAL)
    for reading, terms in known[:1]:
        record, term = min(terms, key=lambda holding: abs(days_after(holding[1], day)))
        if cast.known(record).speaks or abs(days_after(term, day)) <= LIST_LAG_DAYS:
            reason = "sits for this constituency around that day"
            return Finding(position + reading.length, [cast.known(record)], reason, 0.8)
    return _by_part(position, capitalised_run(phrases), talk) if mention.end > mention.start else None


def _predecessor(end: int, terms: list[Holding], talk: Conversation) -> Finding:
    day = talk.cast.debate.date
    sitting = {record for record, term in terms if day and term.covers(day)}
    gaps = {record: gap for record, term in terms if day and (gap := days_after(term, day)) > 0}
    past = sorted((record for record in gaps if record not in sitting), key=gaps.__getitem__)
    return one_of(end, [talk.cast.known(each) for each in past[:1]], "the last to sit for it before", 0.75, _SEVERAL)


def _by_part(position: int, name: Reading, talk: Conversation) -> Finding:
    """Speakers shorten long names, and lists spell them in their own way."""
    day, said = talk.cast.debate.date, set(name.words)
    terms = [holding for key, terms in talk.cast.roll.seats.items() if said.issubset(key) for holding in terms]
    members = [*dict.fromkeys(talk.cast.known(record) for record, term in terms if day and term.covers(day))]
    members = narrow(members, lambda person: person.speaks or person in talk.named)
    return one_of(position + name.length, members, "sits for a constituency of this name", 0.85, _SEVERAL)
