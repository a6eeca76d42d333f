from datetime import date

import pytest

from linkers.debate import Debate, Role, Speaker, Speech
from linkers.register import Register, Term
from linkers.systems import Resources, build_linker

NL = "https://nl.wikipedia.org/wiki/"


def link(text, *terms, language="nl", speaker=None, **more):
    debate = Debate("d", (Speech("s", "c", speaker or Speaker(), text),), language=language, **more)
    return build_linker("parties", Resources(Register(terms))).link(debate)[0]


def found(text, *terms, **debate):
    return [(text[each.start : each.end], each.entity.uri) for each in link(text, *terms, **debate)]


def party(uri, name, **more):
    return Term(uri, name, role=Role.PARTY, **more)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("De VVD-fractie en een CDA'er.", ["VVD", "CDA"]),
        ("de partij van de arbeid", ["partij van de arbeid"]),
        ("GroenLinks-PvdA en GroenLinks", ["GroenLinks-PvdA", "GroenLinks"]),
        ("Wij spreken over een wesp.", []),
        ("Denk aan DENK, denk ik, en aan 230 volt.", ["DENK"]),
    ],
)
def test_dutch_parties(text, names):
    assert [name for name, _ in found(text)] == names


def test_a_plain_word_inside_a_longer_name_is_no_party():
    text = "The Labour Government left the International Labour Organization."
    assert [each.start for each in link(text, language="en")] == [4]


def test_a_link_explains_itself():
    (only,) = link("D’66")
    assert (only.entity.uri, only.entity.label) == (NL + "Democraten_66", "Democraten 66")
    assert (only.entity.type, only.system, only.reason) == ("organisation", "parties", "a name of this party")


def test_the_registers_parties_go_by_name_and_abbreviation_in_any_language():
    terms = party("urn:coast", "Coast Party", party="CP"), party("urn:tide", "Tide")
    assert found("The coast party, CP, Tide and the tide.", *terms, language="xx") == [
        ("coast party", "urn:coast"),
        ("CP", "urn:coast"),
        ("Tide", "urn:tide"),
    ]


def test_the_registers_party_takes_a_name_from_the_profiles():
    (only,) = link("Labour wants labour.", party("urn:labour", "Labour"), language="en")
    assert only.entity.uris == ("urn:labour", "https://en.wikipedia.org/wiki/Labour_Party_(UK)")


def test_a_party_that_both_know_has_the_registers_uri_under_all_its_names():
    known = party("urn:d66", "D66", same_as=(NL + "Democraten_66",))
    assert found("d66, Democraten 66", known) == [("d66", "urn:d66"), ("Democraten 66", "urn:d66")]


def test_another_parliament_with_the_same_language_has_other_parties():
    assert found("de SP", parliament="BE") == []


def test_a_name_of_two_parties_abstains():
    (only,) = link("CP", party("urn:coast", "Coast Party", party="CP"), party("urn:city", "City Party", party="CP"))
    assert only.abstains
    assert {entity.uri for entity in only.contenders} == {"urn:coast", "urn:city"}


def test_a_joint_group_is_two_parties_before_it_is_formed():
    assert [name for name, _ in found("GroenLinks-PvdA en NSC", date=date(2014, 1, 1))] == ["GroenLinks", "PvdA"]
    assert [name for name, _ in found("GroenLinks-PvdA en NSC", date=date(2024, 1, 1))] == ["GroenLinks-PvdA", "NSC"]


def test_a_name_goes_to_the_party_that_has_it_in_that_year():
    early, late = (found("de Socialistische Partij", date=date(year, 1, 1))[0][1] for year in (1920, 2000))
    assert early != late == NL + "Socialistische_Partij_(Nederland)"


def test_speakers_of_unknown_parties_show_that_it_is_another_parliament():
    assert found("Labour", language="en", speaker=Speaker("Ada Reed", party="Harbour Party")) == []
    assert len(found("Labour", language="en", speaker=Speaker("Ada Reed", party="Conservative"))) == 1


def test_a_phrase_that_the_profile_rules_out_is_no_party():
    assert found("International Labour Organization", language="en") == []


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        (["Daylight", "Ferry Party"], ["Daylight", "Ferry Party"]),
        (["Labour", "Ferry Party", "Independent Member", "Labour Members"], ["Labour", "Ferry Party", "Labour"]),
        (["Independent"], ["Labour", "Labour"]),
    ],
)
def test_minutes_without_parties_take_a_councils_own_from_its_register(labels, names):
    members = [Term(f"urn:test:{n}", f"Nora Tide{'l' * n}", party=label) for n, label in enumerate(labels)]
    text = "Labour, Daylight and the Ferry Party heard an Independent Member, and so did Labour Members."
    assert [name for name, _ in found(text, *members, language="en", speaker=Speaker("Nora Tide"))] == names
