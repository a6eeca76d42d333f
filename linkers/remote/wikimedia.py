"""Searches Wikipedia and Wikidata for entities, and finds the entity behind a pasted address."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs

from linkers.debate import one_line
from linkers.identity import (
    WIKIDATA,
    Identity,
    canonical,
    label_language,
    wikipedia_language,
    wikipedia_page,
    wikipedia_uri,
)
from linkers.links import Entity
from linkers.remote.http import Client, ServiceError, public_address, web_address
from linkers.remote.wikimedia_replies import ApiReply, PageSet, WikidataItem, WikiPage, read_reply

RESULTS = 10
LONGEST_SEARCH = 250  # characters; Wikipedia refuses more than 300

_PAGE_FACTS = {"redirects": "1", "prop": "description|pageprops", "ppprop": "wikibase_item|disambiguation"}
_SEARCH_OPERATORS = re.compile(r'["*?~!:\\]|(?<!\S)-')
_NOT_IN_TITLE = re.compile(r"[<>\[\]{}|#\x00-\x1f]|%[0-9A-Fa-f]{2}")
_BY_NUMBER = re.compile(r"(?:https?://)?([a-z-]+)\.(?:m\.)?wikipedia\.org/[^?#]*\?([^#]*)", re.IGNORECASE)
_HOUSEKEEPING = re.compile(r"Wiki[mp]edia.?(disambiguation|category|template|module|project page)", re.IGNORECASE)


class Patience(NamedTuple):
    timeout: float
    attempts: int
    longest_pause: float


HURRY = Patience(5, 2, 2)  # for an annotator who is waiting
PATIENCE = Patience(30, 6, 120)  # for a job: Wikimedia asks for pauses of up to a minute


class Sites(NamedTuple):
    """A language's Wikipedia, and Wikidata."""

    language: str
    wikipedia_url: str
    wikidata_url: str

    @classmethod
    def of(cls, language: str, wikipedia_url: str = "", wikidata_url: str = "") -> "Sites":
        language = wikipedia_language(language)
        wikipedia = wikipedia_url or os.environ.get("TELLERS_WIKIPEDIA_URL") or "https://{language}.wikipedia.org"
        wikidata = wikidata_url or os.environ.get("TELLERS_WIKIDATA_URL") or "https://www.wikidata.org"
        return cls(language, _api(wikipedia.replace("{language}", language)), _api(wikidata))

    @property
    def shown(self) -> list[str]:
        """The addresses, without any password."""
        return [public_address(self.wikipedia_url), public_address(self.wikidata_url)]

    @property
    def wiki(self) -> str:
        return _site(self.language)

    @property
    def label_languages(self) -> list[str]:
        return list(dict.fromkeys([label_language(self.language), "mul", "en"]))

    def title_of(self, item: WikidataItem) -> str:
        return item.sitelinks[self.wiki].title if self.wiki in item.sitelinks else ""

    def terms_of(self, item: WikidataItem) -> list[str]:
        """Its label and its description."""
        return [
            next((terms[language].value for language in self.label_languages if language in terms), "")
            for terms in (item.labels, item.descriptions)
        ]


class Found(NamedTuple):
    entities: list[Entity]
    wikidata_error: ServiceError | None = None  # if so, Wikipedia answered alone


