"""Makes Django ready for a command."""

import django
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from annotator.site.home import HOME


def open_database() -> None:
    """Set Django up, and bring the tables up to date."""
    django.setup()
    with FileLock(HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
