"""Which projects have moved on since their gold was last frozen."""

from collections.abc import Sequence

from django.db.models import Max

from annotator.rounds.models import Answer, Project


def with_unreleased_work(projects: Sequence[Project]) -> set[int]:
    """The ids of those that have an answer or a run that is newer than any of their releases."""
    chosen = Project.objects.filter(pk__in=[project.pk for project in projects]).values_list("pk")
    answers = Answer.objects.filter(scene__project__in=projects, refusal="").values_list("scene__project")
    released = dict(chosen.annotate(Max("releases__created")))
    work = [*answers.annotate(Max("created")), *chosen.annotate(Max("runs__created"))]
    return {id for id, latest in work if latest and (not released[id] or latest > released[id])}
