from typing import Any

from django.db import migrations, models


def note_pooled_runs(apps: Any, schema_editor: Any) -> None:
    """Version 0.1.0 kept no record. It pooled every run that had finished, unless that was only to be scored."""
    projects = apps.get_model("rounds", "Project").objects.using(schema_editor.connection.alias)
    for project in projects.filter(revision__gt=0):
        project.pooled_runs.set(project.runs.filter(status="finished").exclude(pk__in=project.unpooled_runs.all()))


class Migration(migrations.Migration):
    dependencies = [("rounds", "0006_scene_first_revealed")]
    operations = [
        migrations.AddField("project", "pooled_runs", models.ManyToManyField(related_name="+", to="corpus.run")),
        migrations.RunPython(note_pooled_runs, migrations.RunPython.noop),
    ]
