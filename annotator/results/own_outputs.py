"""Scores a user's own linker in one step: its output becomes a run of the project, and part of the next release."""

import re
import shutil
from pathlib import Path
from typing import NamedTuple

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotator.corpus.definitions import checked_name, name_of_file, store_output
from annotator.corpus.models import Definition, Run, Speech
from annotator.corpus.outputs import align_output
from annotator.corpus.runs import create_run, perform_run
from annotator.corpus.uploads import saved_uploads
from annotator.results.imports import ImportedFile, add_runs
from annotator.results.models import Release
from annotator.results.releases import make_release
from annotator.rounds import refreshing
from annotator.rounds.models import Project
from annotator.rounds.run_changes import describe_effects
from annotator.rounds.samples import sampled_debates
from annotator.rounds.stages import lock_project
from annotator.site.models import User
from benchmark.formats import read_links
from linkers.errors import BadFile, UserError
from linkers.links import LinkedSpeech


class ScoredOutput(NamedTuple):
    name: str
    release: Release | None  # the one that scores it, unless none can yet
    messages: list[str]  # the outcome, and then any warnings
    waits_for_refresh: bool = False  # it would reopen phrases, so an owner must apply the refresh


def score_output(project: Project, source: "Path | UploadedFile[bytes]", name: str, user: User | None) -> ScoredOutput:
    """Add the output under this name, or that of its file, or replace the earlier one. A bad file changes nothing."""
    if not isinstance(source, Path):
        with saved_uploads([source]) as folder:
            scored = score_output(project, next(folder.iterdir()), name, user)
        shutil.rmtree(folder)
        return scored
    if (name := name.strip()) not in own_outputs(project):  # an imported run may have any name
        # Otherwise mine-1.3.jsonl would replace mine-1.2.jsonl, since a file's name ends at its first full stop.
        name = checked_name(name or name_of_file(re.sub(r"\.(?=\d)", "-", source.name)))
    if project.is_imported:
        return _add_to_imported(project, source, name, user)
    earlier = project.runs.filter(system=name).first()
    _check_free(project, name, earlier, user)
    row = store_output(name, _aligned(project, source, user), source.name)
    if not earlier:
        _add_run(project, name)
    elif earlier.definition[0]["argument"] != row.argument and (reopens := _replace_run(project, name, user)):
        advice = "Apply the refresh to go on, or discard it and upload under another name, to have it only scored."
        return ScoredOutput(name, None, [f"{name} is pooled, and not replaced yet. {reopens} {advice}"], True)
    run = project.runs.get(system=name)
    outcome = f"{'Replaced' if earlier else 'Added'} {name}: {row.summary}."
    warnings = [run.message] if run.message else []
    try:
        release = make_release(project, user)
    except UserError as error:
        return ScoredOutput(name, None, [f"{outcome} The next release will score it.", *warnings, str(error)])
    return ScoredOutput(name, release, [f"{outcome} Release {release.number} scores it.", *warnings])


def own_outputs(project: Project) -> list[str]:
    """The names that an upload can replace."""
    if project.is_imported:
        return list(release.systems) if (release := project.releases.first()) else []
    outputs = Definition.objects.filter(kind=Definition.Kind.OUTPUT, name__in=project.runs.values("system"))
    return list(outputs.order_by("name").values_list("name", flat=True))


def _add_to_imported(project: Project, file: Path, name: str, user: User | None) -> ScoredOutput:
    warnings: list[str] = []
    release = add_runs(project, [ImportedFile(file.name, file.read_bytes(), name)], user, warnings.append)
    return ScoredOutput(name, release, [f"Release {release.number} scores {name}.", *warnings])


def _check_free(project: Project, name: str, earlier: Run | None, user: User | None) -> None:
    """Systems are shared by all projects, and an owner must not change another project's."""
    if Definition.objects.filter(name=name).exists():
        is_elsewhere = Project.objects.filter(runs__system=name).exclude(pk=project.pk).exists()
        if is_elsewhere or not (earlier or _may_see_corpus(user)):
            raise UserError(f"The name {name} belongs to a system outside this project. Choose another.")
    pending = refreshing.open_refresh(project)
    if earlier and pending and (pending.is_whole or pending.runs.exclude(system=name).exists()):
        raise UserError("A refresh of this project is waiting. Apply or discard it first.")


def _may_see_corpus(user: User | None) -> bool:
    return not user or user.is_superuser


def _aligned(project: Project, file: Path, user: User | None) -> list[LinkedSpeech]:
    """The sample is searched first, since it settles which of several equal speeches a row means."""
    rows, scenes = read_links(file), project.scenes.all()
    sample = Speech.objects.filter(samples__in=scenes)
    try:
        speeches = align_output(rows, file, sample)
    except BadFile:
        its_debates = Speech.objects.filter(debate__in=sampled_debates(project))
        speeches = align_output(rows, file, None if _may_see_corpus(user) else its_debates)
    sampled = set(sample.values_list("key", "text"))
    if not any(speech.links and (speech.id, speech.text) in sampled for speech in speeches):
        raise BadFile(file.name, "it has no links in this project's sample. Run the linker on the text of the sample")
    return speeches


def _add_run(project: Project, name: str) -> None:
    """Not `add_systems`, which also resumes the failed runs, and so might send text to a service."""
    with transaction.atomic():
        lock_project(project.pk)
        if project.runs.filter(system=name).exists():
            raise UserError(f"{name} has just been uploaded. Upload it again to replace that.")
        debates = sampled_debates(project)
        run = create_run(name, debates, project.register_files.all(), project.knowledge_bases.all())
        project.runs.add(run)
        project.unpooled_runs.add(run)
    perform_run(run)
    if run.status != Run.Status.FINISHED:
        raise UserError(f"The run of {name} has {run.status}. {run.message}")


def _replace_run(project: Project, name: str, user: User | None) -> str:
    """Returns what it would reopen, if anything. The refresh is then left for the owner to apply."""
    refresh = refreshing.prepare_refresh(project, refreshing.RefreshChoice(systems=[name]), user)
    assert refresh  # a run that is named is always made again
    refreshing.perform_refresh(refresh)
    refreshing.check_ready(refresh)
    if any(effect.reopened for effect in refreshing.effects_of(refresh)):
        return describe_effects(refreshing.effects_of(refresh))
    refreshing.apply_refresh(refresh)
    return ""
