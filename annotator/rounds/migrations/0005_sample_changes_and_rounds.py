import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rounds", "0004_constraints"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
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
    ]
