"""Backups, restoring and moving, through the real program, on SQLite and on a real PostgreSQL."""

import json
import shutil
import sqlite3
from contextlib import closing
from functools import partial
from zipfile import ZipFile

import pytest

from tests import postgresql
from tests.environment import FIXTURES, new_home
from tests.installation import Installation, shell
from tests.mishaps import kill_at
from tests.samples import DEBATE, VLOS
from tests.warm_start import run_command

FILL = """
from annotator.demo.setup import finish_demo, set_up_demo
set_up_demo(print)
finish_demo.call(*Project.objects.values_list("pk", flat=True))
"""
EVERY_ROW = """
import json
from django.apps import apps
models = apps.get_models(include_auto_created=True)
rows = {m._meta.db_table: sorted(m._base_manager.values_list(), key=lambda row: str(row[0])) for m in models}
print(json.dumps(rows, default=repr))
"""
# Each answer comes with a change to another table, so a backup of two moments would show.
ANNOTATE = """
import itertools, time
from django.db import transaction
answer = Answer.objects.first()
for number in itertools.count(1):
    with transaction.atomic():
        answer.pk, answer.key = None, f"added{number}"
        answer.save()
        Load.objects.update(done=number)
    if number == 1:
        print("saved", flush=True)
    time.sleep(0.005)
"""
ADDED = "print(Answer.objects.filter(key__startswith='added').count(), Load.objects.first().done)"
CONSTRAINTS = """
from django.db import connection as c
found = {t: c.introspection.get_constraints(c.cursor(), t).values() for t in c.introspection.table_names()}
kinds = ("columns", "primary_key", "unique", "foreign_key", "check", "index")
print(sorted({(t, *(str(each[kind]) for kind in kinds)) for t in found for each in found[t]}))
"""
FILES = ("systems/names.csv", "profiles/own.toml", "uploads/x/debate.xml", "knowledge-bases/own.kb")


@pytest.fixture(scope="module")
def new_postgresql():
    with postgresql.cluster() as new_database:
        yield new_database


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    """The demo, with its runs, answers and release, and a backup of it."""
    installation = Installation(new_home(tmp_path_factory.mktemp("filled")))
    installation.run("account", "list")
    installation.python(FILL)
    for name in (*FILES, "cache/reply"):
        (installation.home / name).parent.mkdir(parents=True, exist_ok=True)
        (installation.home / name).write_text(f"# {name}")
    installation.backup = tmp_path_factory.mktemp("backups") / "filled.zip"
    installation.run("backup", installation.backup)
    installation.rows = rows_of(installation)
    assert all(installation.rows[name] for name in ("rounds_answer", "corpus_link", "results_releasefile"))
    return installation


@pytest.fixture(params=["sqlite", "postgresql"])
def new_database(request):
    return request.getfixturevalue("new_postgresql") if request.param == "postgresql" else str


def restored(backup, home, database=""):
    installation = Installation(home, database)
    installation.run("restore", backup)
    return installation


def rows_of(installation):
    return json.loads(installation.python(EVERY_ROW).replace(str(installation.home), "HOME"))


def test_a_backup_restores_whole_in_another_folder(filled, tmp_path, new_database):
    first = restored(filled.backup, tmp_path / "first", new_database())
    first.run("backup", tmp_path / "again.zip")
    second = restored(tmp_path / "again.zip", tmp_path / "second")
    for installation in (first, second):
        assert rows_of(installation) == filled.rows
        for name in (*FILES, "secret-key", "demo.kb"):
            assert (installation.home / name).read_bytes() == (filled.home / name).read_bytes()
        assert (installation.home / "secret-key").stat().st_mode & 0o077 == 0
        assert not (installation.home / "cache/reply").exists()
        assert "Added 1 debate" in installation.run("load", DEBATE).stdout
    assert "HOME/demo.kb" in filled.rows["rounds_project"][0]
    with ZipFile(filled.backup) as archive:
        assert [name for name in archive.namelist() if name.endswith("demo.kb")] == ["demo.kb"]
    assert filled.backup.stat().st_mode & 0o077 == 0


def test_a_backup_is_of_one_moment_while_people_annotate(filled, tmp_path, new_database):
    busy = restored(filled.backup, tmp_path / "busy", new_database())
    with busy.running(*shell(ANNOTATE)) as annotator:
        assert annotator.stdout.readline() == "saved\n"
        busy.run("backup", tmp_path / "busy.zip")
        assert annotator.poll() is None
    answers, counted = restored(tmp_path / "busy.zip", tmp_path / "after").python(ADDED).split()
    assert 0 < int(answers) == int(counted) < int(busy.python(ADDED).split()[0])


def test_an_upgrade_begins_with_a_backup_that_restores(filled, tmp_path, new_database):
    old = restored(filled.backup, tmp_path / "old", new_database())
    old.run("django", "migrate", "sessions", "zero")
    assert "First a backup" in old.run("account", "list").stderr
    assert "backup" not in old.run("account", "list").stderr
    [backup] = (old.home / "backups").iterdir()
    before = restored(backup, tmp_path / "before")
    assert "[ ] 0001_initial" in before.run("django", "showmigrations", "sessions").stdout
    before.run("account", "list")
    assert rows_of(before) == filled.rows


def test_the_tables_of_0_1_0_are_upgraded_on_postgresql(tmp_path, new_postgresql):
    old = restored(FIXTURES / "stored-mid-round/backup.zip", tmp_path / "old", new_postgresql())
    shown = old.run("project", "show", "Days")
    assert "need an upgrade" in shown.stderr
    assert "Ada (4 phrases answered, 2 scenes submitted)" in shown.stdout


