"""Brings the rows of version 0.1.0 up to date.

PostgreSQL cannot alter a table in the transaction that changed its rows, so the data has a migration of its own.
"""

from typing import Any

from django.db import migrations, models
from django.db.models import Q
from django.utils import timezone


def describe_whole_scenes(apps: Any, schema_editor: Any) -> None:
    """Samples of 0.1.0 hold whole scenes, and their plans lack the limits that were really used."""
    database = schema_editor.connection.alias
    for sampled in apps.get_model("rounds", "SampleScene").objects.using(database).select_related("scene__speaker"):
        scene = sampled.scene
        sampled.key, sampled.speaker, sampled.words = scene.key, scene.speaker.name, scene.words
        sampled.save()
        sampled.speeches.set(scene.speeches.values_list("pk", flat=True))
    for project in apps.get_model("rounds", "Project").objects.using(database).filter(is_imported=False):
        plan = project.sampling
        if project.is_demo:  # its scenes were picked, not drawn
            plan.clear()
        elif plan["whole_debates"]:
            plan.update(shortest=0, longest=None, strata="department" if plan["strata"] == "party" else plan["strata"])
        else:
            plan["longest"] = plan["longest"] or max(1_000, plan["words"] // 10)
        project.save()


def record_earlier_sights(apps: Any, schema_editor: Any) -> None:
    """Version 0.1.0 did not record who saw results, so everyone who could have seen them counts as having done so."""
    database = schema_editor.connection.alias
    sights = apps.get_model("rounds", "Sight").objects.using(database)
    projects = apps.get_model("rounds", "Project").objects.using(database)
    for project in projects.filter(Q(first_revealed__isnull=False) | Q(is_imported=True)):
        team = {*project.owners.values_list("pk", flat=True), *project.seats.values_list("holders", flat=True)}
        for user in team - {None}:
            sights.create(user_id=user, project=project)


def date_revealed_scenes(apps: Any, schema_editor: Any) -> None:
    """Version 0.1.0 kept only the project's moment. A scene that opened after it gets the latest that it can have."""
    scenes = apps.get_model("rounds", "SampleScene").objects.using(schema_editor.connection.alias)
    for scene in scenes.filter(project__first_revealed__isnull=False).select_related("project"):
        first = scene.project.first_revealed
        answers = scene.answers.filter(refusal="")
        early = answers.filter(step="independent", created__lte=first)
        seats = set(scene.submissions.values_list("seat", flat=True))
        answered = set(early.values_list("seat", "speech", "start", "end"))
        phrases = scene.phrases.filter(revision__lte=early.aggregate(last=models.Max("revision"))["last"] or 0)
        asked = {(seat, *place) for place in phrases.values_list("speech", "start", "end") for seat in seats}
        spoken = answers.exclude(step="independent").aggregate(first=models.Min("created"))["first"]
        if not scene.frozen_revision and not scene.submissions.filter(revision=0).exists() and not spoken:
            continue
        scene.first_revealed = first if asked and asked <= answered else spoken or timezone.now()
        scene.save(update_fields=["first_revealed"])


def note_pooled_runs(apps: Any, schema_editor: Any) -> None:
    """Version 0.1.0 kept no record. It pooled every run that had finished, unless that was only to be scored."""
    projects = apps.get_model("rounds", "Project").objects.using(schema_editor.connection.alias)
    for project in projects.filter(revision__gt=0):
        project.pooled_runs.set(project.runs.filter(status="finished").exclude(pk__in=project.unpooled_runs.all()))


def drop_overridden_types(apps: Any, schema_editor: Any) -> None:
    """Two people who confirmed a type at once could both get a row. Only the later one ever counted."""
    types = apps.get_model("rounds", "ConfirmedType").objects.using(schema_editor.connection.alias)
    types.exclude(pk__in=types.values("project", "uri").annotate(last=models.Max("pk")).values("last")).delete()


def number_rounds(apps: Any, schema_editor: Any) -> None:
    """Only the first opening of consensus was recorded, so all scenes that opened after it form a second round."""
    projects = apps.get_model("rounds", "Project").objects.using(schema_editor.connection.alias)
    for project in projects.filter(first_revealed__isnull=False):
        revealed = project.scenes.filter(first_revealed__isnull=False)
        later = revealed.filter(first_revealed__gt=project.first_revealed, answers__isnull=False)
        has_open_scenes = project.scenes.filter(first_revealed=None).exists()
        revealed.update(round=1, is_pilot=has_open_scenes or later.exists())
        revealed.filter(pk__in=later.values("pk")).update(round=2, is_pilot=has_open_scenes)


def note_guidelines_read(apps: Any, schema_editor: Any) -> None:
    """An annotator knows the version under which they last answered."""
    for seat in apps.get_model("rounds", "Seat").objects.using(schema_editor.connection.alias).exclude(user=None):
        versions = seat.project.guidelines.order_by("version")
        if last := seat.answers.order_by("pk").last():
            versions = versions.filter(created__lte=last.created)
        seat.guidelines_read = versions.values_list("version", flat=True).last() or 0
        seat.save(update_fields=["guidelines_read"])


def list_knowledge_bases(apps: Any, schema_editor: Any) -> None:
    """Lists the knowledge base of each existing project and run. Its content was not recorded, so it has no digest."""
    alias = schema_editor.connection.alias
    files = apps.get_model("corpus", "KnowledgeBaseFile").objects.using(alias)
    for model in (apps.get_model("corpus", "Run"), apps.get_model("rounds", "Project")):
        for user in model.objects.using(alias).exclude(kb=""):
            user.knowledge_bases.add(files.get_or_create(path=user.kb)[0])


class Migration(migrations.Migration):
    dependencies = [("rounds", "0002_tables")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (
            describe_whole_scenes,
            record_earlier_sights,
            date_revealed_scenes,
            note_pooled_runs,
            drop_overridden_types,
            number_rounds,
            note_guidelines_read,
            list_knowledge_bases,
        )
    ]
