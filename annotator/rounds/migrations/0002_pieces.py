from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpus", "0001_initial"), ("rounds", "0001_initial")]

    operations = [
        migrations.AddField(
            "samplescene", "speeches", models.ManyToManyField(related_name="samples", to="corpus.speech")
        ),
        migrations.AddField("samplescene", "key", models.TextField(default=""), preserve_default=False),
        migrations.AddField("samplescene", "speaker", models.TextField(blank=True)),
        migrations.AddField("samplescene", "words", models.PositiveIntegerField(default=0), preserve_default=False),
    ]
