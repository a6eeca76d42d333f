"""Extends a project's sample, and adds or drops single scenes. No answer is touched, and each change is recorded."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db import transaction
from django.db.models import F, Max, Q, QuerySet

from annotator.corpus import models as corpus
from annotator.corpus.models import digest_of
from annotator.corpus.registers import open_register
from annotator.corpus.sampled_runs import reopen_for_new_scenes
from annotator.corpus.systems import SystemChoice
from annotator.rounds.assignment import share_scenes
from annotator.rounds.blindness import seen_scenes
from annotator.rounds.choices import MOST_WORDS
from annotator.rounds.models import Project, SampleScene, SamplingFrame
from annotator.rounds.samples import outline_scenes, scene_key, store_scene
from annotator.rounds.stages import lock_project
from annotator.site.models import User
from benchmark.sampling import (
    Sample,
    SceneOutline,
    cut_scene,
    describe_change,
    draw_sample,
    piece_of,
    plan_of,
    sampling_record,
)
from linkers.errors import UserError
from linkers.wording import counted

LONGEST_REASON = 500
_SAME_DEBATES = "the same debates"
_PIECE = re.compile(r"(.*)\.speeches-(\d{1,9})-(\d{1,9})", re.DOTALL)


@dataclass(frozen=True)
class Extension:
    """What extending a sample would give. Nothing of it is stored yet."""

    sample: Sample  # the whole of it, with the scenes that it has now
    added: list[SceneOutline]
    record: dict[str, Any]
    debates: list[str]  # the keys of those that it was drawn from
    changes_before: int
    destinations: list[str]  # the outside services that will get the text of the new debates

    @property
    def description(self) -> str:
        return describe_change(self.record)

    @property
    def fingerprint(self) -> str:
        return digest_of([(scene.id, scene.piece) for scene in self.added])


def sampling_of(project: Project) -> dict[str, Any]:
    """The record of how the sample came about, for a release. It names no account."""
    changes = [change.record for change in project.sample_changes.all()]
    return {**project.sampling, **({"changes": changes} if changes else {})}


def draw_extension(project: Project, words: int, author: User | None, *, all_debates: bool = False) -> Extension:
    """Draw the scenes that bring the sample to `words` in all, by its own plan. `all_debates` widens the choice."""
    _require_sample(project)
    if all_debates and not _has_corpus(author):
        raise UserError("Only an administrator can draw from all loaded debates.")
    changes_before = project.sample_changes.count()
    rows = list(SampleScene.with_dropped.filter(project=project).select_related("scene"))
    before = sum(row.words for row in rows if not row.is_dropped)
    if not before < words <= MOST_WORDS:
        raise UserError(
            f"The sample has {counted(before, 'word')}. Give a greater length in all, of at most {MOST_WORDS:,}."
        )
    plan = replace(plan_of(project.sampling), words=words)
    debates, frame = _frame(project, all_debates)
    outlines = _outlines(project, debates, plan.longest)
    held = _held(project, rows)
    kept = [held[row] for row in rows if not row.is_dropped]
    dropped = [held[row] for row in rows if row.is_dropped]
    known = {(scene.id, scene.piece) for scene in kept}
    seen: list[SceneOutline] = []
    while True:
        sample = draw_sample(outlines, plan, kept, [*dropped, *seen])
        added = [scene for scene in sample.scenes if (scene.id, scene.piece) not in known]
        if not (more := _seen_by_annotators(project, added)):
            break
        seen += more
    if not added:
        advice = "Load more debates" if all_debates else "Draw from all loaded debates instead (--all-debates)"
        cause = " that no annotator has seen links for" * bool(seen)
        raise UserError(f"These debates have no further scene to draw{cause}. {advice}.")
    is_same_draw = frame == _SAME_DEBATES and "coverage" in project.sampling
    record = {
        "action": "extend",
        "before": before,
        "words": sample.words - before,
        "scenes": len(added),
        "frame": frame,
        "seen": len(seen),
        "plan": sampling_record(plan, None if is_same_draw or plan.whole_debates else sample.coverage),
    }
    keys = sorted(debates.values_list("key", flat=True))
    return Extension(sample, added, record, keys, changes_before, destinations(project))


@transaction.atomic
def extend_sample(project: Project, extension: Extension, author: User | None) -> None:
    """Store the new scenes. They get their phrases from `link_project`."""
    lock_project(project.pk)
    if project.sample_changes.count() != extension.changes_before:
        raise UserError("The sample has changed meanwhile. Try again.")
    _store(project, extension.added)
    SamplingFrame.objects.update_or_create(project=project, defaults={"debates": extension.debates})
    project.sample_changes.create(record=extension.record, author=author)


@transaction.atomic
def add_scene(project: Project, key: str, reason: str, author: User | None, debate: str = "") -> str:
    """Add the scene or piece with this id, or put a dropped one back with its answers. Returns the card's sentence."""
    _require_sample(project)
    reason = _checked_reason(reason)
    lock_project(project.pk)
    debates = addable_debates(project)
    if not _has_corpus(author):
        debates = debates.filter(pk__in=_sampled_debates(project))
    outline = _find_scene(project, key.strip(), debates.filter(key=debate) if debate else debates)
    rows = SampleScene.with_dropped.filter(project=project, scene=outline.id).select_related("scene")
    overlapping = {row: held for row, held in _held(project, list(rows)).items() if held.overlaps(outline)}
    for row, held in overlapping.items():
        if not row.is_dropped:
            raise UserError(f"The sample has this text already, in scene {row.number}.")
        if held.piece != outline.piece:
            raise UserError(f"This text overlaps the dropped scene {row.number}. Put that back instead: {row.key}.")
    scene = next(iter(overlapping), None)
    if not (scene and scene.in_consensus) and _seen_by_annotators(project, [outline]):
        raise UserError("An annotator has been shown links for this text, and could not answer it independently.")
    if scene:
        SampleScene.with_dropped.filter(pk=scene.pk).update(is_dropped=False)
        _take_up_scenes(project)
        return _record(scene, "restore", reason, author)
    [scene] = _store(project, [outline])
    return _record(scene, "add", reason, author)


