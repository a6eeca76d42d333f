from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkers.debate import House, Role, Speaker
from linkers.register import Register, Term
from tests.linkers.specialist.talk import link_turns, linked, meant, member, minister

HANDOVER = date(2013, 6, 1)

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


def link(*turns, register=REGISTER, **options):
    return link_turns(register, turns, **options)


def found(text, *others, by=ADA, **options):
    """The links in an opening speech, after which the others speak."""
    links = link((by, text), *((other, "") for other in others), **options)[0]
    return linked(text, links)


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
        ("Aan de minister van OCW.", "minister van OCW", "kade"),
        ("Aan de minister van OC&W.", "minister van OC&W", "kade"),
        ("Waar is de onderwijsminister?", "onderwijsminister", "kade"),
        ("Ik sprak Noor Eik-Zandberg.", "Noor Eik-Zandberg", "eik"),
        ("Dat is het plan van Van der Wel.", "Van der Wel", "wel"),
        ("Dat was Van der Wels plan.", "Van der Wels", "wel"),
        ("Ik steun de motie-Van der Wel.", "Van der Wel", "wel"),
        ("De heer dr. O'Neill knikt.", "De heer dr. O'Neill", "oneill"),
        ("Mevrouw Duin zit in het andere huis.", "Mevrouw Duin", "senator"),
        ("De heer Polder is al lang weg.", "De heer Polder", "retired"),
        ("Dat zei mevrouw Vissser.", "mevrouw Vissser", "visser"),
        ("Ga door, minister, en snel.", "minister", "smit"),
        ("Dank u, minister.", "minister", "smit"),
    ],
)
def test_dutch_mentions(text, mention, uri):
    assert found(text, SMIT) == [(mention, uri)]