class WikimediaClient:
    """Safe to share between threads. Every failure is a `UserError`."""

    def __init__(
        self,
        language: str,
        *,
        contact: str,
        cache: Path | None,
        wikipedia_url: str = "",
        wikidata_url: str = "",
        patience: Patience = HURRY,
    ) -> None:
        self._sites = Sites.of(language, wikipedia_url, wikidata_url)
        self.language, self.wikipedia_url, self.wikidata_url = self._sites
        self._client = Client(contact=contact, cache=cache, **patience._asdict())

    def search(self, text: str) -> list[Entity]:
        """The page with exactly this title, then both sites' results merged. A failure of Wikidata is ignored."""
        return self.find(text).entities

    def find(self, text: str) -> Found:
        """Like `search`, for a caller who keeps the result and must know whether it is complete."""
        text = one_line(text)[:LONGEST_SEARCH]
        if not (words := search_words(text)):
            return Found([])
        with ThreadPoolExecutor(1) as pool:
            searching = pool.submit(
                self._query, generator="search", gsrsearch=words, gsrnamespace="0", gsrlimit=str(RESULTS)
            )
            try:
                items, failure = self._search_items(text), None
            except ServiceError as error:
                items, failure = [], error
            named = self._titles([text, *filter(None, map(self._sites.title_of, items))])
            found = searching.result()
        from_wikipedia = [self._article(page, found) for page in sorted(found.pages, key=lambda page: page.index)]
        from_wikidata = [self._item(item, named) for item in items]
        exact = self._article(named.page_for(text), named)
        return Found(_merge(exact, from_wikipedia, from_wikidata)[:RESULTS], failure)

    def resolve(self, uri: str) -> Entity | None:
        """The entity at an address. None for another site, a missing page, or a page that is not about an entity."""
        if (by_number := _BY_NUMBER.match(uri.strip())) and (number := _page_number(by_number[2])):
            query = self._query(**number) if by_number[1].lower() == self.language else PageSet()
            return next((self._article(page, query) for page in query.pages), None)
        uri = canonical(uri)
        if uri.startswith(WIKIDATA):
            return self._resolve_item(uri, ids=uri.removeprefix(WIKIDATA))
        if not (page := wikipedia_page(uri)) or not is_title(page[1]):
            return None
        language, title = page
        if language != self.language:
            return self._resolve_item(uri, sites=_site(language), titles=title, normalize="1")
        query = self._titles([title])
        return self._article(query.page_for(title), query)

    def _resolve_item(self, uri: str, **which: str) -> Entity | None:
        for item in self._items(**which):
            if entity := self._item(item, self._titles(filter(None, [self._sites.title_of(item)]))):
                return replace(entity, same_as=tuple(dict.fromkeys([*entity.uris, uri]))[1:])
        return None

    def _search_items(self, text: str) -> list[WikidataItem]:
        languages = dict.fromkeys(["language", "uselang"], label_language(self.language))
        reply = self._get(self.wikidata_url, action="wbsearchentities", search=text, limit="7", **languages)
        ids = [hit.id for hit in reply.search]
        items = {item.id: item for item in self._items(ids="|".join(ids))} if ids else {}
        return [items[id] for id in ids if id in items]

    def _article(self, page: WikiPage | None, query: PageSet) -> Entity | None:
        if not page or not page.is_article:
            return None
        same_as = [WIKIDATA + page.item] if page.item else []
        same_as += [wikipedia_uri(self.language, title) for title in query.redirects_to(page)]
        uri = wikipedia_uri(self.language, page.title)
        return Entity(uri, page.title, same_as=tuple(same_as), description=page.description)

    def _item(self, item: WikidataItem, query: PageSet) -> Entity | None:
        """Its article if it has one in this language, and else the item itself."""
        if any(_HOUSEKEEPING.match(description.value) for description in item.descriptions.values()):
            return None
        label, description = self._sites.terms_of(item)
        merged = (WIKIDATA + item.redirects.source,) if item.redirects else ()
        entity = Entity(WIKIDATA + item.id, label or item.id, same_as=merged, description=description)
        page = query.page_for(self._sites.title_of(item))
        if not page or page.missing or page.item not in ("", item.id):  # a sitelink may redirect to another item's page
            return entity
        if not (article := self._article(page, query)):
            return None
        same_as = tuple(dict.fromkeys([*entity.uris, *article.same_as]))
        return replace(article, same_as=same_as, description=article.description or description)

    def _titles(self, titles: Iterable[str]) -> PageSet:
        asked = "|".join(dict.fromkeys(filter(is_title, titles)))
        return self._query(titles=asked) if asked else PageSet()

    def _query(self, **which: str) -> PageSet:
        return self._get(self.wikipedia_url, action="query", formatversion="2", **_PAGE_FACTS, **which).query

    def _items(self, **which: str) -> list[WikidataItem]:
        languages = "|".join(self._sites.label_languages)
        facts = {"props": "labels|descriptions|sitelinks", "sitefilter": self._sites.wiki, "languages": languages}
        reply = self._get(self.wikidata_url, action="wbgetentities", **facts, **which)
        return [item for item in reply.entities.values() if item.id and not item.missing]

    def _get(self, url: str, **params: str) -> ApiReply:
        return self._client.get(url, read_reply, params={"format": "json", **params}, accept="application/json")


def _merge(exact: Entity | None, *rankings: Sequence[Entity | None]) -> list[Entity]:
    """Merge by the sum of reciprocal ranks, so that an entity that both sites find comes first."""
    entities = [entity for ranking in ([exact], *rankings) for entity in ranking if entity]
    identity = Identity(entities)
    weights: Counter[str] = Counter()
    for ranking in rankings:
        for rank, entity in enumerate(filter(None, ranking), 2):
            weights[identity.key(entity.uri)] += 10_000 // rank
    first = identity.key(exact.uri) if exact else ""
    return sorted(
        identity.distinct(entities),
        key=lambda entity: (identity.key(entity.uri) != first, -weights[identity.key(entity.uri)]),
    )


def _api(address: str) -> str:
    url = web_address(address)
    return str(url.copy_with(path="/w/api.php") if url.path == "/" else url)


def _site(language: str) -> str:
    return language.replace("-", "_") + "wiki"


def search_words(text: str) -> str:
    """The text without what a search would take for operators."""
    return one_line(_SEARCH_OPERATORS.sub(" ", text))


def is_title(text: str) -> bool:
    return 0 < len(text.encode()) <= 255 and not _NOT_IN_TITLE.search(text)


def _page_number(query: str) -> dict[str, str]:
    """In an address, a revision's number overrides a page's number, and that a title."""
    given = parse_qs(query)
    for name, parameter in (("oldid", "revids"), ("curid", "pageids")):
        if (number := given.get(name, [""])[0]).isdecimal():
            return {parameter: number}
    return {}
