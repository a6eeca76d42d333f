"""Runs a project's systems, and pools their links into its phrases."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import chain, groupby

from django.db import transaction
from django.db.models import Q
from django_tasks import task

from annotator.corpus import models as corpus
from annotator.corpus.debates import read_debate
from annotator.corpus.jobs import ACTIVE, HALTED, silent
from annotator.corpus.runs import create_run, perform_run, run_links
from annotator.corpus.systems import choose, run_name
from annotator.rounds.assignment import teams
from annotator.rounds.entity_lookup import EntityLookup
from annotator.rounds.models import Answer, Phrase, Project, SampleScene, Submission
from annotator.rounds.name_lookup import look_up_before_linking
from annotator.rounds.news import find_news, standing_answers
from annotator.rounds.samples import sampled_debates
from annotator.rounds.stages import lock_project
from annotator.rounds.wikimedia import active_wikimedia, prefetch
from benchmark import pooling
from benchmark.annotation.answers import PhraseSpan
from benchmark.annotation.candidate_order import DebateSpeaker
from benchmark.formats.reading import Tell
from linkers.debate import Debate, Role, Speaker
from linkers.errors import UserError
from linkers.identity import Identity
from linkers.links import Entity, Link
from linkers.systems import SYSTEMS
from linkers.wording import counted


def add_systems(project: Project, names: Sequence[str], *, pooled: bool = True) -> None:
    """Give the project a run of each system that it lacks, for `link_project` to carry out.

    The links of a system that is not pooled are scored, but not put to the annotators until it is added again.
    """
    if project.is_imported:
        raise UserError("An imported benchmark has no sample to run a system on.")
    with transaction.atomic():
        lock_project(project.pk)  # or two requests could each add a run of the same system
        debates = list(sampled_debates(project))
        for name in names:
            known = {run.system: run for run in project.runs.all()}
            run = known.get(name) or known.get(run_name(choose(name)))
            if not run:
                run = create_run(name, debates, list(project.register_files.all()), project.knowledge_bases.all())
                project.runs.add(run)
                project.unpooled_runs.add(run)
            if pooled:
                project.unpooled_runs.remove(run)
        halted = project.runs.filter(status__in=HALTED)
        if names:  # adding a system does not bring back another that was cancelled
            halted = halted.exclude(Q(status=corpus.Run.Status.CANCELLED) & ~Q(system__in=names))
        halted.update(status=corpus.Run.Status.WAITING, message="")
        project.is_linking = True
        project.save(update_fields=["is_linking"])


@task()
def link_project_task(project_id: int) -> None:
    for project in Project.objects.filter(pk=project_id):
        _run_and_pool(project, silent)
        if active_wikimedia(project_id):
            prefetch_task.enqueue(project_id)  # apart, since it is slow and must not hold up the project's next run


@task()
def prefetch_task(project_id: int) -> None:
    """Annotators can start meanwhile: what Wikimedia adds to a phrase does not reopen it."""
    if (wikimedia := active_wikimedia(project_id)) and prefetch(wikimedia):
        _pool(wikimedia.project)


def link_project(project: Project, tell: Tell = silent) -> None:
    """Finish the runs and pool them. A run that fails or is cancelled is left out, and the others go on."""
    _run_and_pool(project, tell)
    prefetch_task.call(project.pk)
    project.refresh_from_db()


def _run_and_pool(project: Project, tell: Tell) -> None:
    look_up_before_linking(project, tell)
    for run in project.runs.exclude(status=corpus.Run.Status.FINISHED).order_by("pk"):
        perform_run(run, tell)
    _pool(project)


def _pool(project: Project) -> None:
    while not _try_pooling(project):
        pass
    is_waiting = project.runs.filter(status__in=ACTIVE).exists()
    Project.objects.filter(pk=project.pk).update(is_linking=is_waiting)
    project.refresh_from_db()


@dataclass(frozen=True)
class Pooling:
    """What a pooling would store. Making one changes nothing, so it also serves as a preview."""

    runs: Sequence[corpus.Run]
    revision: int
    scenes: list[int]  # their ids; the sample may change before this is stored
    phrases: list[Phrase]
    news: list[Phrase]  # those that are new, or offer something new

    @cached_property
    def reopened(self) -> list[Phrase]:
        """The news in scenes that someone has begun or submitted."""
        scenes = {phrase.scene_id for phrase in self.news}
        begun = {
            scene
            for table in (Answer, Submission)
            for scene in table.objects.filter(scene__in=scenes).values_list("scene", flat=True).distinct()
        }
        return [phrase for phrase in self.news if phrase.scene_id in begun]

    @property
    def summary(self) -> str:
        if not self.reopened:
            return "No phrase goes back to the annotators."
        scenes = counted(len({phrase.scene_id for phrase in self.reopened}), "scene")
        goes = "goes" if len(self.reopened) == 1 else "go"
        return f"{counted(len(self.reopened), 'phrase')} in {scenes} {goes} back to the annotators."


def runs_to_pool(project: Project) -> list[corpus.Run]:
    return list(project.runs.exclude(pk__in=project.unpooled_runs.all()).order_by("pk"))


def with_links(project: Project, runs: Sequence[corpus.Run]) -> list[corpus.Run]:
    """The finished runs, and those that were pooled before and lack only the scenes that were added since."""
    pooled = set(project.pooled_runs.all())
    return [run for run in runs if run.status == corpus.Run.Status.FINISHED or run in pooled]


def plan_pooling(
    project: Project, runs: Sequence[corpus.Run] | None = None, lookup: EntityLookup | None = None
) -> Pooling:
    """What pooling would do: by default with the project's runs and its own sources. Stores nothing."""
    runs = with_links(project, runs_to_pool(project) if runs is None else runs)
    if not any(run.status == corpus.Run.Status.FINISHED for run in runs):
        runs = []
    lookup = lookup or EntityLookup(project)
    revision = project.revision + 1
    scenes = project.scenes.select_related("scene__debate").order_by("scene__debate", "number")
    seats = teams(scenes)
    found = [
        each
        for debate, of_debate in groupby(scenes, lambda scene: scene.scene.debate)
        for each in _phrases(read_debate(debate), list(of_debate), runs, lookup, revision, seats)
    ]
    news = [phrase for phrase, is_news in found if is_news]
    return Pooling(runs, revision, [scene.pk for scene in scenes], [phrase for phrase, _ in found], news)


