import subprocess
import sys
from importlib import import_module
from pkgutil import resolve_name

import pytest

from linkers.debate import Debate, Speaker, Speech
from linkers.errors import UserError
from linkers.systems import KINDS, SYSTEMS, Resources, build_linker, find_system, plug_ins
from tests.environment import ROOT

DEBATE = Debate("d", (Speech("s", "scene", Speaker(), "Naar Zeewijk"),))
PLUG_IN = """
from linkers.links import Entity, Link

class FirstWord:
    def __init__(self, resources):
        pass

    def link(self, debate):
        return [[Link(0, 4, Entity("urn:example:first"))] for speech in debate.speeches]

class TooLong(FirstWord):
    def link(self, debate):
        return [[Link(0, 400, None)] for speech in debate.speeches]

class TooFew(FirstWord):
    def link(self, debate):
        return []
"""


@pytest.fixture
def installed(tmp_path, monkeypatch):
    (tmp_path / "first_word.py").write_text(PLUG_IN)
    (package := tmp_path / "first_word-1.2.dist-info").mkdir()
    (package / "METADATA").write_text("Name: first-word\nVersion: 1.2\nSummary: Links the first word\n")
    points = {"First": "FirstWord", "members": "FirstWord", "broken": "Absent", "long": "TooLong", "few": "TooFew"}
    lines = (f"{name} = first_word:{builder}\n" for name, builder in points.items())
    (package / "entry_points.txt").write_text("[tellers.systems]\n" + "".join(lines))
    monkeypatch.syspath_prepend(tmp_path)


def test_every_builder_exists_also_once_modules_of_the_same_name_are_imported():
    import_module("linkers.generalist.linker")
    assert all(callable(resolve_name(system.builder)) for system in (SYSTEMS | KINDS).values())


def test_a_plug_in_and_a_table_make_a_preference_order(installed, tmp_path):
    table = tmp_path / "Towns=1.csv"
    table.write_text("name,uri\nZeewijk,urn:example:zeewijk\nNaar,urn:example:naar\n")
    [links] = build_linker(f"first, Dictionary={table}", Resources()).link(DEBATE)
    assert [(link.entity.uri, link.system) for link in links] == [
        ("urn:example:first", "first"),
        ("urn:example:zeewijk", "dictionary"),
    ]
    assert (find_system("first").version, find_system("first").summary) == ("1.2", "Links the first word")
    assert "members" not in plug_ins()


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("oracle", "Choose from: .*first.*spotlight=URL"),
        ("spotlight", "Write spotlight=URL"),
        ("members=x", "without '='"),
        ("rel=localhost:5555", "not a web address"),
        ("broken", "cannot be loaded"),
        ("long", "0-400"),
        ("few", "a list of links for each speech"),
    ],
)
def test_a_system_that_cannot_work_says_why(installed, written, cause):
    with pytest.raises(UserError, match=cause):
        build_linker(written, Resources()).link(DEBATE)


def test_naming_a_built_in_system_imports_nothing_heavy():
    script = "import sys, linkers.systems as s; s.find_system('generalist'); print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True)
    assert not {"httpx", "spacy", "rdflib", "importlib.metadata"} & set(imported.stdout.split())
