from datetime import date
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkers.debate import Debate, House, Role, Speaker, Speech
from linkers.identity import WIKIDATA
from linkers.readers.registers.speakers import terms_from_debates
from linkers.register import Register, Term
from linkers.sources import read_register
from tests.linkers.register.government import government

ADA = WIKIDATA + "Q901"


def listed(uri, name, role=Role.MEMBER, years=(2010, 2014), source="list.csv", **more):
    end = date(years[1], 12, 31) if years[1] else None
    return Term(uri, name, role=role, start=date(years[0], 1, 1), end=end, source=source, **more)


def debate(day, *speakers, house=House.LOWER, attendees=()):
    speeches = tuple(Speech(str(at), "s", speaker, "Ja.") for at, speaker in enumerate(speakers))
    return Debate("d", speeches, date=date.fromisoformat(day), house=house, attendees=attendees)


def seen(*debates):
    return terms_from_debates(debates, "debates")


def member(uri, name, party=""):
    return Speaker(name, uri, Role.MEMBER, party)


def minister(uri, name, portfolio, role=Role.MINISTER):
    return Speaker(name, uri, role, portfolio=portfolio)


def periods(terms):
    return [(term.party, str(term.start), str(term.end)) for term in terms]


def test_debates_give_a_term_for_each_stretch():
    coast, dune = member("s:1", "Ada Visser", "KP"), member("s:1", "Ada Visser", "DB")
    days = {"2012-01-10": coast, "2012-03-01": coast, "2012-06-01": dune, "2012-09-01": coast, "2016-01-01": coast}
    assert periods(seen(*(debate(day, speaker) for day, speaker in days.items()))) == [
        ("KP", "2012-01-10", "2012-03-01"),
        ("DB", "2012-06-01", "2012-06-01"),
        ("KP", "2012-09-01", "2012-09-01"),
        ("KP", "2016-01-01", "2016-01-01"),
    ]


def test_attendees_count_and_so_does_a_full_name_without_an_id():
    smit = minister("", "Joost Smit", "Financiën")
    present = (member("s:1", "Ada Visser"), member("", "Dekker"), Speaker("Gerda Gast"))
    register = Register(seen(debate("2012-10-02", smit, attendees=present), debate("2013-02-02", smit)))
    assert sorted(record.entity.label for record in register.records) == ["Ada Visser", "Joost Smit"]


@pytest.mark.parametrize("name", ["Ada Visser", "Visser", "Adriana Visser", "A. Visser", "Ada Visser-Eik"])
def test_a_speaker_goes_by_the_uri_of_a_list(name):
    terms = [*seen(debate("2012-10-02", member("a:1", name, "KP"))), listed("z:1", "Ada Visser", party="Kustpartij")]
    entity = Register(terms).entity("a:1")
    assert (entity.uri, entity.label) == ("z:1", "Ada Visser")


@pytest.mark.parametrize(
    ("term", "speaker"),
    [
        (listed(ADA, "Ada Visser", years=(1950, 1954)), member("s:1", "Ada Visser")),
        (listed(ADA, "Ada Visser", party="Duinbelang"), member("s:1", "Visser", "KP")),
        (listed(ADA, "Ada Visser", years=(2000, None), party="KP"), member("s:1", "Anna Visser", "KP")),
        (listed(ADA, "Ada van Dijk", party="KP"), member("s:1", "Anna Dijk", "KP")),
        (listed(ADA, "Ada Visser"), member("s:1", "Bea Visser")),
    ],
)
def test_a_speaker_who_may_be_someone_else_stays_apart(term, speaker):
    assert Register([term, *seen(debate("2012-10-02", speaker))]).entity("s:1").uris == ("s:1",)


def test_proceedings_may_give_someone_a_new_id_with_a_new_office():
    debates = (
        debate("2014-10-15", member("s:1", "Ada Visser")),
        debate("2025-04-23", minister("s:2", "Ada Visser", "X")),
    )
    assert Register([listed(ADA, "Ada Visser"), *seen(*debates)]).entity("s:2").uri == ADA


def test_namesakes_in_one_debate_stay_two_and_their_parties_say_who_is_who():
    speakers = seen(debate("2012-10-02", member("s:1", "Ada Visser", "KP"), member("s:2", "Ada Visser", "DB")))
    assert len(Register(speakers).records) == 2
    register = Register([*speakers, listed("l:1", "Ada Visser", party="DB"), listed("l:2", "Ada Visser", party="KP")])
    assert [register.entity(uri).uri for uri in ("s:1", "s:2")] == ["l:2", "l:1"]


def test_someone_without_dates_belongs_to_the_time_of_their_list():
    other = [Term("b:1", "Ada Visser", source="b.csv"), listed("b:2", "Joost Smit", source="b.csv")]
    assert len(Register([*other, listed(ADA, "Ada Visser")]).entity("b:1").uris) == 2
    assert len(Register([*other, listed(ADA, "Ada Visser", years=(1890, 1894))]).entity("b:1").uris) == 1
    assert len(Register([other[0], listed(ADA, "Ada Visser")]).entity("b:1").uris) == 1


