"""Registers, conversations and names with cells as people type them."""

import pytest

from linkers.debate import House, Role
from linkers.readers.files.paths import File
from linkers.readers.name_table import read_name_table
from linkers.readers.proceedings.recognition import FileReader
from linkers.readers.questions import DebateDefaults


@pytest.fixture
def read(tmp_path):
    def read(text, name="table.csv"):
        (path := tmp_path / name).write_text(text, "utf-8")
        return FileReader().read(File(path, name, is_named=True), DebateDefaults())

    return read


@pytest.mark.parametrize("role", ["ｍｅｍｂｅｒ", "Member.", "ｃｏｕｎｃｉｌｌｏｒ"])
def test_a_registers_keywords(read, role):
    (term,) = read(f"name,role,house\nAnn Lee,{role},Ｌｏｗｅｒ\n").terms
    assert (term.role, term.house) == (Role.MEMBER, House.LOWER)


def test_a_conversations_keywords(read):
    (debate,) = read("speaker,role,house,language,text\nAnn Lee,ｍｅｍｂｅｒ,Lower.,ｅｎ,Yes.\n").debates
    assert (debate.speakers[0].role, debate.house, debate.language) == (Role.MEMBER, House.LOWER, "en")


@pytest.mark.parametrize("number", ["1201", "1201.0", "1,201"])
def test_a_members_uri_does_not_depend_on_the_format_of_their_number(read, number):
    assert read(f"id;name;role\n{number};Ann Lee;member\n").terms[0].uri == "urn:tellers:member:ann-lee:1201"


@pytest.mark.parametrize(
    ("header", "man", "woman"), [("gender", "Male", "female"), ("Geslacht", "M", "V"), ("sex", "H", "M")]
)
def test_genders(read, header, man, woman):
    contents = read(
        f"name,role,{header}\nBo Lee,member,{man}\nJo Lee,member,{woman}\nAl Lee,member,X\nCy Lee,member,2\n"
    )
    assert [term.gender for term in contents.terms] == ["male", "female", "", ""]
    assert contents.note == "genders that Tellers does not know, and reads as none: '2'"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "```csv\ntitle,speaker,text\nDues,Ann,Yes.\nDues,Bob,No.\n```\n"),
        ("a.txt", "```\r\nTitle: Dues\r\nAnn: Yes.\r\nBob: No.\r\n```"),
        ("a.md", "| title | speaker | text |\n|---|---|---|\n| Dues | Ann | Yes. |\n| Dues | Bob | No. |\n"),
    ],
)
def test_a_conversation_from_markdown(read, name, text):
    (debate,) = read(text, name).debates
    assert debate.title == "Dues"
    assert [(speech.speaker.name, speech.text) for speech in debate.speeches] == [("Ann", "Yes."), ("Bob", "No.")]


def test_a_register_and_names_in_a_fence(read, tmp_path):
    assert [term.name for term in read("```csv\nname,uri\nAnn Lee,urn:x:1\n```\n").terms] == ["Ann Lee"]
    assert [entry.name for entry in read_name_table(tmp_path / "table.csv")] == ["Ann Lee"]
