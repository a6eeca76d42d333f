"""Brings the rows of version 0.1.0 up to date.

PostgreSQL cannot alter a table in the transaction that changed its rows, so the data has a migration of its own.
"""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from django.db import migrations

from linkers.file_system import read_only_uri


def mark_links_from_unrecorded_gold(apps: Any, schema_editor: Any) -> None:
    """A knowledge base of version 0.1.0 shows that it learned from gold, but not from which."""
    alias = schema_editor.connection.alias
    runs, links = (apps.get_model("corpus", name).objects.using(alias) for name in ("Run", "Link"))
    for kb in set(runs.exclude(kb="").values_list("kb", flat=True)):
        links.filter(run__kb=kb, system__in=_systems_with_gold(Path(kb))).update(learned="maybe")


def _systems_with_gold(kb: Path) -> list[str]:
    try:
        with closing(sqlite3.connect(read_only_uri(kb), uri=True)) as database:
            has_gold = database.execute("SELECT 1 FROM senses WHERE gold LIMIT 1").fetchone()
            has_anchors = database.execute("SELECT 1 FROM settings WHERE name = 'has_anchors' AND value").fetchone()
    except sqlite3.Error:  # the file is gone, and with it all that could be known
        return []
    return ["generalist", "phrases", *([] if has_anchors else ["prior", "context"])] if has_gold else []


def note_displaced_debates(apps: Any, schema_editor: Any) -> None:
    """Works out which load replaced each earlier version of a debate, so that undoing it brings that version back."""
    debates = apps.get_model("corpus", "Debate").objects.using(schema_editor.connection.alias)
    for row in list(debates.filter(is_current=False)):
        later = debates.filter(pk__gt=row.pk).order_by("pk")
        successor = later.filter(key=row.key).first()
        if not successor and row.report:
            successor = later.filter(report=row.report).exclude(rank=row.rank).first()
        if successor:
            debates.filter(pk=row.pk).update(displaced_by=successor.load_id)


class Migration(migrations.Migration):
    dependencies = [("corpus", "0002_tables")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (mark_links_from_unrecorded_gold, note_displaced_debates)
    ]
