"""XML that is read by a mapping, OpenAustralia's days, and a TEI corpus that holds its sittings."""

import datetime
import re
import zipfile
from pathlib import Path

import pytest

from linkers.debate import House, Role
from linkers.errors import UserError
from linkers.readers.registers.speakers import terms_from_debates
from linkers.register import Register
from linkers.sources import read_debates, read_register, read_sources
from linkers.systems import Resources, build_linker

DOC = (Path(__file__).parents[4] / "docs/mappings.md").read_text("utf-8")
MINUTES, MAPPING = (re.search(rf"```{kind}\n(.*?)```", DOC, re.S)[1] for kind in ("xml", "toml"))
FLAT = 'root = "day"\nlanguage = "en"\n[debate]\npath = "//h"\ntitle = "."\ndate = "/day/@on"\n[speech]\npath = "//s"\n'


@pytest.fixture
def files(tmp_path):
    def write(xml=MINUTES, mapping=MAPPING):
        (tmp_path / "day.xml").write_text(xml, "utf-8")
        if mapping:
            (tmp_path / "council.toml").write_text(mapping, "utf-8")
        return sorted(tmp_path.iterdir(), reverse=True)

    return write


def turns(debate):
    return [(speech.speaker.name, speech.text) for speech in debate.speeches]


def test_the_documented_example_by_files_folder_archive_and_as_a_register(files, tmp_path, tmp_path_factory):
    paths, archive = files(), tmp_path_factory.mktemp("zip") / "all.zip"
    with zipfile.ZipFile(archive, "w") as packed:
        for path in paths:
            packed.write(path, f"{path.suffix[1:]}/{path.name}")
    [debate] = read_debates(paths)
    assert (debate.title, debate.date, debate.language) == ("The ferry", datetime.date(2024, 1, 25), "en")
    assert turns(debate) == [("Ada Finch", "I thank Mr Reed.")]
    [ada] = debate.speakers
    assert (ada.uri, ada.party, ada.role) == ("urn:tellers:xml:minutes:p7", "Coast Party", Role.MEMBER)
    assert read_debates(tmp_path) == read_debates(archive) == [debate]
    assert [term.name for term in read_register(paths).terms(ada.uri)] == ["Ada Finch"]


@pytest.mark.parametrize("xml", [MINUTES, "<debates><speech id='1'><p>Hello.</p></speech></debates>"])
def test_unknown_xml_points_to_the_doc(files, xml):
    [source] = read_sources(files(xml, None))
    assert "give a mapping with it, as docs/mappings.md describes" in source.skipped


def test_a_tei_taxonomy_needs_no_mapping(files):
    [source] = read_sources(files("<taxonomy xmlns='http://www.tei-c.org/ns/1.0'/>", None))
    assert source.skipped == "a TEI corpus's list of categories, which holds no debates"


def test_headings_interruptions_and_a_list_of_speakers(files):
    xml = """<day on="25 January 2024"><person xml:id="a"><first>Ada</first><last>Finch</last></person>
    <person xml:id="t"><first>Tom</first><last>Reed</last><job>Minister of Transport</job></person>
    <h>Ferry</h><s who="#a">One<br/>two <s who="#t">No!</s> three.</s><h>Roads</h><s who="t">Yes.</s>
    <h>Roads</h><s who="t">Yes.</s></day>"""
    speaker = '[speaker]\nreference="@who"\nentries="//person"\nentry_key="@xml:id"\nname="first|last"\noffice="job"'
    ferry, roads, again = read_debates(files(xml, FLAT + speaker))
    assert turns(ferry) == [("Ada Finch", "One\ntwo"), ("Tom Reed", "No!"), ("Ada Finch", "three.")]
    assert (roads.title, roads.speakers[0].role, roads.speakers[0].portfolio) == ("Roads", Role.MINISTER, "Transport")
    assert turns(again) == turns(roads) and again.id != roads.id


def test_marked_scenes_and_labels_in_the_text(files):
    xml = """<day on="2024-01-25"><h>Ferry</h><q><s><b>Mr Reed (Harbour)</b>: Why?</s><s><b>Ms Finch:</b> So.</s></q>
    <q><s><b>Mr Reed</b>: How?</s></q></day>"""
    [debate] = read_debates(files(xml, FLAT.replace("[speech]", 'scenes = "//q"\n[speech]') + '[speaker]\nname="b"'))
    assert turns(debate) == [("Reed", "Why?"), ("Finch", "So."), ("Reed", "How?")]
    assert [len(scene.speeches) for scene in debate.scenes] == [2, 1]
    assert debate.speeches[2].speaker.party == "Harbour"


def test_a_copy_under_another_name_is_the_same_untitled_debate(files, tmp_path):
    (tmp_path / "day (1).xml").write_text(MINUTES, "utf-8")
    [debate] = read_debates(files(mapping=MAPPING.replace('title = "heading"', "")))
    assert debate.title == "day"


