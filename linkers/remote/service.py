"""What the linkers that ask an outside service share: a speech a request, and no span taken on trust."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from queue import SimpleQueue

from linkers.debate import Debate
from linkers.errors import UserError
from linkers.identity import wikipedia_page
from linkers.links import Entity, EntityType, Link
from linkers.remote.http import Client, public_address, web_address
from linkers.systems import Resources

REQUESTS_AT_ONCE = 4


class Service(ABC):
    def __init__(self, resources: Resources, address: str) -> None:
        self.url = web_address(address)
        self._tell, self._before_sending = resources.tell, resources.before_sending
        self._news: SimpleQueue[str] = SimpleQueue()  # `tell` may write to a database, which only one thread should
        self.client = Client(cache=resources.cache, tell=self._news.put)
        self._tell(f"Sending the text to {public_address(self.url)}")

    @abstractmethod
    def ask(self, text: str, language: str) -> list[Link]:
        """The links in a text that is not blank."""

    def link(self, debate: Debate) -> list[list[Link]]:
        ids = {speech.text: speech.id for speech in debate.speeches if speech.text.strip()}
        links = {}
        with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
            for text, reply in self._send(pool, ids, debate.language).items():
                try:
                    links[text] = sorted(reply.result(), key=lambda link: (link.start, link.end))
                except UserError as error:
                    raise UserError(f"{error} (speech {ids[text]})") from error
                finally:
                    self._pass_on_news()
        return [list(links.get(speech.text, ())) for speech in debate.speeches]

    def _send(self, pool: ThreadPoolExecutor, texts: Iterable[str], language: str) -> dict[str, Future[list[Link]]]:
        """Up to the first failure. No text waits in the pool's queue, from where it would go out unchecked."""
        replies: dict[str, Future[list[Link]]] = {}
        under_way: set[Future[list[Link]]] = set()
        for text in texts:
            if len(under_way) == REQUESTS_AT_ONCE:
                done, under_way = wait(under_way, return_when=FIRST_COMPLETED)
                self._pass_on_news()
                if any(reply.exception() for reply in done):
                    break
            if self._before_sending:
                self._before_sending()
            replies[text] = pool.submit(self.ask, text, language)
            under_way.add(replies[text])
        return replies

    def _pass_on_news(self) -> None:
        while not self._news.empty():
            self._tell(self._news.get())


def check_span(text: str, start: int, end: int, phrase: str) -> None:
    """Services respace and straighten what they quote, so neither counts as a difference."""
    if not 0 <= start < end <= len(text):
        raise ValueError(f"{phrase[:80]!r} is put at {start}-{end}, in a text of {len(text)} characters")
    if _bare(text[start:end]) != _bare(phrase):
        raise ValueError(f"{phrase[:80]!r} is put at {start}-{end}, where the text has {text[start:end][:80]!r}")


def named_entity(uri: str, type: EntityType) -> Entity:
    page = wikipedia_page(uri)
    return Entity(uri, page[1] if page else "", type)


def _bare(phrase: str) -> str:
    return "".join(phrase.replace("’", "'").split())
