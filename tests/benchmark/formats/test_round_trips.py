"""Whatever a format is not said to lose comes back from it."""

from dataclasses import replace

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from benchmark.formats import parse_links, read_links
from benchmark.formats.pooled import Layer
from benchmark.formats.writing import FORMATS, write_links
from linkers.debate import House, Role, Speaker
from linkers.errors import BadFile
from linkers.identity import WIKIDATA, canonical
from linkers.links import Entity, EntityType, Learned, Link, LinkedSpeech
from tests.benchmark.formats.examples import GOLD, READ_BACK, written

texts = st.text("ab é\u0301🌊\n\t\r\"'\\|_*[];,=->#<&\x0c\u2028", max_size=24)
words = st.text("aZé🌊\"'\\|_;,=#%/ ", max_size=6).map(str.strip)
ENTITIES = [
    Entity(f"{WIKIDATA}Q1", '=Ada "A"', EntityType.PERSON, ("urn:example:ada",), "a member"),
    Entity("urn:example:coast_party", "Kust, de", EntityType.ORGANISATION, (f"{WIKIDATA}Q2",)),
    Entity("https://nl.wikipedia.org/wiki/'s-Zee_(é;*)", type=EntityType.PLACE),
    Entity("member.7", type=EntityType.OTHER),
    Entity(f"{WIKIDATA}Q5"),
]


@st.composite
def links(draw, length, nested=True):
    start = draw(st.integers(0, length - 1))
    entity, *others = draw(st.lists(st.sampled_from(ENTITIES), unique=True, max_size=2)) or [None]
    parts = draw(st.lists(links(length, nested=False), max_size=2, unique=True)) if nested else ()
    link = Link(start, draw(st.integers(start + 1, length)), entity, parts=tuple(parts), optional=draw(st.booleans()))
    if not nested:
        return replace(link, entity=entity and ENTITIES[-1])
    return replace(
        link,
        system=draw(words),
        score=draw(st.none() | st.floats(-1, 1)),
        reason=draw(words),
        learned=draw(st.sampled_from(Learned)),
        alternatives=tuple(others),
        **({} if entity else draw(st.sampled_from([{}, {"rejected": True}, {"contenders": (ENTITIES[0],)}]))),
    )


@st.composite
def speeches(draw):
    text = draw(texts)
    found = draw(st.lists(links(len(text)), max_size=4, unique_by=lambda link: (link.start, link.end))) if text else []
    return LinkedSpeech(
        draw(words.filter(bool)),
        text,
        tuple(sorted(found, key=lambda link: (link.start, link.end))),
        debate=draw(words),
        scene=draw(words),
        date=draw(st.none() | st.dates().filter(lambda day: day.year > 1800)),
        house=draw(st.sampled_from(House)),
        language=draw(st.sampled_from(["", "nl"])),
        speaker=Speaker(draw(words), draw(words), draw(st.sampled_from(Role)), draw(words)),
        department=draw(words),
        evaluation_span=draw(st.sampled_from([None, (1, 2)])),
    )


def comparable(speech, name):
    """Without what a format must add: neleval always has a score, and it and WebAnno a tag."""

    def plain(link):
        score = 1.0 if name == "neleval" and link.score is None else link.score
        return replace(link, score=score, tag="" if name in ("neleval", "webanno") else link.tag)

    return replace(speech, links=tuple(map(plain, speech.links)))


@pytest.mark.parametrize("name", READ_BACK)
@settings(max_examples=60)
@given(st.lists(speeches(), min_size=1, max_size=3, unique_by=lambda speech: speech.id), st.booleans())
def test_what_a_format_holds_comes_back(name, original, gold):
    held, lost = FORMATS[name].held(Layer("any", original, gold))
    assert lost or held == original
    if held:
        try:
            back = parse_links(written(name, original, gold), "file", gold=gold)
        except BadFile as error:
            if not gold and "begin or end inside a word" in error.cause:
                reject()  # a run that quotes no phrases and mostly cuts words is refused on purpose
            raise
        assert [comparable(speech, name) for speech in back] == [comparable(speech, name) for speech in held]


@pytest.mark.parametrize("name", sorted(FORMATS.keys() - set(READ_BACK)))
@settings(max_examples=25)
@given(st.lists(speeches(), min_size=1, max_size=3, unique_by=lambda speech: speech.id))
def test_any_text_can_be_written(name, original):
    if FORMATS[name].held(Layer("gold", original, True))[0]:
        assert written(name, original)


@pytest.mark.parametrize("name", READ_BACK)
def test_no_format_loses_a_phrase_or_its_entity(name):
    def phrases(speeches):
        return [(link.start, link.end, bool(link.entity)) for link in speeches[0].links if not link.rejected]

    back = parse_links(written(name), "file", gold=True)
    assert phrases(back) == phrases(GOLD)
    assert f"{WIKIDATA}Q900001" in map(canonical, back[0].links[1].entity.uris)


def test_what_is_lost_is_counted_and_named():
    lost = {name: write_links([Layer("gold", GOLD, True)], format)[1] for name, format in FORMATS.items()}
    assert lost.pop("jsonl") == ""
    assert all(lost.values())
    for words in ("not to be a mention (1)", "speeches without links (1)", "other valid entities of a phrase (1)"):
        assert words in lost["neleval"]
    assert "other valid entities" not in lost["nif"] + lost["webanno"] + lost["csv"]


@pytest.mark.parametrize("name", READ_BACK)
@pytest.mark.parametrize(
    "file",
    [
        "elevant/news-fair-no-coref/news-fair-no-coref.benchmark.jsonl",
        "nif/oke2016-eval-task1.ttl",
        "tool-exports/inception-webanno33-wikidata.tsv",
    ],
)
def test_real_gold_keeps_its_phrases_in_every_format(data, file, name):
    def phrases(speeches):
        return [(speech.id, link.start, link.end, bool(link.entity)) for speech in speeches for link in speech.links]

    gold = read_links(data / "linking" / file, gold=True)
    back = parse_links(written(name, gold), "file", gold=True)
    assert phrases(back) == phrases(gold)
    if name == "jsonl" or file.startswith(name):
        assert back == gold
