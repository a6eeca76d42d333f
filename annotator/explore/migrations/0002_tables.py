from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("explore", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="index",
            name="rules",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="name",
            name="aliases",
            field=models.JSONField(default=list),
        ),
        migrations.AlterModelTable(
            name="name",
            table="explore_name",
        ),
        migrations.AlterModelTable(
            name="part",
            table="explore_part",
        ),
        migrations.RenameModel(
            old_name="Name",
            new_name="IndexedName",
        ),
        migrations.RenameModel(
            old_name="Part",
            new_name="IndexedDebate",
        ),
        migrations.AlterField(
            model_name="index",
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
    ]
