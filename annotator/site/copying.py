"""Copies a database between SQLite and PostgreSQL, whichever migrations it has had."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.management.color import no_style
from django.db import Error, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from linkers.errors import UserError

ROWS_AT_ONCE = 500
_DJANGO_FILLS = {"django_migrations", "django_content_type", "auth_permission"}


@contextmanager
def other_database(settings: dict[str, Any]) -> Iterator[Database]:
    """A temporary connection to a second database."""
    alias = "other"
    connections.settings[alias] = connections.configure_settings({"default": settings})["default"]
    try:
        database = connections[alias]
    except ImproperlyConfigured as error:
        raise UserError('PostgreSQL needs the extra `postgresql`: pip install "tellers[postgresql]".') from error
    try:
        yield database
    finally:
        database.close()
        del connections[alias], connections.settings[alias]


def sqlite_settings(file: Path) -> dict[str, Any]:
    return {"ENGINE": "django.db.backends.sqlite3", "NAME": file}


@contextmanager
def database_errors(what: str) -> Iterator[None]:
    """Turn a database error into a one-line `UserError` that starts with `what`."""
    try:
        yield
    except Error as error:
        raise UserError(f"{what}: {str(error).strip().splitlines()[0]}") from error


def tables_of(database: Database) -> list[type[Model]]:
    """The models as the migrations that this database has had define them."""
    loader = MigrationLoader(database)
    replaced = {name for migration in loader.replacements.values() for name in migration.replaces}
    if unknown := loader.applied_migrations.keys() - loader.disk_migrations.keys() - replaced:
        raise UserError(f"The database is of a later version of Tellers ({'.'.join(min(unknown))}). Upgrade first.")
    state = loader.project_state([name for name in loader.applied_migrations if name in loader.graph.nodes])
    models: list[Any] = [MigrationRecorder.Migration, *state.apps.get_models(include_auto_created=True)]
    return [model for model in models if model._meta.managed and not model._meta.proxy]


def holds_data(database: Database) -> bool:
    """Whether it has any rows besides those that migrations create."""
    with database.cursor() as cursor:
        for name in set(database.introspection.table_names(cursor)) - _DJANGO_FILLS:
            cursor.execute(f"SELECT 1 FROM {database.ops.quote_name(name)} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


def copy_database(source: Database, target: Database, tell: Callable[[str], None] = lambda message: None) -> int:
    """Copy a snapshot, check it, and return the number of rows. On any failure the target stays as it was."""
    with transaction.atomic(source.alias):
        if source.vendor == "postgresql":
            source.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        tables = tables_of(source)
        # The editor is one transaction, and leaves indexes and foreign keys until the rows are in.
        with target.schema_editor() as editor:
            if holds_data(target):
                raise UserError(f"The database {target.settings_dict['NAME']} is not empty. Create a new one.")
            if MigrationRecorder(target).has_table():  # Tellers has been started on it
                for name in {table._meta.db_table for table in tables_of(target)}:
                    editor.execute(editor.sql_delete_table % {"table": editor.quote_name(name)})
            for table in tables:
                if not table._meta.auto_created:  # a many-to-many table is created with its model
                    editor.create_model(table)
            total = sum(_copy_table(table, source, target, tell) for table in tables)
            for statement in target.ops.sequence_reset_sql(no_style(), tables):
                editor.execute(statement, None)
    if target.vendor == "postgresql":
        target.cursor().execute("ANALYZE")  # or its first queries are planned for empty tables
    return total


def _copy_table(table: type[Model], source: Database, target: Database, tell: Callable[[str], None]) -> int:
    name, fields = table._meta.db_table, table._meta.concrete_fields
    rows, count, checksum = _rows(table, source), 0, 0
    with database_errors(f"The table {name} could not be copied"):
        while batch := list(islice(rows, ROWS_AT_ONCE)):
            values = [
                [
                    None if value is None and field.null else field.get_db_prep_value(value, target)
                    for field, value in zip(fields, row, strict=True)
                ]
                for row in batch
            ]
            insert_rows(target, table, [str(field.column) for field in fields], values)
            count += len(batch)
            checksum += sum(map(_checksum, batch))
    if checksum != sum(map(_checksum, _rows(table, target))):
        raise UserError(f"The copy of the table {name} differs from it, so nothing was copied.")
    if count:
        tell(f"{name}: {count:,}")
    return count


def _rows(table: type[Model], database: Database) -> Iterator[tuple[Any, ...]]:
    names = [field.attname for field in table._meta.concrete_fields]
    return table._base_manager.using(database.alias).order_by("pk").values_list(*names).iterator(ROWS_AT_ONCE)


def _checksum(row: tuple[Any, ...]) -> int:
    return hash(tuple(map(_frozen, row)))


def _frozen(value: Any) -> Hashable:
    """A hashable form that ignores the order of JSON keys, which PostgreSQL changes."""
    if isinstance(value, dict):
        return frozenset((key, _frozen(each)) for key, each in value.items())
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def insert_rows(database: Database, table: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert values that are ready for the database. `bulk_create` is far slower, and sets every "created" to now."""
    quote = database.ops.quote_name
    names, places = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
    with database.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {quote(table._meta.db_table)} ({names}) VALUES ({places})", list(rows))
