"""Each long command is killed at seeded points and repeated, and must leave what an undisturbed one does.

TELLERS_KILLS sets the number of points for each command. A large number tries them all.
"""

import os
import random
import re
import shutil
import signal
import sqlite3
import tempfile
from contextlib import closing
from functools import partial
from zipfile import ZipFile

import pytest

from linkers.errors import UserError
from linkers.generalist.spacy_models import find_model
from tests.environment import FIXTURES, MODELS, new_home, require
from tests.installation import DATABASE, Installation, give_empty_database, shell
from tests.mishaps import kill_at, limit_files_to
from tests.stand_ins import StandInWikimedia, serving
from tests.warm_start import run_command

KILLS = int(os.environ.get("TELLERS_KILLS", "3"))
DEMO = FIXTURES / "demo"
DEBATES = sorted((DEMO / "debates").iterdir())[:4]
# Without ids and times, which may differ.
CONTENTS = [
    "select key, digest, is_current from corpus_debate",
    "select count(*) from corpus_speech",
    "select digest, name, replaced_by_id is null from corpus_registerfile",
    'select uri, name, role, party, start, "end" from corpus_term',
    "select system, status, done, total, message from corpus_run",
    """select run.system, speech.key, start, "end", uri from corpus_link link
    join corpus_run run on run.id = link.run_id
    join corpus_speech speech on speech.id = speech_id left join corpus_entity entity on entity.id = entity_id""",
    'select speech_id, start, "end", candidates from rounds_phrase',
    "select name, is_linking from rounds_project",
    "select count(*) from rounds_project_register_files",
    "select status, applied is null from rounds_refresh",
    "select status, done, total from explore_index",
    "select uri, label from explore_subject",
    "select length(mentions) from explore_part",
    "select number, scenes, linked_phrases from results_release",
    "select count(*) from corpus_load where status != 'finished'",
]
GOLD = (
    '{"id": "s1", "text": "Oxmoor is wet.", "links": [{"start": 0, "end": 6, "uri": "https://example.org/Oxmoor"}]}\n'
)
NAMES = '{"id": "s1", "text": "Wij waren in Zeewijk.", "links": []}\n'
# Each starts from the state that an earlier one leaves. They run in a folder that holds `home` and `out`.
COMMANDS = {
    "load": ("empty", ["load", *DEBATES]),
    "run": ("project", ["run", "Study"]),
    "refresh": ("corrected", ["project", "refresh", "Study"]),
    "explore": ("load", ["explore", "link"]),
    "backup": ("run", ["backup", "out/backup.zip"]),
    "restore": ("lost", ["restore", "out/backup.zip"]),
    "kb": ("empty", ["kb", "build", DEMO / "kb/anchors.tsv", "--language", "en", "--out", "out/en.kb"]),
    "lookup": ("empty", ["kb", "lookup", "out/names.jsonl", "--language", "nl", "--out", "out/nl.kb"]),
    "import": ("empty", ["import", "out/gold.jsonl", "--name", "Other"]),
    "export": ("import", ["export", "Other", "--out", "out/release"]),
    "release": ("import", ["release", "Other", "--author=Ada Quill"]),
}
PREPARATIONS = {
    "project": ("load", ["project", "create", "Study", "--words=900", "--system=members", "--system=parties"]),
    "corrected": ("run", ["load", DEMO / "register.csv"]),
}


def tellers(folder, args, before=None):
    result = run_command(args, Installation(folder / "home").environment, folder, before)
    assert "Traceback" not in result.stderr
    return result


