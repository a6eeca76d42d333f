"""Runs a project's systems, and pools their links into its phrases."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from django.db import transaction
from django_tasks import task

from annotator.corpus import models as corpus
from annotator.corpus.debates import read_debate
from annotator.corpus.jobs import Tell, silent
from annotator.corpus.runs import create_run, perform_run, run_links
from annotator.rounds.catalogue import Catalogue
from annotator.rounds.models import Phrase, Project, SampleScene
from annotator.rounds.records import entity_from_json
from benchmark import pooling
from benchmark.evidence import Presence, order_candidates
from linkers.debate import Debate, Role
from linkers.identity import Identity
from linkers.links import Entity, Link
from linkers.systems import find_system


def add_systems(project: Project, names: Sequence[str]) -> None:
    """Give the project a run of each system that it lacks. `link_project` then carries them out."""
    systems = [find_system(name).name for name in names]
    with transaction.atomic():
        debates = corpus.Debate.objects.filter(pk__in=project.scenes.values("scene__debate"))
        known = set(project.runs.values_list("system", flat=True))
        for system in dict.fromkeys(system for system in systems if system not in known):
            project.runs.add(create_run(system, list(debates), list(project.register_files.all()), project.kb))
        project.runs.filter(status=corpus.Run.Status.FAILED).update(status=corpus.Run.Status.WAITING)
        project.is_linking = True
        project.save(update_fields=["is_linking"])


@task()
def link_project_task(project_id: int) -> None:
    link_project(Project.objects.get(pk=project_id))


def link_project(project: Project, tell: Tell = silent) -> None:
    """Finish the runs and pool them. A run that fails is left out, and the others go on."""
    for run in project.runs.exclude(status=corpus.Run.Status.FINISHED).order_by("pk"):
        perform_run(run, tell)
    _pool(project)


def _pool(project: Project) -> None:
    runs = list(project.runs.filter(status=corpus.Run.Status.FINISHED).order_by("pk"))
    project.refresh_from_db()
    revision = project.revision + 1
    catalogue = Catalogue(project)
    scenes = project.scenes.select_related("scene__debate").order_by("scene__debate", "number")
    changed = [
        phrase
        for debate, of_debate in groupby(scenes, lambda scene: scene.scene.debate)
        for phrase in _changed_phrases(read_debate(debate), list(of_debate), runs, catalogue, revision)
    ]
    with transaction.atomic():
        # Of two processes that pooled the same runs at once, only the first stores its phrases.
        if runs and Project.objects.filter(pk=project.pk, revision=revision - 1).update(revision=revision):
            Phrase.objects.bulk_create(
                changed,
                update_conflicts=True,
                unique_fields=["scene", "speech", "start"],
                update_fields=["candidates", "revision"],
            )
            project.scenes.filter(revision=0).update(revision=revision)
            project.scenes.filter(pk__in={phrase.scene_id for phrase in changed}).update(revision=revision)
        is_waiting = project.runs.filter(status=corpus.Run.Status.WAITING).exists()
        Project.objects.filter(pk=project.pk).update(is_linking=is_waiting)
    project.refresh_from_db()


def _changed_phrases(
    debate: Debate, scenes: Sequence[SampleScene], runs: Sequence[corpus.Run], catalogue: Catalogue, revision: int
) -> Iterator[Phrase]:
    """The phrases in one debate's scenes that are new, or have a candidate that they did not offer before."""
    sampled = {scene.scene_id: scene for scene in scenes}
    speeches = list(corpus.Speech.objects.filter(scene__in=sampled).order_by("position"))
    links: dict[int, list[Link]] = defaultdict(list)
    for run in runs:
        for speech_id, found in run_links(run, [speech.pk for speech in speeches]).items():
            links[speech_id] += found
    earlier: dict[int, list[pooling.Phrase]] = defaultdict(list)
    for row in Phrase.objects.filter(scene__in=scenes):
        earlier[row.speech_id].append(pooling.Phrase(row.start, row.end, tuple(map(entity_from_json, row.candidates))))

    linked = (e for found in links.values() for link in found for e in (link.entity, *link.contenders) if e)
    offered = (entity for phrases in earlier.values() for phrase in phrases for entity in phrase.candidates)
    identity = catalogue.identity_of([*linked, *offered])
    present = {scene.scene_id: _present(debate, scene.scene.key, catalogue) for scene in scenes}
    for speech in speeches:
        before = {phrase.start: identity.keys(phrase.candidates) for phrase in earlier[speech.pk]}
        for phrase in pooling.pool(links[speech.pk], identity, earlier[speech.pk]):
            if before.get(phrase.start) != identity.keys(phrase.candidates):
                text = speech.text[phrase.start : phrase.end]
                pooled = [_as_on_the_day(entity, debate, catalogue) for entity in phrase.candidates]
                listed = order_candidates(text, pooled, catalogue.look_up(text, debate.date), present[speech.scene_id])
                yield Phrase(
                    scene=sampled[speech.scene_id],
                    speech=speech,
                    start=phrase.start,
                    end=phrase.end,
                    candidates=[catalogue.describe(entity) for entity in listed],
                    revision=revision,
                )


def _as_on_the_day(entity: Entity, debate: Debate, catalogue: Catalogue) -> Entity:
    """Described in the catalogue's words where it can be, since a system's own wording would give it away."""
    found = next(filter(None, (catalogue.find(uri, debate.date) for uri in entity.uris)), None)
    return Identity([found, entity]).complete(found) if found else entity


def _present(debate: Debate, scene: str, catalogue: Catalogue) -> list[Presence]:
    in_scene = {speech.speaker for speech in debate.speeches if speech.scene == scene}
    return [
        Presence(entity, speaker.address if speaker.role != Role.MEMBER else "", speaker in in_scene)
        for speaker in sorted(debate.speakers, key=lambda speaker: speaker in in_scene)
        if (entity := catalogue.register.identify(speaker, debate))
    ]
