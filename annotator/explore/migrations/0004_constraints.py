from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("explore", "0003_fill_in"),
    ]

    operations = [
        migrations.AddConstraint(
            model_name="alias",
            constraint=models.UniqueConstraint(fields=("subject", "digest"), name="each_alias_once_a_subject"),
        ),
        migrations.AddConstraint(
            model_name="indexedname",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_party", False)), fields=("index", "text"), name="each_wording_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="surroundings",
            constraint=models.UniqueConstraint(fields=("part", "subject"), name="surroundings_once_a_subject"),
        ),
    ]
