import subprocess
import sys
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkers.debate import Debate, House, Role, Speaker
from linkers.links import EntityType
from linkers.register import Register, Term
from tests.environment import ROOT

DAY = date(2012, 10, 2)
PAGE = "https://nl.wikipedia.org/wiki/Joost_Smit"


def term(uri, name, role=Role.MEMBER, years=(2010, 2014), **more):
    more.setdefault("house", House.LOWER if role is Role.MEMBER else House.UNKNOWN)
    return Term(uri, name, role=role, start=date(years[0], 1, 1), end=date(years[1], 12, 31), **more)


REGISTER = Register(
    [
        term("urn:smit", "Joost Smit", Role.MINISTER, portfolio="Financiën", same_as=(PAGE,)),
        term("http://nl.dbpedia.org/resource/Joost_Smit", "J. Smit", years=(1998, 2006), party="Kustpartij"),
        term("urn:old-smit", "Joost Smit", years=(1890, 1894)),
        term("urn:anna-smit", "Anna Smit", years=(1970, 1974)),
        term("urn:smitskamp", "Bea Smitskamp"),
        term("urn:ada", "Ada van der Wél", party="Kustpartij"),
        term("urn:bram", "Bram van der Wel", party="Duinbelang"),
        term("urn:cor", "Cor van der Wel", house=House.UPPER),
        term("urn:noor", "Noor Eik-Zandberg"),
        Term("urn:kp", "Kustpartij", role=Role.PARTY, party="KP"),
    ]
)


def test_terms_that_share_an_identifier_are_one_person():
    entity = REGISTER.entity("https://nl.m.wikipedia.org/wiki/Joost%20Smit")
    assert (entity.uri, entity.label, entity.type) == ("urn:smit", "Joost Smit", EntityType.PERSON)
    assert entity.same_as == (PAGE,)
    assert [term.role for term in REGISTER.terms(PAGE)] == [Role.MEMBER, Role.MINISTER]


def test_lists_without_shared_ids_merge_by_full_name_and_dates():
    listed = term("list:1", "Ada Visser"), term("list:2", "Ada Visser", years=(1920, 1924))
    register = Register([*listed, term("file:a", "Ada Vissér", years=(2016, 2016), is_seen=True)])
    assert register.entity("file:a").uris == ("list:1", "file:a")
    assert register.entity("list:2").uris == ("list:2",)


@pytest.mark.parametrize(
    "terms",
    [
        [term("list:1", "Ada Visser"), term("list:2", "Ada Visser"), term("file:a", "Ada Visser")],
        [term("one:1", "Ada Visser", source="a.csv"), term("other:1", "Ada Visser", source="a.csv")],
        [term("list:1", "Visser"), term("file:a", "Visser")],
        [term("one:1", "Ada Visser", same_as=("Q1",)), term("other:1", "Ada Visser", same_as=("Q2",))],
    ],
)
def test_possible_namesakes_stay_apart(terms):
    register = Register(terms)
    assert [register.terms(each.uri) for each in terms] == [[each] for each in terms]


def test_a_surname_means_someone_without_dates_only_if_nobody_else_had_it():
    undated, debate = Term("list:1", "Ada Visser"), Debate("d", (), date=DAY)
    assert Register([undated]).identify(Speaker("Visser"), debate).uri == "list:1"
    assert (
        Register([undated, term("list:2", "Ben Visser", years=(1990, 1994))]).identify(Speaker("Visser"), debate)
        is None
    )


def test_an_unknown_uri_has_no_entity_and_no_terms():
    assert (REGISTER.entity("urn:nobody"), REGISTER.terms("urn:nobody")) == (None, [])


@pytest.mark.parametrize(
    ("day", "description"),
    [
        (DAY, "minister (Financiën) 2010–14 · Kustpartij"),
        (date(2000, 5, 5), "member of the lower house 1998–2006 · Kustpartij"),
        (date(2030, 1, 1), "minister (Financiën) 2010–14 · Kustpartij"),
        (None, "minister (Financiën) 2010–14 · Kustpartij"),
    ],
)
def test_the_description_is_of_that_day_or_the_nearest(day, description):
    assert REGISTER.entity("urn:smit", day).description == description


@pytest.mark.parametrize(
    ("text", "uris"),
    [
        ("de heer SMIT", ["urn:smit", "urn:anna-smit", "urn:old-smit", "urn:smitskamp"]),
        ("mevrouw Anna Smit", ["urn:anna-smit"]),
        ("van der wel", ["urn:ada", "urn:bram", "urn:cor"]),
        ("noor zand", ["urn:noor"]),
        ("KP-fractie", ["urn:kp"]),
        ("van der Onbekend", []),
        ("", []),
    ],
)
def test_search(text, uris):
    assert [entity.uri for entity in REGISTER.search(text, DAY)] == uris


@given(st.text())
def test_search_takes_any_text(text):
    assert len(REGISTER.search(text, DAY, limit=2)) <= 2


@pytest.mark.parametrize(
    ("speaker", "uri"),
    [
        (Speaker("Someone Else", "file:1", same_as=(PAGE,)), "urn:smit"),
        (Speaker("Joost Smit", "file:1"), "urn:smit"),
        (Speaker("Smit", role=Role.MINISTER), "urn:smit"),
        (Speaker("Noor Eik"), "urn:noor"),
        (Speaker("Nora Eik-Zandberg"), "urn:noor"),
        (Speaker("Van der Wel", party="KP"), "urn:ada"),
        (Speaker("Van der Wel"), None),
        (Speaker("Van der Wel", party="Polderlijst"), None),
        (Speaker("Karel Smitskamp"), None),
        (Speaker("Smitskamp", role=Role.MINISTER), None),
        (Speaker("Anna Smit"), None),
        (Speaker("Kustpartij"), None),
        (Speaker(), None),
    ],
)
def test_a_speaker_is_identified_only_when_sure(speaker, uri):
    entity = REGISTER.identify(speaker, Debate("d", (), date=DAY, house=House.LOWER))
    assert (entity and entity.uri) == uri


def test_the_house_tells_namesakes_apart():
    assert REGISTER.identify(Speaker("Van der Wel"), Debate("d", (), date=DAY, house=House.UPPER)).uri == "urn:cor"


def test_a_full_name_is_known_after_the_register_stops():
    later = Debate("d", (), date=date(2019, 1, 1))
    assert REGISTER.identify(Speaker("Bea Smitskamp"), later).uri == "urn:smitskamp"
    assert REGISTER.identify(Speaker("Smitskamp"), later) is None


def test_the_import_loads_no_heavy_library():
    script = "import sys, linkers.register; print({'lxml', 'spacy', 'numpy', 'ahocorasick_rs'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == "set()"
