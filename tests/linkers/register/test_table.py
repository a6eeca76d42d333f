import csv
import io
from datetime import date

import pytest

from linkers.debate import House, Role
from tests.samples import REGISTER, source_of

TEXT = REGISTER.read_text(encoding="utf-8")


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / REGISTER.name).write_bytes(text.encode(encoding))
    return source_of(tmp_path / REGISTER.name)


def rewritten(**dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(csv.reader(io.StringIO(TEXT)))
    return out.getvalue()


def test_a_month_or_a_year_counts_in_full():
    term = source_of(REGISTER).terms[2]
    assert (term.name, term.role, term.house) == ("Noor Rietkraag", Role.MEMBER, House.LOWER)
    assert (term.start, term.end) == (date(2012, 9, 1), date(2016, 12, 31))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + rewritten(delimiter=";"),
        rewritten(delimiter="\t", quoting=csv.QUOTE_ALL, lineterminator="\r"),
        "Members of the House,,\n\n" + TEXT.replace("\n", ",,\n,,,\n"),
        TEXT.replace("uri,name", "URI, Name ").replace("same_as", "Same as").replace("state secr", "State_Secr"),
        TEXT.replace("2010-06-17", "17/6/2010").replace("2015-12-12", "12 Dec 2015").replace("2012-09,", "Sep 2012,"),
        TEXT.replace("2010-06-17", "6/17/2010").replace("2006-11-30", "2006-11-30 00:00:00"),
    ],
    ids=["semicolons", "tabs", "title and empty rows", "spelling", "day first", "month first"],
)
def test_files_as_people_save_them(tmp_path, text):
    assert read(tmp_path, text).terms == source_of(REGISTER).terms


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("u:1,Ada,,03/04/2012", "unclear which is the day"),
        ("u:1,Ada,,411840", "'411840' is not a date"),
        ("u:1,Ada,,2012-02-30", "is not a date"),
        ("u:1,,,", "the name is empty"),
        ("u:1,Zeegers,Ada,member,2012", "more cells than columns"),
        ('u:1,"Ada,,\nu:2,Ben,,\n', "quote is not closed"),
    ],
)
def test_a_doubtful_row_is_named(tmp_path, rows, cause):
    source = read(tmp_path, "uri,name,role,start\nu:0,Eva,,\n" + rows)
    assert cause in source.error.cause
    assert (source.error.line, source.terms) == (3, ())


def test_excels_own_encoding(tmp_path):
    assert read(tmp_path, TEXT, "cp1252").terms == source_of(REGISTER).terms


def test_a_reversed_term_is_kept_with_a_warning(tmp_path):
    source = read(tmp_path, "uri,name,start,end\nu:1,Ada,2012,2002")
    assert len(source.terms) == 1
    assert "Ada" in source.warning


@pytest.mark.parametrize(
    "text",
    [
        "name\nAda Visser\nJoost de Wit",
        '\ufeff\r\n"Naam"\r\n"Visser, Ada"\r\n\r\nJoost de Wit\r\n',
        "Members: Zeewijk, 2024\n\nname\nAda Visser\nJoost de Wit\n",
        "Full name;;\nAda Visser;;\nJoost de Wit;;\n",
    ],
)
def test_a_plain_list_of_names_is_a_register(tmp_path, text):
    assert [(term.uri, term.name) for term in read(tmp_path, text).terms] == [
        ("urn:tellers:member:ada-visser", "Ada Visser"),
        ("urn:tellers:member:joost-de-wit", "Joost de Wit"),
    ]


@pytest.mark.parametrize("separator", ",;\t")
def test_a_list_of_names_with_a_second_cell_is_refused(tmp_path, separator):
    source = read(tmp_path, f"name\nAda Visser\nJoost de Wit{separator}KP\n")
    assert "more cells than columns" in source.error.cause
    assert (source.error.line, source.terms) == (3, ())


@pytest.mark.parametrize(
    "text", ["town\nZeewijk\n", "Ada Visser\nJoost de Wit\n", "Name\n\nAda Visser: Good morning.\n"]
)
def test_other_lines_are_no_list_of_names(tmp_path, text):
    assert not read(tmp_path, text).terms
