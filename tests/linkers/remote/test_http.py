import gzip
import os
import threading
import time
from email.utils import formatdate

import pytest

from linkers.errors import UserError
from linkers.remote import http
from linkers.remote.http import Client, web_address
from tests.stand_ins import Response, in_turn, serving


def test_passing_failures_are_retried_with_growing_pauses(pauses):
    with serving(in_turn(Response(status=503), Response("12", cut_at=1), Response(status=500), "12")) as server:
        assert Client().get(server.url, int) == 12
    assert pauses == [0.5, 1, 2]


@pytest.mark.parametrize(("status", "requests"), [(503, 4), (429, 4), (400, 1), (404, 1)])
def test_retries_are_bounded_and_only_for_what_may_pass(status, requests):
    with serving(in_turn(Response("<html>", status))) as server, pytest.raises(UserError, match=f"answered {status}"):
        Client().get(server.url, int)
    assert len(server.requests) == requests


@pytest.mark.parametrize("header", [lambda: "30", lambda: "29.9", lambda: formatdate(time.time() + 30, usegmt=True)])
def test_retry_after_is_obeyed(pauses, header):
    began = time.time()
    with serving(in_turn(Response(status=429, headers={"Retry-After": header()}), "1")) as server:
        Client().get(server.url, int)
    assert pauses == [pytest.approx(30, abs=3 + time.time() - began)]


def test_a_long_retry_after_fails_at_once_and_holds_for_later_requests(pauses):
    client = Client()
    with serving(in_turn(Response(status=429, headers={"Retry-After": "3600"}), "1")) as server:
        for _ in range(2):
            with pytest.raises(UserError, match=r"asks to wait 3,[56]\d\d seconds"):
                client.get(server.url, int)
    assert (len(server.requests), pauses) == (1, [])


def test_a_silent_service_times_out():
    has_given_up = threading.Event()
    with serving(lambda request: has_given_up.wait(60) and "1") as server:
        with pytest.raises(UserError, match="did not answer in time"):
            Client(timeout=0.05, attempts=1).get(server.url, int)
        has_given_up.set()


def test_the_limit_counts_unpacked_bytes(monkeypatch):
    monkeypatch.setattr(http, "MOST_REPLY_BYTES", 2**20)
    packed = Response(gzip.compress(bytes(2**21)), headers={"Content-Encoding": "gzip"})
    with serving(in_turn(packed)) as server, pytest.raises(UserError, match="larger than 1 MB"):
        Client().get(server.url, len)


def test_only_usable_replies_are_cached_and_not_for_ever(tmp_path):
    told = []
    with serving(in_turn("busy", "1", "2", "3")) as server:
        with pytest.raises(UserError, match="cannot be used"):
            Client(cache=tmp_path).get(server.url, int)
        assert [Client(cache=tmp_path, tell=told.append).get(server.url, int) for _ in range(2)] == [1, 1]
        assert len(told) == 1 and str(tmp_path) in told[0]
        [file] = tmp_path.glob("*/[!.]*")
        os.utime(file, (0, 0))
        assert Client(cache=tmp_path).get(server.url, int) == 2
        assert Client(cache=tmp_path).get(server.url, int, params={"q": "other"}) == 3


def test_a_service_can_forbid_caching(tmp_path):
    with serving(in_turn(Response("1", headers={"Cache-Control": "no-store"}), "2")) as server:
        assert [Client(cache=tmp_path).get(server.url, int) for _ in range(2)] == [1, 2]


def test_text_is_not_sent_on_to_another_address():
    with serving(in_turn("1")) as other, serving(in_turn(Response("", 307, {"Location": other.url}))) as server:
        with pytest.raises(UserError, match=f"points to {other.url}"):
            Client().post(server.url, int, body=b"text", content_type="text/plain", accept="*/*")
        assert not other.requests
        assert Client().get(server.url, int) == 1


def test_the_operator_is_named_and_secrets_are_not(monkeypatch):
    monkeypatch.setenv("TELLERS_CONTACT", "zoë@example.org")
    with serving(in_turn(Response(status=403))) as server, pytest.raises(UserError) as failure:
        Client().get(server.url.replace("//", "//ada:secret@") + "/?key=secret", int)
    assert "secret" not in str(failure.value)
    assert server.requests[0].headers["Authorization"].startswith("Basic ")
    assert server.requests[0].headers["User-Agent"] == "Tellers/1.0 (zo%C3%AB@example.org)"


@pytest.mark.parametrize(
    "text", ["", "localhost:2222", "ftp://a", "http://", "http://a:99999", "http://a..b", "http://a b"]
)
def test_what_is_no_web_address_is_refused(text):
    with pytest.raises(UserError, match="not a web address"):
        web_address(text)
