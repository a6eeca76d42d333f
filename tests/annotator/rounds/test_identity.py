"""Questions of identity, and the team's corrections."""

import json
import random
import re
from functools import partial
from html import unescape

import pytest
from django.http import QueryDict

from annotator.api.tokens import make_token
from annotator.commands.main import _parse
from annotator.corpus import models as corpus
from annotator.corpus.kb_files import knowledge_bases_for
from annotator.results.dashboard import DashboardQuery
from annotator.results.releases import files_of, make_release
from annotator.rounds.corrections import NewCorrection, carry_out, plan_corrections, plan_undoing
from annotator.rounds.entity_types import GoldTypes
from annotator.rounds.gold import collect_gold
from annotator.rounds.identity_questions import open_questions
from annotator.rounds.models import Answer, IdentityCorrection, Lookup
from annotator.rounds.pools import add_systems, link_project, plan_pooling, preview_pooling
from benchmark.annotation.corrections import CorrectionKind
from benchmark.scoring.counts import Range
from linkers.debate import STAND_IN
from linkers.errors import UserError
from linkers.generalist.kb.build import build_kb
from linkers.identity import wikipedia_uri
from tests.ferry_debate import DAYLIGHT, HARBOUR, PENHALLOW, TIDEWELL

PAGE = wikipedia_uri("en", "Nora Tidewell")
CITY, PORT = wikipedia_uri("en", "Rotterdam"), "http://www.wikidata.org/entity/Q34370"


@pytest.fixture
def finished(project, ada, ben):
    ada.finish(), ben.finish()
    project.refresh_from_db()
    return project


def add_wikipedia_linker(project, pooled=True):
    """It has the links of our own systems, but answers with Wikipedia pages."""
    add_systems(project, ["specialist"], pooled=False)
    link_project(project)
    for entity in corpus.Entity.objects.filter(run__system="specialist"):
        entity.uri, entity.same_as, entity.description = wikipedia_uri("en", entity.label), [], ""
        entity.save()
    project.runs.filter(system="specialist").update(system="pages")
    add_systems(project, ["pages"], pooled=pooled)
    link_project(project)


def correct(project, kind, entity, *others, **fields):
    return carry_out(plan_corrections(project, [NewCorrection(CorrectionKind(kind), entity, others, **fields)]), None)


def undo(project):
    return carry_out(plan_undoing(project, project.identity_corrections.last().pk), None)


def questions(project):
    return {(each.entity.uri, each.other.uri): each for each in open_questions(GoldTypes.of(project))}


def gold_ids(project, words):
    found = (
        (speech.text[link.start : link.end], link) for speech in collect_gold(project).gold for link in speech.links
    )
    ids = (link.entity.uris for text, link in found if words in text and link.entity)
    return [{uri for uri in uris if not uri.startswith(STAND_IN)} for uris in ids]


def f1s(release):
    report = DashboardQuery(release, QueryDict()).report.with_orders([("members", "parties")])
    return {score.name: score.figures().f1 for score in report.scores}


def confirm(person, **form):
    """Posts a form of the Entities page, and confirms its preview. Returns the preview's text."""
    preview = person.post("correct-entities", **form)
    person.post("correct-entities", **form, shown=preview.context["plan"].digest)
    return unescape(preview.text)


def test_a_linker_that_answers_with_pages_scores_as_ours_once_the_questions_are_confirmed(
    finished, ada, tellers, tmp_path
):
    def exported_f1(release):
        (run := tmp_path / "runs/pages.jsonl").parent.mkdir(exist_ok=True)
        for path in ("gold.jsonl", "provenance.json", "runs/pages.jsonl"):
            (tmp_path / path).write_bytes(files_of(release)[path])
        [record] = json.loads(tellers("score", tmp_path / "gold.jsonl", run, "--json").stdout)["runs"]
        return record["f1"], record.get("f1_range")

    add_wikipedia_linker(finished)
    assert all(scene.in_consensus for scene in finished.scenes.all())
    first = make_release(finished, None)
    ours = f1s(first)["members,parties"]
    assert (ours, f1s(first)["pages"], exported_f1(first)) == (1, Range(0, 1), (None, [0, 1]))
    assert "Answer the questions of identity" in ada.get("dashboard").text
    assert "5 have no public id and 0 have an unchecked one. 5 questions" in ada.get("releases").text

    asked = list(questions(finished))
    assert (TIDEWELL, PAGE) in asked
    answers = {f"answer {at}": "same" for at in range(len(asked))}
    preview = confirm(ada, asked=[uri for uri, _ in asked], other=[uri for _, uri in asked], **answers)
    assert "No phrase goes back" in preview
    second = make_release(finished, None)
    assert (f1s(second)["pages"], exported_f1(second), questions(finished)) == (ours, (ours, None), {})
    assert (second.identity.without_public_id, f1s(first)["pages"]) == (0, Range(0, 1))
    assert second.changes == ["5 entities with identifiers added, taken away or ruled out"]
    assert {row.author for row in finished.identity_corrections.all()} == {ada.user}