PEOPLE = st.tuples(
    st.sampled_from(["Ada Visser", "A. Visser", "Ada Visser-Eik", "Visser", "Joost Smit"]),
    st.sampled_from([Role.MEMBER, Role.MINISTER]),
    st.sampled_from([(1990, 1994), (2004, None), (2010, 2014), (2016, None)]),
    st.sampled_from(["", "KP", "DB"]),
    st.sampled_from(["a:1", "a:2", "b:1", "b:2", ADA, "urn:parlamint:NL:x"]),
)


@given(st.lists(st.lists(PEOPLE, max_size=3), max_size=4), st.randoms())
def test_the_order_of_sources_plays_no_part(files, random):
    sources = [
        [
            listed(
                uri,
                name,
                role,
                (years[0], years[1] or (years[0] if at == 0 else None)),
                str(at),
                party=party,
                is_seen=at == 0,
            )
            for name, role, years, party, uri in rows
        ]
        for at, rows in enumerate(files)
    ]

    def outcome():
        return [(record.entity, record.terms) for record in Register(chain(*sources)).records]

    expected = outcome()
    random.shuffle(sources)
    assert outcome() == expected


SMIT = listed("l:smit", "Joost Smit", Role.MINISTER, (2010, None), portfolio="Economische Zaken")
PREMIER = listed("l:hof", "Els Hof", Role.PRIME_MINISTER, (2010, None))


def in_office(terms, day):
    return {record.entity.label for record, _ in government(Register(terms), date.fromisoformat(day))}


@pytest.mark.parametrize(
    "speaker",
    [
        minister("s:2", "Noor Eik", "Economische Zaken"),
        minister("s:2", "Noor Eik", "Economische Zaken en Klimaat"),
        minister("s:2", "Noor Eik", "EZ"),
        minister("s:2", "Noor Eik", "Economische Zaken", Role.DEPUTY_PRIME_MINISTER),
        minister("s:2", "Noor Eik", "", Role.PRIME_MINISTER),
        member("s:1", "Joost Smit", "KP"),
        minister("s:1", "Joost Smit", "Sociale Zaken"),
    ],
)
def test_a_later_debate_ends_an_open_post(speaker):
    terms = [SMIT, PREMIER, *seen(debate("2018-03-01", speaker))]
    assert "Joost Smit" in in_office(terms, "2018-02-28")
    assert "Joost Smit" not in in_office(terms, "2018-03-02")


@pytest.mark.parametrize(
    "others",
    [
        seen(debate("2018-03-01", minister("s:2", "Noor Eik", "Sociale Zaken"))),
        seen(debate("2018-03-01", minister("s:2", "Noor Eik", "Economische Zaken", Role.STATE_SECRETARY))),
        seen(debate("2008-03-01", minister("s:2", "Noor Eik", "Economische Zaken"))),
        seen(debate("2018-03-01", minister("s:1", "Joost Smit", "EZ"), minister("s:2", "Noor Eik", "EZ"))),
        [listed("l:smit", "Joost Smit", years=(2005, None)), *seen(debate("2018-03-01", member("s:1", "Joost Smit")))],
    ],
)
def test_what_does_not_contradict_an_open_post_leaves_it_open(others):
    assert "Joost Smit" in in_office([SMIT, PREMIER, *others], "2019-01-01")


def test_a_newer_list_gives_an_open_term_its_end():
    newer = listed("l:smit", "Joost Smit", Role.MINISTER, (2010, 2012), "new.csv", portfolio="Economische Zaken")
    assert in_office([SMIT, newer], "2013-01-01") == set()


def test_a_member_who_changes_party_keeps_the_seat():
    old = listed(ADA, "Ada Visser", years=(2010, None), party="KP")
    record = Register([old, *seen(debate("2018-03-01", member("s:1", "Ada Visser", "DB")))]).record(ADA)
    assert [record.party_on(date(year, 6, 1)) for year in (2017, 2019)] == ["KP", "DB"]
    assert record.sits(date(2019, 6, 1))


def test_the_real_dutch_sources_merge(data):
    paths = [
        data / "proceedings/vlos",
        data / "proceedings/parlamint/ParlaMint-NL-v4",
        data / "registers/nl-members.csv",
    ]
    register = read_register(paths)
    for name in ("Eddy van Hijum", "Thierry Aartsen", "Mona Keijzer", "Michiel van Nispen", "Tiny Kox"):
        [entity] = register.search(name)
        assert entity.uri.startswith(WIKIDATA)
    assert register.search("Jimmy Dijk")[0].uri != register.search("Jasper van Dijk")[0].uri
