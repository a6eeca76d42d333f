import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.explore import counts
from annotator.explore.concordance import interruption_lines, mention_lines
from annotator.explore.conversation import IndexedLink, sentences
from annotator.explore.graph import graph_of
from annotator.explore.parties import PartyNames
from annotator.explore.selection import Selection, read_selection
from linkers.debate import Role
from linkers.errors import UserError
from linkers.register import Register
from linkers.register.term import Term
from tests.annotator.explore.sittings import DEMIRANT, MARCH, NORA, NOVEMBER, RUFUS, STRANGER, YUSUF
from tests.ferry_debate import DAYLIGHT, PENHALLOW, TIDEWELL


def lines(explorer, **typed):
    return mention_lines(explorer, explorer.mentions(read_selection({"entity": PENHALLOW} | typed)))


def tallied(tallies):
    return {getattr(each.value, "label", each.value): each.count for each in tallies}


def test_every_wording_is_found_in_the_order_of_time(explorer):
    assert [(line.date.month, line.speaker.label, line.text) for line in lines(explorer)] == [
        (3, NORA, "Minister"),
        (3, NORA, "Minister"),
        (3, YUSUF, "Minister"),
        (3, NORA, "Mr Penhallow"),
        (11, YUSUF, "Minister"),
    ]


@pytest.mark.parametrize(
    ("typed", "count"),
    [
        ({"start": "2011-04"}, 1),
        ({"end": "15/03/2011"}, 4),
        ({"start": "2011", "end": "2011"}, 5),
        ({"house": "Lower"}, 5),
        ({"house": "upper"}, 0),
        ({"speaker": DEMIRANT}, 2),
        ({"party": "daylight"}, 3),
        ({"near": "CAFE"}, 2),
        ({"near": "ferr"}, 0),
        ({"near": "ferr* save"}, 1),
        ({"near": "ferr* café"}, 0),
        ({"wording": "Mr Penhallow"}, 1),
        ({"together": DAYLIGHT}, 1),
    ],
)
def test_filters(explorer, typed, count):
    assert len(lines(explorer, **typed)) == count


def test_words_are_near_up_to_ten_on_each_side(load, link):
    load("far", "2011-03-15", [[(NORA, f"far first {'x ' * 9}Daylight, {'x ' * 9}last beyond")]])
    explorer = link()
    found = [word for word in ("far", "first", "last", "beyond") if lines(explorer, entity=DAYLIGHT, near=word)]
    assert found == ["first", "last"]


@pytest.mark.parametrize("typed", [{"start": "soon"}, {"start": "2012", "end": "2011"}, {"house": "x"}, {"near": "*"}])
def test_a_selection_that_cannot_be_read_is_refused(explorer, typed):
    with pytest.raises(UserError):
        lines(explorer, **typed)


def test_search_goes_by_name_wording_or_uri(explorer):
    for text in ("rufus pen", "MINISTER", PENHALLOW):
        assert tallied(counts.find_entities(explorer, text)) == {RUFUS: 5}
    assert counts.find_entities(explorer, "%") == []


def test_an_entitys_counts(explorer):
    selection = Selection(entity=PENHALLOW)
    rows = explorer.mentions(selection)
    march, november = (sum(len(text.split()) for scene in day for _, text in scene) for day in (MARCH, NOVEMBER))
    timeline = counts.timeline(explorer, selection, rows)
    assert [(each.value.name, each.value.place, each.count, each.words) for each in timeline] == [
        ("2011-03", 0, 4, march),
        ("2011-11", 8, 1, november),
    ]
    assert timeline[1].per_million == 1e6 / november
    assert [(each.value.label, each.count, each.words) for each in counts.speakers(explorer, selection, rows)] == [
        (NORA, 3, 25),
        (YUSUF, 2, 17),
    ]
    assert tallied(counts.parties(explorer, selection, rows)) == {"Daylight": 3, "Harbour Party": 2}
    assert tallied(counts.companions(explorer, selection, rows)) == {"Daylight": 1, NORA: 1}
    assert tallied(counts.wordings(explorer, rows)) == {"Minister": 4, "Mr Penhallow": 1}


def test_a_question_has_one_addressee_and_a_ministers_repetition_is_none(explorer):
    asked = lines(explorer, entity="", only="questions")
    assert [(line.entity.label, line.before + line.text + line.after) for line in asked] == [
        (RUFUS, "👩‍👩‍👧 Will the Minister tell Daylight what the <b>café</b> costs?"),
        (NORA, "=Does Ms Tidewell agree with the Minister?"),
        (RUFUS, "Is Mr Penhallow sure?"),
        (RUFUS, "Can the Minister save the ferries?"),
    ]


