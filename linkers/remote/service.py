"""What the clients of outside services share: one request for each speech, and checks of the replies."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from queue import SimpleQueue
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from linkers.debate import Debate
from linkers.errors import UserError
from linkers.identity import wikipedia_page
from linkers.links import Entity, EntityType, Link
from linkers.remote.http import Client, public_address, web_address
from linkers.systems import Resources

REQUESTS_AT_ONCE = 4

T = TypeVar("T")


class ServiceLinker(ABC):
    """A linker that sends each speech to a web service. A subclass implements `ask`."""

    def __init__(self, resources: Resources, address: str) -> None:
        self.url = web_address(address)
        self._tell, self._before_sending = resources.tell, resources.before_sending
        self._messages: SimpleQueue[str] = SimpleQueue()  # `tell` may write to a database, which only one thread should
        self.client = Client(cache=resources.cache, tell=self._messages.put)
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
                    self._tell_messages()
        return [list(links.get(speech.text, ())) for speech in debate.speeches]

    def _send(self, pool: ThreadPoolExecutor, texts: Iterable[str], language: str) -> dict[str, Future[list[Link]]]:
        """Send texts until one fails. None is queued in the pool, so `before_sending` can stop each of them."""
        replies: dict[str, Future[list[Link]]] = {}
        running: set[Future[list[Link]]] = set()
        for text in texts:
            if len(running) == REQUESTS_AT_ONCE:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                self._tell_messages()
                if any(reply.exception() for reply in done):
                    break
            if self._before_sending:
                self._before_sending()
            replies[text] = pool.submit(self.ask, text, language)
            running.add(replies[text])
        return replies

    def _tell_messages(self) -> None:
        while not self._messages.empty():
            self._tell(self._messages.get())


def named_entity(uri: str, type: EntityType) -> Entity:
    page = wikipedia_page(uri)
    return Entity(uri, page[1] if page else "", type)


def comparable(phrase: str) -> str:
    """Services change the spaces and apostrophes of what they quote, so a check of a span ignores both."""
    return "".join(phrase.replace("’", "'").split())


def read_json(shape: TypeAdapter[T], reply: bytes) -> T:
    """A reply of another shape raises a ValueError of one line."""
    try:
        return shape.validate_json(reply)
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["type"] == "json_invalid":
            raise ValueError(f"expected JSON, found {reply[:60].decode(errors='replace')!r}") from None
        place = ".".join(map(str, fault["loc"])) or "its top level"
        raise ValueError(f"at {place}: {fault['msg'].removeprefix('Value error, ')}") from None
