from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0001_initial"),
        ("rounds", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            "samplescene", "speeches", models.ManyToManyField(related_name="samples", to="corpus.speech")
        ),
        migrations.AddField("samplescene", "key", models.TextField(default=""), preserve_default=False),
        migrations.AddField("samplescene", "speaker", models.TextField(blank=True)),
        migrations.AddField("samplescene", "words", models.PositiveIntegerField(default=0), preserve_default=False),
        migrations.AddField("samplescene", "first_revealed", models.DateTimeField(null=True)),
        migrations.AddField("project", "pooled_runs", models.ManyToManyField(related_name="+", to="corpus.run")),
        migrations.CreateModel(
            "Sight",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("project", models.ForeignKey("rounds.project", models.CASCADE, null=True, related_name="+")),
                ("sampled", models.ForeignKey("rounds.samplescene", models.CASCADE, null=True, related_name="+")),
                ("speech", models.ForeignKey("corpus.speech", models.CASCADE, null=True, related_name="+")),
                ("seat", models.ForeignKey("rounds.seat", models.CASCADE, null=True, related_name="+")),
                ("user", models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")),
            ],
        ),
    ]
