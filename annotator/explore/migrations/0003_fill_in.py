"""Brings the rows of version 0.1.0 up to date.

PostgreSQL cannot alter a table in the transaction that changed its rows, so the data has a migration of its own.
"""

from typing import Any

from django.db import migrations, models


def delete_repeats(apps: Any, schema_editor: Any) -> None:
    """A repeated alias says nothing new. An index with any other repeat is built again when it is next opened."""
    for name, index, fields, condition in [
        ("Alias", "", ("subject", "digest"), {}),
        ("IndexedName", "index", ("index", "text"), {"is_party": False}),
        ("Surroundings", "part__index", ("part", "subject"), {}),
    ]:
        database = schema_editor.connection.alias
        rows = apps.get_model("explore", name).objects.using(database).filter(**condition)
        repeats = rows.exclude(pk__in=rows.values(*fields).annotate(first=models.Min("pk")).values("first"))
        if index:
            apps.get_model("explore", "Index").objects.using(database).filter(pk__in=repeats.values(index)).update(
                rules=0
            )
        repeats.delete()


class Migration(migrations.Migration):
    dependencies = [("explore", "0002_tables")]

    operations = [migrations.RunPython(delete_repeats, migrations.RunPython.noop)]
