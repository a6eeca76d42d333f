import pytest

from linkers.debate import Debate, Speaker, Speech
from linkers.errors import BadFile
from linkers.specialist.builders import check_dictionary, dictionary
from linkers.systems import Resources
from tests.linkers.specialist.talk import linked

TEXT = "The port of Île Verte, the PORT OF Eastwick, Haven and a haven."


@pytest.fixture
def table(tmp_path):
    def save(content):
        (tmp_path / "names.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "names.csv"

    return save


def link(path, tell=print):
    return dictionary(Resources(tell=tell), str(path)).link(Debate("d", (Speech("s", "c", Speaker(), TEXT),)))[0]


@pytest.mark.parametrize(
    "content",
    [
        "name,uri\nÎle Verte,urn:x:1\nPort of Eastwick,urn:x:2\nHaven,urn:x:3\n",
        "\ufeffMy ports\r\n\r\n URL ;Name;Note\r\n"
        'urn:x:1;"I\u0302le  Verte";a\r\n;;\r\nurn:x:2; Port of Eastwick\r\nurn:x:3;Haven;',
        "Île Verte\turn:x:1\rPort of Eastwick\turn:x:2\rHaven\turn:x:3",
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(table, content):
    expected = [("Île Verte", "urn:x:1"), ("PORT OF Eastwick", "urn:x:2"), ("Haven", "urn:x:3")]
    assert linked(TEXT, link(table(content))) == expected
    assert check_dictionary(table(content)) == []


def test_the_other_columns_describe_the_entity_and_say_how_it_matches(table):
    links = link(table("name,uri,aliases,type,exact,label\nHaven,Q7,Eastwick | Far Quay,Location,no,The Haven"))
    assert [TEXT[each.start : each.end] for each in links] == ["Eastwick", "Haven", "haven"]
    assert {(each.entity.uri, each.entity.label, each.entity.type) for each in links} == {
        ("http://www.wikidata.org/entity/Q7", "The Haven", "place")
    }


def test_a_name_with_two_entities_is_reported_and_abstains(table):
    path, told = table("name,uri\nHaven,urn:x:1\nHaven,urn:x:2\nÎle Verte,Q7\nîle verte,wd:Q7"), []
    links = link(path, told.append)
    assert told == check_dictionary(path) == ["names.csv: 'Haven' names 2 entities and is not linked: urn:x:1, urn:x:2"]
    assert [each.abstains for each in links] == [False, True]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not a table with the columns name and uri"),
        ("name,uri\n", "no rows"),
        ("name,uri\nHaven,\n", "line 2: the uri is empty"),
        ("name,uri\nHaven,harbour\n", "line 2: 'harbour' is not a URI"),
        ("name,uri\nHaven, Far,urn:x:1\n", "line 2: more cells than columns"),
        ('name,uri\n"Haven,urn:x:1\nQuay,urn:x:2\n', "line 2: a quote is not closed"),
        ("name,uri,exact\nHaven,urn:x:1,maybe\n", "must be yes or no"),
        (b"uri,type\nurn:x:1,place", "columns name and uri"),
        (b"name,uri\n\x81le,urn:x:1", "save it as UTF-8"),
    ],
)
def test_an_unusable_table_is_refused_with_its_cause(table, content, cause):
    with pytest.raises(BadFile, match=cause):
        check_dictionary(table(content))
