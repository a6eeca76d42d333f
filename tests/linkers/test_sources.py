import shutil
from datetime import date

import pytest
from hypothesis import given, strategies

from linkers.errors import BadFile
from linkers.readers.proceedings import recognition
from linkers.sources import read_register, read_sources
from tests.samples import DEBATE, PARLAMINT, REGISTER, SAMPLES, SITTING, VLOS, debate_of, edited, source_of


def test_files_are_known_by_content_and_a_bad_one_stops_no_other(tmp_path):
    (tmp_path / "a.xml").write_bytes(DEBATE.read_bytes()[:1500])
    (tmp_path / "b.xml").write_text("<html><body>Not found</body></html>")
    (tmp_path / "c.xml").touch()
    (tmp_path / "d.md").write_text("Notes")
    shutil.copy(VLOS, tmp_path / "e.download")
    shutil.copy(REGISTER, tmp_path / "f.txt")
    (tmp_path / ".hidden.xml").touch()
    (tmp_path / "loop").symlink_to(tmp_path)
    cut, page, empty, notes, debate, register, missing = read_sources([tmp_path, tmp_path / "d.md", tmp_path / "no"])
    assert "damaged XML" in cut.error.cause and cut.error.line > 1
    assert "web page" in page.error.cause
    assert "damaged XML" in empty.error.cause
    assert notes.skipped and not notes.error
    assert (len(debate.debates), len(register.terms)) == (1, 8)
    assert "No such file" in missing.error.cause


def test_a_debate_in_two_files_is_read_once():
    plain, annotated = read_sources([PARLAMINT / "2021"])
    assert (plain.name, len(plain.debates)) == (str(SITTING), 1)
    assert SITTING.name in annotated.skipped


def test_a_missing_date_is_asked_for_and_a_stated_one_stands(tmp_path):
    bare = edited(DEBATE, tmp_path, {"2012-10-02": "", "dc:language": "dc:other"})
    assert "give the date" in source_of(bare).error.cause
    defaults = {"date": date(2001, 2, 3), "language": "fy"}
    assert (debate_of(bare, **defaults).date, debate_of(bare, **defaults).language) == (date(2001, 2, 3), "fy")
    assert debate_of(DEBATE, **defaults) == debate_of(DEBATE)


def test_two_speeches_cannot_share_an_id(tmp_path):
    assert "'spraak-1'" in source_of(edited(VLOS, tmp_path, {"spraak-2": "spraak-1"})).error.cause


def with_entities(folder, declarations):
    return edited(DEBATE, folder, {"<root": f"<!DOCTYPE root [{declarations}]><root", "Brussel": "&e;"})


def test_declared_characters_are_read(tmp_path):
    assert "met Liège heeft" in debate_of(with_entities(tmp_path, '<!ENTITY e "Li&#232;ge">')).speeches[1].text


def test_an_entity_opens_no_other_file(tmp_path):
    (tmp_path / "other.txt").write_text("private")
    source = source_of(with_entities(tmp_path, f'<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">'))
    assert source.error and not source.debates


def test_entities_cannot_swell(tmp_path):
    layers = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(7))
    assert source_of(with_entities(tmp_path, f'<!ENTITY e0 "ha">{layers}<!ENTITY e "&e7;">')).error


def test_a_file_over_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(recognition, "MAX_FILE_MEGABYTES", 0)
    assert "limit" in source_of(DEBATE).error.cause


@given(strategies.sampled_from(sorted(SAMPLES.rglob("*.*"))), strategies.data())
def test_damage_anywhere_gives_a_result_or_one_line(tmp_path_factory, sample, data):
    content = sample.read_bytes()
    start = data.draw(strategies.integers(0, len(content)))
    end = start + data.draw(strategies.integers(0, 60))
    path = tmp_path_factory.mktemp("damage") / sample.name
    path.write_bytes(content[:start] + data.draw(strategies.binary(max_size=2)) + content[end:])
    source = source_of(path)
    assert source.debates or source.terms or source.skipped or len(str(source.error).splitlines()) == 1


def test_a_register_path_must_say_who_is_who(tmp_path):
    with pytest.raises(BadFile, match="who is who"):
        read_register([REGISTER, tmp_path])
    with pytest.raises(BadFile, match="not a house"):
        read_register([edited(REGISTER, tmp_path, {"lower": "middle"})])


def test_registers_of_one_name_in_two_folders_are_two_lists(tmp_path):
    for folder in ("house", "party"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "members.csv").write_text(f"uri,name,role,start\nurn:{folder}:1,Ada Zeegers,member,2010\n")
    for paths in ([tmp_path], list(tmp_path.glob("*/members.csv"))):
        [record] = read_register(paths).records
        assert set(record.entity.uris) == {"urn:house:1", "urn:party:1"}


def test_a_list_of_organisations_alone_gives_its_parties(tmp_path):
    shutil.copy(named := PARLAMINT / "ParlaMint-NL-listOrg.xml", tmp_path)
    parties = [record.entity for record in read_register([PARLAMINT]).parties]
    for path in (named, tmp_path):
        assert [record.entity for record in read_register([path]).records] == parties


@pytest.mark.parametrize(("sample", "old"), [(REGISTER, "Ada Zeegers"), (VLOS, 'objectid="')])
def test_a_name_or_an_id_past_the_limit_is_refused(tmp_path, sample, old):
    assert "limit of 500" in source_of(edited(sample, tmp_path, {old: old + "x" * 500})).error.cause


@pytest.mark.parametrize(("cell", "code"), [("NL-TweedeKamer", "NL"), ("es-ct", "ES-CT"), ("House of Commons", None)])
def test_a_parliament_is_a_code(tmp_path, cell, code):
    (tmp_path / "a.csv").write_text(f"speaker,text,date,parliament\nAda,Yes,2020-01-01,{cell}\n")
    source = source_of(tmp_path / "a.csv")
    assert source.debates[0].parliament == code if code else "not the code" in source.error.cause
