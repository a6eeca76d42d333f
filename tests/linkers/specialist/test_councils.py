"""A council's forms of address count only in debates that name no parliament."""

import pytest

from linkers.debate import Speaker
from linkers.register import Register
from linkers.specialist.profiles.loading import Profiles
from tests.linkers.specialist.talk import link_turns, linked, member

REGISTER = Register([member("urn:x:lee", "Ann Lee"), member("urn:x:vale", "Tom Vale")])


def found(text, **debate):
    return linked(text, link_turns(REGISTER, [(Speaker("Tom Vale"), text)], **debate)[0])


@pytest.mark.parametrize(
    ("language", "mention"),
    [
        ("en", "Councillor Lee"),
        ("en", "Cllr. Lee"),
        ("nl", "wethouder Lee"),
        ("de", "Stadträtin Lee"),
        ("fr", "conseillère Lee"),
        ("es", "concejala Lee"),
    ],
)
def test_a_councillor_is_linked(language, mention):
    assert found(f"Ja, {mention}.", language=language) == [(mention, "urn:x:lee")]


def test_a_list_of_councillors():
    assert found("Councillors Lee and Vale moved it.", language="en") == [
        ("Councillors Lee", "urn:x:lee"),
        ("Vale", "urn:x:vale"),
    ]


@pytest.mark.parametrize("mention", ["Cllr B Lee", "Cllr B. Lee", "Mr B.J. Lee"])
def test_an_initial_tells_namesakes_apart(mention):
    register = Register([member("ash", "Ash Lee"), member("bo", "Bo Lee")])
    turns = [(Speaker("Ash Lee"), "No."), (Speaker("Tom Vale"), text := f"I thank {mention}.")]
    assert linked(text, link_turns(register, turns, language="en")[1]) == [(mention, "bo")]


@pytest.mark.parametrize("parliament", ["GB", "NZ"])
def test_a_councillor_is_not_the_member_of_parliament_of_that_name(parliament):
    assert found("I met Councillor Lee.", language="en", parliament=parliament) == []


@pytest.mark.parametrize("label", ["", "Lab"])
def test_a_party_has_one_uri_however_a_speaker_is_labelled(label):
    register = Register([member("lee", "Ann Lee", party="Labour")])
    turns = [(Speaker("Ann Lee", party=label), text := "So says Labour.")]
    assert linked(text, link_turns(register, turns, "parties", language="en")[0]) == [
        ("Labour", "https://en.wikipedia.org/wiki/Labour_Party_(UK)")
    ]


def test_an_own_profile_keeps_its_name(tmp_path):
    (path := tmp_path / "town.toml").write_text('language = "en"\n[addresses]\nlocal = ["Burgess"]\n')
    assert found("I met Burgess Lee.", language="en", profiles=[path]) == [("Burgess Lee", "urn:x:lee")]
    profiles = Profiles([path])
    chosen = profiles.choose("", "en")
    assert (profiles.describe(chosen), profiles.file_of(chosen)) == ("town (your own)", path)