@transaction.atomic
def drop_scene(project: Project, number: int, reason: str, author: User | None) -> str:
    """Leave the scene out of the rounds and of later releases. Its answers are kept. Returns the card's sentence."""
    reason = _checked_reason(reason)
    lock_project(project.pk)
    if not (scene := next((scene for scene in project.scenes.all() if scene.number == number), None)):
        raise UserError(f"The sample has no scene {number}.")
    if project.scenes.count() == 1:
        raise UserError("A sample needs at least one scene.")
    project.scenes.filter(pk=scene.pk).update(is_dropped=True)
    share_scenes(project.pk)
    begun = "during the independent round" if scene.answers.exists() else "before anyone had answered in it"
    stage = "after its answers had been revealed" if scene.first_revealed else begun
    return _record(scene, "drop", reason, author, stage=stage)


def addable_debates(project: Project) -> QuerySet[corpus.Debate]:
    """The debates that may give a scene. One that is in the sample stays in that version, so no speech comes twice."""
    sampled = _sampled_debates(project)
    others = Q(is_current=True, load__is_demo=sampled.filter(load__is_demo=True).exists())
    debates = corpus.Debate.objects.filter(Q(pk__in=sampled) | (others & ~Q(key__in=sampled.values("key"))))
    listed = corpus.Debate.objects.filter(is_current=True).values("key")
    removed = sampled.filter(displaced_by=None).exclude(key__in=listed)  # and only stored for its dropped scenes
    return debates.exclude(pk__in=removed.exclude(pk__in=project.scenes.values("scene__debate")))


def addable_scenes(project: Project, debate: corpus.Debate) -> dict[str, SceneOutline]:
    """By id, the debate's scenes and pieces that were never in the sample."""
    longest = plan_of(project.sampling).longest
    rows = SampleScene.with_dropped.filter(project=project, scene__debate=debate).select_related("scene")
    held, keys = _held(project, list(rows)).values(), dict(debate.scenes.values_list("pk", "key"))
    return {
        scene_key(keys[piece.id], piece.piece): piece
        for whole in _outlines(project, corpus.Debate.objects.filter(pk=debate.pk), longest)
        for piece in (cut_scene(whole, longest) if longest else [whole])
        if not any(map(piece.overlaps, held))
    }


def destinations(project: Project) -> list[str]:
    """The outside services to which the project's runs send the text of its debates."""
    systems = (SystemChoice(**fields) for run in project.runs.all() for fields in run.definition)
    return sorted({system.sends_to for system in systems if system.sends_to})


def _sampled_debates(project: Project) -> QuerySet[corpus.Debate]:
    return corpus.Debate.objects.filter(pk__in=SampleScene.with_dropped.filter(project=project).values("scene__debate"))


def _frame(project: Project, all_debates: bool) -> tuple[QuerySet[corpus.Debate], str]:
    """The debates to draw from, and what the card calls them."""
    sampled = _sampled_debates(project)
    debates = addable_debates(project).filter(parliament__in=sampled.values("parliament"))
    if all_debates:
        return debates, f"all loaded debates of its parliament ({debates.count():,})"
    if frame := SamplingFrame.objects.filter(project=project).first():
        return addable_debates(project).filter(key__in=frame.debates), _SAME_DEBATES
    # The choice of debates was not recorded. If all that were loaded then give this very sample, it was all.
    earlier = corpus.Debate.objects.filter(load__created__lte=project.created).values("key")
    drawn = set(SampleScene.with_dropped.filter(project=project).values_list("scene", flat=True))
    if project.sampling:
        for choice in (addable_debates(project).filter(key__in=earlier), debates.filter(key__in=earlier)):
            again = draw_sample(_outlines(project, choice, None), plan_of(project.sampling))
            if {scene.id for scene in again.scenes} == drawn:
                return choice, _SAME_DEBATES
    first, *_, last = sorted([*sampled.values_list("date", flat=True)] * 2)
    debates = debates.filter(key__in=earlier, date__range=(first, last), house__in=sampled.values("house"))
    return debates, f"the debates of its houses from {first} to {last} ({debates.count():,})"


