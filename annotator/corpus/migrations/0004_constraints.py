from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0003_fill_in"),
    ]

    operations = [
        migrations.AddConstraint(
            model_name="link",
            constraint=models.CheckConstraint(
                condition=models.Q(("start__lte", models.F("end"))), name="link_start_before_end"
            ),
        ),
        migrations.AddConstraint(
            model_name="scene",
            constraint=models.UniqueConstraint(fields=("debate", "position"), name="one_scene_a_position"),
        ),
        migrations.AddConstraint(
            model_name="speech",
            constraint=models.UniqueConstraint(fields=("debate", "position"), name="one_speech_a_position"),
        ),
        migrations.AddConstraint(
            model_name="knowledgebasebuild",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("status__in", ["waiting", "running", "finished", "failed", "cancelled", "stopped"])
                ),
                name="known_build_status",
            ),
        ),
        migrations.AddConstraint(
            model_name="load",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("status__in", ["waiting", "running", "finished", "failed", "cancelled", "stopped"])
                ),
                name="known_load_status",
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("status__in", ["waiting", "running", "finished", "failed", "cancelled", "stopped"])
                ),
                name="known_run_status",
            ),
        ),
    ]
