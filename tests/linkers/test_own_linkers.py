"""A function as a system, and what a plug-in can ask for."""

import os

import numpy
import pytest

from benchmark import score
from linkers import link
from linkers.debate import Debate, Speaker, Speech
from linkers.errors import UserError
from linkers.links import Entity, Link
from linkers.parallel import linking
from linkers.systems import Resources, build_linker, find_system

DEBATE = Debate("d", (Speech("s", "scene", Speaker(), "Naar Zeewijk"),))
PLUG_IN = """
from __future__ import annotations
import os
from linkers.links import Entity, Link

class Tuned:
    def __init__(self, resources: OnlyForTypeCheckers, end: int = 4, alone=False, uri="urn:first"):
        second = Entity("urn:second", same_as=(uri,))
        self.found = Link(0, end, Entity(uri), reason=str(os.getpid()), contenders=(second,))
        self.single_process = alone

    def link(self, debate):
        return [[self.found] for speech in debate.speeches]
"""


@pytest.fixture
def tuned(tmp_path, monkeypatch):
    (tmp_path / "tuned_linker.py").write_text(PLUG_IN)
    (package := tmp_path / "tuned-1.0.dist-info").mkdir()
    (package / "METADATA").write_text("Name: tuned\nVersion: 1.0\nSummary: Has settings\n")
    (package / "entry_points.txt").write_text("[tellers.systems]\ntuned = tuned_linker:Tuned\n")
    monkeypatch.syspath_prepend(tmp_path)


@pytest.mark.parametrize(
    "given",
    [
        (5, 12, "urn:z"),
        [numpy.int64(5), numpy.int64(12), "urn:z", numpy.float32(0.5)],
        {"start": 5, "end": 12, "uri": "urn:z"},
        Link(5, 12, Entity("urn:z")),
    ],
)
def test_a_function_is_a_system(given):
    def towns(text):
        yield given

    [row] = link(DEBATE, towns).rows()
    assert (row["phrase"], row["uri"], row["system"]) == ("Zeewijk", "urn:z", "towns")


def test_a_function_links_the_text_of_gold_also_in_a_preference_order():
    gold = link(DEBATE, lambda text: [(0, 4, "urn:n"), (5, 12, "urn:z")])
    run = link(gold, [lambda text: [(5, 12, "urn:z")], "parties", lambda text: None])
    assert score(gold, run).singles[0].overall.ratios[:2] == (1, 0.5)


@pytest.mark.parametrize(
    "given", ["Zeewijk", "abc", (5, 12), (5.5, 12, "urn:z"), (5, 12, 7), {"start": 5}, (5, 13, "u")]
)
def test_what_is_no_link_is_refused_with_its_speech(given):
    with pytest.raises(UserError, match=r"lambda gave .* s\b"):
        link(DEBATE, lambda text: [given])


def test_a_plug_in_gets_its_settings_in_their_types(tuned):
    [[found]] = build_linker("tuned?end=12&uri=urn:a%2Cb&alone=no", Resources()).link(DEBATE)
    assert (found.end, found.entity.uri) == (12, "urn:a,b")


@pytest.mark.parametrize(
    ("written", "cause"),
    [("tuned?ned=1", "Its settings: end, alone, uri"), ("tuned?end=x", "integer"), ("members?end=1", r"without '\?'")],
)
def test_a_wrong_setting_is_named(tuned, written, cause):
    with pytest.raises(UserError, match=cause):
        build_linker(written, Resources())


@pytest.mark.parametrize("alone", [True, False])
def test_a_plug_in_can_refuse_to_be_copied(tuned, monkeypatch, alone):
    monkeypatch.setattr(linking, "TRIAL_SECONDS", 0)
    monkeypatch.setattr(linking, "_pays", lambda *_: True)
    spec = linking.LinkerSpec((find_system(f"tuned?alone={alone}"), find_system("tuned")), Resources())
    processes = {links[0][0].reason for _, links in linking.link_all(spec, enumerate([DEBATE] * 4), 8)}
    assert (processes == {str(os.getpid())}) == alone
