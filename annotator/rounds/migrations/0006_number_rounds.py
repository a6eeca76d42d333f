"""Works out the rounds of existing projects, and which guidelines their annotators know."""

from typing import Any

from django.db import migrations


def number_rounds(apps: Any, schema_editor: Any) -> None:
    """Only the first opening of consensus was recorded, so all scenes that opened after it form a second round."""
    projects = apps.get_model("rounds", "Project").objects.using(schema_editor.connection.alias)
    for project in projects.filter(first_revealed__isnull=False):
        revealed = project.scenes.filter(first_revealed__isnull=False)
        later = revealed.filter(first_revealed__gt=project.first_revealed, answers__isnull=False)
        has_open_scenes = project.scenes.filter(first_revealed=None).exists()
        revealed.update(round=1, is_pilot=has_open_scenes or later.exists())
        revealed.filter(pk__in=later.values("pk")).update(round=2, is_pilot=has_open_scenes)


def note_guidelines_read(apps: Any, schema_editor: Any) -> None:
    """An annotator knows the version under which they last answered."""
    for seat in apps.get_model("rounds", "Seat").objects.using(schema_editor.connection.alias).exclude(user=None):
        versions = seat.project.guidelines.order_by("version")
        if last := seat.answers.order_by("pk").last():
            versions = versions.filter(created__lte=last.created)
        seat.guidelines_read = versions.values_list("version", flat=True).last() or 0
        seat.save(update_fields=["guidelines_read"])


class Migration(migrations.Migration):
    dependencies = [("rounds", "0005_sample_changes_and_rounds")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop) for step in (number_rounds, note_guidelines_read)
    ]
