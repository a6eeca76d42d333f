import shutil
from datetime import date

import pytest

from linkers.debate import House, Role, Speaker, Speech
from linkers.readers.offices import government_role, portfolio_of
from linkers.readers.proceedings.scenes import OPENING_WORDS, derive_scenes
from linkers.sources import read_sources
from tests.samples import DEBATE, PARLAMINT, SITTING, VLOS, debate_of, edited, source_of


def test_politicalmashup():
    debate = debate_of(DEBATE)
    assert (debate.title, debate.date, debate.house) == ("Veerdiensten naar de Wadden", date(2012, 10, 2), House.LOWER)
    assert (debate.language, debate.parliament, debate.sitting) == ("nl", "NL", "NL-lower-2012-10-02")
    assert [len(scene.speeches) for scene in debate.scenes] == [1, 3, 1]
    assert debate.speeches[1].text == (
        "Voorzitter. Wie van Harlingen naar Terschelling vaart, betaalt dit jaar een vijfde meer.\n"
        "De Kustpartij wil weten wat de minister met Brussel heeft afgesproken."
    )
    minister = debate.speakers[-1]
    assert (minister.uri, minister.role) == ("http://resolver.politicalmashup.nl/sample.m.4", Role.MINISTER)
    assert minister.portfolio == "Financiën"
    assert [person.name for person in debate.attendees] == ["Rietkraag"]


def test_vlos_leaves_out_labels_and_motions():
    debate = debate_of(VLOS)
    assert [(speech.scene, speech.text) for speech in debate.speeches] == [
        ("beurt-1", "Ik vraag de minister twee dingen:\nhogere dijken en minder CO2."),
        ("beurt-1", "Dank u wel. Nu de minister:"),
        ("beurt-2", "De heer Van der Terpwal krijgt zijn dijken."),
    ]
    assert [(each.name, each.surname, each.role, each.portfolio) for each in (*debate.speakers, *debate.attendees)] == [
        ("Daniël van der Terpwal", "van der Terpwal", Role.MEMBER, ""),
        ("Mies Wiekhorst", "Wiekhorst", Role.CHAIR, ""),
        ("Joost Duinhof", "Duinhof", Role.DEPUTY_PRIME_MINISTER, "Financiën"),
        ("Ada Zeegers", "Zeegers", Role.MEMBER, ""),
    ]


def test_a_parlamint_sitting_has_its_speakers_as_they_were_that_day():
    debate = debate_of(SITTING)
    assert (debate.title, debate.date, debate.house) == ("Eilandscholen", date(2021, 2, 9), House.UPPER)
    assert debate.speeches[1].text == "Blijft de school open, mevrouw Sluisman?\nGraag antwoord."
    assert [(each.name, each.role, each.party, each.portfolio) for each in debate.speakers] == [
        ("Mies Wiekhorst", Role.CHAIR, "", ""),
        ("Daniël van der Terpwal", Role.MEMBER, "KP", ""),
        ("Eva Sluisman", Role.STATE_SECRETARY, "", "Onderwijs"),
    ]
    assert debate.speakers[1].same_as == ("https://nl.wikipedia.org/wiki/Daniël_van_der_Terpwal",)


def test_annotated_parlamint_reads_as_the_plain_version():
    assert debate_of(SITTING.with_suffix(".ana.xml")) == debate_of(SITTING)


def test_a_parlamint_root_stands_for_its_sittings():
    sources = list(read_sources([PARLAMINT / "ParlaMint-NL.xml"]))
    assert [debate for source in sources for debate in source.debates] == [debate_of(SITTING)]
    assert {term.portfolio for source in sources for term in source.terms} == {"", "Onderwijs", "Financiën"}


def test_a_parlamint_root_includes_nothing_from_outside_its_folder(tmp_path):
    shutil.copy(DEBATE, tmp_path / "outside.xml")
    root = edited(PARLAMINT / "ParlaMint-NL.xml", tmp_path / "corpus", {"ParlaMint-NL-listOrg": "../outside"})
    assert "1 of the 3 files that it includes lie outside" in source_of(root).skipped


def test_a_sitting_does_not_take_another_countrys_speakers(tmp_path):
    edited(PARLAMINT / "ParlaMint-NL-listPerson.xml", tmp_path, {"ParlaMint-NL": "ParlaMint-BE"})
    assert "no name for 3 of its speakers" in source_of(edited(SITTING, tmp_path, {})).warning


def test_a_damaged_companion_is_named(tmp_path):
    edited(PARLAMINT / "ParlaMint-NL-listPerson.xml", tmp_path, {"</listPerson>": ""})
    assert "it needs ParlaMint-NL-listPerson.xml, line" in source_of(edited(SITTING, tmp_path, {})).error.cause


@pytest.mark.parametrize(
    ("office", "role", "portfolio"),
    [
        ("minister-president, minister van Algemene Zaken", Role.PRIME_MINISTER, "Algemene Zaken"),
        ("staatssecretaris Jeugd, Preventie en Sport", Role.STATE_SECRETARY, "Jeugd, Preventie en Sport"),
        ("Minister voor Medische Zorg.", Role.MINISTER, "Medische Zorg"),
        ("minister", Role.MINISTER, ""),
        ("Minister of State, Cabinet Office", Role.MINISTER, "Cabinet Office"),
        ("The Parliamentary Under-Secretary of State for the Home Department", Role.MINISTER, "Home Department"),
        ("The Minister of State, Ministry of Defence", Role.MINISTER, "Defence"),
        ("The Chief Secretary to the Treasury", Role.MINISTER, "Treasury"),
        ("The Attorney General", Role.MINISTER, "Attorney General"),
        ("The Prime Minister", Role.PRIME_MINISTER, ""),
        ("Tánaiste and Minister for Social Protection", Role.DEPUTY_PRIME_MINISTER, "Social Protection"),
        ("Parl. Staatssekretärin beim Bundesminister der Finanzen", Role.STATE_SECRETARY, "Finanzen"),
        ("Minister of Veterans Affairs and Associate Minister of National Defence", Role.MINISTER, "Veterans Affairs"),
        ("Minister of Justice and Attorney General of Canada", Role.MINISTER, "Justice"),
        ("Minister of Fisheries and Oceans, Minister for the North", Role.MINISTER, "Fisheries and Oceans"),
        ("The Chancellor of the Duchy and Minister for the Cabinet Office", Role.MINISTER, "Cabinet Office"),
        ("Ministro dello sviluppo", Role.MINISTER, "sviluppo"),
        ("Bundeskanzlerin", Role.PRIME_MINISTER, ""),
    ],
)
def test_offices(office, role, portfolio):
    assert (government_role(office), portfolio_of(office)) == (role, portfolio)


def test_a_scene_lasts_until_someone_else_takes_the_floor():
    chair, ada, ben = Speaker("Chair", role=Role.CHAIR), Speaker("Ada"), Speaker("Ben")
    long = "word " * OPENING_WORDS
    turns = [(chair, long), (ada, long), (ben, long), (chair, "Yes?"), (ada, "No."), (chair, "Next."), (ben, long)]
    speeches = derive_scenes([Speech(str(number), "", *turn) for number, turn in enumerate(turns)])
    assert "".join(speech.scene[0] for speech in speeches) == "0111116"
