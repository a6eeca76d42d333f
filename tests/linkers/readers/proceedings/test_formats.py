"""Handelingen, TheyWorkForYou, Bundestag and Akoma Ntoso."""

import shutil
from datetime import date

import pytest

from linkers.debate import House, Role
from linkers.sources import read_sources
from tests.samples import SAMPLES, debate_of, edited, source_of

OPENING, ITEM = sorted((SAMPLES / "handelingen").iterdir())


def said(debate):
    return [[(speech.speaker.name, speech.text) for speech in scene.speeches] for scene in debate.scenes]


def offices(people):
    return [(person.name, person.role, person.party, person.portfolio) for person in people]


def test_a_handelingen_item_has_its_date_and_portfolios_from_the_opening():
    debate = debate_of(ITEM)
    assert (debate.title, debate.date, debate.house) == ("Vuurtorens", date(2019, 3, 12), House.LOWER)
    assert said(debate) == [
        [
            ("van der Terpwal", "Voorzitter. Laat de minister het licht branden?"),
            ("Zeegers", "Het woord is aan de minister."),
        ],
        [("Duinhof", "Het licht blijft aan.")],
    ]
    assert offices(debate.speakers) == [
        ("van der Terpwal", Role.MEMBER, "Kustpartij", ""),
        ("Zeegers", Role.CHAIR, "", ""),
        ("Duinhof", Role.MINISTER, "", "Havens, Sluizen en Dijken"),
    ]
    assert [each.name for each in debate.attendees] == [
        "van der Terpwal",
        "Wiekhorst",
        "Ada Zeegers",
        "Duinhof",
        "Sluisman",
    ]


def test_a_handelingen_opening_is_found_by_content_and_only_for_its_own_sitting(tmp_path):
    item = shutil.copy(ITEM, tmp_path / "item.xml")
    edited(OPENING, tmp_path, {"901": "902"})
    assert "put h-tk-20182019-901-1.xml beside it" in source_of(item).error.cause
    shutil.copy(OPENING, tmp_path / "download (1).xml")
    assert debate_of(item) == debate_of(ITEM)


def test_theyworkforyou_leaves_out_procedure_and_keeps_an_office_all_day():
    questions, bill = source_of(SAMPLES / "theyworkforyou.xml").debates
    assert (questions.title, bill.title, bill.sitting) == ("Harbours", "Lighthouses Bill", "GB-lower-2015-08-11")
    assert [speech.text for speech in (*questions.speeches, *bill.speeches)] == [
        "Whether he will spend £2 million on dredging.",
        "I will, as my hon. Friend the Member for Wrackham knows.",
        'I beg to move,\nOne keeper wrote to me:\n"The lamp is older than I am.\nIt still burns."',
        "Order. Time is up.",
    ]
    minister, chair = bill.speakers
    assert (minister.uri, minister.portfolio) == ("uk.org.publicwhip/person/900002", "Harbours")
    assert (minister.address, chair.role) == ("The Secretary of State for Harbours", Role.CHAIR)


def test_the_bundestags_speaker_changes_inside_a_rede():
    debate = debate_of(SAMPLES / "bundestag.xml")
    assert (debate.title, debate.date, debate.language) == ("Halligen schützen", date(2018, 8, 3), "de")
    assert said(debate) == [
        [("Heike Wattmann", "Ich eröffne die Aussprache.")],
        [
            ("Jens von Prielhof", "Frau Präsidentin! Das Wasser steigt.\nWas tut die Ministerin?"),
            ("Heike Wattmann", "Vielen Dank."),
        ],
        [("Maren Sielbach", "Wir bauen Deiche."), ("Heike Wattmann", "Ich schließe die Aussprache.")],
    ]
    assert offices(debate.speakers) == [
        ("Heike Wattmann", Role.CHAIR, "", ""),
        ("Jens von Prielhof", Role.MEMBER, "Küstenpartei", ""),
        ("Maren Sielbach", Role.MINISTER, "", "Küstenschutz"),
    ]


@pytest.mark.parametrize("namespace", ['xmlns="http://www.akomantoso.org/2.0"', ""])
def test_akoma_ntoso_in_any_namespace(tmp_path, namespace):
    own = 'xmlns="http://docs.oasis-open.org/legaldocml/ns/akn/3.0"'
    debate = debate_of(SAMPLES / "akomantoso.xml")
    assert debate_of(edited(SAMPLES / "akomantoso.xml", tmp_path, {own: namespace})) == debate
    assert (debate.title, debate.language, debate.sitting) == ("Island Piers", "en", "IE-upper-2016-08-09")
    assert debate.speeches[0].text == "The piers will be mended, in this order:\nthe north pier;\nthe south pier."
    assert offices(debate.speakers) == [
        ("Colm Currach", Role.MINISTER, "", "Islands"),
        ("Úna Skerry", Role.MEMBER, "", ""),
        ("Tadhg Wrack", Role.CHAIR, "", ""),
    ]
    assert debate.speakers[-1].uri == ""


def speakers_in(folder):
    return {each for source in read_sources([folder]) for debate in source.debates for each in debate.speakers}


def test_every_austrian_speaker_has_a_role(data):
    roles = {speaker.role for speaker in speakers_in(data / "proceedings/parlamint/ParlaMint-AT")}
    assert Role.MEMBER in roles and Role.UNKNOWN not in roles


def test_british_speakers_have_the_registers_ids(data):
    known = set((data / "registers/uk-members.csv").read_text(encoding="utf-8").replace(",", " ").split())
    speakers = speakers_in(data / "proceedings/publicwhip/scrapedxml/debates")
    assert {speaker.uri for speaker in speakers if speaker.uri and speaker.role != Role.CHAIR} - known == set()