def test_a_no_makes_the_link_wrong(finished):
    add_wikipedia_linker(finished, pooled=False)
    for entity, other in questions(finished):
        correct(finished, "different", entity, other)
    assert (f1s(make_release(finished, None))["pages"], questions(finished)) == (0, {})


def test_a_no_to_a_pooled_page_reopens_its_phrases_as_the_preview_says(finished, owner, ada):
    add_wikipedia_linker(finished)
    form = {"asked": TIDEWELL, "other": PAGE, "answer 0": "different"}
    assert "1 phrase in 1 scene goes back" in owner.post("correct-entities", **form, shown="old").text
    assert not ada.open_phrases() and not IdentityCorrection.objects.exists()
    assert "You annotate in this project" in ada.post("correct-entities", **form).text
    assert "You annotate in this project" not in confirm(owner, **form)
    [phrase] = ada.open_phrases()
    assert {TIDEWELL, PAGE} <= set(phrase["candidates"])


def test_questions_come_from_the_knowledge_base_and_from_names(project, ada, ben, tmp_path):
    (tmp_path / "anchors.csv").write_text("mention,entity,count\nNora Tidewell,Nora Tidewell,3\nNora,Nora (play),9\n")
    build_kb([tmp_path / "anchors.csv"], "en", kb := tmp_path / "en.kb")
    project.knowledge_bases.set(knowledge_bases_for(corpus.Debate.objects.all(), [str(kb)]))
    link_project(project)
    for person in (ada, ben):
        person.answer("Daylight", wikipedia_uri("en", "Daylight (party)"), scene=2)
        person.finish()
    asked = {frozenset(pair): question.ground for pair, question in questions(project).items()}
    assert asked[frozenset([TIDEWELL, PAGE])] == "knowledge base"
    assert frozenset([DAYLIGHT, wikipedia_uri("en", "Daylight (party)")]) in asked
    assert len(asked) == 2


def test_a_merge_settles_a_dispute_until_it_is_undone(project, ada, ben):
    for person, uri in ((ada, CITY), (ben, PORT)):
        person.answer("Rotterdam", uri)
        person.answer("Rotterdam", CITY, scene=2)
        person.finish()
    assert "now agree on 1 phrase" in " ".join(correct(project, "same", CITY, "Q34370"))
    assert gold_ids(project, "Rotterdam") == [{CITY, PORT}] * 2
    assert "no longer agree on 1 phrase" in " ".join(undo(project))
    assert (ada.entry("Rotterdam")["status"], gold_ids(project, "Rotterdam")) == ("disputed", [{CITY}])


def test_a_split_takes_away_an_id_that_a_source_gave(project, ada, ben):
    page = {"uri": PAGE, "label": "Nora Tidewell", "type": "", "same_as": [TIDEWELL, "Q7"], "description": ""}
    Lookup.objects.create(project=project, query="en Tidewell", entities=[page])
    link_project(project)
    ada.finish(), ben.finish()
    confirm(ada, entity=TIDEWELL, split="", id=[PAGE, "Q7"])
    assert gold_ids(project, "Tidewell") == [{TIDEWELL}]
    assert (TIDEWELL, PAGE) not in questions(project)
    confirm(ada, undo=project.identity_corrections.get().pk)
    assert gold_ids(project, "Tidewell") == [{TIDEWELL, PAGE, "Q7"}]


def test_a_replacement_changes_the_gold_and_leaves_the_answers(finished, ada, owner):
    before = collect_gold(finished)
    [mention, *_] = ada.get("entity", uri=DAYLIGHT, q="Harbour").context["mentions"]
    merging = ada.post("correct-entities", entity=DAYLIGHT, same=PENHALLOW, mention=mention["mention"].id)
    assert "Only a replacement can be limited" in merging.text
    confirm(ada, entity=DAYLIGHT, replace=PENHALLOW, mention=mention["mention"].id)
    assert gold_ids(finished, "Daylight") == [{PENHALLOW}, *[{DAYLIGHT}] * 3]
    assert "3 phrases in the gold change" in confirm(ada, entity=DAYLIGHT, replace=HARBOUR)
    assert collect_gold(finished).independent == before.independent
    owner.answer("Daylight", DAYLIGHT, scene=2, step="ruling")
    assert gold_ids(finished, "Daylight") == [{PENHALLOW}, {HARBOUR}, {HARBOUR}, {DAYLIGHT}]


