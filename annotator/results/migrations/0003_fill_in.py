"""Brings the rows of version 0.1.0 up to date.

PostgreSQL cannot alter a table in the transaction that changed its rows, so the data has a migration of its own.
"""

from typing import Any

from django.db import migrations

from benchmark.releases.changes import DOUBTFUL, summarise_changes, without_doubtful_changes
from benchmark.releases.file_names import GOLD, run_path


def correct_changes(apps: Any, schema_editor: Any) -> None:
    """Version 0.1.0 listed a change of an entity's type as a change of independent answers and of runs."""
    releases = apps.get_model("results", "Release").objects.using(schema_editor.connection.alias)
    for release in releases.filter(number__gt=1):
        if not any(map(DOUBTFUL.fullmatch, release.changes)):
            continue
        if previous := releases.filter(project=release.project_id, number=release.number - 1).first():
            release.changes = summarise_changes(_contents(previous), _contents(release)) or ["Only details differ"]
        else:
            release.changes = without_doubtful_changes(release.changes)
        release.save(update_fields=["changes"])


def _contents(release: Any) -> Any:
    from benchmark.releases.files import from_files  # slow to import, and seldom needed

    files = {run_path(file.system) if file.system else GOLD: bytes(file.content) for file in release.files.all()}
    return from_files(files | {document.path: bytes(document.content) for document in release.documents.all()})


class Migration(migrations.Migration):
    dependencies = [("results", "0002_tables")]

    operations = [migrations.RunPython(correct_changes, migrations.RunPython.noop)]
