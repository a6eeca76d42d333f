"""No endpoint passes over a parameter in silence."""

from annotator.corpus.models import Load
from annotator.rounds.models import Project

GOLD = "gold.jsonl", b'{"id": "s1", "text": "Ada spoke.", "links": [{"start": 0, "end": 3, "uri": "urn:ada"}]}'


def test_a_preview_in_the_wrong_place_changes_nothing(owner, project):
    path, scenes = f"/projects/{project.pk}", project.scenes.count()
    refusal = owner.refusal("POST", f"{path}/extend?preview=true", {"words": 2_000})
    assert refusal == "Send 'preview' in the JSON body, not in the query string."
    assert "query string" in owner.refusal("DELETE", f"{path}/runs/parties", {"preview": True})
    form = owner.client.delete(f"/api{path}/runs/parties", "preview=true", "application/x-www-form-urlencoded")
    assert form.status_code == 400
    assert (project.scenes.count(), project.runs.count()) == (scenes, 2)


def test_an_upload_with_a_misplaced_field_is_refused(owner):
    def refusal(path, **fields):
        return owner.upload(path, **fields).json()["detail"]

    assert refusal("/imports", gold=GOLD, runs="mine.jsonl") == "Send 'runs' as a file, not as a form's field."
    assert refusal("/imports", gold=[GOLD, GOLD]) == "Give 'gold' only once."
    assert refusal("/loads?language=nl", uploads=GOLD) == "Send 'language' as a form's field, not in the query string."
    assert "Send a form" in owner.refusal("POST", "/loads", {"path": "debates"})
    assert not Project.objects.exists() and not Load.objects.exists()
    assert owner.upload("/imports", gold=GOLD, name="").status_code == 201


def test_only_a_list_may_repeat(owner, release, corpus_run):
    assert owner.refusal("GET", f"{corpus_run}/mentions", house=["lower", "upper"]) == "Give 'house' only once."
    runs = owner("GET", f"{release}/scores", system=["members", "parties"])["runs"]
    assert [run["name"] for run in runs[:2]] == ["members", "parties"]
