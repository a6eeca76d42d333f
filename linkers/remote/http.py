"""The one HTTP client: time-outs, bounded retries, `Retry-After`, a limit on replies, and a cache.

The retry loop is our own because httpx-retries cuts a long `Retry-After` short and applies it to one request only.
"""

import os
import re
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from email.utils import parsedate_to_datetime
from functools import cache
from pathlib import Path
from ssl import SSLContext
from time import monotonic, sleep, time
from typing import TypeVar
from urllib.parse import quote

import httpx

from linkers.errors import UserError
from linkers.remote.cache import Cache

T = TypeVar("T")

FIRST_PAUSE_SECONDS = 0.5  # doubles with each attempt
MOST_REPLY_BYTES = 64 * 2**20
_TEMPORARY_STATUSES = {408, 429, 500, 502, 503, 504}
_WIKIMEDIA = re.compile(r"(?:.+\.)?wiki(?:pedia|data|media)\.org")
_ADDRESS = re.compile(r"[^\s@]+@[^\s@.]+\.[^\s@]{2,}|https?://[^\s/.]+\.\S{2,}")


class ServiceError(UserError):
    def __init__(self, url: str | httpx.URL, cause: str, status: int | None = None) -> None:
        super().__init__(url, cause, status)
        self.url, self.cause, self.status = url, cause, status

    def __str__(self) -> str:
        return f"{public_address(self.url)}: {self.cause}"


class Unavailable(ServiceError):
    """A temporary failure, which is worth another attempt."""

    retry_after: float | None = None


class Busy(ValueError):
    """Raised on reading a reply that came as a success, but says to try again later."""


class Client:
    """Safe to share between threads. Every failure is a `ServiceError`.

    Requests start at least `interval` seconds apart. `sent` counts them, without those that the cache answered.
    `key` goes with each `post`, which follows no redirect, and with nothing else.
    """

    def __init__(
        self,
        *,
        contact: str = "",
        key: str = "",
        cache: Path | None = None,
        timeout: float = 120,
        attempts: int = 4,
        longest_pause: float = 120,
        interval: float = 0,
        tell: Callable[[str], None] = lambda message: None,
    ) -> None:
        self._cache = Cache(cache) if cache else None
        self._timeout, self._attempts, self._longest_pause, self._tell = timeout, attempts, longest_pause, tell
        self._authorization = {"Authorization": f"Bearer {key}"} if key else {}
        self._has_used_cache = False
        self._retry_after: tuple[Unavailable, float] | None = None
        self._interval, self._next_start, self._turn, self.sent = interval, 0.0, threading.Lock(), 0
        try:
            self._http = httpx.Client(
                headers={"User-Agent": _user_agent(contact or os.environ.get("TELLERS_CONTACT", ""))},
                timeout=httpx.Timeout(timeout, connect=min(timeout, 10)),
                verify=_certificates(),
            )
        except (ValueError, httpx.InvalidURL):  # its own message would show the proxy's password
            raise UserError(
                "The proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used. "
                "Its address must start with http://, https://, socks5:// or socks5h://."
            ) from None
        weakref.finalize(self, self._http.close)

    def get(
        self, url: str, read: Callable[[bytes], T], *, params: Mapping[str, str] | None = None, accept: str = "*/*"
    ) -> T:
        """The reply, parsed by `read`. If `read` raises ValueError, the reply is unusable and is not cached."""
        address = web_address(url).copy_merge_params(params) if params else web_address(url)
        return self._fetch(self._http.build_request("GET", address, headers={"Accept": accept}), read)

    def post(self, url: str, read: Callable[[bytes], T], *, body: bytes, content_type: str, accept: str) -> T:
        """Like `get`, but it follows no redirect: the body goes to this address and no other."""
        headers = {"Content-Type": content_type, "Accept": accept, **self._authorization}
        return self._fetch(self._http.build_request("POST", web_address(url), headers=headers, content=body), read)

    @contextmanager
    def stream(self, url: str, headers: Mapping[str, str]) -> Iterator[httpx.Response]:
        """One attempt at a reply of any size. Use it inside `retry`."""
        with self._open(self._http.build_request("GET", web_address(url), headers=headers)) as response:
            yield response

    def retry(self, attempt: Callable[[], T]) -> T:
        """Call `attempt` again while it raises `Unavailable`, up to the client's number of attempts."""
        failures = 0
        while True:
            self._obey_retry_after()
            try:
                return attempt()
            except Unavailable as error:
                failures += 1
                if error.retry_after is not None:
                    self._retry_after = error, monotonic() + error.retry_after
                if failures == self._attempts:
                    raise
                if error.retry_after is None:
                    self._pause(error, FIRST_PAUSE_SECONDS * 2 ** (failures - 1))

    def _obey_retry_after(self) -> None:
        """`Retry-After` holds for all requests of this client, not only for the one that got it."""
        if self._retry_after:
            error, until = self._retry_after
            if (seconds := until - monotonic()) > self._longest_pause:
                raise ServiceError(error.url, f"{error.cause}, and asks to wait {seconds:,.0f} seconds", error.status)
            if seconds > 0:
                self._pause(error, seconds)

    def _pause(self, error: Unavailable, seconds: float) -> None:
        self._tell(f"{error}; trying again in {seconds:.1f} s")
        sleep(seconds)

    def _fetch(self, request: httpx.Request, read: Callable[[bytes], T]) -> T:
        if self._cache and (cached := self._cache.get(request)) is not None:
            if not self._has_used_cache:
                self._has_used_cache = True
                self._tell(f"Using earlier replies. To ask afresh, delete {self._cache.folder_of(request.url)}")
            with suppress(ValueError):  # a damaged file is asked for again
                return read(cached)
        return self.retry(lambda: self._fetch_afresh(request, read))

    def _fetch_afresh(self, request: httpx.Request, read: Callable[[bytes], T]) -> T:
        self._wait_for_turn()
        reply, headers = self._receive(request)
        try:
            result = read(reply)
        except Busy as error:
            raise _unavailable(request.url, _first_line(error), None, headers) from None
        except ValueError as error:
            raise ServiceError(request.url, f"the reply cannot be used: {_first_line(error)}") from error
        if self._cache and "no-store" not in headers.get("Cache-Control", ""):
            self._cache.put(request, reply)
        return result

    def _wait_for_turn(self) -> None:
        with self._turn:
            if (seconds := self._next_start - monotonic()) > 0:
                sleep(seconds)
            self._next_start = monotonic() + self._interval
            self.sent += 1

    def _receive(self, request: httpx.Request) -> tuple[bytes, httpx.Headers]:
        deadline = monotonic() + self._timeout  # httpx's own time-out starts again with every byte
        reply = bytearray()
        with self._open(request) as response:
            for chunk in response.iter_bytes():
                reply += chunk
                if len(reply) > MOST_REPLY_BYTES:
                    raise ServiceError(request.url, f"the reply is larger than {MOST_REPLY_BYTES // 2**20} MB")
                if monotonic() > deadline:
                    raise httpx.ReadTimeout("too slow")
        return bytes(reply), response.headers

    @contextmanager
    def _open(self, request: httpx.Request) -> Iterator[httpx.Response]:
        try:
            with closing(self._http.send(request, stream=True, follow_redirects=request.method == "GET")) as response:
                _check_status(request.url, response)
                yield response
        except httpx.TimeoutException:
            raise Unavailable(request.url, "the service did not answer in time") from None
        except httpx.HTTPError as error:
            raise Unavailable(request.url, f"the connection failed ({_first_line(error)})") from None


