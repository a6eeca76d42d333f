"""A parliament's members and its government's posts, from Wikidata's query service."""

import datetime
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count

import orjson

from linkers.debate import House, Role, one_line
from linkers.errors import UserError
from linkers.identity import WIKIDATA, canonical, label_language, wikipedia_language
from linkers.readers.files.dates import FIRST_DAY, LAST_DAY, read_period
from linkers.readers.offices import in_government
from linkers.register.term import Term
from linkers.remote.http import Client
from linkers.wording import counted

# The service on QLever, and the older one that it replaces. The queries are standard SPARQL, which runs on both.
ENDPOINTS = ("https://query-next.wikidata.org/sparql", "https://query.wikidata.org/sparql")
ROWS_PER_PAGE = 20_000

Bindings = dict[str, dict[str, str]]  # one result of a query; a variable that is unbound is absent

_MINISTER, _DUTCH_STATE_SECRETARY, _STATE_SECRETARY = "Q83307", "Q1847103", "Q736559"
_INDEPENDENT = "http://www.wikidata.org/entity/Q327591"
_ITEMS_PER_QUERY = 250  # keeps the address under the 8 kB that servers take
_ITEM = re.compile(re.escape(WIKIDATA) + r"Q\d+")
_DAY = re.compile(r"\+?(\d{4}-\d\d-\d\d)")
_CHARACTERS_BY_PRECISION = {"9": 4, "10": 7, "11": 10}  # a year, a month, a day; a decade or century says too little


@dataclass(frozen=True, slots=True)
class Parliament:
    """Wikidata's items for the positions, and for the country whose ministers are wanted."""

    language: str
    lower: str = ""
    upper: str = ""
    premier: str = ""
    countries: tuple[str, ...] = ()


PARLIAMENTS = {
    "NL": Parliament("nl", "Q18887908", "Q19305384", "Q3058109", ("Q55", "Q29999")),
    "GB": Parliament("en", "Q16707842", "Q18952564", "Q14211", ("Q145",)),
    "DE": Parliament("de", "Q1939555", "", "Q4970706", ("Q183",)),
}

_PREFIXES = {
    "wd": WIKIDATA,
    "wdt": "http://www.wikidata.org/prop/direct/",
    "p": "http://www.wikidata.org/prop/",
    "ps": "http://www.wikidata.org/prop/statement/",
    "pq": "http://www.wikidata.org/prop/qualifier/",
    "pqv": "http://www.wikidata.org/prop/qualifier/value/",
    "wikibase": "http://wikiba.se/ontology#",
    "schema": "http://schema.org/",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
}
# A date's qualifier holds 1 January for a bare year, so its precision is asked for too.
_DATES = """
  OPTIONAL { ?statement pq:P580 ?start }
  OPTIONAL { ?statement pqv:P580/wikibase:timePrecision ?startPrecision }
  OPTIONAL { ?statement pq:P582 ?end }
  OPTIONAL { ?statement pqv:P582/wikibase:timePrecision ?endPrecision }
  MINUS { ?statement wikibase:rank wikibase:DeprecatedRank }
"""
# Who held which position is quick to list. The details are slow, so they are asked for a few people at a time.
_HOLDERS = """SELECT DISTINCT ?person ?position WHERE {
  %s
  ?statement ps:P39 ?position . ?person p:P39 ?statement; wdt:P31 wd:Q5 .
} ORDER BY ?person ?position LIMIT %d OFFSET %d"""
_TERMS = """SELECT DISTINCT
  ?person ?position ?start ?startPrecision ?end ?endPrecision ?group ?district ?opened ?closed ?died WHERE {
  VALUES ?person { %s }
  ?person p:P39 ?statement . ?statement ps:P39 ?position .
  OPTIONAL { ?statement pq:P4100 ?group }
  OPTIONAL { ?statement pq:P768 ?district }
  OPTIONAL { ?statement pq:P2937/(wdt:P580|wdt:P571) ?opened }
  OPTIONAL { ?statement pq:P2937/(wdt:P582|wdt:P576) ?closed }
  OPTIONAL { ?person wdt:P570 ?died }
  %s
}"""
_MEMBERSHIPS = """SELECT DISTINCT ?person ?party ?start ?startPrecision ?end ?endPrecision WHERE {
  VALUES ?person { %s }
  ?person p:P102 ?statement . ?statement ps:P102 ?party .
  %s
}"""
_NAMES = """SELECT ?item ?label ?short ?page WHERE {
  VALUES ?item { %(items)s }
  ?item rdfs:label ?label FILTER (LANG(?label) IN ("%(language)s", "mul", "en"))
  OPTIONAL { ?item wdt:P1813 ?short FILTER (LANG(?short) IN ("%(language)s", "mul")) }
  OPTIONAL { ?page schema:about ?item; schema:isPartOf <https://%(wikipedia)s.wikipedia.org/> }
}"""


