import pytest

from annotator.results.releases import make_release
from annotator.rounds.agreement import AFTER, BEFORE, project_agreement
from annotator.rounds.gold import collect_gold
from annotator.rounds.pools import add_systems, link_project
from linkers.links import EntityType
from tests.ferry_debate import DAYLIGHT, HARBOUR, TIDEWELL

ROTTERDAM = "https://en.wikipedia.org/wiki/Rotterdam"


def gold_of(project):
    """The first link for each wording."""
    project.refresh_from_db()
    speeches = collect_gold(project).gold
    return {speech.text[link.start : link.end]: link for speech in speeches[::-1] for link in speech.links[::-1]}


def test_agreements_merge_by_themselves(project, ada, ben):
    ada.answer("Daylight", DAYLIGHT, HARBOUR)
    ben.answer("Daylight", HARBOUR, DAYLIGHT)
    ada.finish()
    assert not collect_gold(project).gold
    ben.finish()
    link = gold_of(project)["Daylight"]
    assert {link.entity.uri, link.alternatives[0].uri} == {DAYLIGHT, HARBOUR}
    assert not collect_gold(project).provenance.left_out


def test_one_proposes_the_other_counters_and_the_first_confirms(project, ada, ben):
    ada.answer("Daylight", DAYLIGHT)
    ben.answer("Daylight", DAYLIGHT, HARBOUR)
    ada.finish(), ben.finish()
    assert ada.entry("Daylight")["status"] == "disputed"
    assert collect_gold(project).provenance.left_out == ["Scene 1 (The ferry): 1 of its phrases is not settled"]

    for _ in range(2):
        ada.answer("Daylight", DAYLIGHT, step="proposal")
        assert ada.entry("Daylight")["status"] == "proposed", "nobody confirms their own proposal"
    ben.answer("Daylight", TIDEWELL, step="proposal", note="She speaks for it")
    assert (ada.entry("Daylight")["waitsForMe"], ben.entry("Daylight")["waitsForMe"]) == (True, False)
    ada.answer("Daylight", TIDEWELL, step="proposal")
    assert gold_of(project)["Daylight"].entity.uri == TIDEWELL
    assert [said["note"] for said in ada.entry("Daylight")["history"]] == ["", "", "She speaks for it", ""]


def test_a_proposal_made_without_seeing_the_others_is_refused(ada, ben):
    ada.answer("Daylight")
    ada.finish(), ben.finish()
    unaware = ben.given(ben.place("Daylight"), DAYLIGHT, step="proposal")
    ada.answer("Daylight", step="proposal")
    assert ben.deliver(unaware).json()["refused"] == {unaware["key"]: "conflict"}


def test_two_equal_proposals_made_at_once_are_an_agreement(ada, ben):
    ada.answer("Daylight")
    ada.finish(), ben.finish()
    unaware = ben.given(ben.place("Daylight"), HARBOUR, step="proposal")
    ada.answer("Daylight", HARBOUR, step="proposal")
    assert not ben.deliver(unaware).json()["refused"]
    assert ada.entry("Daylight")["status"] == "confirmed"


def test_a_widened_phrase_reaches_the_gold_and_may_cover_only_what_is_no_mention(project, ada, ben):
    first, second = (phrase for phrase in ada.state()["phrases"][:2])
    second = {name: second[name] for name in ("speech", "start", "end")}
    span = [first["start"], second["end"]]
    for person in (ada, ben):
        person.deliver(person.given(second, DAYLIGHT))
        assert person.answer("Daylight", HARBOUR, span=span) == "overlap"
        person.deliver(person.given(second))
        assert not person.answer("Daylight", HARBOUR, span=span)
        assert list(person.deliver(person.given(second, DAYLIGHT)).json()["refused"].values()) == ["overlap"]
        person.finish()
    project.refresh_from_db()
    contents = collect_gold(project)
    for speeches in (contents.gold, *contents.independent.values()):
        wide, following, *_ = speeches[0].links
        assert ([wide.start, wide.end], wide.entity.uri) == (span, HARBOUR)
        assert following.start > wide.end


def test_only_the_owner_rules_and_an_agreed_phrase_can_be_reopened(project, owner, ada, ben):
    ada.finish(), ben.finish()
    ada.answer("Daylight", step="proposal", verdict=None)
    assert ben.entry("Daylight")["status"] == "reopened"
    assert ada.deliver(ada.given(ada.place("Daylight"), HARBOUR, step="ruling")).status_code == 404
    owner.answer("Daylight", step="ruling")
    assert gold_of(project)["Daylight"].rejected


def test_a_flagged_agreement_is_discussed(ada, ben):
    ada.answer("Daylight", DAYLIGHT, flagged=True, note="Or the sunshine?")
    ada.finish(), ben.finish()
    entry = ben.entry("Daylight")
    assert (entry["status"], entry["independent"][0]["note"]) == ("flagged", "Or the sunshine?")


def test_the_other_annotator_meets_an_added_mention(project, ada, ben):
    ada.answer("Rotterdam", ROTTERDAM)
    ada.finish(), ben.finish()
    assert [side["verdict"] for side in ben.entry("Rotterdam")["independent"]] == ["link", None]
    for person in (ben, ada):
        person.answer("Rotterdam", ROTTERDAM, step="proposal")
    assert gold_of(project)["Rotterdam"].entity.uri == ROTTERDAM


