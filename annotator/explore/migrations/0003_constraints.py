"""Renames two models, whose tables keep their names, and adds the constraints of an index."""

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
    dependencies = [("explore", "0002_party_aliases_and_rules")]
    operations = [
        migrations.AlterModelTable("name", "explore_name"),
        migrations.AlterModelTable("part", "explore_part"),
        migrations.RenameModel("Name", "IndexedName"),
        migrations.RenameModel("Part", "IndexedDebate"),
        migrations.RunPython(delete_repeats, migrations.RunPython.noop),
        migrations.AddConstraint(
            "alias", models.UniqueConstraint(fields=["subject", "digest"], name="each_alias_once_a_subject")
        ),
        migrations.AddConstraint(
            "indexedname",
            models.UniqueConstraint(
                fields=["index", "text"], condition=models.Q(is_party=False), name="each_wording_once"
            ),
        ),
        migrations.AddConstraint(
            "surroundings", models.UniqueConstraint(fields=["part", "subject"], name="surroundings_once_a_subject")
        ),
    ]
