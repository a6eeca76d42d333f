"""The language-model linker against a stand-in. tests/annotator/results/test_own_systems.py has the real server."""

import datetime
import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.commands.main import main
from linkers import link
from linkers.debate import Debate, Role, Speaker, Speech, count_words
from linkers.errors import UserError
from linkers.generalist.kb.build import build_kb
from linkers.remote import llm
from linkers.remote.llm_mentions import Passage
from linkers.remote.llm_settings import LlmSettings, store_key, without_secrets
from linkers.sources import read_register
from linkers.systems import Resources, build_linker
from tests.chat_stand_in import completion, mentions, record_of, texts_of
from tests.environment import FIXTURES
from tests.ferry_debate import DAYLIGHT, PENHALLOW, REGISTER, TIDEWELL
from tests.stand_ins import Response, in_turn, serving

KEY = "sk-se+cret"
TEXTS = ["👩‍👧 Daylight asks the  Minister. Daylights out!", "Ms Tidewell, the Minister is in Daylight’s debt."]
DEBATE = Debate(
    "ferry",
    (
        Speech("s1", "scene", Speaker("Nora Tidewell", role=Role.MEMBER, party="Daylight"), TEXTS[0]),
        Speech("s2", "scene", Speaker("Rufus Penhallow", role=Role.MINISTER, portfolio="Transport"), TEXTS[1]),
    ),
    date=datetime.date(2011, 3, 15),
    language="en",
)
PARTY = ("Daylight", "Daylight", "organisation")
GOOD = completion(mentions(PARTY))
BOTH = [("s1", "Daylight", DAYLIGHT), ("s2", "Daylight", DAYLIGHT)]


@pytest.fixture
def server():
    with serving(in_turn(GOOD)) as server:
        yield server


@pytest.fixture
def ask(server):
    register = read_register(REGISTER)

    def ask(*replies, query="", **resources):
        server.answer, counts = in_turn(*replies or [GOOD]), Counter()
        linker = build_linker(f"llm={server.url}?model=m{query}", Resources(register, count=counts.update, **resources))
        found = zip(DEBATE.speeches, linker.link(DEBATE), strict=True)
        return [(s.id, s.text[each.start : each.end], each.entity.uri) for s, links in found for each in links], counts

    return ask


def test_it_gets_the_scene_and_its_words_and_names_become_links(ask, server):
    reply = mentions(
        PARTY,
        ("the minister", "Rufus Penhallow", "person"),
        ("Ms Tidewell", "Tidewell", "person"),
        ("Atlantis", "Daylight", "organisation"),
        ("debt", "https://example.org/invented", "other"),
        ("asks", "Penhallow", "place"),
    )
    found, counts = ask(completion(reply))
    assert found == [
        BOTH[0],
        ("s1", "the  Minister", PENHALLOW),
        ("s2", "Ms Tidewell", TIDEWELL),
        ("s2", "the Minister", PENHALLOW),
        BOTH[1],
    ]
    assert counts == Counter(requests=1, answered=1, tokens_in=100, tokens_out=10, words_not_found=1, names_not_found=2)
    [request] = server.requests
    record = record_of(request)
    assert (request.path, record["date"], texts_of(request)) == ("/v1/chat/completions", "2011-03-15", TEXTS)
    assert record["speakers"] == ["Nora Tidewell, member, Daylight", "Rufus Penhallow, minister, Transport"]
    assert "tools" not in json.loads(request.body) and "Authorization" not in request.headers


def test_names_resolve_through_the_knowledge_base(ask, tmp_path):
    (anchors := tmp_path / "anchors.tsv").write_text(
        "mention\tentity\tcount\nIOU\tDebt\t5\nOut\tExit\t5\nOut\tAway\t5\n"
    )
    build_kb([anchors], "en", kb := tmp_path / "test.kb", print, None)
    reply = mentions(("asks", "IOU", "other"), ("debt", "debt", "other"), ("out", "Out", "other"))
    found, counts = ask(completion(reply), kb=kb)
    page = "https://en.wikipedia.org/wiki/Debt"
    assert (found, counts["names_not_found"]) == ([("s1", "asks", page), ("s2", "debt", page)], 1)


def test_words_with_two_meanings_get_them_in_turn_or_not_at_all(ask):
    one, other = ("Minister", "Rufus Penhallow", "person"), ("Minister", "Nora Tidewell", "person")
    assert [uri for *_, uri in ask(completion(mentions(other, one)))[0]] == [TIDEWELL, PENHALLOW]
    found, counts = ask(completion(mentions(other, one, one)))
    assert (found, counts["words_not_found"]) == ([], 3)


@pytest.mark.parametrize(
    "wrapped", ["```json\n%s\n```", '<think>Perhaps {"mentions": []}</think>%s', "Here [as asked]: %s. That is all."]
)
def test_what_models_put_around_the_json_does_no_harm(ask, wrapped):
    assert ask(completion(wrapped % mentions(PARTY)))[0] == BOTH


@pytest.mark.parametrize("content", ["Sorry.", None, '{"links": []}', '{"mentions": [7]}', "[{" * 9999, '{"mentions'])
def test_a_malformed_reply_is_asked_for_once_more_and_then_counted(ask, content):
    assert ask(completion(content), GOOD)[0] == BOTH
    found, counts = ask(completion(content))
    assert (found, counts["malformed"], counts["requests"]) == ([], 1, 2)


@pytest.mark.parametrize("reply", [completion(None, refusal="No."), completion(mentions(PARTY), "content_filter")])
def test_a_refusal_is_counted_and_not_asked_again(ask, reply):
    found, counts = ask(reply)
    assert (found, counts["refused"], counts["requests"]) == ([], 1, 1)


