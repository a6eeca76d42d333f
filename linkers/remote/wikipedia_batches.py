"""Fetches many pages of a Wikipedia and items of Wikidata, in few requests and at the rate that Wikimedia allows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

from linkers.remote.http import Client, contact_for
from linkers.remote.wikimedia import PATIENCE, Sites, is_title, search_words
from linkers.remote.wikimedia_replies import ApiReply, PageSet, WikidataItem, WikiPage, read_reply

Asked = TypeVar("Asked")
BatchResult = TypeVar("BatchResult")

SECONDS_BETWEEN_REQUESTS = 1 / 3  # Wikimedia allows 200 a minute
PARALLEL_REQUESTS = 3
HITS_PER_SEARCH = 8

_TITLES_PER_REQUEST = 50
_BYTES_PER_REQUEST = 6_000  # servers take an address of 8 kB
_PROPERTIES = "description|pageprops|info|revisions"
_PAGE_FACTS = {"redirects": "1", "ppprop": "wikibase_item|disambiguation", "rvprop": "content", "rvslots": "main"}
_REDIRECTS = {"rdprop": "title|fragment", "rdnamespace": "0", "rdlimit": "max"}


class WikipediaBatches:
    """Replies are kept in `cache`, so the same questions, asked again after a failure, cost no requests.

    `progress` is called with the step, and how many of how many parts are done. It may raise to stop.
    """

    def __init__(
        self,
        language: str,
        *,
        contact: str = "",
        cache: Path | None = None,
        tell: Callable[[str], None] = lambda message: None,
        progress: Callable[[str, int, int], None] = lambda step, done, total: None,
    ) -> None:
        self.sites, self._progress = Sites.of(language), progress
        self.client = Client(
            contact=contact_for(self.sites.wikipedia_url, contact),
            cache=cache,
            tell=tell,
            interval=SECONDS_BETWEEN_REQUESTS,
            attempts=PATIENCE.attempts,
            longest_pause=PATIENCE.longest_pause,
        )

    def whole_pages(self, step: str, titles: Iterable[str]) -> Iterator[PageSet]:
        """With all their text, and the titles that redirect to them."""
        asked = {"prop": f"{_PROPERTIES}|redirects", **_REDIRECTS}
        return self._each(step, lambda batch: self._query(titles=batch, **asked), _batches(titles))

    def openings(self, step: str, titles: Iterable[str]) -> Iterator[PageSet]:
        """With their text up to the first heading."""
        asked = {"prop": _PROPERTIES, "rvsection": "0"}
        return self._each(step, lambda batch: self._query(titles=batch, **asked), _batches(titles))

    def search(self, step: str, names: Sequence[str]) -> Iterator[PageSet]:
        """For each name, whole articles that have it in their text."""
        asked = {"generator": "search", "gsrwhat": "text", "gsrnamespace": "0", "gsrlimit": str(HITS_PER_SEARCH)}

        def search(name: str) -> PageSet:
            return self._query(gsrsearch=f'"{search_words(name)}"', prop=_PROPERTIES, **asked)

        return self._each(step, search, names)

    def items(self, step: str, ids: Iterable[str], props: str) -> Iterator[WikidataItem]:
        def ask(batch: str) -> ApiReply:
            asked = {"props": props, "sitefilter": self.sites.wiki, "languages": "|".join(self.sites.label_languages)}
            return self._get(self.sites.wikidata_url, action="wbgetentities", ids=batch, **asked)

        def items(batch: str) -> list[WikidataItem]:
            reply = ask(batch)
            if reply.error and len(ids := batch.split("|")) > 1:  # one id that never existed fails the whole call
                return items("|".join(ids[::2])) + items("|".join(ids[1::2]))
            return [item for item in reply.entities.values() if item.id and not item.missing]

        return (item for found in self._each(step, items, _batches(ids)) for item in found)

    def _each(
        self, step: str, ask: Callable[[Asked], BatchResult], questions: Sequence[Asked]
    ) -> Iterator[BatchResult]:
        """The answers in order. Only a few are asked ahead, which bounds memory and lets a stop take effect."""
        with ThreadPoolExecutor(PARALLEL_REQUESTS) as pool:
            asking = [pool.submit(ask, question) for question in questions[: PARALLEL_REQUESTS - 1]]
            for done in range(len(questions)):
                self._progress(step, done, len(questions))
                asking += [pool.submit(ask, each) for each in questions[done + len(asking) :][:1]]
                yield asking.pop(0).result()

    def _query(self, **asked: str) -> PageSet:
        """One set of pages, from as many replies as the server needs to give all their facts."""
        asked |= {"action": "query", "formatversion": "2", "maxlag": "5", **_PAGE_FACTS}
        first = reply = self._get(self.sites.wikipedia_url, **asked)
        pages: dict[str, WikiPage] = {}
        while True:
            for page in reply.query.pages:
                pages[page.title] = pages[page.title].with_rest(page) if page.title in pages else page
            if reply.batchcomplete or not reply.continuation:  # after a complete batch come only further search hits
                return first.query.model_copy(update={"pages": list(pages.values())})
            rest = {name: str(value) for name, value in reply.continuation.items()}
            reply = self._get(self.sites.wikipedia_url, **asked | rest)

    def _get(self, url: str, **params: str) -> ApiReply:
        return self.client.get(url, read_reply, params={"format": "json", **params}, accept="application/json")


def _batches(titles: Iterable[str]) -> list[str]:
    """Sorted, so that a repeated run asks the very questions whose replies were kept."""
    batches: list[list[str]] = []
    size = 0
    for title in sorted(set(filter(is_title, titles))):
        size += (length := len(quote(title + "|", safe="")))
        if not batches or len(batches[-1]) == _TITLES_PER_REQUEST or size > _BYTES_PER_REQUEST:
            batches.append([])
            size = length
        batches[-1].append(title)
    return ["|".join(batch) for batch in batches]
