"""ParlaMint's lists of persons and organisations, as terms."""

import datetime
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple
from urllib.parse import quote

from linkers.debate import GOVERNMENT_ROLES, House, Role, Speaker, one_line
from linkers.identity import WIKIDATA, canonical, wikipedia_page
from linkers.readers.files.dates import FIRST_DAY, LAST_DAY, read_period
from linkers.readers.files.xml import XML_ID, XML_LANG, Element, all_text, children_by_tag
from linkers.readers.offices import portfolio_of
from linkers.register.names import Words, words
from linkers.register.term import Term

TEI = "{http://www.tei-c.org/ns/1.0}"
_IDNO = TEI + "idno"

# The names of offices, in affiliations and in a speech's `ana`. Releases before 3.0 have the longer list.
OFFICES = {
    "MP": Role.MEMBER,
    "minister": Role.MINISTER,
    "deputyMinister": Role.STATE_SECRETARY,
    "secretaryOfState": Role.STATE_SECRETARY,
    "primeMinister": Role.PRIME_MINISTER,
    "deputyPrimeMinister": Role.DEPUTY_PRIME_MINISTER,
    "chairperson": Role.CHAIR,
}
_OFFICES_IN = {
    ("government", "head"): Role.PRIME_MINISTER,
    ("government", "deputyHead"): Role.DEPUTY_PRIME_MINISTER,
    ("government", "chairman"): Role.PRIME_MINISTER,
    ("government", "viceChairman"): Role.DEPUTY_PRIME_MINISTER,
    ("parliament", "head"): Role.CHAIR,
    ("parliament", "member"): Role.MEMBER,
    ("ministry", "head"): Role.MINISTER,
}
# Italy and France list junior ministers under these too, and only the English title tells.
_ANY_RANK = (("government", "deputyHead"), ("ministry", "head"))
_JUNIOR = re.compile(r"(under.?)?secretary of state|(vice|deputy).?minister", re.I)
_BARE_RANK = re.compile(r"minister|secretary of state|head", re.I)
_PARTIES = ("parliamentaryGroup", "politicalGroup", "politicalParty")
_GENDERS = {"M": "male", "F": "female"}
_PRECEDENCE = (Role.PRIME_MINISTER, Role.DEPUTY_PRIME_MINISTER, Role.MINISTER, Role.STATE_SECRETARY, Role.MEMBER)
# Where the list of organisations is missing, ParlaMint's naming habits still tell what an id is.
_KINDS_BY_PREFIX = {
    "GOV": "government",
    "government": "government",
    "party": "politicalParty",
    "politicalParty": "politicalParty",
    "parliamentaryGroup": "parliamentaryGroup",
}


def house_in(ana: str) -> House:
    if "#parla.upper" in ana:
        return House.UPPER
    return House.LOWER if "#parla.lower" in ana or "#parla.uni" in ana else House.UNKNOWN


class _Affiliation(NamedTuple):
    """The fields of a `Term` that an affiliation gives, in the same order."""

    role: Role = Role.UNKNOWN
    house: House = House.UNKNOWN
    party: str = ""
    portfolio: str = ""


