"""Register terms from debates: everyone who speaks or attends held their office on that day."""

import datetime
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import quote

from linkers.debate import GOVERNMENT_ROLES, STAND_IN, Debate, House, Role, Speaker
from linkers.readers.offices import MEMBER_FOR
from linkers.register.names import first_name, words
from linkers.register.term import LONGEST_ABSENCE, Term


class Sighting(NamedTuple):
    """A speaker or attendee, seen in a house on a day."""

    speaker: Speaker
    day: datetime.date
    house: House
    parliament: str


def terms_from_debates(debates: Iterable[Debate], source: str) -> list[Term]:
    sightings = (
        Sighting(speaker, debate.date, debate.house, debate.parliament)
        for debate in debates
        if debate.date
        for speaker in (*debate.speakers, *debate.attendees)
    )
    return stretches(sightings, source)


def stretches(sightings: Iterable[Sighting], source: str) -> list[Term]:
    """A term for each unbroken period in which someone is seen in one office. The input's order plays no part."""
    careers: dict[tuple[str, bool], dict[datetime.date, set[Term]]] = {}
    for sighting in sightings:
        if office := _office(sighting, source):
            # A member takes the chair now and then, which does not interrupt being a member.
            days = careers.setdefault((office.uri, office.role is Role.CHAIR), {})
            days.setdefault(sighting.day, set()).add(office)
    return sorted((term for days in careers.values() for term in _unbroken_terms(days)), key=Term.sort_key)


def _office(sighting: Sighting, source: str) -> Term | None:
    speaker = sighting.speaker
    uri = speaker.uri or _stand_in(sighting)
    if not (uri and speaker.name):
        return None
    return Term(
        uri=uri,
        name=speaker.name,
        surname=speaker.surname,
        role=speaker.role,
        house=House.UNKNOWN if speaker.role in GOVERNMENT_ROLES else sighting.house,
        party=speaker.party,
        portfolio=speaker.portfolio,
        constituency=speaker.address.removeprefix(MEMBER_FOR) if speaker.address.startswith(MEMBER_FOR) else "",
        same_as=speaker.same_as,
        source=source,
        is_seen=True,
        parliament=sighting.parliament,
    )


def _stand_in(sighting: Sighting) -> str:
    """An identifier for an office holder who has only a full name. It holds for a year, and merging joins the years."""
    speaker = sighting.speaker
    if not (speaker.role and first_name(speaker.name, speaker.surname)):
        return ""
    name, party = (quote("-".join(words(text))) for text in (speaker.name, speaker.party))
    return STAND_IN + ":".join(filter(None, [sighting.parliament, str(sighting.day.year), name, party]))


def _unbroken_terms(days: dict[datetime.date, set[Term]]) -> Iterator[Term]:
    running: dict[Term, datetime.date] = {}
    previous = datetime.date.min
    for day in sorted(days):
        for office in list(running):
            if office not in days[day] or day - previous > LONGEST_ABSENCE:
                yield replace(office, start=running.pop(office), end=previous)
        running = dict.fromkeys(days[day], day) | running
        previous = day
    yield from (replace(office, start=start, end=previous) for office, start in running.items())