def test_changing_an_answer_flags_the_consensus_on_it_and_no_release_changes(project, owner, ada, ben):
    ada.answer("Daylight")
    ada.answer("Harbour Party")
    ada.finish(), ben.finish()
    owner.answer("Daylight", DAYLIGHT, step="ruling")
    owner.answer("Harbour Party", HARBOUR, step="ruling")
    project.refresh_from_db()
    release = make_release(project, owner.user)
    before = [bytes(file.content) for file in release.files.all()]

    owner.post("reopen", 1)
    ada.answer("Daylight", TIDEWELL)
    ada.finish(1), ben.finish(1)
    assert (ada.entry("Daylight")["status"], ada.entry("Harbour Party")["status"]) == ("stale", "ruled")
    assert [bytes(file.content) for file in release.files.all()] == before


@pytest.mark.parametrize("systems", [["members"]])
def test_a_later_system_reopens_only_what_is_new(project, ada, ben):
    ada.finish(), ben.finish()
    add_systems(project, ["parties"], pooled=False)
    link_project(project)
    assert not ada.open_phrases()
    assert not collect_gold(project).provenance.systems["parties"].pooled

    add_systems(project, ["parties"])
    link_project(project)
    assert {phrase["candidates"][0] for phrase in ada.open_phrases()} == {DAYLIGHT, HARBOUR}
    assert ada.answer("Ms Tidewell", HARBOUR) == "frozen"
    ada.finish(), ben.finish()
    assert {link.entity.uri for link in gold_of(project).values()} >= {DAYLIGHT, TIDEWELL}

    add_systems(project, ["specialist"])
    link_project(project)
    assert all(scene.in_consensus for scene in project.scenes.all()), "it brings nothing that was not offered"


@pytest.mark.parametrize("systems", [["members"]])
def test_a_later_link_within_a_widened_mention_is_no_news(project, ada, ben):
    span = [ada.place("Daylight")["start"], ada.place("Minister")["end"]]
    for person in (ada, ben):
        person.answer("Minister", DAYLIGHT, span=span)
        person.finish()
    add_systems(project, ["parties"])
    link_project(project)
    assert min(phrase["start"] for phrase in ada.open_phrases()) > span[1]


def test_agreement_after_a_pilot_is_reported_apart(project, owner, ada, ben):
    ada.answer("Daylight")
    ada.finish(1), ben.finish(1)
    owner.post("pilot")
    assert ada.entry("Daylight")["status"] == "disputed"
    ada.finish(2), ben.finish(2)

    def observed():
        project.refresh_from_db()
        return {
            row.period: (row.figures[0].n, row.figures[0].value)
            for row in project_agreement(project)
            if not row.grouping
        }

    guidelines = ", under version 1 of the guidelines"
    rounds = {f"Pilot{guidelines}": (6, pytest.approx(5 / 6)), f"Main round{guidelines}": (2, 1)}
    assert observed() == rounds
    owner.post("reopen", 1)
    ada.answer("Daylight", DAYLIGHT)
    ada.finish(1), ben.finish(1)
    assert observed() == {**rounds, AFTER: (1, 1)}, "a later change does not flatter the first"
    assert "observed 0.833, expected" in ada.get("agreement").text


def test_a_mention_in_a_scene_without_phrases_counts_as_independent(project, ada, ben):
    project.scenes.get(number=2).phrases.all().delete()
    ada.answer("Rotterdam", ROTTERDAM, scene=2)
    ada.finish(), ben.finish()
    project.refresh_from_db()
    assert {row.period for row in project_agreement(project)} == {BEFORE}


def test_a_rejected_mention_stays_out_of_the_gold_where_it_overlaps_a_link(project, owner, ada, ben):
    place = ada.place("Rotterdam")
    ada.answer("about Rotterdam", ROTTERDAM)
    ada.finish(), ben.finish()
    owner.answer("about Rotterdam", step="ruling")
    owner.deliver(owner.given(place, ROTTERDAM, step="ruling"))
    assert [words for words in gold_of(project) if "Rotterdam" in words] == ["Rotterdam"]


def test_the_team_gives_an_entity_its_type(project, ada, ben):
    for person in (ada, ben):
        person.answer("Rotterdam", ROTTERDAM)
        person.finish()
    assert gold_of(project)["Rotterdam"].entity.type == EntityType.UNKNOWN
    assert "1 has no type" in ada.get("entities").text
    ada.post("entities", **{f"type {ROTTERDAM}": "place", f"was {ROTTERDAM}": ""})
    assert gold_of(project)["Rotterdam"].entity.type == EntityType.PLACE
    assert gold_of(project)["Daylight"].entity.type == EntityType.ORGANISATION


def test_the_independent_answers_go_under_pseudonyms(project, ada, ben):
    ada.answer("Daylight", scene=2)
    ada.finish(), ben.finish()
    for person in (ben, ada):
        person.answer("Daylight", DAYLIGHT, scene=2, step="proposal")
    project.refresh_from_db()
    independent = collect_gold(project).independent
    assert {name: speeches[-1].links[-1].rejected for name, speeches in independent.items()} == {
        "annotator-1": True,
        "annotator-2": False,
    }