class People:
    """Who is who in one corpus. A person is read when first asked for, since a sitting needs few of them."""

    def __init__(self, lists: Iterable[Element], parliament: str, language: str, corpus: str = "") -> None:
        """`corpus` goes into the URIs where ids, such as "p1", are not unique within the parliament."""
        self._scope = f"{parliament}:{quote(corpus)}" if corpus else parliament
        self._parliament, self._language = parliament, language
        self._persons: dict[str, Element] = {}
        self._organisations: dict[str, Element] = {}
        self._names_read: dict[str, tuple[str, str]] = {}
        self._offices: dict[tuple[str, str, str], _Affiliation | None] = {}
        for root in lists:
            for tag, index in (TEI + "person", self._persons), (TEI + "org", self._organisations):
                for element in root.iter(tag):
                    index.setdefault(element.get(XML_ID, ""), element)

    def all_terms(self, source: str) -> list[Term]:
        """The persons' terms, and then the parties."""
        terms = [term for id in self._persons if id for term in self._terms_of(id, source) if term.name]
        return terms + self.parties(source)

    def parties(self, source: str) -> list[Term]:
        organisations = self._organisations.values()
        pages = Counter(page for each in organisations for page in set(_pages(each.iterfind(_IDNO))))
        shared = {page for page, count in pages.items() if count > 1}  # such as a page on all splinter groups
        surnames = {words(self._names(id)[1]) for id in self._persons if id}
        return [term for id in self._organisations if id for term in self._party(id, shared, surnames, source)]

    def house(self, reference: str) -> House:
        organisation = self._organisations.get(reference.lstrip("#"))
        return House.UNKNOWN if organisation is None else house_in(organisation.get("ana", ""))

    def speaker(self, id: str, day: datetime.date | None) -> Speaker:
        """The person with their highest office and their party on that day."""
        if id not in self._persons:
            return Speaker(uri=self._uri(id) if id else "")
        terms = self._terms_of(id)
        person = terms[0]
        held = [term for term in terms if day and term.covers(day)]
        held.sort(key=lambda term: term.start or datetime.date.min, reverse=True)
        return Speaker(
            name=person.name,
            uri=person.uri,
            role=next((role for role in _PRECEDENCE if any(term.role == role for term in held)), Role.UNKNOWN),
            party=next((term.party for term in held if term.party), ""),
            portfolio=next((term.portfolio for term in held if term.portfolio), ""),
            surname=person.surname,
            same_as=person.same_as,
        )

    def _uri(self, id: str) -> str:
        return f"urn:parlamint:{self._scope}:{quote(id)}"

    def _terms_of(self, id: str, source: str = "") -> list[Term]:
        """Always at least one, which has no office if the person has no affiliation."""
        person, uri = self._persons[id], self._uri(id)
        (name, surname), parts = self._names(id), children_by_tag(person)
        same_as = tuple(dict.fromkeys(_pages(parts[_IDNO])))
        held = dict.fromkeys(
            (office, _day(affiliation.get("from"), FIRST_DAY), _day(affiliation.get("to"), LAST_DAY))
            for affiliation in parts[TEI + "affiliation"]
            if (office := self._office(affiliation))
        )
        gender = next((_GENDERS.get(sex.get("value", ""), "") for sex in parts[TEI + "sex"]), "")
        term = partial(Term, same_as=same_as, source=source, parliament=self._parliament, gender=gender)
        return [
            term(uri, name, surname, *office, start=start, end=end)
            for office, start, end in held or [(_Affiliation(), None, None)]
        ]

    def _party(self, id: str, shared_pages: set[str], surnames: set[Words], source: str) -> Iterator[Term]:
        organisation = self._organisations[id]
        if organisation.get("role") not in _PARTIES:
            return
        short = self._name_of(organisation, "abb", "init")
        if name := self._name_of(organisation, "yes") or short:
            pages = (page for page in _pages(organisation.iterfind(_IDNO)) if page not in shared_pages)
            uri, *same_as = dict.fromkeys([*pages, self._uri(id)])
            party = "" if words(short) in surnames else short  # in a speech, it means the leader and not the group
            term = partial(Term, same_as=(*same_as,), source=source, parliament=self._parliament)
            # A country with several languages has a name in each. The English one is ParlaMint's translation.
            spoken = (each for each in organisation.iterfind(TEI + "orgName") if each.get(XML_LANG) != "en")
            others = [each for each in dict.fromkeys(map(_line, spoken)) if each and each not in (name, short)]
            for event in organisation.findall(TEI + "event") or [organisation]:
                start, end = _day(event.get("from"), FIRST_DAY), _day(event.get("to"), LAST_DAY)
                yield term(uri, name, "", Role.PARTY, party=party, start=start, end=end)
                yield from (term(uri, other, "", Role.PARTY, start=start, end=end) for other in others)

    def _names(self, id: str) -> tuple[str, str]:
        """The whole name and the surname."""
        if id not in self._names_read:
            name = self._in_own_language([part for part in self._persons[id] if part.tag == TEI + "persName"])
            self._names_read[id] = ("", "") if name is None else _read_name(name)
        return self._names_read[id]

    def _office(self, affiliation: Element) -> _Affiliation | None:
        """Cached, since thousands of affiliations name the same few offices and differ only in their dates."""
        key = affiliation.get("ref", ""), affiliation.get("role", ""), all_text(affiliation)
        if key not in self._offices:
            self._offices[key] = self._read_office(affiliation)
        return self._offices[key]

    def _read_office(self, affiliation: Element) -> _Affiliation | None:
        reference, position = affiliation.get("ref", "").lstrip("#"), affiliation.get("role", "")
        organisation = self._organisations.get(reference)
        kind = _KINDS_BY_PREFIX.get(reference.partition(".")[0], "")
        if organisation is not None:
            kind = organisation.get("role", "")
        role = _OFFICES_IN.get((kind, position)) or OFFICES.get(position, Role.UNKNOWN)
        if position == "secretary" and not reference and self._parliament == "NL":  # its 2.x word for staatssecretaris
            role = Role.STATE_SECRETARY
        if kind in _PARTIES:
            return _Affiliation(party=self._name_of(organisation, "abb", "init", "yes") or reference.partition(".")[2])
        titles = affiliation.findall(TEI + "roleName")
        if (kind, position) in _ANY_RANK and any(_JUNIOR.match(_line(each)) for each in titles):
            role = Role.STATE_SECRETARY
        if role in GOVERNMENT_ROLES:
            title = self._in_own_language(titles or affiliation.findall(TEI + "orgName"))
            office = _line(affiliation if title is None else title)
            ministry = self._name_of(organisation, "yes") if kind == "ministry" else ""
            if ministry and any(_BARE_RANK.fullmatch(_line(each)) for each in titles):
                office = ministry
            is_premier = role in (Role.PRIME_MINISTER, Role.DEPUTY_PRIME_MINISTER)  # a rank, beside any portfolio
            return _Affiliation(role, portfolio="" if is_premier else portfolio_of(office or ministry))
        return _Affiliation(role, self.house(reference)) if role else None

    def _name_of(self, organisation: Element | None, *forms: str) -> str:
        names = [] if organisation is None else organisation.findall(TEI + "orgName")
        for form in forms:
            if (name := self._in_own_language([name for name in names if name.get("full") == form])) is not None:
                return _line(name)
        return ""

    def _in_own_language(self, versions: list[Element]) -> Element | None:
        """The version in the corpus's own language. ParlaMint adds English ones."""
        if len(versions) == 1:
            return versions[0]
        ranks = {"en": 2} | {self._language: 0}
        return min(versions, key=lambda each: ranks.get(each.get(XML_LANG, self._language), 1), default=None)


def _line(element: Element) -> str:
    return one_line(all_text(element))


def _read_name(name: Element) -> tuple[str, str]:
    forenames, surnames, patronym = [], [], ""
    for part in name:
        if part.tag == TEI + "forename":
            forenames.append(all_text(part))
        elif part.tag in (TEI + "nameLink", TEI + "surname"):
            surnames.append(all_text(part))
            if not patronym and part.get("type") == "patronym":  # a middle name, unless there is no other surname
                patronym = _line(part) + " "
    forename, surname = one_line(" ".join(forenames)), one_line(" ".join(surnames))
    return f"{forename} {surname}".strip() or _line(name), surname.removeprefix(patronym)


def _pages(identifiers: Iterable[Element]) -> Iterator[str]:
    """The Wikipedia and Wikidata URIs among an entry's `idno`. Others, such as a home page, may be their party's."""
    for identifier in identifiers:
        uri = canonical(_line(identifier))
        if wikipedia_page(uri) or uri.startswith(WIKIDATA):
            yield uri


def _day(text: str | None, side: int) -> datetime.date | None:
    try:
        return read_period(text)[side] if text else None
    except ValueError:
        return None