def test_a_replacement_is_no_news_when_a_later_system_links_it(finished):
    correct(finished, "replace", DAYLIGHT, CITY)
    add_systems(finished, ["specialist"], pooled=False)
    link_project(finished)
    assert corpus.Entity.objects.filter(run__system="specialist", uri=DAYLIGHT).update(uri=CITY, label="Rotterdam")
    assert not preview_pooling(finished, ["specialist"]).news


def test_a_typed_page_is_unchecked_until_someone_checks_it(project, ada, ben, capsys):
    def command(*arguments):
        args = _parse("entities", [arguments[0], "Ferry", *arguments[1:]])
        args.action(args)
        return capsys.readouterr().out

    for person in (ada, ben):
        person.answer("Rotterdam", CITY)
        person.finish()
    command("check", CITY, "--preview")
    assert f"unchecked\t{CITY}" in command("list")
    command("check", CITY)
    assert f"public\t{CITY}" in command("list")
    command("undo", command("history").split()[0])
    assert make_release(project, None).identity.with_unchecked_id == 1


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        (("same", "urn:test:nobody", PAGE), "no entity"),
        (("same", TIDEWELL, "Nora"), "no web address"),
        (("split", DAYLIGHT, DAYLIGHT), "not all"),
        (("different", TIDEWELL, TIDEWELL), "split the entity"),
    ],
)
def test_what_is_impossible_is_refused(finished, asked, cause):
    with pytest.raises(UserError, match=cause):
        correct(finished, *asked)


def test_of_two_plans_made_at_once_only_the_first_is_stored(finished):
    plans = [plan_corrections(finished, [NewCorrection(CorrectionKind.REPLACE, DAYLIGHT, [HARBOUR])]) for _ in "ab"]
    carry_out(plans[0], None)
    with pytest.raises(UserError, match="changed just now"):
        carry_out(plans[1], None)


@pytest.mark.parametrize("seed", range(2))
def test_random_corrections_keep_answers_and_releases_and_can_all_be_undone(finished, seed):
    add_wikipedia_linker(finished, pooled=False)
    chance, release, gold = random.Random(seed), make_release(finished, None), collect_gold(finished).gold
    answers, files = list(Answer.objects.order_by("pk").values()), files_of(release)
    for _ in range(12):
        entity = chance.choice(GoldTypes.of(finished).gold_entities()).entity
        kind = chance.choice(["same", "same", "replace"] + ["split"] * 3 * bool(entity.same_as))
        others = entity.same_as if kind == "split" else [PAGE, CITY, PORT, HARBOUR]
        correct(finished, kind, entity.uri, chance.choice(others))
        assert not plan_pooling(finished).news
    for number in finished.identity_corrections.values_list("pk", flat=True):
        carry_out(plan_undoing(finished, number), None)
    assert collect_gold(finished).gold == gold
    assert (list(Answer.objects.order_by("pk").values()), files_of(release)) == (answers, files)


def test_while_systems_run_a_correction_pools_nothing(finished):
    add_systems(finished, ["specialist"])
    correct(finished, "same", TIDEWELL, PAGE)
    assert finished.revision == 1
    with pytest.raises(UserError, match="systems have finished"):
        undo(finished)


def test_undo_stands_above_the_entities_and_the_earlier_corrections_are_folded(finished, ada):
    for number in range(5):
        correct(finished, "same", DAYLIGHT, f"urn:test:{number}")
    above = ada.get("entities").text.partition("The gold has")[0]
    shown, folded = (re.findall(r'name="undo" value="(\d+)"', part) for part in above.split("2 earlier corrections"))
    latest_first = [str(row.pk) for row in finished.identity_corrections.order_by("-pk")]
    assert (shown, folded) == (latest_first[:3], latest_first[3:])


def test_the_api_previews_makes_and_undoes_a_correction(finished, ada):
    headers = {"Authorization": f"Bearer {make_token(ada.user, 'test')}"}

    def call(path, **body):
        send = partial(ada.client.post, data=body, content_type="application/json") if body else ada.client.get
        return send(f"/api/projects/{finished.pk}/entities{path}", headers=headers).json()

    add_wikipedia_linker(finished, pooled=False)
    same = [{"kind": "same", "entity": TIDEWELL, "others": [PAGE]}]
    assert "1 phrase in the gold" in call("/corrections", corrections=same, preview=True)["effects"][0]
    assert call("/questions")["count"] == 5
    call("/corrections", corrections=same)
    assert (call("/questions")["count"], call(f"/mentions?uri={PAGE}")["items"][0]["scene"]) == (4, 1)
    [made] = call("/corrections")["items"]
    call("/corrections", undo=made["id"])
    assert (made["author"], call("/questions")["count"]) == ("Ada", 5)
