"""Version 0.1.0 did not note who saw results, so everyone who could have seen them counts as having done so."""

from typing import Any

from django.db import migrations
from django.db.models import Q


def fill_in(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    sights = apps.get_model("rounds", "Sight").objects.using(database)
    projects = apps.get_model("rounds", "Project").objects.using(database)
    for project in projects.filter(Q(first_revealed__isnull=False) | Q(is_imported=True)):
        team = {*project.owners.values_list("pk", flat=True), *project.seats.values_list("holders", flat=True)}
        for user in team - {None}:
            sights.create(user_id=user, project=project)


class Migration(migrations.Migration):
    dependencies = [("rounds", "0004_sights")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
