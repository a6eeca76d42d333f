"""`from linkers import link, read_debates`."""

import datetime
import subprocess
import sys

import pytest
from lxml import html

from linkers import link, read_debates
from linkers.errors import UserError
from linkers.links import Entity, Link, LinkedSpeech, LinkedSpeeches, linked_speeches
from linkers.sources import read_register, read_sources
from linkers.systems import Resources, build_linker
from tests.environment import FIXTURES, ROOT

DEMO = FIXTURES / "demo"


def cells(shown):
    return [[cell.text_content() for cell in row] for row in html.fromstring(shown._repr_html_()).iter("tr")]


def test_link_gives_what_the_linker_gives():
    debates, register = read_debates(str(DEMO / "debates")), read_register([DEMO / "register.csv"])
    linker = build_linker("specialist", Resources(register))
    run = link(debates, register=str(DEMO / "register.csv"))
    assert run == [speech for debate in debates for speech in linked_speeches(debate, linker.link(debate))]
    assert run == link(debates, register=register) != link(debates)
    assert len(cells(run)) == 21 and "the first 20 are shown" in run._repr_html_()
    assert len(list(run.rows())) == sum(len(speech.links) for speech in run)


def test_a_date_and_a_language_may_be_typed_and_skipped_files_are_named(tmp_path, capsys):
    (tmp_path / "talk.txt").write_text("Ada Vink: Good morning.\nBo Mees: Hello.\n")
    (tmp_path / "minutes.pdf").write_text("%PDF")
    debates = read_debates(tmp_path, date="4 March 2012", language="ENG")
    assert (debates[0].date, debates[0].language) == (datetime.date(2012, 3, 4), "en")
    assert cells(debates) == [
        ["id", "date", "title", "speeches", "words"],
        [debates[0].id, "2012-03-04", "talk", "2", "3"],
    ]
    assert "minutes.pdf: skipped" in capsys.readouterr().err


def test_one_path_or_debate_does_as_well_as_a_list(monkeypatch):
    monkeypatch.chdir(DEMO)
    debates = read_debates("debates")
    assert read_debates(sorted(DEMO.glob("debates/*"))) == debates
    assert [debate for source in read_sources("debates") for debate in source.debates] == debates
    run = link(debates[:1], register="register.csv")
    assert (
        link(debates[0], register=["register.csv"]) == run == link(debates[0], register=read_register("register.csv"))
    )
    assert link(debates[0], ["members", "parties"]) == link(debates[0], "members,parties")
    with pytest.raises(UserError, match=r"^typo\.toml: No such file"):
        link(debates, profiles="typo.toml")
    with pytest.raises(UserError, match="Read the debates first"):
        link("debates")


def test_bad_input_raises(tmp_path):
    with pytest.raises(UserError, match="No debates"):
        read_debates(tmp_path)
    (tmp_path / "cut.xml").write_text("<publicwhip><speech>")
    with pytest.raises(UserError, match=r"cut\.xml.*damaged"):
        read_debates(DEMO / "debates", tmp_path)
    with pytest.raises(UserError, match="one day for certain"):
        read_debates(DEMO / "debates", date="03/04/2012")
    with pytest.raises(UserError, match=r"typo\.kb"):
        link([], kb=tmp_path / "typo.kb")


def test_a_table_keeps_text_as_text_and_tells_an_abstention_from_nil():
    links = Link(0, 3, Entity("urn:x:1", "A & B")), Link(3, 4, None), Link(3, 4, None, contenders=(Entity("urn:x:2"),))
    assert [row[3:6] for row in cells(LinkedSpeeches([LinkedSpeech("s", "<b>x", links)]))[1:]] == [
        ["<b>", "link", "A & B"],
        ["x", "nil", ""],
        ["x", "abstains", ""],
    ]


def test_importing_the_package_loads_none_of_its_modules():
    code = "import linkers, sys; print([name for name in sys.modules if name.startswith('linkers.')])"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "[]\n"
