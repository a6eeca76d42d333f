import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0007_download_contact"),
    ]

    operations = [
        migrations.AddField(
            model_name="debate",
            name="displaced_by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="displaced", to="corpus.load"
            ),
        ),
        migrations.AddField(
            model_name="load",
            name="is_undone",
            field=models.BooleanField(default=False),
        ),
    ]
