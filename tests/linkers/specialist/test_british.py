from datetime import date

import pytest

from linkers.debate import House, Role, Speaker
from linkers.register import Register
from tests.linkers.specialist.talk import link_turns, linked, meant, member, minister

SINCE = {"start": date(2010, 5, 6)}
REGISTER = Register(
    [
        member("reed", "Sarah Reed", constituency="Marshby, North", party="Lab", **SINCE),
        member("old", "Tom Elder", constituency="Marshby, North", party="Lab", end=date(2010, 4, 1)),
        member("vale", "John Vale", constituency="St. Orme and The Fens", party="Labour", **SINCE),
        member("pike", "Peter Pike", constituency="Kingsford upon Ouse", party="Con", **SINCE),
        member("marsh", "David Marsh", constituency="Eastwick", party="Con", **SINCE),
        minister("marsh", "David Marsh", "The Secretary of State for the Home Department"),
        minister("fern", "Helen Fern", "The Paymaster General and Minister for the Cabinet Office"),
        minister("pike", "Peter Pike", "The Parliamentary Secretary, Cabinet Office"),
        minister("whip", "Ian Lash", "Assistant Whip (HM Treasury)"),
    ]
)
REED, VALE, PIKE, MARSH, WHIP = (
    Speaker(name) for name in ("Sarah Reed", "John Vale", "Peter Pike", "David Marsh", "Ian Lash")
)


def link(*turns, **debate):
    return link_turns(REGISTER, turns, language="en", parliament="GB", **debate)


@pytest.mark.parametrize(
    ("text", "mention", "uri"),
    [
        ("I thank the hon. Member for North Marshby for that.", "hon. Member for North Marshby", "reed"),
        ("My hon. Friend the Member for Marshby North (Ms Reed) knows.", "Member for Marshby North (Ms Reed)", "reed"),
        ("The Member for St Orme and the Fens and I.", "Member for St Orme and the Fens", "vale"),
        ("The Member for Kingsford is right.", "Member for Kingsford", "pike"),
        ("The former Member for Marshby North said so.", "Member for Marshby North", "old"),
        ("My right hon. Friend the Home Secretary agrees.", "Home Secretary", "marsh"),
        ("Ask the Minister for the Cabinet Office.", "Minister for the Cabinet Office", "fern"),
        ("Ask the Paymaster General.", "Paymaster General", "fern"),
        ("I asked Baroness Fern.", "Baroness Fern", "fern"),
    ],
)
def test_mentions(text, mention, uri):
    assert linked(text, link((WHIP, text))[0]) == [(mention, uri)]


@pytest.mark.parametrize(
    "text",
    ["The shadow Home Secretary.", "My constituent Mr Vale.", "Lord Pike.", "The Member for Kingsford, West.", "Vale."],
)
def test_what_is_not_linked(text):
    assert linked(text, link((WHIP, text))[0]) == []


def test_each_seat_of_a_list_is_linked():
    text = "The Members for Eastwick (Mr Marsh), for Kingsford upon Ouse and for Marshby North."
    assert meant(link((WHIP, text))) == [["marsh", "pike", "reed"]]


def test_a_reference_is_whoever_is_answered_or_given_way_to():
    speeches = link(
        (PIKE, "I give way to the hon. Lady."),
        (REED, "I thank the hon. Gentleman for giving way."),
        (VALE, "My hon. Friend is right, and the hon. Gentleman is not."),
    )
    assert meant(speeches) == [["reed"], ["pike"], ["reed", None]]


def test_giving_way_to_someone_who_does_not_speak_next_is_not_linked():
    assert meant(link((PIKE, "I give way to the hon. Lady."), (VALE, "I give way to my hon. Friend."))) == [[], []]


def test_a_reference_follows_someone_just_named_who_is_on_the_right_side():
    text = "The hon. Member for Eastwick spoke. The hon. Gentleman was wrong, and my hon. Friend was right."
    assert meant(link((VALE, "So."), (REED, text)))[1] == ["marsh", "marsh", "vale"]


def test_the_minister_is_the_junior_who_answers_and_never_a_whip():
    assert meant(link((REED, "Will the Minister act?", "a"), (WHIP, "", "a"), (PIKE, "", "b"), (MARSH, "", "c")))[
        0
    ] == ["pike"]


def test_peers_go_by_their_titles():
    peer = Speaker("Lord Sedge of Fenwick", "file:1", Role.MEMBER)
    turns = [
        (peer, "My Lords."),
        (Speaker("Baroness Holm", "file:2"), "The noble Lord, Lord Sedge, errs. The noble Lord knows."),
    ]
    assert meant(link(*turns, house=House.UPPER))[1] == ["file:1", "file:1"]
