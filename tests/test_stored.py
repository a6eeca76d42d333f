"""What users stored with an earlier version opens whole in this one."""

import json
import sqlite3
import zipfile
from contextlib import closing

import pytest

from linkers.generalist.kb.store import KnowledgeBase
from tests.environment import FIXTURES
from tests.installation import Installation

STORED = FIXTURES / "stored"
MID_ROUND = FIXTURES / "stored-mid-round/backup.zip"
CHECKSUM = "97ab5516765111682e7a67b2673a9e13d6b1a5b2c800e4f9ca3cf4e01892e7f1"
COUNTS = {"members": (3, 0, 4), "parties": (4, 1, 3)}
STORED_2 = FIXTURES / "stored-0.2.0"
CHECKSUM_2 = "afd9bab1b5b2eca02fd75f82f4b39612a410070e1a89853b35963fcdeeeaec6d"
COUNTS_2 = {"members": (13, 0, 33), "names": (17, 13, 29), "parties": (10, 15, 36)}


def counts_in(folder, tellers):
    scored = tellers("score", folder / "gold.jsonl", *sorted(folder.glob("runs/*.jsonl")), "--json")
    return {run["name"]: (run["tp"], run["fp"], run["fn"]) for run in json.loads(scored.stdout)["runs"]}


def test_a_stored_database_keeps_its_answers_its_release_and_its_explorer(tellers, home, tmp_path):
    tellers("restore", STORED / "backup.zip")
    shown = tellers("project", "show", "Ferry").stdout
    assert "In consensus: 2 scenes, with 0 phrases to settle" in shown
    assert "Ada (8 phrases answered" in shown
    with closing(sqlite3.connect(home / "tellers.sqlite3")) as database:
        assert database.execute("SELECT count(*) FROM rounds_answer").fetchone() == (18,)
        assert database.execute("SELECT checksum FROM results_release").fetchall() == [(CHECKSUM,)]
        assert database.execute("SELECT number, speaker, words FROM rounds_samplescene ORDER BY 1").fetchall() == [
            (1, "Nora Tidewell", 37),
            (2, "Rufus Penhallow", 13),
        ]
        assert database.execute("SELECT count(*) FROM rounds_samplescene_speeches").fetchone() == (3,)
        seen_by = database.execute("SELECT username FROM rounds_sight JOIN site_user ON user_id = site_user.id")
        assert {("Ada",), ("Ben",)} <= set(seen_by), "they may have seen its results"
        [(sampling,)] = database.execute("SELECT sampling FROM rounds_project")
        assert json.loads(sampling)["longest"] == 2500
    tellers("export", "Ferry", "--release", "1", "--out", tmp_path / "stored")
    assert counts_in(tmp_path / "stored", tellers) == COUNTS
    assert "Daylight" in tellers("explore", "find", "daylight").stdout

    changes = [line for line in tellers("release", "Ferry").stdout.splitlines() if line.startswith("Since")]
    assert changes == ["Since release 1: 2 phrases on which the bare name is now right too"], "all else is the same"


def test_a_stored_project_is_refreshed_and_keeps_its_answers_and_its_release(tellers, home):
    tellers("restore", STORED / "backup.zip")
    tellers("resource", "add-term", "--uri", "urn:test:norway", "--name", "Norway", "--role", "party")
    assert (
        "It reopens 1 phrase in 1 scene." in tellers("project", "refresh", "Ferry", "--kb", STORED / "places.kb").stdout
    )
    with closing(sqlite3.connect(home / "tellers.sqlite3")) as database:
        assert database.execute("SELECT count(*) FROM rounds_answer").fetchone() == (18,)
        assert database.execute("SELECT checksum FROM results_release").fetchall() == [(CHECKSUM,)]


def test_a_stored_project_in_mid_round_can_be_changed_in_every_way_and_finished(tellers, home):
    def stored():
        with closing(sqlite3.connect(home / "tellers.sqlite3")) as database:
            answers = "SELECT key, seat_id, speech_id, start, end, verdict, entities FROM rounds_answer ORDER BY id"
            checksums = "SELECT checksum FROM results_release ORDER BY id"
            return database.execute(answers).fetchall()[:8], database.execute(checksums).fetchone()

    with zipfile.ZipFile(MID_ROUND) as archive:
        archive.extractall(home, ["tellers.sqlite3", "secret-key"])  # the data folder, as that version left it
    before = stored()
    shown = tellers("project", "show", "Days").stdout
    assert "In consensus: 1 scene" in shown
    Installation(home).python("from tests.random_study import play; play(seed=0)")
    assert stored() == before and len(before[0]) == 8


def test_a_corrected_study_of_version_0_2_keeps_every_row_and_gives_the_same_gold(tellers, home, tmp_path):
    def row_counts(file):
        with closing(sqlite3.connect(file)) as database:
            tables = database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
            ours = [name for (name,) in tables if name.startswith(("corpus_", "rounds_", "results_", "explore_"))]
            return {name: database.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in ours}

    with zipfile.ZipFile(STORED_2 / "backup.zip") as archive:
        before = row_counts(archive.extract("tellers.sqlite3", tmp_path))
    tellers("restore", STORED_2 / "backup.zip")
    assert "In consensus: 9 scenes, with 0 phrases to settle" in tellers("project", "show", "Days").stdout
    assert before.items() <= row_counts(home / "tellers.sqlite3").items() and before["results_release"] == 2
    assert "32\tDaylight" in tellers("explore", "find", "daylight").stdout

    tellers("release", "Days")
    for number, wanted in [("2", ["--release", "2"]), ("latest", [])]:
        tellers("export", "Days", *wanted, "--out", tmp_path / number)
    assert counts_in(tmp_path / "2", tellers) == COUNTS_2
    assert (tmp_path / "latest/gold.jsonl").read_bytes() == (tmp_path / "2/gold.jsonl").read_bytes()


@pytest.mark.parametrize("folder, counts, checksum", [(STORED, COUNTS, CHECKSUM), (STORED_2, COUNTS_2, CHECKSUM_2)])
def test_a_stored_release_scores_the_same_and_imports_whole(tellers, tmp_path, folder, counts, checksum):
    with zipfile.ZipFile(folder / "release.zip") as archive:
        archive.extractall(tmp_path / "unpacked")
    assert counts_in(next((tmp_path / "unpacked").rglob("gold.jsonl")).parent, tellers) == counts
    assert checksum in tellers("import", folder / "release.zip", "--name", "Ferry").stdout


@pytest.mark.parametrize("folder, found", [(STORED, ["Rotterdam"]), (STORED_2, ["Rotterdam", "Port of Rotterdam"])])
def test_a_stored_knowledge_base_opens(folder, found):
    assert [entity.label for entity in KnowledgeBase(folder / "places.kb").search("rotterdam")] == found
