"""A party and a person count once, whatever the sources call them."""

import pytest

from annotator.corpus import models as corpus
from annotator.corpus.loading import create_load, perform_load
from annotator.explore import counts
from annotator.explore.explorer import open_explorer
from annotator.explore.graph import graph_of
from annotator.explore.models import Index, IndexedName
from annotator.explore.selection import Selection, read_selection
from tests.annotator.explore.sittings import NORA, RUFUS, STRANGER, YUSUF, write_sitting
from tests.ferry_debate import DAYLIGHT, TIDEWELL

GUEST = 'pm:function="Ms"'


def member(party=""):
    return f'pm:role="mp" pm:function="Mr" pm:party="{party}"'


def parties(explorer):
    selection = Selection(entity=DAYLIGHT)
    return {each.value: each.count for each in counts.parties(explorer, selection, explorer.mentions(selection))}


def found(explorer, text):
    return [(each.value.label, each.count) for each in counts.find_entities(explorer, text)]


@pytest.fixture
def load_british(db, tmp_path):
    """With a parliament, and so with a profile's parties."""

    def load(name, date, scenes):
        path = write_sitting(tmp_path, name, date, scenes)
        country = '<dc:coverage><pm:country pm:ISO3166-1="GB"/></dc:coverage></meta>'
        path.write_text(path.read_text("utf-8").replace("</meta>", country), "utf-8")
        perform_load(create_load([path], name))

    return load


def test_a_party_counts_under_its_usual_name_and_is_selected_by_any(load, link, admin):
    load("may", "2011-05-10", [[(STRANGER, "Ask Daylight.", member("DPU"))]])
    assert parties(link()) == {"DPU": 1}
    whole = member("Dyke and Polder Union")
    load("june", "2011-06-10", [[("Ivo Marram", "Ask Daylight.", whole)], [("Una Sedge", "Not Daylight.", whole)]])
    explorer = link()
    assert parties(explorer) == {"Dyke and Polder Union": 3}
    for name in ("dpu", "D.P.U.", "Dyke and Polder Union", "Dyke-and-Polder Unión"):
        assert len(explorer.mentions(Selection(party=name))) == 3
    page = admin.get(f"/explore/{explorer.run.pk}/mentions/?party=DPU").text
    assert "<option selected>Dyke and Polder Union<" in page and "<option>DPU" not in page


@pytest.mark.parametrize("view", ["mentions/?party=", "mentions/?about=", "graph/?party=", "files/mentions.csv?party="])
def test_a_misspelt_party_is_refused_and_not_counted_as_nothing(explorer, admin, view):
    page = admin.get(f"/explore/{explorer.run.pk}/{view}Daylite")
    assert page.status_code == 400 and "Choose from: Chair, Daylight, Government" in page.text


def test_a_stray_separator_names_no_entity():
    assert read_selection({"together": f"{DAYLIGHT} | {TIDEWELL}|"}).together == f"{DAYLIGHT}|{TIDEWELL}"


def test_a_member_under_a_name_and_its_initials_joins_them(load, link):
    load("may", "2011-05-10", [[(STRANGER, "Ask Daylight.", member("Salt Marsh League") + ' pm:member-ref="z"')]])
    load("june", "2011-06-10", [[(STRANGER, "Ask Daylight.", member("SML") + ' pm:member-ref="z"')]])
    assert parties(link()) == {"Salt Marsh League": 2}


def test_the_profile_joins_a_partys_names(load_british, link):
    speakers = {"Ivo Marram": "SNP", "Una Sedge": "Scottish National Party", "Abe Reed": "SNP"}
    load_british("may", "2011-05-10", [[(name, "Aye.", member(party))] for name, party in speakers.items()])
    explorer = link()
    assert list(explorer.columns.parties.values()) == ["SNP"]
    assert len(explorer.spoken_words(Selection(party="Scottish National Party"))) == 3


def test_a_number_or_a_town_is_no_party_but_a_small_group_is(load_british, link):
    old = {"Marram": "", "Sedge": "Saltby", "Reed": "", "Rush": "", "Tern": ""}
    load_british("old", "1911-05-10", [[(name, "Aye.", member(label))] for name, label in old.items()])
    corpus.Speaker.objects.filter(name="Reed").update(party="1")  # as an earlier reader stored it
    load_british("new", "2011-05-10", [[(STRANGER, "Aye.", member("Quillfeather Group"))]])
    assert list(link().columns.parties.values()) == ["Quillfeather Group"]


@pytest.fixture
def load_guest(db, tmp_path):
    def load(welcome):
        register = tmp_path / "former.csv"
        register.write_text("uri,name,role,party,start,end\nurn:wren,Ilse Wrenfield,member,Kelp,1998-01-01,2004-01-01")
        scenes = [[(NORA, welcome)], [("Wrenfield", "Ask Ms Tidewell.", GUEST)], [(YUSUF, "I thank Ms Wrenfield.")]]
        perform_load(create_load([write_sitting(tmp_path, "may", "2011-05-10", scenes), register], "may"))

    return load


def test_a_former_member_who_is_named_in_full_is_the_guest_and_speaks_for_no_party(load_guest, link):
    load_guest("Welcome to Ilse Wrenfield.")
    explorer = link()
    assert found(explorer, "Wrenfield") == [("Ilse Wrenfield", 2)]
    [row] = explorer.spoken_words(Selection(speaker="urn:wren"))
    assert not explorer.columns.spoken_words["party"][row]


def test_a_surname_alone_does_not_make_a_guest_a_former_member(load_guest, link):
    load_guest("Welcome.")
    assert found(link(), "Wrenfield") == [("Wrenfield", 1)]


