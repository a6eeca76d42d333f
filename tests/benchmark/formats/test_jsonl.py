import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmark.formats.jsonl import parse_jsonl, read_jsonl, write_jsonl
from linkers.debate import House, Role, Speaker
from linkers.errors import BadFile
from linkers.links import Entity, EntityType, Link, LinkedSpeech

TEXT = "Wat vindt de minister?"
SMIT = Entity("urn:example:smit", "Joost Smit", EntityType.PERSON)
BOS = Entity("urn:example:bos", "Els Bos", EntityType.PERSON, ("Q1",))

words = st.text('aé \n\u2028"\\😀', max_size=4)
uris = st.text("abc:", min_size=1, max_size=3)
uri_lists = st.lists(uris, max_size=2).map(tuple)
entities = st.builds(Entity, uris, words, st.sampled_from(EntityType), uri_lists, words)
entity_lists = st.lists(entities, max_size=2, unique_by=lambda entity: entity.uri).map(tuple)
speakers = st.builds(Speaker, words, words, st.sampled_from(Role), words, words, words, words, uri_lists)


@st.composite
def links_at(draw, start):
    entity = draw(st.none() | entities)
    return Link(
        start,
        start + 2,
        entity,
        system=draw(words),
        score=draw(st.none() | st.floats(0, 1)),
        reason=draw(words),
        contenders=draw(entity_lists),
        alternatives=draw(entity_lists) if entity else (),
        rejected=not entity and draw(st.booleans()),
    )


speeches = st.builds(
    LinkedSpeech,
    id=words,
    text=st.text("a😀\n\u2028\u0301", min_size=5, max_size=8),
    links=st.tuples(links_at(0), links_at(1), links_at(3)) | st.just(()),
    debate=words,
    scene=words,
    date=st.none() | st.dates(),
    house=st.sampled_from(House),
    language=st.sampled_from(["", "en", "nl"]),
    speaker=speakers,
    department=words,
)


def written(*speeches):
    out = io.BytesIO()
    write_jsonl(speeches, out)
    return out.getvalue()


def parsed(content):
    return parse_jsonl(io.BytesIO(content), "run.jsonl")


def line(link=(), **speech):
    links = [{"start": 13, "end": 21, "uri": SMIT.uri} | dict(link)]
    return json.dumps({"id": "s1", "text": TEXT, "links": links} | speech).encode() + b"\n"


@given(st.lists(speeches, max_size=2, unique_by=lambda speech: speech.id))
def test_everything_survives_a_round_trip(speeches):
    assert parsed(written(*speeches)) == speeches


def test_gold_has_plain_alternatives_and_a_verdict_on_each_null():
    links = (Link(0, 3, None, rejected=True), Link(4, 9, None), Link(13, 21, SMIT, alternatives=(BOS,)))
    rejected, nil, linked = json.loads(written(LinkedSpeech("s1", TEXT, links)))["links"]
    assert (rejected["uri"], rejected["verdict"]) == (None, "not-a-mention")
    assert (nil["uri"], nil["verdict"]) == (None, "nil")
    assert (linked["text"], linked["label"], linked["alternatives"]) == ("minister", "Joost Smit", [BOS.uri])


def test_no_other_reader_can_take_an_abstention_for_nil():
    record = json.loads(written(LinkedSpeech("s1", TEXT, (Link(13, 21, None, contenders=(SMIT, BOS)),))))
    assert record["links"] == []
    assert [entity["uri"] for entity in record["abstentions"][0]["contenders"]] == [SMIT.uri, BOS.uri]


def test_the_least_that_a_file_needs_as_an_editor_saves_it(tmp_path):
    path = tmp_path / "run.jsonl"
    path.write_bytes(b"\xef\xbb\xbf" + line({"start": 13.0}).replace(b"\n", b"\r\n\r\n") + b'{"id": 2, "text": "Ja."}')
    assert read_jsonl(path) == [LinkedSpeech("s1", TEXT, (Link(13, 21, Entity(SMIT.uri)),)), LinkedSpeech("2", "Ja.")]


@pytest.mark.parametrize(("word", "type"), [("PER", "person"), ("Organization", "organisation"), ("comet", "")])
def test_types_as_other_tools_spell_them(word, type):
    assert parsed(line({"type": word}))[0].links[0].entity.type == type


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (line({"text": "minister", "end": 20}), "should select 'minister' but selects 'ministe'"),
        (line({"end": 23}), "not a span of its text, which has 22 characters"),
        (line({"start": -1}), "not a span"),
        (line({"end": 13}), "not a span"),
        (line({"start": "n/a"}), "\"start\" should be a whole number, found 'n/a'"),
        (line({"start": 13.5}), "a whole number"),
        (line({"uri": " "}), "write null for NIL"),
        (line({"same_as": "Q1"}), '"same_as" should be a list'),
        (line({"verdict": "nil"}), 'the verdict "nil" but a URI'),
        (line({"uri": None, "verdict": "maybe"}), "one of link, nil, not-a-mention"),
        (line({"uri": None, "alternatives": ["Q1"]}), '"alternatives" but no URI'),
        (line(links=[{"start": 0, "end": 3}]), 'needs "uri"'),
        (line(links=[[0, 3]]), 'each item of "links" should be an object'),
        (line(abstentions=[{"start": 0, "end": 3, "uri": None}]), 'needs "contenders"'),
        (b'{"id": "s1", "links": []}', 'a speech needs "text"'),
        (line(date="02/10/2012"), "like 2012-10-02"),
        (line(id="s0"), "'s0' is listed twice"),
        (line()[:30], "expected one speech as JSON"),
        (b"[1, 2]", "as a JSON object"),
        (b'{"id": "s1", "text": "\xe9"}', "UTF-8"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(content, cause):
    with pytest.raises(BadFile) as raised:
        parsed(line(id="s0") + content)
    assert str(raised.value).startswith("run.jsonl, line 2: ")
    assert cause in str(raised.value)
