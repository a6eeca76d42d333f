from dataclasses import replace
from datetime import date

import pytest

from linkers.debate import Debate, House, Role, Speaker, Speech
from linkers.register import Register, Term
from linkers.sources import read_register, read_sources
from linkers.systems import Resources, build_linker
from tests.linkers.specialist.talk import DAY, link_turns, meant

YEARS = {"start": date(2010, 1, 1), "end": date(2015, 1, 1)}


def house(source, parties=("Shore", "Hill"), size=25, house=House.LOWER):
    names = [f"Ada {source.title()}{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"[:size]]
    return [
        Term(f"urn:{source}:{at}", name, "", Role.MEMBER, house, parties[at % len(parties)], source=source, **YEARS)
        for at, name in enumerate(names)
    ]


def premier(source, name, **years):
    return Term(f"urn:{source}:premier", name, role=Role.PRIME_MINISTER, source=source, **(years or YEARS))


def speakers(terms):
    return [Speaker(term.name) for term in terms]


def kept(terms, speaking, parliament="NL"):
    speeches = tuple(Speech(str(at), "", speaker, "") for at, speaker in enumerate(speaking))
    debate = Debate("d", speeches, date=DAY, house=House.LOWER, parliament=parliament)
    return Register(terms).sources_for(debate, set())


HOME = [*house("home", ("VVD", "CDA")), premier("home", "Joost Smit")]
ABROAD = [*house("abroad", ("Labour", "Conservative")), premier("abroad", "Nora Saltmarsh")]


@pytest.mark.parametrize("system", ["specialist", "members"])
@pytest.mark.parametrize("speaker", [Speaker(HOME[0].name), Speaker("De voorzitter", role=Role.CHAIR)])
def test_each_parliament_has_its_own_prime_minister(system, speaker):
    both = Register(ABROAD + HOME)
    dutch = link_turns(both, [(speaker, "Ik dank de minister-president.")], system, parliament="NL")
    turns = [(Speaker(ABROAD[0].name), "I thank the Prime Minister.")]
    british = link_turns(both, turns, system, parliament="GB", language="en")
    assert (meant(dutch), meant(british)) == ([["urn:home:premier"]], [["urn:abroad:premier"]])


def test_another_full_house_is_foreign_and_takes_its_small_lists_along():
    posts = [replace(term, role=Role.MINISTER, source="posts") for term in ABROAD[:2]]
    terms = HOME[:-1] + ABROAD[:-1] + posts
    assert kept(terms, speakers(HOME[:2]), parliament="") == {"home"}
    assert kept(terms, speakers(ABROAD[5:8]), parliament="") == {"abroad", "posts"}


def test_a_speakers_foreign_namesake_proves_nothing():
    assert kept(HOME + ABROAD, speakers([*HOME[:4], ABROAD[0]])) == {"home"}


@pytest.mark.parametrize(
    "other",
    [
        [Term("urn:minister", "Els Kade", role=Role.MINISTER, source="other", **YEARS)],
        [Term("urn:party", "Green Shore", role=Role.PARTY, source="other")],
        [premier("other", "Els Kade", start=date(2014, 12, 20))],
        [premier("other", "J. Smit")],
        house("other", house=House.UPPER),
        house("other", size=5),
        house("other", parties=("Shore",)),
    ],
)
def test_a_list_stays_unless_it_is_shown_to_be_foreign(other):
    assert kept(HOME + ABROAD + other, speakers(HOME[:3])) == {"home", "other"}


def test_a_list_of_newcomers_does_not_oust_the_main_list():
    newcomers = house("new", ("VVD", "CDA"), size=4)
    assert kept(HOME + newcomers, [Speaker(term.name, party=term.party) for term in newcomers]) == {"home", "new"}


def test_without_evidence_nothing_is_left_out():
    assert kept(HOME + ABROAD, [Speaker("Sam Silent")]) == {"home", "abroad"}


def test_one_source_is_split_by_the_parliaments_that_it_states_and_each_part_is_built_once():
    stated = zip((HOME[0], ABROAD[0]), ("NL", "GB"), strict=True)
    register = Register(replace(term, source="seen", parliament=code) for term, code in stated)
    part = register.part_for(Debate("d", (), parliament="GB-SCT"), set())
    assert [record.entity.uri for record in part.records] == [ABROAD[0].uri]
    assert register.part_for(Debate("e", (), parliament="GB"), set()) is part


def test_someone_is_described_by_their_highest_office():
    terms = [
        premier("list", "Joost Smit", start=date(2002, 1, 1), end=date(2006, 1, 1)),
        premier("list", "Joost Smit", start=date(2006, 1, 1), end=date(2010, 1, 1)),
        Term("urn:list:premier", "Joost Smit", role=Role.MEMBER, party="Shore", **YEARS),
    ]
    assert Register(terms).records[0].at_highest().description == "prime minister 2002–10 · Shore"


@pytest.mark.parametrize(("debates", "own"), [("proceedings/handelingen", "nl"), ("reference/uk", "uk")])
def test_real_debates_get_the_same_links_with_both_registers(data, debates, own):
    lists = {code: data / f"registers/{code}-members.csv" for code in ("nl", "uk")}
    alone, both = (
        build_linker("specialist", Resources(read_register(paths))) for paths in ([lists[own]], lists.values())
    )
    read = [debate for source in read_sources([data / debates]) for debate in source.debates]
    expected = list(map(alone.link, read))
    assert sum(len(links) for speeches in expected for links in speeches) > 1000
    assert list(map(both.link, read)) == expected
