from django.db import migrations
from django.db.migrations import AddConstraint
from django.db.models import CheckConstraint, F, Q, UniqueConstraint

KNOWN_STATUS = Q(status__in=["waiting", "running", "finished", "failed", "cancelled"])


class Migration(migrations.Migration):
    dependencies = [("corpus", "0002_link_learned")]

    operations = [
        AddConstraint("knowledgebasebuild", CheckConstraint(condition=KNOWN_STATUS, name="known_build_status")),
        AddConstraint("link", CheckConstraint(condition=Q(start__lte=F("end")), name="link_start_before_end")),
        AddConstraint("load", CheckConstraint(condition=KNOWN_STATUS, name="known_load_status")),
        AddConstraint("run", CheckConstraint(condition=KNOWN_STATUS, name="known_run_status")),
        AddConstraint("scene", UniqueConstraint(fields=["debate", "position"], name="one_scene_a_position")),
        AddConstraint("speech", UniqueConstraint(fields=["debate", "position"], name="one_speech_a_position")),
    ]
