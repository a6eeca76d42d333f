"""A correction reaches a project through the API alone."""

import pytest

from annotator.commands.main import _parse, _run
from annotator.rounds.models import Refresh
from annotator.rounds.refreshing import perform_refresh
from linkers.errors import UserError
from tests.ferry_debate import TIDEWELL


def test_a_term_is_corrected_and_the_project_refreshed(project, owner):
    path = f"/projects/{project.pk}"
    assert owner.send("POST", f"{path}/refresh").status_code == 204
    term = owner.items("/register/terms", uri=TIDEWELL)[0]
    changed = owner("PATCH", f"/register/terms/{term['key']}", {"constituency": "Oxmoor"})
    assert changed["cells"] == term["cells"] | {"constituency": "Oxmoor"}
    assert owner.send("DELETE", f"/register/terms/{term['key']}").status_code == 400

    started = owner("POST", f"{path}/refresh")
    assert "members runs again." in started["changes"]
    assert "not ready" in owner.send("POST", f"{path}/refresh/apply", {"id": started["id"]}).json()["detail"]
    perform_refresh(Refresh.objects.get())
    assert owner("GET", f"{path}/refresh")["effects"] == []
    assert owner("POST", f"{path}/refresh/apply", {"id": started["id"]}) == {"messages": ["It reopens nothing."]}
    assert owner("GET", f"{path}/refresh") is None

    owner("DELETE", f"{path}/runs/parties?preview=true")
    assert "parties" in [run["system"] for run in owner.items(f"{path}/runs")]
    owner("DELETE", f"{path}/runs/parties")
    assert "parties" not in [run["system"] for run in owner.items(f"{path}/runs")]


def test_a_waiting_refresh_is_not_discarded_by_another(project, owner):
    path = f"/projects/{project.pk}"
    started = owner("POST", f"{path}/refresh", {"systems": ["members"]})
    assert "is waiting" in owner.refusal("POST", f"{path}/refresh")
    assert "is waiting" in owner.refusal("POST", f"{path}/look-up", {"contact": "olga@example.org"})
    with pytest.raises(UserError, match="Olga has started a refresh"):
        _run(_parse("project", ["refresh", "Ferry", "--preview"]))
    assert owner("GET", f"{path}/refresh") == started


def test_a_wikipedia_is_named_by_its_language(owner):
    owner("POST", "/knowledge-bases/builds", {"language": "Dutch", "contact": "olga@example.org"})
    assert [build["language"] for build in owner.items("/knowledge-bases/builds")] == ["nl"]
