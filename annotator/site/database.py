"""Opens and upgrades the installation's database, and moves it from SQLite to PostgreSQL."""

import datetime
import sys
from collections.abc import Callable

import django
from django.core.management import call_command
from django.db import OperationalError, connections
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from annotator.site.backups import RESTORING, write_backup
from annotator.site.copying import copy_database, database_errors, holds_data, other_database
from annotator.site.database_url import database_at
from annotator.site.home import HOME
from linkers.errors import UserError

BACKUPS = HOME / "backups"
MOVED = HOME / "moved-to-postgresql"


def open_database() -> None:
    """Set Django up, and bring the tables up to date, after a backup if they hold anything."""
    django.setup()
    database = connections["default"]
    if database.vendor == "sqlite" and MOVED.exists():
        raise UserError(f"This installation has moved to PostgreSQL. Set DATABASE_URL, or read {MOVED}.")
    with FileLock(HOME / "migrate.lock"):
        if RESTORING.exists():
            raise UserError(f"A restore into {HOME} was cut short. Run `tellers restore` again.")
        with database_errors("The database cannot be opened"):
            executor = MigrationExecutor(database)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if holds_data(database):
                _back_up(len(executor.loader.applied_migrations))
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _back_up(migrations: int) -> None:
    # Named so that an upgrade that keeps failing halfway neither fills the disk nor replaces the backup before it.
    file = BACKUPS / f"before-upgrade-{datetime.date.today()}-{migrations}.zip"
    print(f"The tables need an upgrade. First a backup goes to {file}", file=sys.stderr, flush=True)
    BACKUPS.mkdir(exist_ok=True)
    write_backup(file, knowledge_bases=False)  # they are large, and no migration touches them


def move_to_postgresql(url: str, tell: Callable[[str], None]) -> int:
    """Returns the number of rows copied. The SQLite file stays, but `open_database` refuses it from now on."""
    source = connections["default"]
    if source.vendor != "sqlite":
        raise UserError("DATABASE_URL names PostgreSQL already. Unset it for the move, and set it afterwards.")
    settings = database_at(url, engines=("postgresql",))
    try:
        # The lock fails while another process has the file open. It lasts until exit, so no late answer is lost.
        for statement in ("PRAGMA busy_timeout=1000", "PRAGMA locking_mode=EXCLUSIVE", "BEGIN EXCLUSIVE", "COMMIT"):
            source.cursor().execute(statement)
    except OperationalError as error:
        raise UserError("Tellers is running. Stop the server and other commands before the move.") from error
    with database_errors("Nothing was moved"), other_database(settings) as target:
        rows = copy_database(source, target, tell)
    note = "The data went to PostgreSQL. Delete this file to use SQLite again, as it was at the move.\n"
    MOVED.write_text(note, "utf-8")
    return rows
