from dataclasses import replace

import pytest

from linkers.errors import BadFile, UserError
from linkers.parallel import linking
from linkers.parallel.linking import LinkerSpec, link_all
from linkers.sources import read_register
from linkers.systems import SYSTEMS, Resources, System
from tests.samples import DEBATE, REGISTER, VLOS, debate_of


@pytest.fixture
def recipe():
    return LinkerSpec((SYSTEMS["members"], SYSTEMS["parties"]), Resources(read_register([REGISTER])))


@pytest.fixture
def debates():
    return dict(enumerate([debate_of(DEBATE), debate_of(VLOS)] * 4))


@pytest.fixture
def spreading(monkeypatch):
    monkeypatch.setattr(linking, "TRIAL_SECONDS", 0)
    monkeypatch.setattr(linking, "_pays", lambda *_: True)


def test_a_short_job_starts_no_processes(recipe, debates, monkeypatch):
    monkeypatch.setattr(linking, "open_workers", pytest.fail)
    assert [key for key, _ in link_all(recipe, debates.items(), words=2_000)] == list(debates)


def test_processes_give_the_same_links(recipe, debates, spreading):
    linker = recipe.build()
    expected = [(key, linker.link(debate)) for key, debate in debates.items()]
    assert sorted(link_all(recipe, debates.items(), words=2_000)) == expected


class Fussy:
    def __init__(self, resources):
        self.tell = resources.tell

    def link(self, debate):
        if debate.title == "refuse":
            raise BadFile("table.csv", "it is gone", 3)
        self.tell(debate.title)
        return [[] for _ in debate.speeches]


def test_a_linkers_news_and_complaints_come_back_from_its_process(debates, spreading):
    heard = []
    recipe = LinkerSpec((System("fussy", "1", "", f"{__name__}:Fussy", is_plug_in=True),), Resources(tell=heard.append))
    list(link_all(recipe, debates.items(), words=2_000))
    assert sorted(heard) == sorted(debate.title for debate in debates.values())
    debates[5] = replace(debates[5], title="refuse")
    with pytest.raises(BadFile, match="csv, line 3: it is gone"):
        list(link_all(recipe, debates.items(), words=2_000))


def test_a_worker_of_another_version_refuses():
    with pytest.raises(UserError, match="another version of parties"):
        LinkerSpec((replace(SYSTEMS["parties"], version="0"),), Resources()).build()


def test_a_bad_address_is_named(recipe, debates, spreading):
    with pytest.raises(UserError, match="No Dask scheduler answers at nonsense://"):
        list(link_all(recipe, debates.items(), words=2_000, cluster="nonsense://"))