def test_a_minister_in_a_gap_of_the_lists_is_known_by_the_portfolio(db, tmp_path, link):
    register = tmp_path / "posts.csv"
    register.write_text("uri,name,role,portfolio,start,end\nurn:w,Ilse Wrenfield,minister,Fish,2004-01-01,2008-01-01")
    minister = ("Wrenfield", "No.", 'pm:role="government" pm:function="Minister for Fish"')
    sitting = write_sitting(tmp_path, "may", "2011-05-10", [[(NORA, "Will the Minister go?")], [minister]])
    perform_load(create_load([sitting, register], "may"))
    explorer = link()
    assert found(explorer, "Wrenfield") == [("Ilse Wrenfield", 1)]
    assert len(explorer.spoken_words(Selection(speaker="urn:w"))) == 1


def test_an_index_by_earlier_rules_is_made_again_from_its_links(load_guest, link):
    load_guest("Welcome to Ilse Wrenfield.")
    run = link().run
    sitting = corpus.Debate.objects.get()
    uri = f"urn:tellers:speaker:{sitting.sitting or sitting.key}:Wrenfield"
    stranger = run.entities.create(digest="old", uri=uri, label="Wrenfield")
    assert run.links.filter(speech__text="I thank Ms Wrenfield.").update(entity=stranger) == 1
    IndexedName.objects.filter(text="Daylight").update(text="1")
    Index.objects.update(rules=0)
    explorer = open_explorer(None)
    assert found(explorer, "Wrenfield") == [("Ilse Wrenfield", 2)]
    assert sorted(explorer.columns.parties.values()) == ["Daylight", "Harbour Party"]


def test_an_edge_has_the_parties_of_its_own_lines(load, link):
    load("may", "2011-05-10", [[(NORA, "Ask Mr Demirant. Ask Mr Penhallow. Ask Mr Penhallow.")]])
    load("june", "2011-06-10", [[(NORA, "Ask Mr Penhallow.", member("Green Shore"))]])
    graph = graph_of(link(), Selection(speaker=TIDEWELL))
    assert {edge.target.label: edge.source.party for edge in graph.edges(graph.counts)} == {
        YUSUF: "Daylight",
        RUFUS: "Daylight, Green Shore",
    }


def test_a_surname_that_a_scan_broke_in_two_is_one_speaker(load, link):
    load("old", "1911-05-10", [[(name, "Ask Daylight.", member())] for name in ("ter Duin", "te r Duin")])
    explorer = link()
    speakers = counts.speakers(explorer, Selection(), explorer.mentions(Selection()))
    assert [(each.value.label, each.count) for each in speakers] == [("ter Duin", 2)]


def test_a_filler_that_an_earlier_run_stored_as_a_uri_is_no_entity(explorer):
    explorer.run.entities.filter(uri=DAYLIGHT).update(uri="NA")
    Index.objects.update(rules=0)
    assert found(open_explorer(None), "Daylight") == []


@pytest.fixture
def load_minutes(db, tmp_path):
    """A council's spreadsheet, in which these speakers all say the same at a meeting in each month."""

    def load(months, speakers, text="I agree."):
        rows = "".join(f"2024-0{month}-16,{speaker},{text}\n" for month in months for speaker in speakers)
        path = tmp_path / f"minutes-{months[0]}.csv"
        path.write_text(f"date,speaker,text\n{rows}", "utf-8")
        perform_load(create_load([path], path.name, language="en"))

    return load


def speaker_names(explorer):
    return [name for _, name in counts.speaker_choices(explorer, Selection())]


@pytest.mark.parametrize(
    "title", ["Chief Executive", "Clerk", "Chair", "Mayor", "Cabinet Member for Housing", "Member of the public"]
)
def test_a_speaker_who_has_only_a_title_counts_once_over_all_meetings(load_minutes, link, title):
    load_minutes([1, 2], [title])
    link()
    load_minutes([3], [f"The {title.lower()}"])
    explorer = link()
    assert speaker_names(explorer) == [title] and explorer.columns.repeated_names == []


def test_a_title_is_one_node_of_the_graph_with_the_mentions_of_all_meetings(load_minutes, link):
    load_minutes([1, 2], ["Town Clerk", "Chief Executive"], "Ask the Chief Executive.")
    link()
    load_minutes([3], ["Town Clerk", "Chief Executive"], "Ask the Chief Executive.")
    graph = graph_of(link(), Selection())
    mentions = [(each.source.label, each.target.label, each.mentions) for each in graph.edges(graph.counts)]
    assert [each for each in mentions if each[2]] == [("Town Clerk", "Chief Executive", 3)]
    assert len(graph.nodes(graph.counts)) == 2


def test_names_count_apart_until_a_member_list_has_them_and_the_page_says_so(load_minutes, link, admin, tmp_path):
    load_minutes([1, 2], ["Councillor Sedge", "Mr Clerk", "Jane Officer"])
    explorer = link()
    assert speaker_names(explorer) == ["Clerk", "Clerk", "Jane Officer", "Jane Officer", "Sedge", "Sedge"]
    assert "such as Sedge, Clerk, Jane Officer, count apart" in admin.get(f"/explore/{explorer.run.pk}/graph/").text
    (members := tmp_path / "members.csv").write_text(
        "name,role\nUna Sedge,member\nAbe Clerk,\nJane Officer,\n", "utf-8"
    )
    perform_load(create_load([members], "members"))
    explorer = link()
    assert speaker_names(explorer) == ["Abe Clerk", "Jane Officer", "Una Sedge"]
    assert "count apart" not in admin.get(f"/explore/{explorer.run.pk}/graph/").text
