"""Which seats annotate which scene: all of them, or two at a time."""

from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import combinations

from django.db.models import QuerySet

from annotator.rounds.models import Answer, Project, SampleScene, Seat, Submission
from benchmark.annotation.answers import AnswerStep

Assignment = SampleScene.assigned.through


def teams(scenes: Collection[SampleScene]) -> dict[int, set[int]]:
    """By the id of each scene, the open seats that it waits for.

    That is all of them, unless the project works in pairs or the scene has been revealed. Then it is those
    that were assigned to it or have worked on it, so a seat that is added after a pilot need not redo the pilot.
    """
    projects = {scene.project_id for scene in scenes}
    active, in_pairs = defaultdict(set), set()
    rows = Seat.objects.filter(project__in=projects, is_active=True).values_list("project", "pk", "project__in_pairs")
    for project, seat, has_pairs in rows:
        active[project].add(seat)
        if has_pairs:
            in_pairs.add(project)
    limited = {scene.pk for scene in scenes if scene.first_revealed or scene.project_id in in_pairs}
    named = defaultdict(set)
    if limited:
        assigned = Assignment.objects.filter(samplescene__project__in=projects).values_list("samplescene", "seat")
        submitted = Submission.objects.filter(scene__project__in=projects).values_list("scene", "seat")
        for scene_id, seat in assigned.union(submitted, _answered(projects)):
            if scene_id in limited:
                named[scene_id].add(seat)
    return {scene.pk: named[scene.pk] & active[scene.project_id] or active[scene.project_id] for scene in scenes}


def share_scenes(project_id: int) -> None:
    """Bring each open scene up to two seats, evenly over the pairs. Call it with the project locked.

    A seat keeps the scenes in which it has answered; all other places are dealt afresh.
    """
    project = Project.objects.get(pk=project_id)
    active = list(project.seats.filter(is_active=True).values_list("pk", flat=True))
    submitted = set(Submission.objects.filter(scene__project=project).values_list("scene", "seat"))
    working: dict[int, set[int]] = defaultdict(set)
    for scene_id, seat in submitted | {pair for pair in _answered([project_id]) if pair[1] in active}:
        working[scene_id].add(seat)
    scenes = [
        scene
        for scene in project.scenes.all()
        if (not scene.frozen_revision if scene.first_revealed else project.in_pairs)
    ]
    by_pair: Counter[tuple[int, ...]] = Counter()
    by_seat: Counter[int] = Counter()
    words: Counter[int] = Counter()

    def burden(pair: tuple[int, ...]) -> tuple[int, int, int]:
        return by_pair[pair], sum(by_seat[seat] for seat in pair), sum(words[seat] for seat in pair)

    rows = []
    # The scenes with the least choice go first, and then the longest, so that the rest can even them out.
    for scene in sorted(scenes, key=lambda scene: (-len(working[scene.pk]), -scene.words, scene.number)):
        fixed = working[scene.pk]
        free = [seat for seat in active if seat not in fixed]
        wanted = max(2 - len(fixed), 0 if fixed.intersection(active) else 1)
        choices = (tuple(sorted((*fixed, *more))) for more in combinations(free, min(wanted, len(free))))
        team = min(choices, key=burden)
        by_pair.update(combinations(team, 2))
        by_seat.update(team)
        words.update(dict.fromkeys(team, scene.words))
        rows += [Assignment(samplescene_id=scene.pk, seat_id=seat) for seat in team]
    Assignment.objects.filter(samplescene__project=project).delete()
    Assignment.objects.bulk_create(rows)


def _answered(projects: Collection[int]) -> QuerySet[Answer, tuple[int, int]]:
    answers = Answer.objects.filter(scene__project__in=projects, step=AnswerStep.INDEPENDENT, refusal="")
    return answers.values_list("scene", "seat").distinct()
