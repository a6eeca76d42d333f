"""Moves an installation's database from SQLite to PostgreSQL."""

from collections.abc import Callable

import environ
from django.db import OperationalError, connections

from annotator.site.copying import copy_database, explained, other_database
from annotator.site.database import MOVED
from linkers.errors import UserError


def move_to_postgresql(url: str, tell: Callable[[str], None]) -> int:
    """The number of rows. The SQLite file is left as it is, and marked, so that nobody goes on working in it."""
    source = connections["default"]
    if source.vendor != "sqlite":
        raise UserError("DATABASE_URL names PostgreSQL already. Unset it for the move, and set it afterwards.")
    try:
        settings = environ.Env.db_url_config(url) if url.startswith(("postgres://", "postgresql://")) else {}
    except ValueError:
        settings = {}
    if not settings.get("NAME"):
        raise UserError("Give the database as postgres://USER:PASSWORD@HOST/NAME.")
    try:
        # Refused while another process has the file open, and held until this one ends: no answer can come too late.
        for statement in ("PRAGMA busy_timeout=1000", "PRAGMA locking_mode=EXCLUSIVE", "BEGIN EXCLUSIVE", "COMMIT"):
            source.cursor().execute(statement)
    except OperationalError as error:
        raise UserError("Tellers is running. Stop the server and other commands before the move.") from error
    with explained("Nothing was moved"), other_database(settings) as target:
        rows = copy_database(source, target, tell)
    MOVED.write_text("The data went to PostgreSQL. Delete this file to use SQLite again, as it was at the move.\n")
    return rows
