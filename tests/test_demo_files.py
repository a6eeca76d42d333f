"""The demo's debates, register, knowledge base and labels must agree with each other."""

import csv
from itertools import pairwise

import pytest

from linkers.debate import GOVERNMENT_ROLES
from linkers.generalist.kb.build import build_kb
from linkers.identity import wikipedia_page
from linkers.links import EntityType
from linkers.sources import read_register, read_sources
from tests.environment import FIXTURES
from tests.linkers.register.government import government

DEMO = FIXTURES / "demo"


def rows(name):
    with (DEMO / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@pytest.fixture(scope="module")
def debates():
    return [debate for source in read_sources([DEMO / "debates"]) for debate in source.debates]


@pytest.fixture(scope="module")
def register():
    return read_register([DEMO / "register.csv"])


@pytest.fixture(scope="module")
def labels():
    return rows("labels.tsv")


def test_the_files_read_without_complaint(debates):
    for source in read_sources([DEMO / "debates", DEMO / "register.csv"]):
        assert (source.error, source.skipped, source.warning) == (None, "", ""), source.name
    assert len(debates) == 12
    assert {debate.language for debate in debates} == {"en"}


def test_every_speaker_is_found_in_the_register_without_a_shared_id(debates, register):
    for debate in debates:
        for speaker in debate.speakers:
            assert register.entity(speaker.uri) is None
            assert register.identify(speaker, debate).label == speaker.name


def test_ministers_speak_while_they_hold_their_post(debates, register):
    turns = [(debate, speaker) for debate in debates for speaker in debate.speakers if speaker.role in GOVERNMENT_ROLES]
    assert turns
    for debate, speaker in turns:
        [post] = [term for _, term in government(register, debate.date) if term.name == speaker.name]
        assert post.role == speaker.role
        assert post.portfolio in speaker.portfolio


def test_every_label_selects_its_text(debates, labels):
    texts = {speech.id: speech.text for debate in debates for speech in debate.speeches}
    assert len(labels) >= 540
    for label in labels:
        assert texts[label["speech"]][int(label["start"]) : int(label["end"])] == label["text"]


def test_labels_do_not_overlap(labels):
    spans = sorted((label["speech"], int(label["start"]), int(label["end"])) for label in labels)
    for (speech, _, end), (next_speech, next_start, _) in pairwise(spans):
        assert speech != next_speech or end <= next_start


def test_every_uri_is_in_the_register_or_a_wikipedia_address(labels, register):
    for label in labels:
        assert EntityType(label["type"])
        for uri in label["uri"].split():
            if uri.startswith("urn:"):
                entity = register.entity(uri)
                assert (entity.label, entity.type) == (label["label"], label["type"])
            else:
                assert wikipedia_page(uri)[0] == "en"


def test_the_knowledge_base_builds_with_all_its_entities(tmp_path):
    messages = []
    build_kb(sorted((DEMO / "kb").iterdir()), "en", tmp_path / "demo.kb", messages.append)
    assert f": {len(rows('kb/entities.tsv'))} entities" in messages[-1]


def test_every_context_belongs_to_an_anchor():
    anchors = {(row["mention"], row["entity"]) for row in rows("kb/anchors.tsv")}
    assert {(row["mention"], row["entity"]) for row in rows("kb/contexts.tsv")} <= anchors
