"""What replacing or removing a project's runs does to its phrases. The change is planned first, and then stored."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from annotator.corpus.jobs import ACTIVE
from annotator.corpus.models import Run
from annotator.corpus.runs import run_links
from annotator.rounds.entity_lookup import EntityLookup
from annotator.rounds.models import Answer, Phrase, Project
from annotator.rounds.pools import Pooling, plan_pooling, store_pooling, with_links
from annotator.rounds.stages import take_back_reopening
from linkers.errors import UserError
from linkers.links import overlaps
from linkers.wording import counted


class SceneEffect(NamedTuple):
    scene: int  # its number
    reopened: int  # phrases that go back to annotators who have begun the scene
    new: int  # phrases that are new or offer something new, where nobody has begun
    dropped: int  # phrases that no system finds any longer, and that nobody answered


class RunChange(NamedTuple):
    pooling: Pooling
    dropped: list[Phrase]
    effects: list[SceneEffect]


def plan_change(project: Project, runs: Sequence[Run], lookup: EntityLookup) -> RunChange:
    """What the project's phrases would become if just these runs were pooled. Stores nothing."""
    project.refresh_from_db()
    runs = with_links(project, runs)
    pooling = plan_pooling(project, runs, lookup)
    unanswered = list(_unanswered(Phrase.objects.filter(scene__project=project)))
    links = [run_links(run, {phrase.speech_id for phrase in unanswered}) for run in runs]
    dropped = [
        phrase
        for phrase in unanswered
        if not any(overlaps(link, phrase) for of_run in links for link in of_run[phrase.speech_id])
    ]
    reopened, news, gone = (Counter(p.scene_id for p in group) for group in (pooling.reopened, pooling.news, dropped))
    effects = [
        SceneEffect(number, reopened[id], news[id] - reopened[id], gone[id])
        for id, number in project.scenes.values_list("pk", "number")
        if news[id] or gone[id]
    ]
    return RunChange(pooling, dropped, effects)


def store_change(project: Project, plan: RunChange) -> None:
    """Call it with the project locked."""
    if plan.pooling.runs and not store_pooling(project, plan.pooling):
        raise UserError("The project's links were pooled meanwhile, so nothing has changed. Try again.")
    _unanswered(Phrase.objects.filter(pk__in=[phrase.pk for phrase in plan.dropped])).delete()
    take_back_reopening({phrase.scene_id for phrase in plan.dropped})
    is_waiting = project.runs.filter(status__in=ACTIVE).exists()
    Project.objects.filter(pk=project.pk).update(is_linking=is_waiting)
    project.refresh_from_db()


def describe_effects(effects: Sequence[SceneEffect]) -> str:
    reopened, scenes = sum(each.reopened for each in effects), sum(bool(each.reopened) for each in effects)
    new, dropped = sum(each.new for each in effects), sum(each.dropped for each in effects)
    sentences = [
        f"It reopens {counted(reopened, 'phrase')} in {counted(scenes, 'scene')}."
        if reopened
        else "It reopens nothing.",
        f"It adds or changes {counted(new, 'phrase')} in scenes that nobody has begun." if new else "",
        f"It drops {counted(dropped, 'unanswered phrase')} that no system finds any longer." if dropped else "",
    ]
    return " ".join(filter(None, sentences))


def find_run(project: Project, system: str) -> Run:
    runs = {run.system: run for run in project.runs.order_by("pk")}
    if not (run := runs.get(system.strip().lower().replace(",", "-then-"))):
        raise UserError(f"{project.name} has no run {system!r}. Its runs: {', '.join(runs) or 'none'}.")
    return run


def delete_run(run: Run) -> None:
    if Run.objects.filter(pk=run.pk, status=Run.Status.RUNNING).exists():
        raise UserError(f"The run {run.system} is under way. Try again when it has stopped.")
    run.delete()


def _unanswered(phrases: QuerySet[Phrase]) -> QuerySet[Phrase]:
    on_it = {"speech": OuterRef("speech"), "start__lt": OuterRef("end"), "end__gt": OuterRef("start")}
    return phrases.exclude(Exists(Answer.objects.filter(scene=OuterRef("scene"), **on_it)))
