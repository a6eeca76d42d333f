"""The commands that change a sample and its team, on a project that version 0.1.0 stored."""

import json

from tests.environment import FIXTURES
from tests.ferry_debate import write_debate
from tests.installation import Installation


def test_a_stored_project_grows(tellers, tmp_path):
    def sample():
        return list(map(json.loads, tellers("project", "sample", "Ferry").stdout.splitlines()))

    tellers("restore", FIXTURES / "stored/backup.zip")
    before = sample()
    assert len(before) == 3 and not any(speech.get("links") for speech in before)
    path = write_debate(tmp_path)
    path.write_text(path.read_text().replace(">ferry<", ">bridge<").replace("03-15", "03-16"))
    tellers("load", path)
    assert "--all-debates" in tellers("project", "extend", "Ferry", "--words", "100", status=1).stderr
    tellers("project", "add-seat", "Ferry")
    tellers("project", "pairs", "Ferry")
    tellers("project", "extend", "Ferry", "--words", "100", "--all-debates", "--preview")
    assert sample() == before
    extended = tellers("project", "extend", "Ferry", "--words", "100", "--all-debates")
    assert "from 50 to 100 words, with 2 scenes" in extended.stdout
    tellers("run", "Ferry")
    assert sample()[:3] == before and len(sample()) == 6
    shown = tellers("project", "show", "Ferry").stdout
    assert "4 scenes, 16 phrases" in shown and "In consensus: 2 scenes, with 0 phrases to settle" in shown
    last = sample()[-1]["scene"]
    assert "before anyone had answered" in tellers("project", "drop-scene", "Ferry", "4", "--reason", "Short").stdout
    assert "was put back" in tellers("project", "add-scene", "Ferry", last, "--reason", "Long enough").stdout
    assert "answers are kept" in tellers("project", "remove-seat", "Ferry", "3").stdout
    (guidelines := tmp_path / "guidelines.md").write_text("Link every name.")
    assert "version 2" in tellers("project", "guidelines", "Ferry", guidelines).stdout


def test_a_scene_is_reopened(tellers):
    tellers("restore", FIXTURES / "stored/backup.zip")
    assert "no scene 9" in tellers("project", "reopen-scene", "Ferry", "9", status=1).stderr
    assert "Scene 1 is back" in tellers("project", "reopen-scene", "Ferry", "1").stdout
    assert "In consensus: 1 scene," in tellers("project", "show", "Ferry").stdout
    assert "already" in tellers("project", "reopen-scene", "Ferry", "1").stdout


def test_a_project_is_created_with_loosely_typed_choices(tellers, home):
    tellers("load", FIXTURES / "demo/debates")
    Installation(home).python("from annotator.site.models import User; User.objects.create_user('Olga')")
    days = tellers("project", "create", "Days", "--from", "2012-01-01", "--to", "2012-12-31", "--preview").stdout
    assert tellers("project", "create", "Year", "--from", "2012", "--to", "2012", "--owner", "olga").stdout.startswith(
        days
    )
    assert "owned by Olga" in tellers("project", "owners", "Year").stdout
    tellers("account", "disable", "Olga")
    assert "disabled" in tellers("project", "create", "Other", "--owner", "Olga", status=1).stderr
    assert "links in 12 debates" in tellers("explore", "link", "--system", "parties", "--kb", "").stdout