def _outlines(project: Project, debates: QuerySet[corpus.Debate], longest: int | None) -> list[SceneOutline]:
    """A debate that is in the sample keeps its department, whatever the register says by now."""
    departments = dict(SampleScene.with_dropped.filter(project=project).values_list("scene__debate", "department"))
    register = open_register(project.register_files.values_list("pk", flat=True))
    return [
        replace(scene, department=departments[scene.debate]) if scene.debate in departments else scene
        for scene in outline_scenes(debates, register, longest)
    ]


def _held(project: Project, rows: Sequence[SampleScene]) -> dict[SampleScene, SceneOutline]:
    debates = corpus.Debate.objects.filter(pk__in={row.scene.debate_id for row in rows})
    shortest_cut = min((row.scene.words for row in rows if row.is_piece), default=0)
    wholes = {scene.id: scene for scene in _outlines(project, debates, shortest_cut and max(1, shortest_cut - 1))}

    def outline(row: SampleScene) -> SceneOutline:
        match = _PIECE.fullmatch(row.key) if row.is_piece else None
        return piece_of(wholes[row.scene_id], int(match[2]) - 1, int(match[3])) if match else wholes[row.scene_id]

    return {row: outline(row) for row in rows}


def _find_scene(project: Project, key: str, debates: QuerySet[corpus.Debate]) -> SceneOutline:
    match = _PIECE.fullmatch(key)
    found = list(corpus.Scene.objects.filter(debate__in=debates, key=match[1] if match else key)[:2])
    if len(found) > 1:
        raise UserError(f"Several debates have a scene {key!r}. Name the debate too (--debate).")
    if found:
        outlines = _outlines(project, debates.filter(pk=found[0].debate_id), 1)
        whole = next(scene for scene in outlines if scene.id == found[0].pk)
        start, end = (int(match[2]) - 1, int(match[3])) if match else (0, len(whole.speeches))
        if (start, end) == (0, len(whole.speeches)):
            return whole
        if 0 <= start < end <= len(whole.speeches):
            return piece_of(whole, start, end)
    raise UserError(f"No loaded debate has a scene with the id {key!r}.")


def _seen_by_annotators(project: Project, scenes: Sequence[SceneOutline]) -> list[SceneOutline]:
    annotators = User.objects.filter(seats__project=project)
    return list({scene for user in annotators for scene in seen_scenes(user, scenes, apart_from=project)})


def _store(project: Project, outlines: Iterable[SceneOutline]) -> list[SampleScene]:
    last = SampleScene.with_dropped.filter(project=project).aggregate(last=Max("number"))["last"]
    scenes = [store_scene(project, number, outline) for number, outline in enumerate(outlines, last + 1)]
    _take_up_scenes(project)
    return scenes


def _take_up_scenes(project: Project) -> None:
    """Give the scenes their annotators, and each run the debates that it lacks."""
    share_scenes(project.pk)
    debates = set(project.scenes.values_list("scene__debate", flat=True))
    for run in project.runs.order_by("pk"):
        reopen_for_new_scenes(run)
        if lacking := sorted(debates - set(run.steps.values_list("debate", flat=True))):
            corpus.RunDebate.objects.bulk_create(corpus.RunDebate(run=run, debate_id=pk) for pk in lacking)
            stored = corpus.Run.objects.filter(pk=run.pk)
            stored.update(total=F("total") + len(lacking))
            stored.filter(status=corpus.Run.Status.FINISHED).update(status=corpus.Run.Status.WAITING)
    # A pooling that is under way does not know of the new scenes. This makes it start again.
    Project.objects.filter(pk=project.pk, revision__gt=0).update(revision=F("revision") + 1)
    project.is_linking = True
    project.save(update_fields=["is_linking"])


def _record(scene: SampleScene, action: str, reason: str, author: User | None, **more: str) -> str:
    record = {"action": action, "number": scene.number, "key": scene.key, "words": scene.words, "reason": reason}
    scene.project.sample_changes.create(record=record | more, author=author)
    return describe_change(record | more)


def _checked_reason(reason: str) -> str:
    reason = " ".join(reason.replace("\0", " ").split())
    if not 0 < len(reason) <= LONGEST_REASON:
        raise UserError(f"Give a reason of 1 to {LONGEST_REASON} characters. The dataset card reports it.")
    return reason


def _has_corpus(author: User | None) -> bool:
    """The loaded debates are open to administrators, and to commands, which have no author."""
    return not author or author.is_superuser


def _require_sample(project: Project) -> None:
    if project.is_imported:
        raise UserError(f"{project.name} was imported, and has no sample to change.")