class States(dict):
    """By name, the folder as an undisturbed command leaves it."""

    def __init__(self, root):
        self.root = root

    def __missing__(self, name):
        folder = self[name] = self.root / name
        if name == "empty":
            (folder / "out").mkdir(parents=True)
            (folder / "out/gold.jsonl").write_text(GOLD)
            (folder / "out/names.jsonl").write_text(NAMES)
            give_empty_database(new_home(folder / "home"))
            (folder / "home/profiles").mkdir()
            (folder / "home/profiles/notes.txt").write_text("A file of the user's.")
        elif name == "lost":
            shutil.copytree(self["backup"] / "out", folder / "out")
        else:
            if name == "lookup":  # or the download would count among its steps
                try:
                    find_model("nl", MODELS, print)
                except UserError as error:
                    require(False, f"spaCy's model: {error}")
            start, args = (COMMANDS | PREPARATIONS)[name]
            result = tellers(self.copy(start, folder), args, partial(kill_at, None, self.root / f"{name}.log"))
            assert result.returncode == 0, result.stderr
        return folder

    def copy(self, name, folder):
        return shutil.copytree(self[name], folder, symlinks=True)

    def steps(self, name):
        return self[name] and (self.root / f"{name}.log").read_text().splitlines()


@pytest.fixture(scope="module")
def states(tmp_path_factory):
    with serving(StandInWikimedia()) as wiki, pytest.MonkeyPatch.context() as patch:
        patch.setenv("TELLERS_WIKIPEDIA_URL", wiki.url)
        patch.setenv("TELLERS_WIKIDATA_URL", wiki.url)
        yield States(tmp_path_factory.mktemp("states"))


def rows(database, *queries):
    with closing(sqlite3.connect(database)) as connection:
        return [sorted(connection.execute(query), key=repr) for query in queries]


def files(folder):
    paths = (path for path in folder.rglob("*") if not path.name.endswith((".lock", "-wal", "-shm")))
    found = {str(path.relative_to(folder)): path for path in paths if path.name != "locks"}
    # An empty scratch folder may stay in the cache, which processes share.
    return {name: path for name, path in found.items() if not re.fullmatch(r"home/cache/\.draft-\w+(/\.in-use)?", name)}


def contents(folder):
    found = {"rows": rows(folder / "home" / DATABASE, *CONTENTS), "files": sorted(files(folder))}
    found["release"] = {
        name: path.read_bytes() for name, path in files(folder / "out/release").items() if path.is_file()
    }
    found["kb"] = [kb.read_bytes() for kb in folder.glob("out/*.kb")]
    if (backup := folder / "out/backup.zip").exists():
        with ZipFile(backup) as archive:
            unpacked = archive.extract(DATABASE, f"{folder}-unpacked")
            found["backup"] = archive.namelist(), rows(unpacked, "pragma integrity_check", *CONTENTS)
    return found


