"""The one HTTP client: time-outs, bounded retries, `Retry-After`, a limit on replies, and a cache.

The retry loop is our own because httpx-retries cuts a long `Retry-After` short and applies it to one request only.
"""

import os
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


class ServiceError(UserError):
    def __init__(self, url: str | httpx.URL, cause: str, status: int | None = None) -> None:
        super().__init__(url, cause, status)
        self.url, self.cause, self.status = url, cause, status

    def __str__(self) -> str:
        return f"{public_address(self.url)}: {self.cause}"


class Unavailable(ServiceError):
    """A temporary failure, which is worth another attempt."""

    retry_after: float | None = None


class Client:
    """Safe to share between threads. Every failure is a `ServiceError`."""

    def __init__(
        self,
        *,
        contact: str = "",
        cache: Path | None = None,
        timeout: float = 120,
        attempts: int = 4,
        longest_pause: float = 120,
        tell: Callable[[str], None] = lambda message: None,
    ) -> None:
        self._cache = Cache(cache) if cache else None
        self._timeout, self._attempts, self._longest_pause, self._tell = timeout, attempts, longest_pause, tell
        self._has_used_cache = False
        self._retry_after: tuple[Unavailable, float] | None = None
        self._http = httpx.Client(
            headers={"User-Agent": _user_agent(contact or os.environ.get("TELLERS_CONTACT", ""))},
            timeout=httpx.Timeout(timeout, connect=min(timeout, 10)),
            verify=_certificates(),
        )
        weakref.finalize(self, self._http.close)

    def get(
        self, url: str, read: Callable[[bytes], T], *, params: Mapping[str, str] | None = None, accept: str = "*/*"
    ) -> T:
        """The reply, parsed by `read`. If `read` raises ValueError, the reply is unusable and is not cached."""
        address = web_address(url).copy_merge_params(params) if params else web_address(url)
        return self._fetch(self._http.build_request("GET", address, headers={"Accept": accept}), read)

    def post(self, url: str, read: Callable[[bytes], T], *, body: bytes, content_type: str, accept: str) -> T:
        """Like `get`, but it follows no redirect: the body goes to this address and no other."""
        headers = {"Content-Type": content_type, "Accept": accept}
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
        reply, headers = self.retry(lambda: self._receive(request))
        try:
            result = read(reply)
        except ValueError as error:
            raise ServiceError(request.url, f"the reply cannot be used: {_first_line(error)}") from error
        if self._cache and "no-store" not in headers.get("Cache-Control", ""):
            self._cache.put(request, reply)
        return result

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


def _check_status(url: httpx.URL, response: httpx.Response) -> None:
    if response.is_success:
        return
    status = response.status_code
    cause = f"the service answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
    if status in _TEMPORARY_STATUSES:
        error = Unavailable(url, cause, status)
        error.retry_after = _seconds(response.headers.get("Retry-After", ""))
        raise error
    if response.next_request:
        cause += f", and points to {public_address(response.next_request.url)}"
    raise ServiceError(url, cause, status)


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
