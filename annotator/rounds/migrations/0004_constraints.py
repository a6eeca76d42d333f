import django.db.models.functions.text
import django.db.models.lookups
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rounds", "0003_fill_in"),
    ]

    operations = [
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.CheckConstraint(
                condition=models.Q(("start__lt", models.F("end"))), name="answer_span_not_empty"
            ),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("seat__isnull", False), ("step__in", ["independent", "proposal"])),
                    ("step", "ruling"),
                    _connector="OR",
                ),
                name="answer_is_a_seats_or_a_ruling",
            ),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.CheckConstraint(
                condition=models.Q(("verdict__in", ["", "link", "nil", "not-a-mention"])), name="verdict_is_known"
            ),
        ),
        migrations.AddConstraint(
            model_name="confirmedtype",
            constraint=models.UniqueConstraint(
                condition=models.Q(
                    django.db.models.lookups.LessThanOrEqual(django.db.models.functions.text.Length("uri"), 600)
                ),
                fields=("project", "uri"),
                name="one_type_an_entity",
            ),
        ),
        migrations.AddConstraint(
            model_name="confirmedtype",
            constraint=models.CheckConstraint(
                condition=models.Q(("type__in", ["person", "organisation", "place", "other"])),
                name="confirmed_type_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="phrase",
            constraint=models.CheckConstraint(
                condition=models.Q(("start__lte", models.F("end"))), name="phrase_span_in_order"
            ),
        ),
        migrations.AddConstraint(
            model_name="samplescene",
            constraint=models.CheckConstraint(
                condition=models.Q(("frozen_revision__lte", models.F("revision"))), name="frozen_revision_exists"
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.CheckConstraint(
                condition=models.Q(("is_active", True), ("user", None), _connector="OR"), name="closed_seat_is_empty"
            ),
        ),
    ]
