"""Makes Django ready for a command."""

import datetime
import sys

import django
from django.core.management import call_command
from django.db import connections
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from annotator.site.backups import write_backup
from annotator.site.copying import explained, holds_data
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
        with explained("The database cannot be opened"):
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
