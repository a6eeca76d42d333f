"""Rules for a mention by constituency: "the hon. Member for Z"."""

from linkers.register.matching import narrow
from linkers.register.names import words
from linkers.specialist.members.conversation import Conversation
from linkers.specialist.members.mentions import BRACKETS, Mention, Reading, capitalised_run, phrases_at
from linkers.specialist.members.person import LIST_LAG_DAYS
from linkers.specialist.members.register_index import Holding
from linkers.specialist.members.rules.common import Decision, is_former, one_of

_SEVERAL = "several members fit this constituency"


def by_seat(mention: Mention, context: Conversation) -> Decision | None:
    """Whoever sits for the constituency on that day. The name that editors add in brackets is part of the mention."""
    decision = _member(mention, context)
    brackets = decision and decision.score and BRACKETS.match(mention.text, decision.end)
    if decision and brackets and set(words(brackets[0])) & set(words(decision.people[0].name)):
        decision.end = brackets.end()
    return decision


def _member(mention: Mention, context: Conversation) -> Decision | None:
    people, day = context.people, context.people.debate.date
    position = mention.end + (mention.end > mention.start)
    phrases = phrases_at(mention.text, position, people.profile, origin=position)
    readings = [reading for reading in phrases if reading.capitalised]
    if not (day and readings and any(map(str.isupper, mention.text[position : position + 5]))):
        return None
    known = [(each, terms) for each in readings if (terms := people.index.seats.get(people.index.seat_key(each.words)))]
    if known and is_former(mention, people.profile):
        return _predecessor(position + known[0][0].length, known[0][1], context)
    for reading, terms in known:
        if members := [people.known(record) for record, term in terms if term.covers(day)]:
            members = narrow(list(dict.fromkeys(members)), lambda person: person.speaks)
            return one_of(position + reading.length, members, "sits for this constituency on that day", 0.98, _SEVERAL)
    for reading, terms in known[:1]:
        record, term = min(terms, key=lambda held: abs(held.term.days_before(day)))
        if people.known(record).speaks or abs(term.days_before(day)) <= LIST_LAG_DAYS:
            reason = "sits for this constituency around that day"
            return Decision(position + reading.length, [people.known(record)], reason, 0.8)
    return _by_part(position, capitalised_run(phrases), context) if mention.end > mention.start else None


def _predecessor(end: int, terms: list[Holding], context: Conversation) -> Decision:
    day = context.people.debate.date
    sitting = {record for record, term in terms if day and term.covers(day)}
    gaps = {record: gap for record, term in terms if day and (gap := term.days_before(day)) > 0}
    past = sorted((record for record in gaps if record not in sitting), key=gaps.__getitem__)
    return one_of(
        end, [context.people.known(each) for each in past[:1]], "the last to sit for it before", 0.75, _SEVERAL
    )


def _by_part(position: int, name: Reading, context: Conversation) -> Decision:
    """Match part of a constituency's name, since speakers shorten long ones and registers spell them differently."""
    day, said = context.people.debate.date, set(name.words)
    terms = [held for key, terms in context.people.index.seats.items() if said.issubset(key) for held in terms]
    members = [*dict.fromkeys(context.people.known(record) for record, term in terms if day and term.covers(day))]
    members = narrow(members, lambda person: person.speaks or person in context.named)
    return one_of(position + name.length, members, "sits for a constituency of this name", 0.85, _SEVERAL)
