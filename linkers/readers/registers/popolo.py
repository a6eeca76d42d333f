"""Popolo JSON, as mySociety's parlparse and EveryPolitician publish it."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from linkers.debate import House, Role, one_line
from linkers.errors import as_bad_file
from linkers.identity import WIKIDATA, canonical, wikipedia_page
from linkers.readers.files.cells import keyword
from linkers.readers.files.dates import FIRST_DAY, LAST_DAY, day_comes_first, read_period
from linkers.readers.files.text import decode, parse_json
from linkers.readers.offices import MEMBERS, in_government
from linkers.register.names import words
from linkers.register.term import Term

PopoloObject = dict[str, Any]

_START = re.compile(r'\s*\{.*?"(?:persons|memberships|organizations|posts|areas)"\s*:\s*\[', re.S)
_PUBLIC_WHIP = re.compile(r"uk\.org\.publicwhip/(person|member|lord)/(\d+)")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)
_GLOBAL_ID = re.compile(r"https?://|urn:|[\w-]+(\.[\w-]+)+/")
_OPEN_END = "9999"

_PARTY_KINDS = ("party", "political party", "faction", "parliamentary group")
# What lists put in the place of a party.
_NO_PARTY = re.compile(r"independent|unknown|none|other|(deputy )?speaker|crossbench|non-affiliated|bishop", re.I)
_CHAMBER_KINDS = ("legislature", "parliament", "chamber", "lower", "upper", "lower house", "upper house")
_UPPER = re.compile(r"\b(upper|lords|senate|senaat|seanad|eerste kamer)\b", re.I)
_LOWER = re.compile(r"\b(lower|unicameral|commons|house of representatives|chamber of deputies|tweede kamer)\b", re.I)
_SEAT = re.compile(
    r"member of (the )?\w* ?(parliament|assembly|senedd)"
    r"|^(peer|bishop|senator|deputy|representative|mp|td|lid|kamerlid)$",
    re.I,
)
_CHAIR = re.compile(r"(the )?(lord )?speaker( of the house.*)?|chair(man|person)?|president|voorzitter", re.I)
_MINISTER = re.compile(
    r"\b(minister|secretary|staatssecretaris|chancellor|(attorney|solicitor|advocate|paymaster).general"
    r"|leader of the house|lord privy seal|president of the council)",
    re.I,
)
_SHADOW = re.compile(r"shadow ", re.I)
_NOT_IN_GOVERNMENT = re.compile(r"shadow|opposition|spokes|\bpps\b|private secretary|\bparty\b|committee", re.I)
_BARE_OFFICE = re.compile(
    r"(the )?(minister|(secretary|minister) of state|parliamentary (under.)?secretary( of state)?)", re.I
)


def is_popolo(head: str) -> bool:
    return _START.match(head) is not None


def read_popolo(path: Path) -> list[Term]:
    """Seats, government posts and parties. Committees and the opposition's posts are left out."""
    document = parse_json(decode(path.read_bytes(), path), path)
    with as_bad_file(path):
        return [replace(term, source=path.name) for term in dict.fromkeys(_Popolo(document).terms())]


class _Popolo:
    def __init__(self, document: PopoloObject) -> None:
        self._document = document
        self._persons, self._organisations, self._posts, self._areas, self._events = (
            {_text(entry, "id"): entry for entry in _entries(document, name) if _text(entry, "id")}
            for name in ("persons", "organizations", "posts", "areas", "events")
        )

    def terms(self) -> Iterator[Term]:
        memberships: dict[str, list[PopoloObject]] = {
            id: _entries(each, "memberships") for id, each in self._persons.items()
        }
        for membership in _entries(self._document, "memberships"):
            memberships.setdefault(_text(membership, "person_id"), []).append(membership)
        for id, held in memberships.items():
            try:
                yield from self._career(id, held) if id else ()
            except ValueError as error:
                raise ValueError(f"person {id[:80]}: {error}") from None
        for id, organisation in self._organisations.items():
            name, short = _text(organisation, "name"), _text(organisation, "abbreviation")
            if _is_party(organisation) and name and not _NO_PARTY.fullmatch(name):
                uri, *same_as = _uris(id, name, organisation)
                start = _day(organisation, "founding_date", FIRST_DAY)
                end = _day(organisation, "dissolution_date", LAST_DAY)
                yield Term(uri, name, "", Role.PARTY, party=short, start=start, end=end, same_as=(*same_as,))

    def _career(self, id: str, memberships: list[PopoloObject]) -> Iterator[Term]:
        entry = self._persons.get(id, {})
        target = _text(entry, "redirect")  # two entries that turned out to be one person
        names = _names(self._persons.get(target, entry)) or [("", "")]
        uri, *same_as = _uris(id, names[0][0], entry) + (_uris(target, names[0][0], {}) if target else [])
        person = Term(uri, *names[0], same_as=tuple(same_as))
        terms = list(filter(None, (self._term(person, membership) for membership in memberships)))
        yield from terms or ([person] if person.name else [])
        yield from (replace(person, name=name, surname=surname) for name, surname in names[1:])

    def _term(self, person: Term, membership: PopoloObject) -> Term | None:
        post = self._posts.get(_text(membership, "post_id"), {})
        organisation_id = _text(membership, "organization_id") or _text(post, "organization_id")
        organisation = self._organisations.get(organisation_id, {"name": organisation_id.replace("-", " ")})
        office = _text(membership, "role") or _text(post, "role") or _text(membership, "label") or _text(post, "label")
        period = self._events.get(_text(membership, "legislative_period_id"), {})
        id = _text(membership, "id")
        term = replace(
            person,
            party=_text(self._organisations.get(_text(membership, "on_behalf_of_id"), {}), "name"),
            start=_day(membership, "start_date", FIRST_DAY) or _day(period, "start_date", FIRST_DAY),
            end=_day(membership, "end_date", LAST_DAY) or _day(period, "end_date", LAST_DAY),
            same_as=(*person.same_as, id) if _PUBLIC_WHIP.fullmatch(id) else person.same_as,  # older debates cite it
        )
        if _is_party(organisation):
            return replace(term, party=_text(organisation, "name"))
        if _SHADOW.match(office):
            return replace(term, portfolio=office)
        if _NOT_IN_GOVERNMENT.search(f"{office} {_text(membership, 'source')}".partition("(also")[0]):
            return None
        if _MINISTER.search(office) or _text(membership, "source").endswith("governmentpost"):
            if _BARE_OFFICE.fullmatch(office) and (department := _text(organisation, "name")):
                office = f"{office} ({department})"
            return in_government(term, office)
        house = _house(organisation)
        if not (house or _SEAT.search(office) or _text(organisation, "classification").lower() in _CHAMBER_KINDS):
            return None
        if _CHAIR.fullmatch(office := keyword(office)):
            return replace(term, role=Role.CHAIR, house=house)
        constituency = self._area(membership) or self._area(post)
        if office and not (constituency or _SEAT.search(office) or re.fullmatch(MEMBERS, office, re.I)):
            return None  # some other post in the house
        return replace(term, role=Role.MEMBER, house=house, constituency=constituency)

    def _area(self, entry: PopoloObject) -> str:
        area = entry.get("area")
        return _text(area if isinstance(area, dict) else self._areas.get(_text(entry, "area_id"), {}), "name")


