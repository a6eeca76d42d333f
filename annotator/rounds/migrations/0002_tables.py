import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0002_tables"),
        ("rounds", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="samplescene",
            name="speeches",
            field=models.ManyToManyField(related_name="samples", to="corpus.speech"),
        ),
        migrations.AddField(
            model_name="samplescene",
            name="key",
            field=models.TextField(default=""),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="samplescene",
            name="speaker",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="samplescene",
            name="words",
            field=models.PositiveIntegerField(default=0),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="samplescene",
            name="first_revealed",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="project",
            name="pooled_runs",
            field=models.ManyToManyField(related_name="+", to="corpus.run"),
        ),
        migrations.AddField(
            model_name="project",
            name="in_pairs",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="samplescene",
            name="assigned",
            field=models.ManyToManyField(related_name="+", to="rounds.seat"),
        ),
        migrations.AddField(
            model_name="samplescene",
            name="is_dropped",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="samplescene",
            name="is_pilot",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="samplescene",
            name="round",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="seat",
            name="added",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="seat",
            name="guidelines_read",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.CreateModel(
            name="SampleChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("record", models.JSONField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sample_changes", to="rounds.project"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="SamplingFrame",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("debates", models.JSONField()),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="frame", to="rounds.project"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="project",
            name="knowledge_bases",
            field=models.ManyToManyField(related_name="+", to="corpus.knowledgebasefile"),
        ),
        migrations.CreateModel(
            name="IdentityCorrection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=12)),
                ("entity", models.JSONField()),
                ("other", models.JSONField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="identity_corrections",
                        to="rounds.project",
                    ),
                ),
                (
                    "undoes",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="undoing",
                        to="rounds.identitycorrection",
                    ),
                ),
                ("mentions", models.JSONField(default=list)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="answer",
            name="span",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="project",
            name="is_archived",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="KeptSight",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("speeches", models.JSONField()),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="seat",
            name="is_scripted",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="seat",
            name="kind",
            field=models.CharField(
                blank=True, choices=[("person", "Person"), ("model", "Model")], db_default="", default="", max_length=6
            ),
        ),
        migrations.CreateModel(
            name="NameLookup",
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
                            ("cancelled", "Cancelled"),
                            ("stopped", "Stopped"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("done", models.PositiveIntegerField(default=0)),
                ("total", models.PositiveIntegerField(default=0)),
                ("message", models.TextField(blank=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("contact", models.TextField()),
                ("refresh", models.JSONField(null=True)),
                ("faults", models.JSONField(default=list)),
                ("gold_faults", models.JSONField(default=list)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="name_lookup", to="rounds.project"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Refresh",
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
                            ("cancelled", "Cancelled"),
                            ("stopped", "Stopped"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("done", models.PositiveIntegerField(default=0)),
                ("total", models.PositiveIntegerField(default=0)),
                ("message", models.TextField(blank=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("is_whole", models.BooleanField(default=True)),
                ("changes", models.JSONField(default=list)),
                ("effects", models.JSONField(default=list)),
                ("applied", models.DateTimeField(null=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("knowledge_bases", models.ManyToManyField(related_name="+", to="corpus.knowledgebasefile")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="refreshes", to="rounds.project"
                    ),
                ),
                ("register_files", models.ManyToManyField(related_name="+", to="corpus.registerfile")),
                ("runs", models.ManyToManyField(related_name="+", to="corpus.run")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("applied", None)), fields=("project",), name="one_open_refresh"
                    )
                ],
            },
        ),
        migrations.AlterField(
            model_name="wikimedia",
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
            model_name="phrase",
            name="judged",
            field=models.JSONField(null=True),
        ),
        migrations.CreateModel(
            name="Sight",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="rounds.project"
                    ),
                ),
                (
                    "sampled",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="rounds.samplescene",
                    ),
                ),
                (
                    "speech",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpus.speech"
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="rounds.seat"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("project__isnull", False), ("sampled", None), ("speech", None)),
                            models.Q(("project", None), ("sampled__isnull", False), ("speech", None)),
                            models.Q(("project", None), ("sampled", None), ("speech__isnull", False)),
                            _connector="OR",
                        ),
                        name="sight_of_one_thing",
                    ),
                    models.UniqueConstraint(fields=("user", "project"), name="one_sight_a_project"),
                    models.UniqueConstraint(fields=("user", "speech"), name="one_sight_a_speech"),
                ],
            },
        ),
    ]
