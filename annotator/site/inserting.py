"""Adds many rows at once."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.models import Model


def insert_rows(database: Database, table: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """The values are as the database takes them. `bulk_create` is far slower, and sets every "created" to now."""
    quote = database.ops.quote_name
    names, places = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
    with database.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {quote(table._meta.db_table)} ({names}) VALUES ({places})", list(rows))