def test_an_unclear_or_missing_date_is_asked(files):
    paths = files(MINUTES.replace("2024-01-25", "03/04/2012"))
    with pytest.raises(UserError, match="--day-first or --month-first"):
        read_debates(paths)
    assert read_debates(paths, day_first=True)[0].date == datetime.date(2012, 4, 3)
    with pytest.raises(UserError, match=r"--date, or mend debate\.date in council\.toml"):
        read_debates(files(MINUTES.replace("held=", "on=")))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("title =", "titel =", "debate.titel is not a key here; did you mean title?"),
        ('"//turn"', '"//turn["', "speech.path is '//turn[', which is not an XPath"),
        ('"//turn"', "//turn", "not valid TOML"),
        ('"//turn"', '"//c:turn"', "write names without a prefix"),
        ('"//turn"', '"//turn/@person"', "must select elements"),
        ('"//turn"', '"//speech"', "'//speech' in the mapping council.toml finds no speech"),
        ('"who"', '"@who"', "'@who' in the mapping council.toml finds nothing"),
        ('"//item"', '"//topic"', "'//topic' in the mapping council.toml finds nothing"),
        ('"/minutes/@held"', '"heading"', "gives 'The ferry', which is not a day"),
        ('name = "who"', "", "speaker.name is missing"),
        ('name = "who"', 'name = "who"\npatterns = ["(?P<nom>.*)"]', "name its groups from"),
    ],
)
def test_a_mistake_in_a_mapping_is_named(files, old, new, message):
    sources = read_sources(files(mapping=MAPPING.replace(old, new)))
    assert message in " ".join(str(source.error or source.notice) for source in sources)


def test_two_mappings_for_one_root_are_refused(files, tmp_path):
    (tmp_path / "other.toml").write_text(MAPPING.replace("//aside", "//note"))
    with pytest.raises(UserError, match="are all mappings for <minutes>"):
        read_debates(files())


def hansard(language, *interventions):
    day = {"Year": "2021", "Month": "11", "Day": "05"}.items()
    items = "".join(f'<ExtractedItem Name="MetaDateNum{part}">{value}</ExtractedItem>' for part, value in day)
    body = "".join(
        f"<Intervention><PersonSpeaking><Affiliation DbId='{number}'>{label}</Affiliation>: </PersonSpeaking>"
        f"<Content><ParaText>{text}</ParaText><Timestamp>(1005)</Timestamp></Content></Intervention>"
        for number, (label, text) in enumerate(interventions)
    )
    return (
        f'<Hansard xml:lang="{language}"><ExtractedInformation>{items}</ExtractedInformation><SubjectOfBusiness>'
        f"<SubjectOfBusinessTitle>Ferries</SubjectOfBusinessTitle>{body}</SubjectOfBusiness></Hansard>"
    )


def test_canadas_hansard_in_english(files):
    heckled = "First.</ParaText><ParaText><B>Some hon. members:</B> Oh!</ParaText><ParaText>(Motion agreed to)"
    xml = hansard(
        "EN",
        ("Hon. Ada Finch (for the Deputy Prime Minister and Minister of Finance)", heckled),
        ("Mr. Tom Reed (Lake—St. Ann, NDP)", "He said:<Quote><QuotePara>Never.</QuotePara></Quote>"),
        ("Hon. Ada Finch (Minister of Tourism and Associate Minister of Finance, Lib.)", "Yes."),
        ("The Assistant Deputy Speaker (Mrs. Eva Lake)", "Order."),
        ("Mr. Joe Hill (Parliamentary Secretary to the Prime Minister, Lib.)", "No."),
    )
    [debate] = read_debates(files(xml, None))
    assert (debate.sitting, debate.language, debate.title) == ("CA-lower-2021-11-05", "en", "Ferries")
    assert turns(debate)[:3] == [
        ("Ada Finch", "First."),
        ("Some hon. members", "Oh!"),
        ("Tom Reed", "He said:\nNever."),
    ]
    assert [(each.name, each.role, each.party) for each in debate.speakers] == [
        ("Ada Finch", Role.MINISTER, "Lib."),
        ("Some hon. members", Role.UNKNOWN, ""),
        ("Tom Reed", Role.MEMBER, "NDP"),
        ("Eva Lake", Role.CHAIR, ""),
        ("Joe Hill", Role.STATE_SECRETARY, "Lib."),
    ]
    assert debate.speakers[0].portfolio == "Tourism"


def test_a_constituency_in_a_label_finds_its_member(files):
    asked = ("Mr. Joe Hill (Lake, Lib.)", "I thank the member for Lake—St. Ann.")
    [debate] = read_debates(files(hansard("EN", ("Mr. Tom Reed (Lake—St. Ann, NDP)", "Yes."), asked), None))
    register = Register(terms_from_debates([debate], "speakers"))
    [_, [link]] = build_linker("members", Resources(register)).link(debate)
    assert (debate.speeches[1].text[link.start : link.end], link.entity.label) == (
        "member for Lake—St. Ann",
        "Tom Reed",
    )


