import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Load",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("done", models.PositiveIntegerField(default=0)),
                ("total", models.PositiveIntegerField(default=0)),
                ("message", models.TextField(blank=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("name", models.TextField()),
                ("paths", models.JSONField()),
                ("date", models.DateField(null=True)),
                ("language", models.CharField(blank=True, max_length=8)),
                ("is_demo", models.BooleanField(default=False)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Debate",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField()),
                ("digest", models.CharField(max_length=64)),
                ("is_current", models.BooleanField(default=True)),
                ("file", models.TextField()),
                ("title", models.TextField(blank=True)),
                ("date", models.DateField(db_index=True)),
                ("house", models.CharField(blank=True, max_length=5)),
                ("language", models.CharField(blank=True, max_length=8)),
                ("parliament", models.CharField(blank=True, max_length=8)),
                ("sitting", models.TextField(blank=True)),
                ("words", models.PositiveIntegerField()),
                (
                    "load",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="debates", to="corpus.load"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LoadedFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("name", models.TextField()),
                (
                    "outcome",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Damaged"),
                            (1, "Read with a warning"),
                            (2, "Stored"),
                            (3, "Unchanged"),
                            (4, "Skipped"),
                        ]
                    ),
                ),
                ("detail", models.TextField()),
                (
                    "load",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="corpus.load"
                    ),
                ),
            ],
            options={
                "ordering": ["outcome", "position"],
            },
        ),
        migrations.CreateModel(
            name="RegisterFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("digest", models.CharField(max_length=64, unique=True)),
                (
                    "load",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="register_files", to="corpus.load"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("done", models.PositiveIntegerField(default=0)),
                ("total", models.PositiveIntegerField(default=0)),
                ("message", models.TextField(blank=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("system", models.TextField()),
                ("version", models.TextField()),
                ("kb", models.TextField(blank=True)),
                ("register_files", models.ManyToManyField(related_name="+", to="corpus.registerfile")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Entity",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=32)),
                ("uri", models.TextField()),
                ("label", models.TextField(blank=True)),
                ("type", models.CharField(blank=True, max_length=12)),
                ("same_as", models.JSONField(default=list)),
                ("description", models.TextField(blank=True)),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="entities", to="corpus.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RunDebate",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_linked", models.BooleanField(default=False)),
                (
                    "debate",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="corpus.debate"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="steps", to="corpus.run"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="run",
            name="debates",
            field=models.ManyToManyField(related_name="runs", through="corpus.RunDebate", to="corpus.debate"),
        ),
        migrations.CreateModel(
            name="Speaker",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField(blank=True)),
                ("uri", models.TextField(blank=True)),
                ("role", models.CharField(blank=True, max_length=24)),
                ("party", models.TextField(blank=True)),
                ("portfolio", models.TextField(blank=True)),
                ("surname", models.TextField(blank=True)),
                ("address", models.TextField(blank=True)),
                ("same_as", models.JSONField(default=list)),
                ("is_attendee", models.BooleanField(default=False)),
                ("words", models.PositiveIntegerField(default=0)),
                (
                    "debate",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="speakers", to="corpus.debate"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Scene",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField()),
                ("position", models.PositiveIntegerField()),
                ("words", models.PositiveIntegerField()),
                (
                    "debate",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="scenes", to="corpus.debate"
                    ),
                ),
                (
                    "speaker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpus.speaker"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Speech",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField()),
                ("position", models.PositiveIntegerField()),
                ("text", models.TextField()),
                (
                    "debate",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="speeches", to="corpus.debate"
                    ),
                ),
                (
                    "scene",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="speeches", to="corpus.scene"
                    ),
                ),
                (
                    "speaker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="speeches", to="corpus.speaker"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                ("system", models.TextField()),
                ("score", models.FloatField(null=True)),
                ("reason", models.TextField(blank=True)),
                ("contenders", models.JSONField(default=list)),
                (
                    "entity",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="links", to="corpus.entity"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="corpus.run",
                    ),
                ),
                (
                    "speech",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="links",
                        to="corpus.speech",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Term",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uri", models.TextField()),
                ("name", models.TextField()),
                ("surname", models.TextField(blank=True)),
                ("role", models.CharField(blank=True, max_length=24)),
                ("house", models.CharField(blank=True, max_length=5)),
                ("party", models.TextField(blank=True)),
                ("portfolio", models.TextField(blank=True)),
                ("constituency", models.TextField(blank=True)),
                ("start", models.DateField(null=True)),
                ("end", models.DateField(null=True)),
                ("same_as", models.JSONField(default=list)),
                (
                    "file",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="terms", to="corpus.registerfile"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="debate",
            constraint=models.UniqueConstraint(fields=("key", "digest"), name="each_version_once"),
        ),
        migrations.AddConstraint(
            model_name="debate",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_current", True)), fields=("key",), name="one_current_version"
            ),
        ),
        migrations.AddConstraint(
            model_name="loadedfile",
            constraint=models.UniqueConstraint(fields=("load", "position"), name="each_file_once_a_load"),
        ),
        migrations.AddConstraint(
            model_name="entity",
            constraint=models.UniqueConstraint(fields=("run", "digest"), name="each_entity_once_a_run"),
        ),
        migrations.AddConstraint(
            model_name="rundebate",
            constraint=models.UniqueConstraint(fields=("run", "debate"), name="each_debate_once_a_run"),
        ),
        migrations.AddIndex(
            model_name="link",
            index=models.Index(fields=["run", "speech"], name="corpus_link_run_id_22ea21_idx"),
        ),
    ]
