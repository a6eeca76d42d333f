"""Builds a knowledge base for just some names, from Wikipedia's API.

The API has no counts of anchors. Commonness is estimated from the links in the articles that were fetched, on top of a
prior from the name's own page, its disambiguation page and its search hits.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from linkers.errors import UserError
from linkers.generalist.kb.build import Facts, build_kb, check_replaceable
from linkers.generalist.kb.dump import CANONICAL_NAMESPACES
from linkers.generalist.kb.facts import AnchorCount, Fact, PageFacts, Redirect, section_page
from linkers.generalist.kb.store import stored_title
from linkers.generalist.kb.wanted import Wanted
from linkers.generalist.kb.wikitext import describe, is_disambiguation, listed_senses, read_article
from linkers.generalist.words import WORD, fold, page_title
from linkers.identity import WIKIDATA, canonical
from linkers.links import Entity, EntityType
from linkers.remote.http import ServiceError
from linkers.remote.wikimedia_replies import PageSet, WikidataItem, WikiPage
from linkers.remote.wikipedia_batches import WikipediaBatches

MAX_NAMES = 20_000  # about two hours of requests; a dump serves more names better
MAX_SENSES = 12  # of each kind of evidence for a name

# The prior, counted in links.
_OWN_PAGE, _LISTED_SENSES, _SEARCH_HITS = 2.0, 1.0, 0.5
_ENOUGH_LINKS = 3  # a name that was seen as a link this often needs no search
_SHORTEST_STEM = 4  # letters that "Friese" and "Friesland" must share

_HUMAN = "Q5"
# Organisation, party, business, government agency, ministry, university, international organisation.
_ORGANISATIONS = {"Q43229", "Q7278", "Q4830453", "Q327333", "Q192350", "Q3918", "Q484652"}
_HEADQUARTERS, _LEGAL_FORM, _POPULATION, _COORDINATES = "P159", "P1454", "P1082", "P625"


def look_up_kb(
    wanted: Wanted, wiki: WikipediaBatches, out: Path, tell: Callable[[str], None]
) -> dict[str, set[Entity]]:
    """Writes the knowledge base `out`. Returns each fault in the URIs of `wanted.entities`, with those that have it."""
    check_replaceable(out)
    if (count := len(wanted.names)) > MAX_NAMES:
        raise UserError(f"There are {count:,} names, and the limit is {MAX_NAMES:,}. Use `tellers kb download`.")
    if not (wanted.names or wanted.titles or wanted.entities):
        raise UserError("The text has no names to look up.")
    lookup = _NameLookupState(wanted, wiki, tell)
    lookup.fetch()
    if all(page.is_disambiguation for page in lookup.pages.values()):
        raise UserError(f"{wiki.sites.wikipedia_url} has an article for none of the names. Check the language.")
    build_kb([Facts(lookup.facts())], wanted.language, out, tell)
    faults = defaultdict(set)
    for entity in wanted.entities:
        for fault in lookup.faults(entity):
            faults[fault].add(entity)
    return dict(sorted(faults.items()))


class _NameLookupState:
    def __init__(self, wanted: Wanted, wiki: WikipediaBatches, tell: Callable[[str], None]) -> None:
        self._wanted, self._wiki, self._tell, self._language = wanted, wiki, tell, wanted.language
        self._names = sorted(wanted.names | wanted.titles)
        self.pages: dict[str, PageFacts] = {}
        self._lengths: dict[str, int] = {}
        self._redirects: dict[str, str] = {}
        self._asked: set[str] = set()
        self._listed: dict[str, list[str]] = {}  # by disambiguation page
        self._hits: dict[str, list[str]] = {}  # by name
        self._links: dict[str, Counter[str]] = {name: Counter() for name in self._names}
        self._read: set[str] = set()
        self._ids: set[str | None] = set()
        self._items: dict[str, WikidataItem] | None = None  # None if Wikidata did not answer

    def fetch(self) -> None:
        uris = {canonical(uri) for entity in self._wanted.entities for uri in entity.uris}
        in_use = {title for uri in uris if not (title := stored_title(uri, self._language)).startswith("<")}
        self._fetch(self._wiki.whole_pages, "Fetching the names' pages", map(self._title, self._names))
        unclear = [name for name in sorted(self._wanted.names) if self._needs_search(name)]
        for name, found in zip(unclear, self._wiki.search("Searching for the other names", unclear), strict=True):
            self._add(found, is_whole=True)
            hits = sorted(found.pages, key=lambda page: page.index)
            self._hits[name] = [page.title for page in hits if _goes_by(page, name)]
        senses = {title for name in self._names for title in self._possible_senses(name)}
        self._fetch(self._wiki.openings, "Fetching their meanings", senses | in_use)
        self._fetch_items({uri.removeprefix(WIKIDATA) for uri in uris if uri.startswith(WIKIDATA)})
        self._fetch_types(in_use)
        self._ids = {page.wikidata for page in self.pages.values()}

    def facts(self) -> Iterator[Fact]:
        yield from self.pages.values()
        yield from (Redirect(title, target) for title, target in self._redirects.items() if self._article(title))
        for name in self._names:
            yield from (AnchorCount(name, title, links) for title, links in self._senses(name).items())

    def faults(self, entity: Entity) -> Iterator[str]:
        uris = list(map(canonical, entity.uris))
        items = [uri.removeprefix(WIKIDATA) for uri in uris if uri.startswith(WIKIDATA)]
        for uri in uris:
            if not (title := stored_title(uri, self._language)).startswith("<"):
                page = self.pages.get(self._target(title))
                if not page:
                    yield f"{uri} does not exist."
                elif page.is_disambiguation:
                    yield f"{uri} is a disambiguation page."
                elif page.wikidata and items and page.wikidata not in map(self._current_id, items):
                    yield f"{uri} is {page.wikidata} on Wikidata, not {items[0]}."
                elif uri == uris[0] and page.title not in map(self._stored, uris):
                    yield f"{uri} now redirects to {page.title}."
        if self._items is not None:
            yield from (f"{WIKIDATA}{id} does not exist." for id in items if self._current_id(id) not in self._ids)

    def _fetch(self, ask: Callable[[str, Iterable[str]], Iterator[PageSet]], step: str, titles: Iterable[str]) -> None:
        new = set(titles) - self._asked - self.pages.keys() - self._redirects.keys()
        self._asked |= new
        for found in ask(step, new):
            self._add(found, is_whole=ask == self._wiki.whole_pages)

    def _add(self, found: PageSet, *, is_whole: bool) -> None:
        steps = [(step.source, step.to, step.tofragment) for step in found.normalized + found.redirects]
        steps += [(other.title, page.title, other.fragment) for page in found.pages for other in page.redirects]
        for title, target, section in steps:
            if section:
                self.pages[title] = section_page(title, target, section)
            else:
                self._redirects[title] = target
        for page in found.pages:
            if page.ns == 0 and not page.missing and page.title not in self._read:
                self._add_page(page, is_whole)

    def _add_page(self, page: WikiPage, is_whole: bool) -> None:
        self._read.add(page.title)
        self._lengths[page.title] = page.length
        if not page.is_article or is_disambiguation(page.source):
            self.pages[page.title] = PageFacts(page.title, is_disambiguation=True)
            self._listed[page.title] = listed_senses(page.source, CANONICAL_NAMESPACES, self._language)
            return
        text, links = read_article(page.source, CANONICAL_NAMESPACES, self._language)
        description = page.description or describe(page.source, text)
        self.pages[page.title] = PageFacts(page.title, description, wikidata=page.item or None)
        for start, end, title in links if is_whole else ():  # openings come last, too late to check their links
            if text[start:end] in self._links:
                self._links[text[start:end]][title] += 1

    def _fetch_items(self, ids: set[str]) -> None:
        """Adds the entities that are in use by their Wikidata id alone."""
        ids -= {page.wikidata for page in self.pages.values()}
        try:
            items = list(self._wiki.items("Checking Wikidata ids", ids, "labels|descriptions|sitelinks"))
        except ServiceError as error:
            self._tell(f"Wikidata ids were not checked ({error}). Run this again to check them.")
            return
        self._items = {item.redirects.source if item.redirects else item.id: item for item in items}
        titles = {item.id: self._wiki.sites.title_of(item) for item in items}
        self._fetch(self._wiki.openings, "Fetching their pages", filter(None, titles.values()))
        for asked, item in self._items.items():
            page = self._article(titles[item.id])
            if not page or page.wikidata not in (None, item.id):
                label, description = self._wiki.sites.terms_of(item)
                page = PageFacts(f"<{WIKIDATA}{item.id}>", description, label=label or item.id)
            same_as = WIKIDATA + asked if asked != item.id else page.same_as
            self.pages[page.title] = page._replace(wikidata=item.id, same_as=same_as)

    def _fetch_types(self, in_use: set[str]) -> None:
        """Only for each name's commonest sense and the entities in use, since an item's statements are large."""
        commonest = {title for name in self._wanted.names for title, _ in self._senses(name).most_common(1)}
        pages = {page.wikidata: page for page in map(self._article, commonest | in_use) if page and page.wikidata}
        try:
            for item in self._wiki.items("Fetching types from Wikidata", filter(None, pages), "claims"):
                if page := pages.get(item.id):
                    self.pages[page.title] = page._replace(type=_type_of(item))
        except ServiceError as error:
            self._tell(f"Some entities have no type ({error}). Run this again to fetch them.")

    def _needs_search(self, name: str) -> bool:
        return not self._article(self._title(name)) and self._links[name].total() < _ENOUGH_LINKS

    def _listed_for(self, name: str) -> list[str]:
        """A disambiguation page may list hundreds. Those that bear the name itself go first."""
        listed = self._listed.get(self._target(self._title(name)), [])
        return sorted(listed, key=lambda title: fold(name) not in fold(title))[: 2 * MAX_SENSES]

    def _possible_senses(self, name: str) -> list[str]:
        linked = [title for title, _ in self._links[name].most_common(MAX_SENSES)]
        return linked + (self._listed_for(name) if name in self._wanted.names else [])

    def _senses(self, name: str) -> Counter[str]:
        senses: dict[str, float] = defaultdict(float)

        def share(links: float, weights: dict[str, float]) -> None:
            known = [(page.title, weight) for title, weight in weights.items() if (page := self._article(title))]
            for title, weight in known:
                senses[title] += links * weight / sum(weight for _, weight in known)

        share(_OWN_PAGE, {self._title(name): 1})
        # The longer article is usually the better known subject.
        share(_LISTED_SENSES, {title: self._lengths.get(self._target(title)) or 1 for title in self._listed_for(name)})
        share(_SEARCH_HITS, {title: 1 / rank for rank, title in enumerate(self._hits.get(name, ()), 1)})
        for title, links in self._links[name].items():
            share(links, {title: 1})
        return Counter(senses)

    def _title(self, name: str) -> str:
        return page_title(name, self._language)

    def _stored(self, uri: str) -> str:
        return stored_title(uri, self._language)

    def _target(self, title: str) -> str:
        seen = set()
        while title in self._redirects and title not in seen:
            seen.add(title)
            title = self._redirects[title]
        return title

    def _article(self, title: str) -> PageFacts | None:
        page = self.pages.get(self._target(title))
        return page if page and not page.is_disambiguation else None

    def _current_id(self, id: str) -> str:
        return self._items[id].id if self._items and id in self._items else id


def _goes_by(page: WikiPage, name: str) -> bool:
    """Whether a search hit bears the name, and does not merely mention it: in its title, or in bold as another name."""
    words = WORD.findall(fold(page.title.partition(" (")[0]))

    def is_in_title(word: str) -> bool:
        stem = word[: max(_SHORTEST_STEM, len(word) - 2)]
        return word in words or (len(words) == 1 and len(stem) >= _SHORTEST_STEM and words[0].startswith(stem))

    is_bold = re.search(rf"'''{re.escape(name)}'''|''' \({re.escape(name)}\)", page.source.partition("\n==")[0])
    return bool(is_bold) or all(map(is_in_title, WORD.findall(fold(name))))


def _type_of(item: WikidataItem) -> EntityType:
    """From the item's own statements, since following its classes upwards would take a request for each step."""
    if _HUMAN in item.classes:
        return EntityType.PERSON
    has_seat = not item.claims.keys().isdisjoint([_HEADQUARTERS, _LEGAL_FORM]) and _POPULATION not in item.claims
    if has_seat or item.classes & _ORGANISATIONS:
        return EntityType.ORGANISATION
    return EntityType.PLACE if {_POPULATION, _COORDINATES} & item.claims.keys() else EntityType.UNKNOWN
