"""Finds out whether a project has changed since its latest release."""

from functools import lru_cache
from pathlib import Path

from django.db.models import Count, Max, Q

from annotator.results.models import PublicationSettings, Release
from annotator.results.releases import differences, next_contents
from annotator.rounds.gold import sort_scenes
from annotator.rounds.models import Answer, Project, SampleScene, Submission
from benchmark.releases.files import as_files
from linkers.errors import UserError


def has_unreleased_work(project: Project) -> bool:
    """Whether it has no release yet, or `make_release` would make a new one."""
    if project.is_imported:
        return False
    latest = project.releases.first()
    return not latest or _would_differ(latest, _state(project))


@lru_cache(maxsize=256)
def _would_differ(latest: Release, state: str) -> bool:
    """This makes the release without storing it, so it is done once for each state of the project."""
    revealed, left_out = sort_scenes(latest.project)
    if left_out != latest.left_out:  # a quick test that covers the usual case during consensus
        settled = (entry.gold for found in revealed if not found.unsettled for entry in found.entries)
        return any(gold and gold.entities for gold in settled)
    try:
        return bool(differences(latest, as_files(latest.project.name, next_contents(latest.project))))
    except UserError:
        return False


def _state(project: Project) -> str:
    """A hash of everything that a release is made from. Answers on unrevealed scenes are no part of that."""
    kb = Path(project.kb)
    revealed = project.scenes.filter(SampleScene.IN_CONSENSUS)
    answers = Answer.objects.filter(scene__in=revealed, refusal="")
    tables = (
        Project.objects.filter(pk=project.pk).values(),
        project.releases.values_list("checksum"),
        project.scenes.values(),
        project.seats.values("pk", "user", "is_active", "kind"),
        PublicationSettings.objects.filter(project=project).values(),
        project.sample_changes.values_list("pk"),
        project.runs.values_list("pk", "status", "version"),
        project.pooled_runs.values_list("pk"),
        project.register_files.values_list("pk"),
        project.confirmed_types.values_list("uri", "type"),
        project.identity_corrections.values_list("pk"),
        project.guidelines.values_list("version"),
        project.lookups.values_list("pk"),
        Submission.objects.filter(scene__in=revealed).values_list("scene", "seat"),
    )
    totals = answers.aggregate(Count("pk"), Max("pk"), by_models=Count("pk", filter=Q(author__is_model=True)))
    return str(hash(repr([totals, kb.is_file() and kb.stat().st_mtime_ns, *(list(t.order_by("pk")) for t in tables)])))
