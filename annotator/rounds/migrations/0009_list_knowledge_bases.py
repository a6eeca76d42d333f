"""Lists the knowledge base of each existing project and run. Its content was not recorded, so it has no digest."""

from typing import Any

from django.db import migrations


def list_knowledge_bases(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    files = apps.get_model("corpus", "KnowledgeBaseFile").objects.using(alias)
    for model in (apps.get_model("corpus", "Run"), apps.get_model("rounds", "Project")):
        for user in model.objects.using(alias).exclude(kb=""):
            user.knowledge_bases.add(files.get_or_create(path=user.kb)[0])


class Migration(migrations.Migration):
    dependencies = [("rounds", "0008_resources")]

    operations = [migrations.RunPython(list_knowledge_bases, migrations.RunPython.noop)]