@dataclass(frozen=True)
class QueryService:
    endpoint: str
    client: Client

    def select(self, query: str) -> list[Bindings]:
        prefixes = [f"PREFIX {name}: <{uri}>" for name, uri in _PREFIXES.items() if f"{name}:" in query]
        params = {"query": " ".join(prefixes + query.split())}
        return self.client.get(self.endpoint, _rows, params=params, accept="application/sparql-results+json")


def fetch_terms(
    parliament: Parliament, service: QueryService, since: datetime.date, tell: Callable[[str], None]
) -> list[Term]:
    """The terms that lasted until `since` or later, and the parties in them."""
    offices: dict[tuple[str, str], list[Term]] = {}  # by person and position
    for what, office, positions in _offices(parliament):
        tell(f"Asking for {what}.")
        if not (holders := _holders(positions, service)):
            tell(f"Wikidata knows nothing of {what}.")
        for holder in holders:
            offices.setdefault(holder, []).append(office)
    batches = list(_batches({person for person, _ in offices}))
    held: list[tuple[Term, Bindings]] = []
    for number, batch in enumerate(batches, 1):
        tell(f"Asking for their terms ({number} of {len(batches)}).")
        for row in service.select(_TERMS % (batch, _DATES)):
            terms_of_row = (_dated(office, row) for office in offices.get(_holder(row), ()))
            held += [(term, row) for term in terms_of_row if (term.end or since) >= since]
    if not held:
        raise UserError("Wikidata has nobody in these positions in that period. Check the items' ids.")

    people = {term.uri for term, _ in held}
    tell(f"Asking for the parties and names of {counted(len(people), 'person', 'people')}.")
    memberships = _memberships(people, service)
    held = [(each, row) for term, row in held for each in _by_party(term, row, memberships.get(term.uri, []))]
    parties = {term.party for term, _ in held}
    others = {_item(row, name) for _, row in held for name in ("position", "district")}
    countries = set(map(canonical, parliament.countries))
    names = _names((people | parties | others | countries) - {""}, parliament.language, service)
    if nameless := people - names.keys():
        tell(f"Left out {len(nameless):,} who have no name in {parliament.language} or English.")

    terms = {_named(term, row, names, countries) for term, row in held if term.uri in names}
    in_order = sorted(_without_stale_posts(terms), key=lambda term: (term.name, term.uri, term.sort_key()))
    return in_order + [replace(names[party], role=Role.PARTY) for party in sorted(parties & names.keys())]


def _offices(parliament: Parliament) -> Iterator[tuple[str, Term, str]]:
    """What is asked for, the term that it makes, and the pattern that finds its positions."""
    for house, seat in ((House.LOWER, parliament.lower), (House.UPPER, parliament.upper)):
        if seat:  # some countries have a position for each parliamentary term, as a subclass
            office = Term("", "", role=Role.MEMBER, house=house)
            yield f"the members of the {house} house ({seat})", office, f"?position wdt:P279* wd:{seat} ."
    if premier := parliament.premier:
        office = Term("", "", role=Role.PRIME_MINISTER)
        yield f"the prime ministers ({premier})", office, f"VALUES ?position {{ wd:{premier} }}"
    if parliament.countries:
        pattern = f"""{{ SELECT DISTINCT ?position WHERE {{
          VALUES ?country {{ {_values(parliament.countries)} }}
          VALUES ?kind {{ {_values([_MINISTER, _DUTCH_STATE_SECRETARY, _STATE_SECRETARY])} }}
          ?position wdt:P1001 ?country . ?position wdt:P31?/wdt:P279* ?kind .
          FILTER (?position NOT IN ({_values(filter(None, [premier]))}))
        }} }}"""
        yield f"the ministers of {' and '.join(parliament.countries)}", Term("", "", role=Role.MINISTER), pattern


def _holders(positions: str, service: QueryService) -> set[tuple[str, str]]:
    holders: set[tuple[str, str]] = set()
    for offset in count(step=ROWS_PER_PAGE):
        rows = service.select(_HOLDERS % (positions, ROWS_PER_PAGE, offset))
        holders.update(filter(all, map(_holder, rows)))
        if len(rows) < ROWS_PER_PAGE:
            break
    return holders


def _holder(row: Bindings) -> tuple[str, str]:
    return _item(row, "person"), _item(row, "position")


def _dated(office: Term, row: Bindings) -> Term:
    """The term with its holder and dates. A missing date would cover all time, so the best known bound is used."""
    start = _day(row, "start", FIRST_DAY) or _day(row, "opened", FIRST_DAY)
    end = stated_end = _day(row, "end", LAST_DAY) or _day(row, "closed", LAST_DAY)
    if not end and "end" in row and start:  # it is over, but nobody knows since when
        end = start.replace(month=12, day=31)
    end = end or _day(row, "died", LAST_DAY)
    if not start and stated_end:
        start = stated_end.replace(month=1, day=1)
    person = replace(office, uri=_item(row, "person"), start=start, end=end)
    # Without any date of its own the term says who they are, but not that they are in office.
    return person if start else replace(person, role=Role.UNKNOWN, house=House.UNKNOWN)