def test_canadas_hansard_in_french(files):
    labels = (
        "Le Président",
        "Le très hon. Luc Roy (premier ministre, Lib.)",
        "L’hon. Ada Pinson (présidente du Conseil du Trésor, Lib.)",
        "L'hon. Eva Lac (vice-première ministre et ministre des Finances, Lib.)",
        "L'hon. Tom Roseau (ministre de l'Environnement, Lib.)",
        "L'hon. Anne Pré (chef de l'opposition, PCC)",
    )
    [debate] = read_debates(files(hansard("FR", *((label, "Oui.") for label in labels)), None))
    assert [(each.name, each.role, each.portfolio) for each in debate.speakers] == [
        ("", Role.CHAIR, ""),
        ("Luc Roy", Role.PRIME_MINISTER, ""),
        ("Ada Pinson", Role.MINISTER, "présidente du Conseil du Trésor"),
        ("Eva Lac", Role.DEPUTY_PRIME_MINISTER, "Finances"),
        ("Tom Roseau", Role.MINISTER, "Environnement"),
        ("Anne Pré", Role.MEMBER, ""),
    ]


@pytest.mark.parametrize(("chamber", "house"), [("debate", House.LOWER), ("lords", House.UPPER)])
def test_openaustralia_is_not_taken_for_britain(files, chamber, house):
    id, ada = (
        f"uk.org.publicwhip/{chamber}/2007-09-20",
        'speakerid="uk.org.publicwhip/member/1" speakername="Ada Finch"',
    )
    xml = f"""<debates><major-heading id="{id}.1">FERRY BILL</major-heading>
    <minor-heading id="{id}.2">Second Reading</minor-heading>
    <speech id="{id}.3" {ada} talktype="speech"><p>I move:</p><p pwmotiontext="moved">That it be read.</p>
    <p><i>Mr Reed interjecting</i></p><ul><li>boats</li><li>piers</li></ul></speech>
    <minor-heading id="{id}.4">Third Reading</minor-heading>
    <speech id="{id}.5" {ada} talktype="interjection"><p>Order! Sit down.</p></speech></debates>"""
    second, third = read_debates(files(xml, None))
    assert (third.title, third.parliament, third.house) == ("FERRY BILL: Third Reading", "AU", house)
    assert turns(second) == [("Ada Finch", "I move:\nboats piers")]
    assert second.speeches[0].id == f"au.org.openaustralia/{chamber}/2007-09-20.3"
    assert second.speakers[0].uri == "au.org.openaustralia/member/1"
    assert (second.speakers[0].role, third.speakers[0].role) == (Role.MEMBER, Role.CHAIR)


def test_corpora_that_hold_their_sittings_keep_their_own_people_and_ids(tmp_path):
    for name in ("Finch", "Reed"):
        sittings = "".join(
            f"""<TEI><teiHeader><profileDesc><settingDesc><date when="2011-06-0{day}"/></settingDesc></profileDesc>
            </teiHeader><text><body><div><u who="#p1" xml:id="u{day}">Day {day}.</u></div></body></text></TEI>"""
            for day in (1, 2)
        )
        (tmp_path / f"{name}.xml").write_text(
            f"""<teiCorpus xmlns="http://www.tei-c.org/ns/1.0" xml:lang="en"><teiHeader><setting>
            <name type="country" key="SI"/></setting><listPerson><person xml:id="p1"><persName><forename>Ada</forename>
            <surname>{name}</surname></persName></person></listPerson></teiHeader>{sittings}</teiCorpus>"""
        )
    debates = read_debates(tmp_path)
    assert [turn for debate in debates for turn in turns(debate)] == [
        (f"Ada {name}", f"Day {day}.") for name in ("Finch", "Reed") for day in (1, 2)
    ]
    assert {(debate.parliament, debate.language) for debate in debates} == {("SI", "en")}
    assert len({speech.id for debate in debates for speech in debate.speeches}) == 4
    assert [term.name for term in debates.terms] == ["Ada Finch", "Ada Reed"]
    assert len({debate.speakers[0].uri for debate in debates}) == 2


def test_real_days(data):
    folder = data / "more-proceedings"
    for name, speeches in (("canada/44-1-5-en.xml", 216 + 4), ("canada/42-1-2-fr.xml", 42 + 7), ("parla-clarin", 7)):
        assert sum(len(debate.speeches) for debate in read_debates(folder / name)) == speeches
    assert {debate.sitting for debate in read_debates(folder / "openaustralia")} == {"AU-lower-2007-09-20"}