def _is_party(organisation: PopoloObject) -> bool:
    return _text(organisation, "classification").lower() in _PARTY_KINDS


def _house(organisation: PopoloObject) -> House:
    description = " ".join(_text(organisation, key) for key in ("name", "type", "classification"))
    if "committee" in description.lower():
        return House.UNKNOWN
    return House.UPPER if _UPPER.search(description) else House.LOWER if _LOWER.search(description) else House.UNKNOWN


def _names(person: PopoloObject) -> list[tuple[str, str]]:
    """Each name with its surname, the main one first. Translations of the name are left out."""
    others = [other for other in _entries(person, "other_names") if not other.get("lang")]
    others.sort(key=lambda other: (_text(other, "note") != "Main", bool(other.get("end_date"))))
    return list(dict.fromkeys(name for entry in (person, *others) if (name := _name(entry))[0]))


def _name(entry: PopoloObject) -> tuple[str, str]:
    title, place = _text(entry, "lordname"), _text(entry, "lordofname")
    if title or place:
        return one_line(f"{_text(entry, 'honorific_prefix')} {title} {place and 'of'} {place}"), title or place
    surname = _text(entry, "family_name")
    name = _text(entry, "name") or (surname and f"{_text(entry, 'given_name')} {surname}".strip())
    return name, surname if surname in name else ""


def _uris(id: str, name: str, entry: PopoloObject) -> list[str]:
    """The entry's URIs, the preferred one first."""
    ids = [_text(each, "identifier") for each in _entries(entry, "identifiers") if _text(each, "scheme") == "wikidata"]
    addresses = map(canonical, [*ids, *(_text(link, "url") for link in _entries(entry, "links"))])
    known = [uri for uri in dict.fromkeys(addresses) if uri.startswith(WIKIDATA) or wikipedia_page(uri)]
    if (whip := _PUBLIC_WHIP.fullmatch(id)) and whip[1] == "person":
        return [f"https://www.theyworkforyou.com/mp/{whip[2]}", id, *known]
    if _GLOBAL_ID.match(id):
        return [id.replace(" ", "%20"), *known]
    # Another file may well have a person 1 too, so the name is part of such an identifier.
    local = f"urn:popolo:{quote(id)}:{quote('-'.join(words(name)))}"
    own = f"urn:uuid:{id.lower()}" if _UUID.fullmatch(id) else local
    return [known[0], own, *known[1:]] if known and known[0].startswith(WIKIDATA) else [own, *known]


def _entries(parent: PopoloObject, key: str) -> list[PopoloObject]:
    entries = parent.get(key) or []
    if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
        raise ValueError(f"{key!r} is not a list of objects")
    return list(entries)


def _text(entry: PopoloObject, key: str) -> str:
    value = entry.get(key)
    if isinstance(value, dict | list | bool):
        raise ValueError(f"{key!r} is not text")
    return "" if value is None else one_line(str(value))


def _day(entry: PopoloObject, key: str, side: int) -> datetime.date | None:
    text = _text(entry, key)
    if not text or _OPEN_END in (text[:4], text[-4:]):
        return None
    return read_period(text, day_comes_first([text]))[side]
