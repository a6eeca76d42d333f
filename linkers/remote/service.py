"""What the clients of outside services share: one request for each speech, and checks of the replies."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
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
ServiceRequest = TypeVar("ServiceRequest")


class Service:
    """A client that sends a few requests at a time to one address."""

    def __init__(self, resources: Resources, address: str, *, key: str = "", timeout: float = 120) -> None:
        self.url = web_address(address)
        self._tell, self._before_sending = resources.tell, resources.before_sending
        self._messages: SimpleQueue[str] = SimpleQueue()  # `tell` may write to a database, which only one thread should
        self.client = Client(key=key, cache=resources.cache, timeout=timeout, tell=self._messages.put)
        self._tell(f"Sending the text to {public_address(self.url)}")

    def ask_each(
        self, ask: Callable[[ServiceRequest], T], speeches: Mapping[ServiceRequest, str]
    ) -> dict[ServiceRequest, T]:
        """The answer to each question. `speeches` has the id of each one's speech, for the message if it fails."""
        answers = {}
        with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
            for question, reply in self._send(pool, ask, speeches).items():
                try:
                    answers[question] = reply.result()
                except UserError as error:
                    raise UserError(f"{error} (speech {speeches[question]})") from error
                finally:
                    self._tell_messages()
        return answers

    def _send(
        self, pool: ThreadPoolExecutor, ask: Callable[[ServiceRequest], T], questions: Iterable[ServiceRequest]
    ) -> dict[ServiceRequest, Future[T]]:
        """Send questions until one fails. None is queued in the pool, so `before_sending` can stop each of them."""
        replies: dict[ServiceRequest, Future[T]] = {}
        running: set[Future[T]] = set()
        for question in questions:
            if len(running) == REQUESTS_AT_ONCE:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                self._tell_messages()
                if any(reply.exception() for reply in done):
                    break
            if self._before_sending:
                self._before_sending()
            replies[question] = pool.submit(ask, question)
            running.add(replies[question])
        return replies

    def _tell_messages(self) -> None:
        while not self._messages.empty():
            self._tell(self._messages.get())


class ServiceLinker(Service, ABC):
    """A linker that sends each speech to a web service. A subclass implements `ask`."""

    @abstractmethod
    def ask(self, text: str, language: str) -> list[Link]:
        """The links in a text that is not blank."""

    def link(self, debate: Debate) -> list[list[Link]]:
        ids = {speech.text: speech.id for speech in debate.speeches if speech.text.strip()}
        links = self.ask_each(lambda text: self.ask(text, debate.language), ids)
        return [sorted(links.get(each.text, ()), key=lambda link: (link.start, link.end)) for each in debate.speeches]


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
