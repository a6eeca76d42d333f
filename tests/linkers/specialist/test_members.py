from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkers.debate import Debate, House, Role, Speaker, Speech
from linkers.register import Register, Term
from linkers.systems import Resources, build_linker

DAY, HANDOVER = date(2012, 10, 2), date(2013, 6, 1)


def member(uri, name, house=House.LOWER, **more):
    return Term(uri, name, role=Role.MEMBER, house=house, **more)


REGISTER = Register(
    [
        member("visser", "Ada Visser"),
        member("ben-visser", "Ben Visser"),
        member("wel", "Cor van der Wel"),
        member("eik", "Noor Eik-Zandberg"),
        member("thomas", "Ida Thomas"),
        member("oneill", "Thomas O'Néill"),
        member("senator", "Els Duin", House.UPPER),
        member("retired", "Gijs Polder", end=date(2001, 1, 1)),
        Term("smit", "Joost Smit", role=Role.MINISTER, portfolio="Financiën", end=HANDOVER),
        Term("brug", "Lot Brug", role=Role.MINISTER, portfolio="Financiën", start=HANDOVER),
        Term("kade", "Mia Kade", role=Role.MINISTER, portfolio="onderwijs, cultuur en wetenschap"),
        Term("veer", "Otto Veer", role=Role.STATE_SECRETARY, portfolio="Financiën"),
        Term("holm", "Pia Holm", role=Role.PRIME_MINISTER),
        Term("holm", "Pia Holm", role=Role.MINISTER, portfolio="Algemene Zaken"),
        Term("reed", "Una Reed", role=Role.MINISTER, portfolio="Transport"),
        Term("marsh", "Vic Marsh", role=Role.MINISTER, portfolio="The Secretary of State for Work and Pensions"),
        Term("party", "Thomas", role=Role.PARTY),
    ]
)
ADA = Speaker("Ada Visser", "file:1", Role.MEMBER, address="Mevrouw")
BEN = Speaker("Ben Visser", "file:2", Role.MEMBER, address="De heer")
SMIT = Speaker("Smit", "file:3", Role.MINISTER)
KADE = Speaker("Mia Kade", "file:4", Role.MEMBER)  # some formats do not mark the government
HOLM = Speaker("Pia Holm", "file:5", Role.MINISTER)
VEER = Speaker("Otto Veer", "file:6", Role.STATE_SECRETARY)


def link(*turns, system="members", register=REGISTER, **debate):
    speeches = tuple(Speech(str(at), "scene", speaker, text) for at, (speaker, text) in enumerate(turns))
    debate = {"date": DAY, "house": House.LOWER, "language": "nl", **debate}
    return build_linker(system, Resources(register)).link(Debate("d", speeches, **debate))


def found(text, *others, by=ADA, **options):
    """The links in an opening speech, after which the others speak."""
    links = link((by, text), *((other, "") for other in others), **options)[0]
    return [(text[each.start : each.end], each.entity.uri) for each in links if each.entity]


@pytest.mark.parametrize(
    ("text", "mention", "uri"),
    [
        ("Dat zei mevrouw Visser.", "mevrouw Visser", "visser"),
        ("Dat zei collega Ben Visser.", "collega Ben Visser", "ben-visser"),
        ("Ik hoor dat de heer Van der Wel Europa van de kaart veegt.", "de heer Van der Wel", "wel"),
        ("De heer C.J. van der Wel knikt.", "De heer C.J. van der Wel", "wel"),
        ("Mevrouw Eik knikt.", "Mevrouw Eik", "eik"),
        ("Mevrouw Eik-Zandberg knikt.", "Mevrouw Eik-Zandberg", "eik"),
        ("Minister Kade komt.", "Minister Kade", "kade"),
        ("Wil de minister van Financiën Brussel bellen?", "minister van Financiën", "smit"),
        ("Aan de staatssecretaris van financiën.", "staatssecretaris van financiën", "veer"),
        ("Aan de minister van Onderwijs en anderen.", "minister van Onderwijs", "kade"),
        ("De minister van Onderwijs, Cultuur en Wetenschap.", "minister van Onderwijs, Cultuur en Wetenschap", "kade"),
        ("Waar is de minister-president?", "minister-president", "holm"),
        ("Waar is de demissionaire premier?", "premier", "holm"),
        ("Wat vindt de minister van dit plan?", "minister", "smit"),
        ("Wat doet de minister voor cultuur?", "minister", "smit"),
        ("Geeft de minister Visser gelijk?", "minister", "smit"),
        ("Dank u, minister.", "minister", "smit"),
    ],
)
def test_dutch_mentions(text, mention, uri):
    assert found(text, SMIT) == [(mention, uri)]