def _memberships(people: set[str], service: QueryService) -> dict[str, list[Term]]:
    memberships: dict[str, list[Term]] = {}
    for items in _batches(people):
        for row in service.select(_MEMBERSHIPS % (items, _DATES)):
            person, party = _item(row, "person"), _item(row, "party")
            term = Term(person, "", party=party, start=_day(row, "start", FIRST_DAY), end=_day(row, "end", LAST_DAY))
            memberships.setdefault(person, []).append(term)
    return memberships


def _by_party(term: Term, row: Bindings, memberships: list[Term]) -> list[Term]:
    """The term with its parliamentary group, or else with the one party that its holder was in, or cut up by party."""
    group = _item(row, "group")
    during = sorted((each for each in memberships if each.overlaps(term)), key=Term.sort_key)
    if group or len({each.party for each in during}) == 1:
        party = group or during[0].party
        return [replace(term, party="" if party == _INDEPENDENT else party)]
    parts = [
        replace(
            term,
            party=each.party,
            start=max(filter(None, (term.start, each.start)), default=None),
            end=min(filter(None, (term.end, each.end)), default=None),
        )
        for each in during
        if (each.start or each.end) and each.party != _INDEPENDENT
    ]
    return [term, *parts]


def _names(items: set[str], language: str, service: QueryService) -> dict[str, Term]:
    """Each item with its name, its short name as `party`, and its Wikipedia page."""
    codes = {"wikipedia": wikipedia_language(language), "language": (language := label_language(language))}
    rows = [row for batch in _batches(items) for row in service.select(_NAMES % {"items": batch, **codes})]
    names: dict[str, Term] = {}
    ranks = {"en": 2, "mul": 1} | {language: 0}
    for row in sorted(
        rows, key=lambda row: (ranks.get(row.get("label", {}).get("xml:lang", ""), 3), _text(row, "short"))
    ):
        if name := _text(row, "label"):
            pages = (canonical(_text(row, "page")),) if "page" in row else ()
            item = _item(row, "item")
            names.setdefault(item, Term(item, name, party=_text(row, "short"), same_as=pages))
    return names


def _named(term: Term, row: Bindings, names: dict[str, Term], countries: set[str]) -> Term:
    def name_of(item: str) -> str:
        return names[item].name if item in names else ""

    party = names[term.party].party or name_of(term.party) if term.party in names else ""
    term = replace(term, name=name_of(term.uri), same_as=names[term.uri].same_as, party=party)
    if not term.role:
        return replace(term, end=None)
    if term.role is Role.MINISTER:
        title = name_of(_item(row, "position"))
        for country in filter(None, map(name_of, countries)):  # "minister van Financiën van Nederland"
            title = re.sub(rf" \w+ (?:the )?{re.escape(country)}$", "", title)
        return in_government(term, title)
    return replace(term, constituency=name_of(_item(row, "district")))


def _without_stale_posts(terms: set[Term]) -> Iterator[Term]:
    """A post that someone else has since taken up and left again is over, though nobody entered its end."""
    finished: dict[tuple[Role, str], list[datetime.date]] = {}
    for term in terms:
        if term.start and term.end and (term.portfolio or term.role is Role.PRIME_MINISTER):
            finished.setdefault((term.role, term.portfolio), []).append(term.start)
    for term in terms:
        later = [day for day in finished.get((term.role, term.portfolio), []) if term.start and day > term.start]
        yield replace(term, end=min(later)) if later and not term.end else term


def _text(row: Bindings, name: str) -> str:
    return one_line(row.get(name, {}).get("value", ""))


def _values(items: Iterable[str]) -> str:
    return " ".join("wd:" + item.rpartition("/")[2] for item in items)


def _batches(items: set[str]) -> Iterator[str]:
    in_order = sorted(items)
    return (_values(in_order[at : at + _ITEMS_PER_QUERY]) for at in range(0, len(in_order), _ITEMS_PER_QUERY))


def _item(row: Bindings, name: str) -> str:
    """An item's URI. Empty if the variable is unbound, or an "unknown value", which comes as a made-up node."""
    value = row.get(name, {}).get("value", "")
    return value if _ITEM.fullmatch(value) else ""


def _day(row: Bindings, name: str, side: int) -> datetime.date | None:
    """The first or last day that a date can mean. Without a precision, 1 January is taken for a bare year."""
    if day := _DAY.match(row.get(name, {}).get("value", "")):
        precision = row.get(name + "Precision", {}).get("value", "9" if day[1].endswith("-01-01") else "11")
        with suppress(KeyError, ValueError):
            return read_period(day[1][: _CHARACTERS_BY_PRECISION[precision]])[side]
    return None


def _rows(reply: bytes) -> list[Bindings]:
    try:
        rows: list[Bindings] = orjson.loads(reply)["results"]["bindings"]
        if all(isinstance(cell["value"], str) for row in rows for cell in row.values()):
            return rows
    except orjson.JSONDecodeError:  # when time is up, the service breaks off a reply that began as a success
        raise ValueError("it is not JSON, or breaks off because the query took too long") from None
    except (KeyError, TypeError, AttributeError):
        pass
    raise ValueError("it is not the result of a SPARQL query")
