"""The database itself refuses rows that no page can make."""

from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import IntegrityError, OperationalError, connection, transaction
from django.db.models import F

from annotator.rounds.models import Answer, Phrase, SampleScene, Seat, Sight
from annotator.rounds.saving import save_answers
from annotator.rounds.stages import lock_project


def test_impossible_rows_are_refused(project, ada):
    ada.finish(1)
    confirm = project.confirmed_types.create
    confirm(uri="urn:example:ferry", type="other", author=ada.user)
    Sight.objects.create(user=ada.user, project=project)
    for change in (
        lambda: Answer.objects.update(end=F("start")),
        lambda: Answer.objects.update(step="guess"),
        lambda: Answer.objects.update(seat=None),
        lambda: Answer.objects.update(verdict="maybe"),
        lambda: Phrase.objects.update(start=F("end"), end=F("start")),
        lambda: SampleScene.objects.update(frozen_revision=F("revision") + 1),
        lambda: Seat.objects.update(is_active=False),
        lambda: confirm(uri="urn:example:ferry", type="place", author=ada.user),
        lambda: confirm(uri="urn:example:barge", type="boat", author=ada.user),
        lambda: Sight.objects.create(user=ada.user),
        lambda: Sight.objects.create(user=ada.user, project=project),
    ):
        with pytest.raises(IntegrityError), transaction.atomic():
            change()


def test_upgrading_keeps_the_last_type_of_each_entity(project, ada):
    long = "urn:example:" + "".join(map(chr, range(0x4E00, 0x5500)))  # too long for the index, so it can repeat
    for uri, type in ((long, "person"), ("urn:example:ferry", "other"), (long, "place")):
        project.confirmed_types.create(uri=uri, type=type, author=ada.user)
    migration = import_module("annotator.rounds.migrations.0003_fill_in")
    migration.drop_overridden_types(apps, SimpleNamespace(connection=connection))
    assert dict(project.confirmed_types.values_list("type", "uri")) == {"other": "urn:example:ferry", "place": long}


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has no locks on rows")
@pytest.mark.django_db(transaction=True)
def test_a_locked_project_holds_up_saves_but_not_rows_that_only_refer_to_its_scenes(project, ada):
    """Whoever stores a sight holds an account or an invitation, which the lock's holder may want next: a deadlock."""
    scene = project.scenes.get(number=1)

    def without_waiting(action):
        try:
            connection.cursor().execute("SET lock_timeout = 1")
            return action()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as other, transaction.atomic():
        lock_project(project.pk)
        assert other.submit(without_waiting, lambda: Sight.objects.create(user=ada.user, sampled=scene)).result().pk
        with pytest.raises(OperationalError, match="lock timeout"):
            other.submit(without_waiting, lambda: save_answers(scene, None, ada.user, [])).result()