def test_a_cut_off_reply_is_asked_for_in_halves_and_at_last_kept_in_part(ask, server):
    cut = completion(mentions(PARTY, ("Minister", "Rufus Penhallow"))[:-12], "length")
    found, counts = ask(cut, GOOD)
    assert (found, counts["cut_off"]) == (BOTH, 0)
    assert [texts_of(request) for request in server.requests] == [TEXTS, TEXTS[:1], TEXTS[1:]]
    found, counts = ask(cut)
    assert (found, counts["cut_off"], counts["requests"]) == (BOTH, 4, 7)


def test_a_server_that_takes_no_schema_is_asked_without(ask, server):
    found, counts = ask(Response(status=400), GOOD)
    assert (found, counts["without_options"]) == (BOTH, 1)
    assert "response_format" not in json.loads(server.requests[-1].body)


def test_replies_are_cached_until_the_prompt_changes(ask, server, tmp_path):
    (prompt := tmp_path / "prompt.txt").write_text("Link only parties.")
    assert ask(cache=tmp_path) == ask(cache=tmp_path) and len(server.requests) == 1
    ask(cache=tmp_path, query=f"&prompt_file={prompt}")
    assert json.loads(server.requests[1].body)["messages"][0]["content"].startswith("Link only parties.\n")


@pytest.mark.parametrize("reply", [Response(f"Wrong key {KEY}", 401), Response(KEY), Response({"error": KEY})])
def test_no_message_has_the_key(ask, server, reply):
    told = []
    with pytest.raises(UserError, match="speech s1") as raised:
        ask(reply, query=f"&key={KEY}", tell=told.append)
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert "cret" not in f"{raised.value} {told} {server.requests[0].query} {server.requests[0].body}"


def test_a_key_goes_only_to_its_own_address(ask, server, tmp_path):
    with serving(in_turn(GOOD)) as other:
        store_key(tmp_path, f"{other.url}/v1/chat/completions", KEY)
        ask(keys=tmp_path)
        assert "Authorization" not in server.requests[0].headers
        with pytest.raises(UserError, match="307"):
            ask(Response(status=307, headers={"Location": f"{other.url}/v1"}), query=f"&key={KEY}")
        assert other.requests == []


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("http://localhost/v1?key=secret", "Name the model"),
        ("localhost/v1?model=m&key=secret", "in full"),
        ("http://me:secret@localhost?model=m", "no password"),
        ("http://localhost&key=secret", "no password"),
        ("http://localhost?model=m?key=secret", "&"),
        ("http://localhost?model=m&api_key=secret", "takes only"),
        ("http://localhost?model=m&key=secret é", "ASCII"),
        ("http://localhost?model=m&words=0&key=secret", "words will not do"),
        ("http://localhost?model=m&prompt_file=secret", "takes only"),
    ],
)
def test_a_bad_address_is_refused_without_repeating_it(written, cause):
    with pytest.raises(UserError, match=cause) as raised:
        LlmSettings.parse(written)
    assert "secret" not in str(raised.value) + without_secrets(written)


@given(st.lists(st.text("ab. \n", max_size=60), max_size=5), st.integers(1, 12))
def test_requests_hold_every_word_once_and_stay_within_the_limit(texts, limit):
    groups = list(llm._packed([Passage(at, 0, text) for at, text in enumerate(texts)], limit))
    parts = [part for group in groups for part in group]
    assert all(0 < sum(count_words(part.text) for part in group) <= limit for group in groups)
    assert all(texts[part.speech].startswith(part.text, part.start) for part in parts)
    assert " ".join(part.text for part in parts).split() == " ".join(texts).split()


def test_a_notebook_is_told_the_amount_first(server, tmp_path, capsys):
    assert len(list(link(DEBATE, f"llm={server.url}?model=m", register=REGISTER, cache=tmp_path).rows())) == 2
    assert capsys.readouterr().err.startswith("Sends 15 words of debate")


def test_the_command_estimates_without_sending(tellers, server):
    arguments = ("link", FIXTURES / "demo/debates", "--system", f"llm={server.url}?model=m&key={KEY}", "--estimate")
    printed = tellers(*arguments).stdout
    assert "words of debate" in printed and KEY not in printed and server.requests == []


@pytest.mark.parametrize("reply", [completion(None, refusal="No."), completion("Hm."), completion("<think>", "length")])
def test_a_notebook_is_told_if_no_reply_was_usable(server, tmp_path, reply):
    server.answer = in_turn(reply)
    with pytest.raises(UserError, match="No reply was usable"):
        link(DEBATE, f"llm={server.url}?model=m", register=REGISTER, cache=tmp_path)


def test_the_command_fails_if_no_reply_was_usable(server, capsys):
    server.answer = in_turn(completion(None, refusal="No."))
    assert main(["link", str(FIXTURES / "demo/debates"), "--system", f"llm={server.url}?model=m"]) == 1
    assert "No reply was usable" in capsys.readouterr().err


@pytest.mark.parametrize("mark", [" ", ";", ",", "#", "/"])
def test_a_key_after_the_wrong_mark_does_not_become_part_of_the_models_name(mark):
    written = f"http://localhost:1/v1?model=m{mark}key={KEY}"
    with pytest.raises(UserError, match="Put '&' between"):
        LlmSettings.parse(written)
    assert without_secrets(written) == "http://localhost:1/v1?model=m"


def test_a_key_file_may_end_with_a_line_break(ask, server, tmp_path):
    """The HTTP library would refuse the header, in a message that quotes it."""
    store_key(tmp_path, f"{server.url}/v1/chat/completions", f"{KEY}\n")
    ask(keys=tmp_path)
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
