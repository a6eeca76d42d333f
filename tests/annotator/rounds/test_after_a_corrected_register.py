"""What the pages offer once a register has given someone another URI."""

import pytest

from annotator.corpus.loading import create_load, perform_load
from annotator.rounds import refreshing
from annotator.rounds.corpus_removal import describe_undoing
from tests.ferry_debate import DAYLIGHT, REGISTER

CORRECTED = "urn:test:daylight"
SHARED = "urn:test:party-7"


def load_register(folder, uri, same_as=""):
    row = f"{DAYLIGHT},Daylight,,party,,,,,,,"
    (file := folder / REGISTER.name).write_text(REGISTER.read_text().replace(row, row.replace(DAYLIGHT, uri) + same_as))
    perform_load(load := create_load([file], "Corrected"))
    load.refresh_from_db()
    return load


def refresh(project):
    project.refresh_from_db()
    refreshing.perform_refresh(prepared := refreshing.prepare_refresh(project, refreshing.RefreshChoice(), None))
    refreshing.apply_refresh(prepared)


@pytest.mark.parametrize(("same_as", "uri", "leads"), [(SHARED, CORRECTED, True), ("", DAYLIGHT, False)])
def test_an_earlier_choice_does_not_put_the_old_uri_first(project, ada, tmp_path, same_as, uri, leads):
    if same_as:
        load_register(tmp_path, DAYLIGHT, same_as)
        refresh(project)
    ada.answer("Daylight", DAYLIGHT)
    load_register(tmp_path, CORRECTED, same_as)
    refresh(project)
    assert ada.state(2)["earlier"] == [{"text": "Daylight", "uri": uri, "leads": leads}]


def test_only_the_owner_is_told_of_a_register_that_waits(project, owner, ada, tmp_path):
    notice = "does not use register.csv yet"
    assert notice not in owner.get("project").text
    load = load_register(tmp_path, CORRECTED)
    assert describe_undoing(load).startswith("This removes the 1 register file that")
    assert notice in owner.get("project").text
    assert notice not in ada.get("project").text
    refresh(project)
    assert notice not in owner.get("project").text