@pytest.mark.parametrize(
    "text",
    [
        "Mevrouw Duin zit in het andere huis.",
        "De heer Polder is al lang weg.",
        "De heer Van Onbekend en de heer Thomas Vreemd.",
        "Mevrouw de voorzitter, een visser is geen minister.",
        "De Duitse minister van Financiën, de oud-premier en de premier van België.",
        "De ministers in de ministerraad, en premier Vreemd.",
        "De minister van Ruimtevaart en de staatssecretaris.",
    ],
)
def test_what_is_not_linked(text):
    assert found(text, SMIT) == []


@pytest.mark.parametrize(
    ("text", "mention", "uri"),
    [
        ("I take Mr O’Neill's point.", "Mr O’Neill", "oneill"),
        ("Ms. Thomas, I agree.", "Ms. Thomas", "thomas"),
        ("Will the Minister for Transport act?", "Minister for Transport", "reed"),
        ("I thank the Minister for that answer.", "Minister", "smit"),
        ("Minister Reed said so.", "Minister Reed", "reed"),
        ("The Prime Minister's word.", "Prime Minister", "holm"),
        ("And the State Secretary?", "State Secretary", "veer"),
        ("Ask the Secretary of State for Work and Pensions.", "Secretary of State for Work and Pensions", "marsh"),
    ],
)
def test_english_mentions(text, mention, uri):
    assert found(text, SMIT, VEER, language="en") == [(mention, uri)]


def test_the_parliament_chooses_the_profile_before_the_language():
    assert found("de premier", parliament="NL", language="fy") == [("premier", "holm")]
    assert found("de premier", language="fy") == []


def test_a_post_goes_by_the_date():
    assert found("de minister van Financiën", date=date(2014, 1, 1)) == [("minister van Financiën", "brug")]
    assert found("de minister van Financiën", date=HANDOVER) == []
    assert found("de minister van Financiën", SMIT, date=HANDOVER) == [("minister van Financiën", "smit")]
    assert found("de minister van Financiën", date=None) == []


def test_namesakes_who_do_not_speak_are_contenders():
    ((only,),) = link((SMIT, "Collega Visser zei het."))
    assert (only.abstains, only.system, only.reason) == (True, "members", "several people have this name")
    assert [entity.uri for entity in only.contenders] == ["visser", "ben-visser"]


def test_the_form_of_address_tells_speakers_apart():
    assert found("mevrouw Visser, de heer Visser, collega Visser", ADA, BEN, by=SMIT) == [
        ("mevrouw Visser", "visser"),
        ("de heer Visser", "ben-visser"),
    ]


def test_a_bare_office_is_the_last_mentioned_of_its_speakers():
    speeches = link(
        (ADA, "De minister zwijgt. Minister Kade niet, want de minister schreef ons."),
        (SMIT, "Dat weet de minister."),
        (KADE, "Zeker."),
        (SMIT, "Juist."),
        (ADA, "Ik dank de minister."),
    )
    assert [[each.entity and each.entity.uri for each in links] for links in speeches] == [
        [None, "kade", "kade"],
        ["kade"],
        [],
        [],
        ["smit"],
    ]


def test_a_bare_minister_is_not_the_prime_minister_if_another_speaks():
    assert found("de premier en de minister", HOLM, SMIT) == [("premier", "holm"), ("minister", "smit")]


def test_the_chairs_title_is_nobodys_name():
    assert found("Thank you, Mr Speaker.", Speaker("Mr Speaker", "file:0"), language="en") == []


def test_speakers_need_no_register():
    minister = Speaker("Wim Sluis", "file:9", Role.MINISTER, portfolio="Water")
    assert found("de minister van Water, de heer Sluis", minister, Speaker("Sluis"), register=Register()) == [
        ("minister van Water", "file:9"),
        ("de heer Sluis", "file:9"),
    ]


def test_a_speaker_without_an_id_is_not_taken_for_a_namesake_on_another_day():
    one, other = (found("de heer Sluis", Speaker("Wim Sluis"), sitting=sitting) for sitting in "ab")
    assert one[0][1] != other[0][1]


def test_the_specialist_prefers_a_member_to_a_party():
    assert found("Mevrouw Thomas, van Thomas.", system="specialist") == [
        ("Mevrouw Thomas", "thomas"),
        ("Thomas", "party"),
    ]


PIECES = [
    "de",
    "heer",
    "minister",
    "van",
    "Financiën",
    "Visser",
    "Smit",
    "premier",
    "A.",
    "İ",
    "😀",
    "-",
    ",",
    "\n",
    "SP",
]


@given(st.lists(st.sampled_from(PIECES)).map(" ".join), st.text(max_size=8))
def test_links_are_in_order_apart_and_explained(text, name):
    end = 0
    for each in link((ADA, text), (SMIT, ""), (Speaker(name), ""), system="specialist")[0]:
        assert end <= each.start < each.end <= len(text)
        assert each.reason and each.system
        assert each.abstains or (each.entity.label and each.entity.type and each.score)
        end = each.end