def web_address(text: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, UnicodeError):
        url = httpx.URL(text.strip())
        if url.scheme in ("http", "https") and url.host and "%" not in url.host and (url.port or 0) < 2**16:
            url.host.encode("idna")  # refuses an empty or overlong part
            return url
    raise UserError(f"{text!r} is not a web address. Write it in full, starting with http:// or https://.")


def public_address(url: str | httpx.URL) -> str:
    """An address that is safe to show: without the password, and without the query, which may hold a key."""
    return str(httpx.URL(url).copy_with(userinfo=b"", query=None, fragment=None))


def checked_contact(contact: str) -> str:
    """Wikimedia gives the higher rate only to a client whose contact is an address."""
    if not (len(contact := contact.strip()) <= 200 and contact.isprintable() and _ADDRESS.search(contact)):
        raise UserError("Wikimedia asks for a way to reach you: an e-mail address, or the address of a web page.")
    return contact


def known_contact(given: str) -> str:
    """The one given, or else that of the installation. Empty if there is neither."""
    contact = given or os.environ.get("TELLERS_CONTACT", "")
    return contact and checked_contact(contact)


def contact_for(url: str, given: str) -> str:
    """The contact for many requests to `url`. Wikimedia's own sites need one, and a mirror does not."""
    if not (contact := known_contact(given)) and _WIKIMEDIA.fullmatch(web_address(url).host):
        raise UserError("Wikimedia asks for a way to reach you. Give your e-mail with --contact, or TELLERS_CONTACT.")
    return contact


def _check_status(url: httpx.URL, response: httpx.Response) -> None:
    if response.is_success:
        return
    status = response.status_code
    cause = f"the service answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
    if status in _TEMPORARY_STATUSES:
        raise _unavailable(url, cause, status, response.headers)
    if response.next_request:
        cause += f", and points to {public_address(response.next_request.url)}"
    raise ServiceError(url, cause, status)


def _unavailable(url: httpx.URL, cause: str, status: int | None, headers: httpx.Headers) -> Unavailable:
    error = Unavailable(url, cause, status)
    error.retry_after = _seconds(headers.get("Retry-After", ""))
    return error


def _seconds(retry_after: str) -> float | None:
    """The header holds a number of seconds, which may have a fraction, or a date."""
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time())
    return None


def _user_agent(contact: str) -> str:
    """Wikimedia allows twenty times as many requests to a client whose operator can be reached."""
    contact = quote(contact.strip(), safe=" @:/;,+<>=?&")
    return f"Tellers/1.0 ({contact})" if contact else "Tellers/1.0"


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:300] or type(error).__name__


@cache
def _certificates() -> SSLContext:
    """Loaded once, because that takes longer than most requests."""
    return httpx.create_ssl_context()