def test_a_restore_that_is_killed_once_the_rows_are_in_can_be_repeated(filled, tmp_path, new_database):
    args, log = ["restore", filled.backup], tmp_path / "log"
    clean, killed = (Installation(tmp_path / name, new_database()) for name in ("clean", "killed"))
    run_command(args, clean.environment, before=partial(kill_at, None, log))
    step = log.read_text().splitlines().index(f"os.remove {clean.home / 'unfinished-restore.json'}")
    assert run_command(args, killed.environment, before=partial(kill_at, step, log)).returncode < 0
    killed.run(*args)
    assert rows_of(killed) == filled.rows


def test_a_new_installation_needs_no_backup(home):
    Installation(home).run("account", "list")
    assert not (home / "backups").exists()


def test_nothing_is_overwritten(filled, tmp_path, new_postgresql):
    assert "holds an installation" in filled.run("restore", filled.backup, status=1).stderr
    assert "exists already" in filled.run("backup", filled.backup, status=1).stderr
    taken = restored(filled.backup, tmp_path / "taken", new_postgresql())
    late = Installation(tmp_path / "late", taken.database)
    assert "is not empty" in late.run("restore", filled.backup, status=1).stderr
    assert "is not empty" in filled.run("move", taken.database, status=1).stderr
    assert rows_of(taken) == rows_of(filled) == filled.rows
    restored(filled.backup, late.home)  # the refusal left nothing in the way


def test_each_knowledge_base_in_use_is_held_or_named(filled, tmp_path):
    source = restored(filled.backup, tmp_path / "source")
    for language in ("nl", "es"):  # neither is the one that the project was first given
        source.run(
            "kb", "build", FIXTURES / "demo/kb/anchors.tsv", "--language", language, "--out", tmp_path / language
        )
        pin = f"from annotator.corpus.kb_files import pin; row = pin({str(tmp_path / language)!r})"
        source.python(f"{pin}; Project.objects.first().knowledge_bases.add(row)")
    next(source.home.glob("knowledge-bases/kept/*/es")).unlink()  # as if it were on another disk

    def named(result):
        return [language for language in ("nl", "es") if str(tmp_path / language) in result.stderr]

    assert named(source.run("backup", tmp_path / "all.zip")) == ["es"]
    source.run("backup", tmp_path / "small.zip", "--no-knowledge-bases")
    for language in ("nl", "es"):
        (tmp_path / language).unlink()
    assert named(Installation(tmp_path / "all").run("restore", tmp_path / "all.zip")) == ["es"]
    assert named(Installation(tmp_path / "small").run("restore", tmp_path / "small.zip")) == ["nl", "es"]


def test_a_bad_backup_is_refused_and_leaves_nothing(filled, tmp_path):
    whole = filled.backup.read_bytes()
    middle = len(whole) // 2
    spoilt = {"empty": b"", "cut": whole[:middle], "changed": whole[:middle] + bytes(50) + whole[middle + 50 :]}
    for name, content in spoilt.items():
        (tmp_path / name).write_bytes(content)
    with ZipFile(tmp_path / "other", "w") as other:
        other.write(VLOS, "vlos.xml")
    with ZipFile(shutil.copy(filled.backup, tmp_path / "stray"), "a") as stray:
        stray.writestr("systems/../stray", "")
    new = Installation(tmp_path / "new")
    for name in (*spoilt, "other", "stray", "absent"):
        [line] = new.run("restore", tmp_path / name, status=1).stderr.splitlines()
        assert str(tmp_path / name) in line
    assert {path.name for path in new.home.iterdir()} <= {"migrate.lock"}


def test_a_backup_of_a_later_version_is_refused(filled, tmp_path):
    later = restored(filled.backup, tmp_path / "later")
    with closing(sqlite3.connect(later.home / "tellers.sqlite3")) as database, database:
        database.execute("insert into django_migrations (app, name, applied) values ('corpus', '9999', '2099-01-01')")
    later.python(f"from annotator.site.backups import *; write_backup(Path({str(tmp_path / 'later.zip')!r}))")
    assert "later version" in Installation(tmp_path / "new").run("restore", tmp_path / "later.zip", status=1).stderr


def test_moving_leaves_every_row_equal_and_room_for_more(filled, tmp_path, new_postgresql):
    before = restored(filled.backup, tmp_path / "home")
    after = Installation(before.home, new_postgresql())
    assert "Unset it" in after.run("move", after.database, status=1).stderr  # which has made empty tables there
    migrated = after.python(CONSTRAINTS)
    before.run("move", after.database)
    assert rows_of(after) == filled.rows
    assert after.python(CONSTRAINTS) == migrated
    assert "Added 1 debate" in after.run("load", DEBATE).stdout
    assert "moved to PostgreSQL" in before.run("load", DEBATE, status=1).stderr


def test_a_move_that_cannot_be_whole_changes_nothing(filled, tmp_path, new_postgresql):
    source, target = restored(filled.backup, tmp_path / "home"), new_postgresql()
    with source.running(*shell("import time; print(Load.objects.count(), flush=True); time.sleep(300)")) as server:
        server.stdout.readline()
        assert "Stop the server" in source.run("move", target, status=1).stderr
    assert "postgres://USER" in source.run("move", "tellers", status=1).stderr
    assert "does not exist" in source.run("move", target.replace("@/", "@/no-"), status=1).stderr
    source.python("Answer.objects.update(note='a\\0b')")
    assert "rounds_answer could not be copied" in source.run("move", target, status=1).stderr
    assert Installation(tmp_path / "other", target).python(CONSTRAINTS) == "[]"
    source.run("account", "list")
