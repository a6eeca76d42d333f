"""Lets a project take up today's registers, profiles, knowledge bases and systems, or drop a run.

The new runs are made apart from the project, which changes only when an owner has seen what they reopen.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django_tasks import task
from pydantic import Field

from annotator.corpus.jobs import performing, record, silent
from annotator.corpus.kb_files import contents, drop_unused, knowledge_bases_for, locate, pin
from annotator.corpus.models import Debate, KnowledgeBaseFile, RegisterFile, Run
from annotator.corpus.registers import current_files, latest_version, registers_of
from annotator.corpus.runs import create_run, perform_run, run_links
from annotator.corpus.systems import SystemChoice, available_systems, knowledge_bases
from annotator.rounds.choices import RowId, UserChoice
from annotator.rounds.entity_lookup import EntityLookup
from annotator.rounds.models import Answer, Phrase, Project, Refresh
from annotator.rounds.pools import Pooling, plan_pooling, runs_to_pool, store_pooling, with_links
from annotator.rounds.stages import lock_project, take_back_reopening
from annotator.site.home import KEPT_KNOWLEDGE_BASES
from annotator.site.http import BadField
from annotator.site.models import User
from benchmark.formats.reading import Tell
from linkers.errors import UserError
from linkers.wording import counted


class RefreshChoice(UserChoice):
    registers: list[RowId] | None = Field(
        default=None,
        max_length=20_000,
        description="The ids of register files. By default the latest versions of its own, and those loaded since.",
    )
    kb: list[str] = Field(
        default=[],
        max_length=100,
        description='Paths, one a language. Other languages get today\'s; "" is none at all.',
    )
    systems: list[str] = Field(
        default=[], max_length=100, description="Only run these again, and leave the registers and knowledge bases."
    )


class SceneEffect(NamedTuple):
    scene: int  # its number
    reopened: int  # phrases that go back to annotators who have begun the scene
    new: int  # phrases that are new or offer something new, where nobody has begun
    dropped: int  # phrases that no system finds any longer, and that nobody answered


def prepare_refresh(
    project: Project, choice: RefreshChoice, author: User | None, *, allow_any_kb: bool = False
) -> Refresh | None:
    """Store what is to change, with runs that wait for `perform_refresh`. None if the project is up to date.

    Only a command sets `allow_any_kb`: a request must not make the server open any file.
    """
    if project.is_imported:
        raise UserError("An imported benchmark has no sample to run a system on.")
    if choice.systems and (choice.kb or choice.registers is not None):
        raise UserError("Other registers or knowledge bases are for all of a project's systems, so name no system.")
    if not allow_any_kb and (unknown := set(choice.kb) - {"", *kb_choices(project)}):
        raise BadField("kb", f"No installed knowledge base has the path {min(unknown)!r}.")
    named = [find_run(project, name) for name in choice.systems]
    files = list(project.register_files.order_by("pk")) if named else chosen_registers(project, choice.registers)
    kbs = list(project.knowledge_bases.all()) if named else _chosen_knowledge_bases(project, choice.kb)
    changes = list(_describe_resources(project, files, kbs))
    with transaction.atomic():
        lock_project(project.pk)
        discard_refresh(project)
        runs = []
        for run in dict.fromkeys(named) or project.runs.order_by("pk"):
            systems = todays_systems(run)
            if named and not systems:
                raise UserError(f"{run.system} cannot run again, because its system has been removed.")
            if systems and (named or _is_outdated(run, systems, files, kbs)):
                runs.append(create_run(",".join(each.name for each in systems), sampled_debates(project), files, kbs))
                changes.append(_describe_run(run, runs[-1], systems))
        if not changes:
            return None
        refresh = Refresh.objects.create(project=project, author=author, is_whole=not named, changes=changes)
        refresh.register_files.set(files)
        refresh.knowledge_bases.set(kbs)
        refresh.runs.set(runs)
    return refresh


def start_refresh(project: Project, choice: RefreshChoice, author: User | None) -> Refresh | None:
    """Like `prepare_refresh`, and the worker makes the runs."""
    if refresh := prepare_refresh(project, choice, author):
        refresh_task.enqueue(refresh.pk)
    return refresh


@task()
def refresh_task(refresh_id: int) -> None:
    for refresh in Refresh.objects.filter(pk=refresh_id, applied=None):
        perform_refresh(refresh)


def perform_refresh(refresh: Refresh, tell: Tell = silent) -> None:
    """Make the new runs, and count what they would reopen. A failure is left in the status and message."""
    with performing(refresh):
        runs = list(refresh.runs.order_by("pk"))
        for done, run in enumerate(runs):
            record(refresh, done=done, total=len(runs), message=f"Running {run.system}")
            perform_run(run, tell)
            had_failed = refresh.project.runs.filter(system=run.system, status=Run.Status.FAILED).exists()
            # A system that still fails must not keep the others from being refreshed.
            if run.status != Run.Status.FINISHED and not (had_failed and refresh.is_whole):
                raise UserError(f"The new run of {run.system} has {run.status}. {run.message} Nothing has changed.")
        record(refresh, effects=_plan(refresh).effects, done=len(runs), message="")


def apply_refresh(refresh: Refresh) -> str:
    """Swap the resources and runs, and pool, all or nothing. Returns what that did."""
    check_ready(refresh)
    project, plan = refresh.project, _plan(refresh)
    if _reopens_more(plan.effects, effects_of(refresh)):
        record(refresh, effects=plan.effects)
        raise UserError(f"Work has gone on since the preview, so look again. {describe_effects(plan.effects)}")
    with transaction.atomic():
        lock_project(project.pk)
        if not Refresh.objects.filter(pk=refresh.pk, applied=None).update(applied=timezone.now(), effects=plan.effects):
            raise UserError("This refresh has been applied or discarded meanwhile.")
        for run in refresh.runs.order_by("pk"):
            earlier = find_run(project, run.system)
            if sampled_debates(project).exclude(runs=run).exists():
                raise UserError("The sample has changed since the preview. Start the refresh again.")
            if project.unpooled_runs.contains(earlier):
                project.unpooled_runs.add(run)
            project.runs.add(run)
            _delete_run(earlier)
        project.register_files.set(refresh.register_files.all())
        project.knowledge_bases.set(kbs := list(refresh.knowledge_bases.all()))
        Project.objects.filter(pk=project.pk).update(kb=kbs[0].path if kbs else "")
        _store(project, plan)
        for listed in (refresh.register_files, refresh.knowledge_bases, refresh.runs):
            listed.clear()  # the row stays as a record, and holds nothing in use
    drop_unused()
    return describe_effects(plan.effects)


def open_refresh(project: Project) -> Refresh | None:
    return project.refreshes.filter(applied=None).first()


def previewed_refresh(project: Project, id: str) -> Refresh:
    """A stale page must not apply another refresh than the one that it showed."""
    if not (refresh := open_refresh(project)) or str(refresh.pk) != id:
        raise UserError("This refresh has been applied or discarded meanwhile.")
    return refresh


def check_ready(refresh: Refresh) -> None:
    if refresh.status != Refresh.Status.FINISHED:
        raise UserError(refresh.message if refresh.status == Refresh.Status.FAILED else "The new runs are not ready.")


@transaction.atomic
def discard_refresh(project: Project, only: Refresh | None = None) -> None:
    """Delete the open refresh with its runs, unless it is another than `only`."""
    if (refresh := open_refresh(project)) and only in (None, refresh):
        refresh.runs.all().delete()
        refresh.delete()


def describe_removal(project: Project, system: str) -> str:
    run = find_run(project, system)
    effect = describe_effects(_plan_without(project, run).effects)
    links = counted(run.links.count(), "link")
    return f"This removes the run {run.system}, with its {links}. Answers and releases stay. {effect}"


def remove_run(project: Project, system: str, author: User | None) -> None:
    """Releases hold their own copy of a run, so none is harmed."""
    run = find_run(project, system)
    plan = _plan_without(project, run)
    with transaction.atomic():
        lock_project(project.pk)
        if project.refreshes.filter(applied=None, runs__system=run.system).exists():
            discard_refresh(project)
        _delete_run(run)
        _store(project, plan)
        project.refreshes.create(
            author=author,
            status=Refresh.Status.FINISHED,
            is_whole=False,
            changes=[f"The run {run.system} is removed."],
            effects=plan.effects,
            applied=timezone.now(),
        )


def find_run(project: Project, system: str) -> Run:
    runs = {run.system: run for run in project.runs.order_by("pk")}
    if not (run := runs.get(system.strip().lower().replace(",", "-then-"))):
        raise UserError(f"{project.name} has no run {system!r}. Its runs: {', '.join(runs) or 'none'}.")
    return run


def effects_of(refresh: Refresh) -> list[SceneEffect]:
    return [SceneEffect(*effect) for effect in refresh.effects]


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


def register_choices(project: Project) -> list[RegisterFile]:
    is_demo = sampled_debates(project).filter(load__is_demo=True).exists()
    return list(current_files(is_demo).select_related("load").defer("load__paths"))


def todays_registers(project: Project) -> list[RegisterFile]:
    """The latest versions of its files, and what was loaded since they were chosen. What was left out stays out."""
    last = project.refreshes.filter(is_whole=True).exclude(applied=None).order_by("pk").last()
    since = last.created if last else project.created
    own = {latest_version(file) for file in project.register_files.all()}
    files = [file for file in register_choices(project) if file in own or file.load.created > since]
    parliaments = set(sampled_debates(project).values_list("parliament", flat=True))
    fitting = {file for code in parliaments for file in (registers_of(code, files) if code else files)}
    return [file for file in files if file in own or file in fitting]


def kb_choices(project: Project) -> list[str]:
    """The paths that a page or an API call may name: its own, and those installed."""
    own = project.knowledge_bases.values_list("path", flat=True)
    return list(dict.fromkeys([*own, *(str(kb.path) for kb in knowledge_bases())]))


def chosen_registers(project: Project, ids: Sequence[int] | None) -> list[RegisterFile]:
    if ids is None:
        return todays_registers(project)
    files = {file.pk: file for file in register_choices(project)}
    if missing := set(ids) - files.keys():
        raise BadField("registers", f"No current register file has the id {min(missing)}.")
    return [files[id] for id in sorted(set(ids))]


def _chosen_knowledge_bases(project: Project, paths: Sequence[str]) -> list[KnowledgeBaseFile]:
    """For each language: the one given, else what is now at its own path, else an installed one, else its own."""
    if "" in paths:
        return []
    debates, own = sampled_debates(project), list(project.knowledge_bases.all())
    rows = {row.language: row for row in knowledge_bases_for(debates, paths, must_fit=True)}
    given = {row.language for row in rows.values() if row.path in paths}
    for row in own:
        is_in_place = Path(row.path).is_file() and not Path(row.path).is_relative_to(KEPT_KNOWLEDGE_BASES)
        if is_in_place and (today := pin(row.path)).language not in given:
            rows[today.language] = today
        elif not is_in_place and (found := locate(row)):
            kept = row if row.digest else pin(found)
            rows.setdefault(kept.language, kept)
    return list(rows.values())


def sampled_debates(project: Project) -> QuerySet[Debate]:
    return Debate.objects.filter(pk__in=project.scenes.values("scene__debate"))


def todays_systems(run: Run) -> list[SystemChoice]:
    """Empty if one of them is no longer available."""
    available, names = {each.name: each for each in available_systems()}, [each["name"] for each in run.definition]
    return [available[name] for name in names] if available.keys() >= set(names) else []


def _is_outdated(
    run: Run, systems: Sequence[SystemChoice], files: Iterable[RegisterFile], kbs: Iterable[KnowledgeBaseFile]
) -> bool:
    if any(each.sends_to for each in systems):  # text leaves the machine only when the owner names the run
        return False
    if [(each["version"], each["argument"]) for each in run.definition] != [(s.version, s.argument) for s in systems]:
        return True
    if all(each.is_output for each in systems):
        return False
    return set(run.register_files.all()) != set(files) or contents(run.knowledge_bases.all()) != contents(kbs)


def _describe_resources(
    project: Project, files: Sequence[RegisterFile], kbs: Sequence[KnowledgeBaseFile]
) -> Iterator[str]:
    successors = {file: latest_version(file) for file in project.register_files.order_by("pk")}
    for file, latest in successors.items():
        if file not in files:
            fate = f"is replaced by a later {latest.name}" if latest in files else "is left out"
            yield f"The register file {file.name} {fate}."
    for file in files:
        if file not in successors and file not in successors.values():
            yield f"The {'correction' if file.is_correction else 'register file'} “{file.name}” is taken up."
    own = list(project.knowledge_bases.all())
    for row in kbs:
        if row.digest not in contents(own) and row not in own:
            yield f"The knowledge base {row.name} ({row.language}, {row.digest[:12]}) is taken up."
    for row in own:
        if not contents([row]) <= contents(kbs) and not any(each.path == row.path for each in kbs):
            yield f"The knowledge base {row.name} is left out."


def _describe_run(earlier: Run, run: Run, systems: Sequence[SystemChoice]) -> str:
    version = f", in version {run.version} for {earlier.version}" if run.version != earlier.version else ""
    sends = "".join(f" It sends the text to {each.sends_to}." for each in systems if each.sends_to)
    return f"{run.system} runs again{version}.{sends}"


class _RefreshPlan(NamedTuple):
    pooling: Pooling
    dropped: list[Phrase]
    effects: list[SceneEffect]


def _plan(refresh: Refresh) -> _RefreshPlan:
    project = refresh.project
    new = {run.system: run for run in refresh.runs.all()}
    runs = [new.get(run.system, run) for run in runs_to_pool(project)]
    return _plan_for(project, runs, EntityLookup(project, refresh=refresh))


def _plan_without(project: Project, run: Run) -> _RefreshPlan:
    others = [each for each in runs_to_pool(project) if each != run]
    if project.pooled_runs.contains(run) and not any(each.status == Run.Status.FINISHED for each in others):
        raise UserError(f"{run.system} is the only pooled run. Add another system first.")
    return _plan_for(project, others, EntityLookup(project))


def _plan_for(project: Project, runs: Sequence[Run], lookup: EntityLookup) -> _RefreshPlan:
    project.refresh_from_db()
    runs = with_links(project, runs)
    pooling = plan_pooling(project, runs, lookup)
    unanswered = list(_unanswered(Phrase.objects.filter(scene__project=project)))
    links = [run_links(run, {phrase.speech_id for phrase in unanswered}) for run in runs]
    dropped = [
        phrase
        for phrase in unanswered
        if not any(link.start < phrase.end and phrase.start < link.end for of in links for link in of[phrase.speech_id])
    ]
    reopened, news, gone = (Counter(p.scene_id for p in group) for group in (pooling.reopened, pooling.news, dropped))
    effects = [
        SceneEffect(number, reopened[id], news[id] - reopened[id], gone[id])
        for id, number in project.scenes.values_list("pk", "number")
        if news[id] or gone[id]
    ]
    return _RefreshPlan(pooling, dropped, effects)


def _unanswered(phrases: QuerySet[Phrase]) -> QuerySet[Phrase]:
    on_it = {"speech": OuterRef("speech"), "start__lt": OuterRef("end"), "end__gt": OuterRef("start")}
    return phrases.exclude(Exists(Answer.objects.filter(scene=OuterRef("scene"), **on_it)))


def _reopens_more(now: Sequence[SceneEffect], shown: Sequence[SceneEffect]) -> bool:
    previewed = {each.scene: each.reopened + each.new for each in shown}
    return any(each.reopened > previewed.get(each.scene, 0) for each in now)


def _store(project: Project, plan: _RefreshPlan) -> None:
    if plan.pooling.runs and not store_pooling(project, plan.pooling):
        raise UserError("The project's links were pooled meanwhile, so nothing has changed. Try again.")
    _unanswered(Phrase.objects.filter(pk__in=[phrase.pk for phrase in plan.dropped])).delete()
    take_back_reopening({phrase.scene_id for phrase in plan.dropped})
    is_waiting = project.runs.filter(status__in=[Run.Status.WAITING, Run.Status.RUNNING]).exists()
    Project.objects.filter(pk=project.pk).update(is_linking=is_waiting)
    project.refresh_from_db()


def _delete_run(run: Run) -> None:
    if Run.objects.filter(pk=run.pk, status=Run.Status.RUNNING).exists():
        raise UserError(f"The run {run.system} is under way. Try again when it has stopped.")
    run.delete()