@pytest.mark.parametrize("name", COMMANDS)
def test_a_killed_command_that_is_repeated_ends_like_a_clean_one(name, states, tmp_path):
    start, args = COMMANDS[name]
    steps, expected = states.steps(name), contents(states[name])
    count, chance = min(KILLS, len(steps)), random.Random(name)
    for part in range(count):  # a point in each part of the command
        step = chance.randrange(part * len(steps) // count, (part + 1) * len(steps) // count)
        folder = states.copy(start, tmp_path / str(step))
        assert tellers(folder, args, partial(kill_at, step, tmp_path / "log")).returncode == -signal.SIGKILL
        if name == "backup":
            hidden = [path for name, path in files(folder).items() if "/." in name and path.is_file()]
            assert not any(path.stat().st_size for path in hidden), steps[step]
        again = tellers(folder, args)
        assert again.returncode == 0 or "already" in again.stderr, (steps[step], again.stderr)  # it had got to its end
        assert contents(folder) == expected, (step, steps[step])


def test_a_killed_look_up_leaves_no_draft_of_a_reply(states, tmp_path):
    step = next(at for at, what in enumerate(states.steps("lookup")) if re.match(r"os.rename .*/cache/", what))
    folder, args = states.copy("empty", tmp_path / "killed"), COMMANDS["lookup"][1]
    tellers(folder, args, partial(kill_at, step, tmp_path / "log"))
    assert any("/.draft-" in name for name in files(folder))
    assert tellers(folder, args).returncode == 0
    assert contents(folder) == contents(states["lookup"])


def killed_load(states, tmp_path):
    """One that has stored three of its four files."""
    step = [at for at, what in enumerate(states.steps("load")) if what.startswith("UPDATE")][4]
    folder = states.copy("empty", tmp_path / "killed")
    tellers(folder, COMMANDS["load"][1], partial(kill_at, step, tmp_path / "log"))
    assert rows(folder / "home" / DATABASE, "select count(*) from corpus_debate") == [[(3,)]]
    return folder


def test_a_killed_load_shows_as_stopped_and_another_load_adds_its_speakers(states, tmp_path):
    folder = killed_load(states, tmp_path)
    assert tellers(folder, ["jobs"]).stdout.startswith("load-1\tstopped\t2/4\t")
    tellers(folder, ["load", *DEBATES, DEMO / "register.csv"])
    seen = "select distinct uri, term.name from corpus_term term join corpus_registerfile file on file.id = file_id"
    found, expected = (
        rows(each / "home" / DATABASE, f"{seen} where is_from_debates") for each in (folder, states["load"])
    )
    assert found == expected


def use_temporary_folder(folder, step, log):
    tempfile.tempdir = str(folder)
    kill_at(step, log)


def test_what_a_killed_load_unpacked_is_removed_by_the_next(states, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    with ZipFile(archive := tmp_path / "debates.zip", "w") as packed:
        packed.write(DEBATES[0], DEBATES[0].name)

    def load(name, step=None):
        before = partial(use_temporary_folder, temporary, step, tmp_path / "log")
        return tellers(states.copy("empty", tmp_path / name), ["load", archive], before).returncode

    assert load("clean") == 0
    steps = (tmp_path / "log").read_text().splitlines()
    unpacked = next(at for at, what in enumerate(steps) if what.startswith("open") and what.endswith(DEBATES[0].name))
    assert load("killed", unpacked + 1) == -signal.SIGKILL and list(temporary.rglob(DEBATES[0].name))
    assert load("again") == 0 and not list(temporary.iterdir())


def test_half_a_restore_is_not_taken_for_an_installation(states, tmp_path):
    step = next(at for at, what in enumerate(states.steps("restore")) if what.startswith("os.chmod"))
    folder = states.copy("lost", tmp_path / "killed")
    tellers(folder, COMMANDS["restore"][1], partial(kill_at, step, tmp_path / "log"))
    assert "Run `tellers restore` again" in tellers(folder, ["account", "list"]).stderr
    assert tellers(folder, COMMANDS["restore"][1]).returncode == 0
    assert contents(folder) == contents(states["restore"])


@pytest.mark.parametrize(("name", "size"), [("load", 150_000), ("backup", 40_000), ("restore", 40_000)])
def test_a_full_disk_gives_a_message_and_the_command_can_be_repeated(name, size, states, tmp_path):
    start, args = COMMANDS[name]
    folder = states.copy(start, tmp_path / "full")
    result = tellers(folder, args, partial(limit_files_to, size))
    assert result.returncode == 1 and result.stderr.splitlines()[-1].startswith("tellers: ")
    assert "disk" in result.stderr or "File too large" in result.stderr
    assert tellers(folder, args).returncode == 0
    assert contents(folder) == contents(states[name])


SLOW_JOB = """
import time
from contextlib import nullcontext
from django.db import transaction
from annotator.corpus import jobs
jobs.GRACE_SECONDS = 0.1
with jobs.exit_when_cancelled(), {}, jobs.performing(load := Load.objects.create(paths=[])):
    {}
"""


def test_a_process_ends_in_a_cancelled_job_but_not_in_one_that_is_uncommitted(home):
    give_empty_database(home)
    Installation(home).run(*shell(SLOW_JOB.format("transaction.atomic()", "time.sleep(1)")))
    stuck = SLOW_JOB.format("nullcontext()", "jobs.cancel(load); time.sleep(60)")
    assert "was cancelled" in Installation(home).run(*shell(stuck), status=75).stderr
