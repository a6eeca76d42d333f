import sqlite3
from contextlib import closing
from pathlib import Path

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def mark_links_from_unrecorded_gold(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A knowledge base of version 0.1.0 shows that it learned from gold, but not from which."""
    alias = schema_editor.connection.alias
    runs, links = (apps.get_model("corpus", name).objects.using(alias) for name in ("Run", "Link"))
    for kb in set(runs.exclude(kb="").values_list("kb", flat=True)):
        links.filter(run__kb=kb, system__in=_systems_with_gold(Path(kb))).update(learned="maybe")


def _systems_with_gold(kb: Path) -> list[str]:
    try:
        with closing(sqlite3.connect(f"{kb.resolve().as_uri()}?mode=ro&immutable=1", uri=True)) as database:
            has_gold = database.execute("SELECT 1 FROM senses WHERE gold LIMIT 1").fetchone()
            has_anchors = database.execute("SELECT 1 FROM settings WHERE name = 'has_anchors' AND value").fetchone()
    except sqlite3.Error:  # the file is gone, and with it all that could be known
        return []
    return ["generalist", "phrases", *([] if has_anchors else ["prior", "context"])] if has_gold else []


class Migration(migrations.Migration):
    dependencies = [("corpus", "0001_initial")]

    operations = [
        migrations.AddField("link", "learned", models.CharField(blank=True, db_default="", max_length=5)),
        migrations.RunPython(mark_links_from_unrecorded_gold, migrations.RunPython.noop),
    ]
