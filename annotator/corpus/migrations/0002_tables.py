import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="link",
            name="learned",
            field=models.CharField(blank=True, db_default="", max_length=5),
        ),
        migrations.CreateModel(
            name="KnowledgeBaseFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("path", models.TextField()),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("language", models.CharField(blank=True, max_length=16)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="registerfile",
            name="replaced_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="replaces",
                to="corpus.registerfile",
            ),
        ),
        migrations.AddField(
            model_name="registerfile",
            name="source_digest",
            field=models.CharField(blank=True, default="", max_length=64),
        ),
        migrations.AddField(
            model_name="registerfile",
            name="withdraws",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="run",
            name="knowledge_bases",
            field=models.ManyToManyField(related_name="+", to="corpus.knowledgebasefile"),
        ),
        migrations.AlterModelOptions(
            name="loadedfile",
            options={
                "ordering": [
                    models.Case(models.When(outcome=7, then=0), default="outcome", output_field=models.IntegerField()),
                    "position",
                ]
            },
        ),
        migrations.AddField(
            model_name="load",
            name="columns",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="load",
            name="day_first",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="loadedfile",
            name="columns",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="loadedfile",
            name="day_first",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="loadedfile",
            name="table",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="loadedfile",
            name="unclear_date",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AlterField(
            model_name="loadedfile",
            name="outcome",
            field=models.PositiveSmallIntegerField(
                choices=[
                    (0, "Without a date"),
                    (1, "Damaged"),
                    (2, "Read with a warning"),
                    (3, "Stored"),
                    (4, "Unchanged"),
                    (5, "Superseded"),
                    (6, "Skipped"),
                    (7, "With a question"),
                ]
            ),
        ),
        migrations.AddField(
            model_name="term",
            name="gender",
            field=models.CharField(blank=True, default="", max_length=6),
        ),
        migrations.AddField(
            model_name="knowledgebasebuild",
            name="contact",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="debate",
            name="displaced_by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="displaced", to="corpus.load"
            ),
        ),
        migrations.AddField(
            model_name="load",
            name="is_undone",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="rundebate",
            name="speeches",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="rundebate",
            name="usage",
            field=models.JSONField(null=True),
        ),
        migrations.AlterField(
            model_name="definition",
            name="kind",
            field=models.CharField(
                choices=[
                    ("spotlight", "DBpedia Spotlight"),
                    ("nif", "NIF web service"),
                    ("rel", "REL"),
                    ("dictionary", "Table of names"),
                    ("output", "Another tool's output"),
                    ("llm", "Language model"),
                    ("plug-in", "Plug-in with settings"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="knowledgebasebuild",
            name="status",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("running", "Running"),
                    ("finished", "Finished"),
                    ("failed", "Failed"),
                    ("cancelled", "Cancelled"),
                    ("stopped", "Stopped"),
                ],
                default="waiting",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="load",
            name="status",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("running", "Running"),
                    ("finished", "Finished"),
                    ("failed", "Failed"),
                    ("cancelled", "Cancelled"),
                    ("stopped", "Stopped"),
                ],
                default="waiting",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="run",
            name="status",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("running", "Running"),
                    ("finished", "Finished"),
                    ("failed", "Failed"),
                    ("cancelled", "Cancelled"),
                    ("stopped", "Stopped"),
                ],
                default="waiting",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="load",
            name="encoding",
            field=models.CharField(blank=True, default="", max_length=8),
        ),
        migrations.AddField(
            model_name="loadedfile",
            name="encoding",
            field=models.CharField(blank=True, default="", max_length=8),
        ),
        migrations.AddField(
            model_name="loadedfile",
            name="readings",
            field=models.JSONField(null=True),
        ),
    ]