def preview_pooling(project: Project, names: Sequence[str]) -> Pooling:
    """What pooling these systems too would do. Their runs must have finished: until then nobody knows their links."""
    _check_finished(project, names)
    left_out = [run.pk for run in project.unpooled_runs.all() if run.system not in names]
    return plan_pooling(project, list(project.runs.exclude(pk__in=left_out).order_by("pk")))


@transaction.atomic
def pool_previewed(project: Project, names: Sequence[str]) -> None:
    """Have `link_project` pool these systems' runs. One that was removed since the preview is not made again."""
    lock_project(project.pk)
    _check_finished(project, names)
    add_systems(project, names)


def _check_finished(project: Project, names: Sequence[str]) -> None:
    finished = project.runs.filter(status=corpus.Run.Status.FINISHED)
    if waiting := set(names) - {run.system for run in finished}:
        raise UserError(f"{min(waiting)!r} has no finished run in this project. First run it only to score it.")


def store_pooling(project: Project, planned: Pooling) -> bool:
    """Returns False, and stores nothing, if another process pooled since the plan was made."""
    revision = planned.revision
    with transaction.atomic():
        if not Project.objects.filter(pk=project.pk, revision=revision - 1).update(revision=revision):
            return False
        Phrase.objects.bulk_create(
            planned.phrases,
            update_conflicts=True,
            unique_fields=["scene", "speech", "start"],
            update_fields=["candidates", "revision", "judged"],
        )
        project.pooled_runs.add(*planned.runs)
        changed = {phrase.scene_id for phrase in planned.news}
        pooled = SampleScene.with_dropped.filter(pk__in=planned.scenes)
        pooled.filter(Q(revision=0) | Q(pk__in=changed)).update(revision=revision)
    return True


def _try_pooling(project: Project) -> bool:
    """Returns False, to be tried again, if another process pooled meanwhile: that one may have had fewer runs."""
    project.refresh_from_db()
    planned = plan_pooling(project)
    return not planned.runs or store_pooling(project, planned)


