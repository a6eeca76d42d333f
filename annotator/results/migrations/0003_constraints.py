from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("results", "0002_correct_changes")]
    operations = [
        migrations.AddConstraint(
            "release", models.CheckConstraint(condition=models.Q(number__gte=1), name="releases_count_from_one")
        ),
        migrations.AddConstraint(
            "releasedocument", models.CheckConstraint(condition=~models.Q(path=""), name="each_document_has_a_path")
        ),
    ]
