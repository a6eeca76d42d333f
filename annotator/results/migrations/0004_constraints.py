from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("results", "0003_fill_in"),
    ]

    operations = [
        migrations.AddConstraint(
            model_name="release",
            constraint=models.CheckConstraint(condition=models.Q(("number__gte", 1)), name="releases_count_from_one"),
        ),
        migrations.AddConstraint(
            model_name="releasedocument",
            constraint=models.CheckConstraint(
                condition=models.Q(("path", ""), _negated=True), name="each_document_has_a_path"
            ),
        ),
    ]
