"""Works out which load replaced each earlier version of a debate, so that undoing it brings that version back."""

from typing import Any

from django.db import migrations


def note_displaced_debates(apps: Any, schema_editor: Any) -> None:
    debates = apps.get_model("corpus", "Debate").objects.using(schema_editor.connection.alias)
    for row in list(debates.filter(is_current=False)):
        later = debates.filter(pk__gt=row.pk).order_by("pk")
        successor = later.filter(key=row.key).first()
        if not successor and row.report:
            successor = later.filter(report=row.report).exclude(rank=row.rank).first()
        if successor:
            debates.filter(pk=row.pk).update(displaced_by=successor.load_id)


class Migration(migrations.Migration):
    dependencies = [("corpus", "0008_undoing_loads")]

    operations = [migrations.RunPython(note_displaced_debates, migrations.RunPython.noop)]