@pytest.mark.parametrize(
    "text",
    [
        "Veer na veer ging dicht, en het veer bij de Polder ook.",
        "Ik sprak Jan Van der Wel, van Kade & Co en de Groep Van der Wel.",
        "Mevrouw Polder is niet de heer Duin.",
        "De heer Van Onbekend en de heer Thomas Vreemd.",
        "Mevrouw de voorzitter, een visser is geen minister.",
        "De Duitse minister van Financiën, de oud-premier en de premier van België.",
        "De ministers in de ministerraad, en premier Vreemd.",
        "De minister van Ruimtevaart.",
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
    assert {entity.uri for entity in only.contenders} == {"visser", "ben-visser"}


def test_the_form_of_address_tells_speakers_apart():
    assert found("mevrouw Visser, de heer Visser, collega Visser", ADA, BEN, by=SMIT) == [
        ("mevrouw Visser", "visser"),
        ("de heer Visser", "ben-visser"),
        ("collega Visser", "ben-visser"),
    ]


def test_for_the_paper_a_bare_office_is_the_last_mentioned_of_its_speakers():
    speeches = link(
        (ADA, "De minister zwijgt. Minister Kade niet, want de minister schreef ons."),
        (SMIT, "Dat weet de minister."),
        (KADE, "Zeker."),
        (SMIT, "Juist."),
        (ADA, "Ik dank de minister."),
        system="paper",
    )
    assert meant(speeches) == [
        [None, "kade", "kade"],
        ["smit"],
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


def test_a_group_that_is_called_after_a_member_needs_the_word_for_a_group():
    assert found("Mevrouw Thomas, van de fractie-Thomas.", system="specialist") == [
        ("Mevrouw Thomas", "thomas"),
        ("fractie-Thomas", "party"),
    ]


def test_the_paper_needs_a_form_of_address_a_place_in_the_house_and_the_literal_portfolio():
    text = "Noor Eik-Zandberg, mevrouw Duin, de minister van OCW, de heer Van der Wel en de minister van Financiën."
    assert [uri for _, uri in found(text, system="paper")] == ["wel", "smit"]
    assert [uri for _, uri in found(text)] == ["eik", "senator", "kade", "wel", "smit"]


@pytest.mark.parametrize("text", ["de leden Eik, Van der Wel en O'Neill", "de motie-Eik/Van der Wel/O'Neill"])
def test_each_name_of_a_list_is_linked(text):
    assert [uri for _, uri in found(text)] == ["eik", "wel", "oneill"]


def test_a_name_after_a_definite_office_that_is_not_theirs_is_a_mention_of_its_own():
    assert found("Geeft de minister Visser gelijk?", SMIT) == [("minister", "smit"), ("Visser", "visser")]


def test_a_party_or_a_first_name_tells_namesakes_apart():
    register = Register([member("ida", "Eva Vos", party="GL"), member("jan", "Jan Vos", party="SP")])
    text = "Collega Vos van GroenLinks. En SP-collega Vos. Mevrouw Vos."
    assert [uri for _, uri in found(text, by=SMIT, register=register)] == ["ida", "jan", "ida"]


def test_former_holders_are_linked_by_name_and_are_contenders_without_one():
    later = date(2015, 1, 1)
    assert found("oud-minister Smit en minister Brug", date=later) == [
        ("minister Smit", "smit"),
        ("minister Brug", "brug"),
    ]
    ((only,),) = link((ADA, "de voormalige minister van Financiën"), date=later)
    assert only.abstains and [entity.uri for entity in only.contenders] == ["smit"]
    assert found("de vorige minister van Financiën", date=later) == [("minister van Financiën", "smit")]


def test_a_bare_office_is_whoever_answers_in_that_scene():
    turns = [
        (ADA, "Kan de minister dat?", "a"),
        (KADE, "Ja.", "a"),
        (BEN, "Wil de minister dit?", "b"),
        (SMIT, "Nee.", "b"),
    ]
    assert meant(link(*turns)) == [["kade"], [], ["smit"], []]


def test_a_bare_office_can_be_someone_absent_but_a_question_goes_to_who_answers():
    assert [uri for _, uri in found("Ik sprak minister Kade. De minister zei ja.", SMIT)] == ["kade", "kade"]
    assert [uri for _, uri in found("Ik sprak minister Kade. Wil de minister haar bellen?", SMIT)] == ["kade", "smit"]


def test_a_minister_who_only_listens_is_known_by_the_chairs_welcome():
    chair = Speaker("Gerda Hamer", "file:0", Role.CHAIR)
    turns = [(chair, "Welkom aan de minister van OCW.", "a"), (ADA, "Wat vindt de minister?", "b")]
    assert meant(link(*turns)) == [["kade"], ["kade"]]


def test_a_name_straight_after_an_unknown_post_explains_it_for_the_rest_of_the_debate():
    text = "De minister van Ruimtevaart, de heer Polder, komt. Ik ken de minister van Ruimtevaart."
    assert [uri for _, uri in found(text)] == ["retired"] * 3


def test_a_renamed_ministry_and_a_junior_portfolio_go_by_their_department():
    junior = Speaker("Wim Sluis", "file:9", Role.STATE_SECRETARY, portfolio="Rechtsbescherming")
    register = Register([minister("recht", "Lot Recht", "Veiligheid en Justitie")])
    text = "de minister van Justitie en Veiligheid en de staatssecretaris van JenV"
    assert [uri for _, uri in found(text, junior, register=register)] == ["recht", "file:9"]


def test_an_old_list_that_the_debate_contradicts_is_not_trusted_for_other_posts():
    posts = [("smit", "Joost Smit", "Financiën"), ("kade", "Mia Kade", "Defensie")]
    register = Register([minister(*post, start=date(2008, 1, 1)) for post in posts])
    successor = Speaker("Lot Brug", "file:9", Role.MINISTER, portfolio="Financiën")
    assert found("de minister van Defensie", register=register) == [("minister van Defensie", "kade")]
    assert found("de minister van Defensie", successor, register=register) == []


def test_posts_outlast_the_last_day_of_their_list_for_a_while():
    register = Register([minister("smit", "Joost Smit", "Financiën", start=date(2010, 1, 1), end=date(2012, 6, 1))])
    assert found("de minister van Financiën", register=register) == [("minister van Financiën", "smit")]
    assert found("de minister van Financiën", register=register, date=date(2014, 1, 1)) == []


def test_a_parliament_without_a_profile_gets_full_names_and_speakers_surnames():
    links = found("Hvala, Cor van der Wel, ne Visser.", language="xx")
    assert links == [("Cor van der Wel", "wel"), ("Visser", "visser")]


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
    "leden",
    "motie",
    "en",
    "oud",
    "?",
    "the hon. Member for",
    "my hon. Friend",
    "Lord",
]


@given(st.lists(st.sampled_from(PIECES)).map(" ".join), st.text(max_size=8), st.sampled_from(["nl", "en", "de", "xx"]))
def test_links_are_in_order_apart_and_explained(text, name, language):
    end = 0
    for each in link((ADA, text), (SMIT, ""), (Speaker(name), ""), system="specialist", language=language)[0]:
        assert end <= each.start < each.end <= len(text)
        assert each.reason and each.system
        assert each.abstains or (each.entity.label and each.entity.type and each.score)
        end = each.end


def test_a_name_is_found_after_a_word_that_ends_in_it():
    text = "Bij McAda zag ik Ada Visser."
    assert linked(text, link((BEN, text))[0]) == [("Ada Visser", "visser")]


def test_a_form_of_address_does_not_reach_into_the_next_paragraph():
    text = "Dank u, mevrouw\nAda Visser zei het al."
    assert linked(text, link((ADA, "Ja."), (BEN, text))[1]) == [("Ada Visser", "visser")]
