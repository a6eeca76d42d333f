from django.db import migrations
from django.db.models import CheckConstraint, F, Q, UniqueConstraint
from django.db.models.functions import Length
from django.db.models.lookups import LessThanOrEqual

BY_A_SEAT = Q(step__in=["independent", "proposal"], seat__isnull=False)
OF_ONE_THING = (
    Q(project__isnull=False, sampled=None, speech=None)
    | Q(project=None, sampled__isnull=False, speech=None)
    | Q(project=None, sampled=None, speech__isnull=False)
)


def check(model: str, name: str, condition: Q) -> migrations.AddConstraint:
    return migrations.AddConstraint(model, CheckConstraint(condition=condition, name=name))


def unique(model: str, name: str, fields: list[str], condition: Q | None = None) -> migrations.AddConstraint:
    return migrations.AddConstraint(model, UniqueConstraint(fields=fields, condition=condition, name=name))


class Migration(migrations.Migration):
    dependencies = [("rounds", "0003_fill_in")]

    operations = [
        check("answer", "answer_span_not_empty", Q(start__lt=F("end"))),
        check("answer", "answer_is_a_seats_or_a_ruling", BY_A_SEAT | Q(step="ruling")),
        check("answer", "verdict_is_known", Q(verdict__in=["", "link", "nil", "not-a-mention"])),
        unique("confirmedtype", "one_type_an_entity", ["project", "uri"], Q(LessThanOrEqual(Length("uri"), 600))),
        check("confirmedtype", "confirmed_type_is_known", Q(type__in=["person", "organisation", "place", "other"])),
        check("phrase", "phrase_span_in_order", Q(start__lte=F("end"))),
        check("samplescene", "frozen_revision_exists", Q(frozen_revision__lte=F("revision"))),
        check("seat", "closed_seat_is_empty", Q(is_active=True) | Q(user=None)),
        check("sight", "sight_of_one_thing", OF_ONE_THING),
        unique("sight", "one_sight_a_project", ["user", "project"]),
        unique("sight", "one_sight_a_speech", ["user", "speech"]),
    ]
