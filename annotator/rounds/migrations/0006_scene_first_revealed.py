from typing import Any

from django.db import migrations, models
from django.utils import timezone


def date_revealed_scenes(apps: Any, schema_editor: Any) -> None:
    """Version 0.1.0 kept only the project's moment. A scene that opened after it gets the latest that it can have."""
    scenes = apps.get_model("rounds", "SampleScene").objects.using(schema_editor.connection.alias)
    for scene in scenes.filter(project__first_revealed__isnull=False).select_related("project"):
        first = scene.project.first_revealed
        answers = scene.answers.filter(refusal="")
        early = answers.filter(step="independent", created__lte=first)
        seats = set(scene.submissions.values_list("seat", flat=True))
        answered = set(early.values_list("seat", "speech", "start", "end"))
        phrases = scene.phrases.filter(revision__lte=early.aggregate(last=models.Max("revision"))["last"] or 0)
        asked = {(seat, *place) for place in phrases.values_list("speech", "start", "end") for seat in seats}
        spoken = answers.exclude(step="independent").aggregate(first=models.Min("created"))["first"]
        if not scene.frozen_revision and not scene.submissions.filter(revision=0).exists() and not spoken:
            continue
        scene.first_revealed = first if asked and asked <= answered else spoken or timezone.now()
        scene.save(update_fields=["first_revealed"])


class Migration(migrations.Migration):
    dependencies = [("rounds", "0005_earlier_sights")]
    operations = [
        migrations.AddField("samplescene", "first_revealed", models.DateTimeField(null=True)),
        migrations.RunPython(date_revealed_scenes, migrations.RunPython.noop),
    ]
