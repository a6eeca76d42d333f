"""Samples of version 0.1.0 hold whole scenes, and their plans do not have the limits that were really used."""

from typing import Any

from django.db import migrations


def fill_in(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    for sampled in apps.get_model("rounds", "SampleScene").objects.using(database).select_related("scene__speaker"):
        scene = sampled.scene
        sampled.key, sampled.speaker, sampled.words = scene.key, scene.speaker.name, scene.words
        sampled.save()
        sampled.speeches.set(scene.speeches.values_list("pk", flat=True))
    for project in apps.get_model("rounds", "Project").objects.using(database).filter(is_imported=False):
        plan = project.sampling
        if project.is_demo:  # its scenes were picked, not drawn
            plan.clear()
        elif plan["whole_debates"]:
            plan.update(shortest=0, longest=None, strata="department" if plan["strata"] == "party" else plan["strata"])
        else:
            plan["longest"] = plan["longest"] or max(1_000, plan["words"] // 10)
        project.save()


class Migration(migrations.Migration):
    dependencies = [("rounds", "0002_pieces")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
