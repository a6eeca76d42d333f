from annotator.corpus.models import Run


def test_a_script_changes_the_sample(owner, project, team):
    path = f"/projects/{project.pk}"
    scenes, text = owner.items(f"{path}/scenes"), team[0]("GET", f"{path}/sample")
    dropped = owner("POST", f"{path}/scenes/1/drop", {"reason": "A vote"})
    assert "“A vote”" in dropped["description"] and owner.items(f"{path}/scenes") == scenes[1:]
    assert "has no scene 1" in owner.refusal("POST", f"{path}/scenes/1/drop", {"reason": "A vote"})
    owner("POST", f"{path}/sample/scenes", {"scene": scenes[0]["key"], "reason": "No vote"})
    assert owner("GET", f"{path}/sample") == text

    service = {"name": "far", "summary": "", "version": "", "kind": "nif", "argument": "http://127.0.0.1:9/nif"}
    Run.objects.filter(pk=project.runs.first().pk).update(definition=[service])
    wanted = {"words": sum(scene["words"] for scene in scenes) + 1}
    preview = owner("POST", f"{path}/extend", {**wanted, "preview": True})
    assert preview["added"] == 1 and "127.0.0.1" in preview["sends_to"][0] and owner.items(f"{path}/scenes") == scenes
    assert owner("POST", f"{path}/extend", wanted) == preview
    assert len(owner.items(f"{path}/scenes")) == len(scenes) + 1
