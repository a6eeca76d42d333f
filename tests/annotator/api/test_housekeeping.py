from annotator.corpus.models import Debate, Load, RegisterFile


def test_a_project_is_renamed_handed_over_and_deleted(owner, project, release, new_script):
    path, heir = f"/projects/{project.pk}", new_script("Hester")
    changed = owner("PATCH", path, {"name": "Budget", "is_archived": True})
    assert (changed["name"], changed["is_archived"]) == ("Budget", True)
    owner("PATCH", f"{path}/owners", {"add": ["Hester"], "remove": owner("GET", f"{path}/owners")["owners"]})
    assert owner.send("GET", path).status_code == 404
    assert [row["owners"] for row in owner.items("/all-projects")] == [["Hester"]]
    sampled = project.scenes.first().scene.debate_id
    assert "is in a sample" in owner.refusal("DELETE", f"/debates/{sampled}")

    assert "1 release" in heir("GET", f"{path}/deletion")["messages"][0]
    assert "Nothing was deleted" in heir.refusal("DELETE", f"{path}?name=Other")
    heir("DELETE", f"{path}?name=Budget")
    assert owner.items("/all-projects") == []
    owner("DELETE", f"/debates/{sampled}")
    owner("POST", f"/loads/{Load.objects.get().pk}/undo")
    assert not Debate.objects.exists()
    assert not RegisterFile.objects.exists()


def test_a_very_large_number_is_not_found(owner):
    response = owner.send("GET", f"/corpus-runs/{10**30}/search")
    assert (response.status_code, list(response.json())) == (404, ["detail"])