def test_the_graph_tells_replies_from_other_mentions(explorer):
    graph = graph_of(explorer, Selection())
    assert {(edge.source.label, edge.target.label): edge[2:] for edge in graph.edges(graph.counts)} == {
        (NORA, RUFUS): (1, 2, 1),
        (YUSUF, NORA): (1, 0, 1),
        (NORA, YUSUF): (1, 0, 0),
        (YUSUF, RUFUS): (0, 2, 0),
        (RUFUS, YUSUF): (0, 1, 0),
        (YUSUF, STRANGER): (0, 1, 0),
    }


def test_a_speaker_whom_the_register_lacks_is_the_one_who_is_mentioned(explorer):
    [found] = counts.find_entities(explorer, STRANGER)
    assert len(explorer.spoken_words(Selection(speaker=found.value.uri))) == 1


@pytest.mark.parametrize("by", ["person", "party"])
def test_an_edge_opens_just_what_it_counts(explorer, by):
    graph = graph_of(explorer, Selection(by=by))
    edges = graph.edges(graph.counts)
    assert len(edges) >= 5
    for edge in edges:
        selection = graph.lines_of(edge)
        assert len(explorer.mentions(selection)) == edge.mentions
        assert len(explorer.interruptions(selection)) == edge.interruptions


def test_an_interruption_shows_its_opening(explorer):
    [line] = interruption_lines(explorer, explorer.interruptions(Selection(entity=TIDEWELL)))
    assert (line.speaker.label, line.party, line.after) == (YUSUF, "Harbour Party", MARCH[0][2][1])


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("No. Will [my hon. Friend] stay? Yes.", "Will my hon. Friend stay? "),
        ("Did J. Visser, i.e. the clerk, tell [him]?\nNo.", "Did J. Visser, i.e. the clerk, tell him?"),
        ('He said "Why?" Then [she] left.', "Then she left."),
        ("A heading\n[She] left", "She left"),
    ],
)
def test_sentences(text, sentence):
    plain = text.replace("[", "").replace("]", "")
    [found] = sentences(plain, [IndexedLink(0, text.index("["), text.index("]") - 1, 1)])
    assert (plain[found.start : found.end], found.is_question) == (sentence, "?" in sentence)


@given(st.text("aB.? \n”", min_size=1), st.data())
def test_every_mention_lies_inside_one_sentence(text, data):
    starts = sorted(data.draw(st.sets(st.integers(0, len(text) - 1))))
    mentions = [IndexedLink(0, start, min(start + 3, len(text)), 1) for start in starts]
    found = list(sentences(text, mentions))
    assert [mention for sentence in found for mention in sentence.mentions] == mentions
    assert all(each.start <= mention.start < mention.end <= each.end for each in found for mention in each.mentions)


def test_a_lists_party_is_spelled_as_the_debates_spell_it():
    day = read_selection({"start": "2012-01-01"}).start
    register = Register(
        [
            Term("urn:a", "Ada Visser", role=Role.MEMBER, party="GS", source="list"),
            Term("urn:b", "Bo Smit", role=Role.MEMBER, party="GS", source="list"),
            Term("urn:a", "Ada Visser", role=Role.MEMBER, party="Green Shore", start=day, end=day, is_seen=True),
        ]
    )
    assert PartyNames(register).of_record(register.record("urn:b"), day).text == "Green Shore"


@pytest.mark.parametrize("typed", [{"q": "Penhallow"}, {"about": "Government"}, {}])
def test_no_entity_is_its_own_companion_however_it_is_selected(load, link, typed):
    said = "Mr Penhallow and Mr Penhallow met Daylight. Ask Mr Penhallow."
    load("may", "2011-05-10", [[(NORA, said)], [(RUFUS, "No.")]])
    explorer, selection = link(), Selection(**typed)
    found = counts.companions(explorer, selection, explorer.mentions(selection))
    assert tallied(found) == ({"Daylight": 2} if typed else {"Daylight": 2, RUFUS: 1})
    for each in found:
        assert len(explorer.mentions(selection.changed("together", each.value.uri))) == each.count


def test_a_search_stands_in_for_an_entity_with_words_nearby(explorer):
    assert len(lines(explorer, entity="", q="Penhallow", near="CAFE")) == 2