def _phrases(
    debate: Debate,
    scenes: Sequence[SampleScene],
    runs: Sequence[corpus.Run],
    lookup: EntityLookup,
    revision: int,
    seats: dict[int, set[int]],
) -> Iterator[tuple[Phrase, bool]]:
    """The phrases of one debate's scenes, each with whether it is news."""
    spoken = {scene: list(scene.speeches.order_by("position")) for scene in scenes}
    sampled = {speech: scene for scene, speeches in spoken.items() for speech in speeches}
    links: dict[int, list[Link]] = defaultdict(list)
    for run in runs:
        for speech_id, found in run_links(run, [speech.pk for speech in sampled]).items():
            links[speech_id] += found if run.system in SYSTEMS else map(_without_same_as, found)
    earlier: dict[int, dict[tuple[int, int], Phrase]] = defaultdict(dict)
    offered: dict[Phrase | None, list[Entity]] = {None: []}
    for row in Phrase.objects.filter(scene__in=scenes).order_by("speech", "start"):
        earlier[row.speech_id][row.start, row.end] = row
        offered[row] = list(map(Entity.from_record, row.candidates if row.judged is None else row.judged))
    answered = standing_answers(scenes, lookup.corrections)

    linked = [e for found in links.values() for link in found for e in (link.entity, *link.contenders) if e]
    chosen = [entity for answers in answered.values() for answer in answers for entity in answer.entities]
    identity = lookup.identity_of(chain(linked, chosen, *offered.values()))
    # The team's merges stay out of what is stored, so that they can be undone.
    by_sources = Identity(map(identity.separated, lookup.with_sources(linked)))
    present = {scene: _speakers_present(debate, speeches, lookup) for scene, speeches in spoken.items()}
    for speech, scene in sampled.items():
        for phrase in pooling.pool(links[speech.pk], by_sources, earlier[speech.pk]):
            place = PhraseSpan(speech.pk, phrase.start, phrase.end)
            before = earlier[speech.pk].get((phrase.start, phrase.end))
            answers = [answer for answer in answered[speech.pk] if answer.touches(place)]
            pooled = [lookup.complete(entity, debate.date) for entity in phrase.candidates]
            news = find_news(pooled, offered[before], answers, identity)
            if news.entities or not (before or answers):
                since = revision
            elif before:
                since = before.revision
            elif scene.frozen_revision or seats[scene.pk] <= {answer.seat for answer in answers}:
                continue  # it was marked by hand, and everyone knows of it
            else:  # whoever marked these very words keeps that answer
                since = min((answer.revision for answer in answers if answer.place == place), default=revision)

            text = speech.text[phrase.start : phrase.end]
            listed = lookup.candidates(text, pooled, present[scene], debate)
            # What is in question is held back: once offered, it could never be news.
            shown: dict[str, Entity | None] = dict.fromkeys(identity.keys(news.in_question))
            candidates = [
                lookup.describe(entity)
                for entity in listed
                if shown.setdefault(identity.key(entity.uri), entity) is entity
            ]
            row = Phrase(scene=scene, speech=speech, start=phrase.start, end=phrase.end, revision=since)
            row.candidates = candidates
            if before and not news.entities and any(answer.revision >= since for answer in answers):
                # The list may change under its answers: what leaves it was judged, and what joins it was not.
                unlisted = identity.keys(pooled) - identity.keys(offered[before])
                picked = (e for answer in answers for e in answer.entities if identity.key(e.uri) in unlisted)
                row.judged = list(map(asdict, dict.fromkeys([*offered[before], *picked])))
            yield row, not before or since == revision


def _without_same_as(link: Link) -> Link:
    """Drop an outside system's `same_as`, so that it cannot merge two entities in the gold."""
    contenders = tuple(replace(contender, same_as=()) for contender in link.contenders)
    return replace(link, entity=link.entity and replace(link.entity, same_as=()), contenders=contenders)


def _speakers_present(debate: Debate, scene: Sequence[corpus.Speech], lookup: EntityLookup) -> list[DebateSpeaker]:
    in_scene = {debate.speeches[speech.position].speaker for speech in scene}

    def party(speaker: Speaker, entity: Entity) -> str:
        record = lookup.register.record(entity.uri)
        return speaker.party or (record.party_on(debate.date) if record else "")

    return [
        DebateSpeaker(
            entity, speaker.address if speaker.role != Role.MEMBER else "", speaker in in_scene, party(speaker, entity)
        )
        for speaker in sorted(debate.speakers, key=lambda speaker: speaker in in_scene)
        if (entity := lookup.register.identify(speaker, debate))
    ]
