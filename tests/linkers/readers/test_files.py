import pytest

from linkers.errors import BadFile
from linkers.readers.files import tables
from linkers.readers.files.tables import TableLayout
from linkers.readers.files.text import check_json, decode

PORTS = TableLayout(("name", "uri"), ("boats", "text"), {"uri": ("url",)})


def rows(text):
    return [(row["name"], row["uri"], row["boats"]) for _, row in PORTS.rows(text, PORTS.header(text), "ports.csv")]


@pytest.mark.parametrize(
    "text",
    [
        "name,uri,boats\nHaven,u:1,3\nQuay,u:2,",
        "name,uri,boats\nHaven,u:1,3\nQuay,u:2\n",
        'Ports; all\r\r URL ;Name;Boats;Note\ru:1; "Haven";3;"a;b;c;d\r\ne"\r;;\ru:2;Quay\r',
        "name|uri|boats\nHaven|u:1|3\nQuay|u:2|\nTotal||3\n||\n",
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(text):
    assert rows(text) == [("Haven", "u:1", "3"), ("Quay", "u:2", "")]


def test_something_that_is_called_total_stays():
    assert len(rows("name,uri\nTotal,1\nTotal,u:2\n")) == 2


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Quay,u:", "cut off"),
        ("Source: the harbour master\n", "no ',' in this line"),
        ('Quay,u:2,"\nPier,u:3,"\n', "swallows the row"),
        ('"Quay,u:2,\n', "not closed"),
        ("Quay, East,u:2,4\n", "more cells"),
    ],
)
def test_a_doubtful_row_is_named(row, cause):
    with pytest.raises(BadFile, match=f"line 3: .*{cause}"):
        rows("name,uri,boats\nHaven,u:1,3\n" + row)


def test_nul_is_refused_however_it_is_spelled():
    with pytest.raises(BadFile, match="line 2: binary"):
        decode(b"a\nb\0", "file")
    with pytest.raises(BadFile, match="line 2: a NUL"):
        check_json(rb'["\\u0000",' + b"\n" + rb'"\\\u0000"]', "file")


def test_a_cell_past_the_limit_is_refused():
    with pytest.raises(BadFile, match="line 2: a cell is longer than the limit"):
        rows(f"name,uri\nHaven,{'u' * (tables.LONGEST_CELL + 1)}\n")
