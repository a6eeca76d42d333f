"""Connects releases to corpus runs: the best order to link the corpus with, and a corpus run's accuracy."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from django.db.models import Q
from django.http import QueryDict

from annotator.corpus.combinations import read_combination, save_combination
from annotator.corpus.debates import corpus_debates
from annotator.corpus.kb_files import contents
from annotator.corpus.models import Run
from annotator.corpus.registers import current_files, latest_version
from annotator.corpus.systems import SystemChoice
from annotator.results.dashboard import DashboardQuery, ScoringChoice
from annotator.results.models import Release
from annotator.rounds.access import projects_of
from annotator.rounds.blindness import Blind, check_scores
from annotator.rounds.models import Project
from annotator.site.models import User
from benchmark.scoring.counts import Range
from linkers.combined_linker import CombinedRun, SavedCombination
from linkers.errors import UserError


@dataclass(frozen=True)
class Accuracy:
    precision: float | None
    recall: float | None
    source: str  # "release 2 of Tweede Kamer", and whether it is model-labelled
    url: str


@dataclass(frozen=True)
class BestOrderSettings:
    """What the explorer needs to link the corpus as the project linked its sample."""

    systems: list[SystemChoice]
    registers: list[int]
    kb: str


def application_of(dashboard: DashboardQuery) -> BestOrderSettings | None:
    """The best order's settings. None if it cannot run here: it is imported, or real debates replaced its demo."""
    best = dashboard.comparison.best
    return _settings(dashboard.release.project, best.runs) if best.is_fair else None


def learned_application_of(dashboard: DashboardQuery) -> BestOrderSettings | None:
    """The same for the systems that the learned combination decides among."""
    report = replace(dashboard, learns=True).report
    if not report.learned or not report.learned.is_fair:
        return None
    settings = _settings(dashboard.release.project, [run.name for run in report.runs])
    return settings if settings and not any(system.is_learned for system in settings.systems) else None


def keep_learned(dashboard: DashboardQuery) -> tuple[str, BestOrderSettings]:
    """Saves the learned combination as a system, and returns its name and what it links with."""
    if not dashboard.release.systems or not (settings := learned_application_of(dashboard)):
        raise UserError(
            f"Release {dashboard.release.number} has no learned combination to link with. That takes two debates, and "
            "two or more systems that can all run here and can all be ranked."
        )
    project, report = dashboard.release.project, replace(dashboard, learns=True).report
    assert report.learner and report.learned
    names = [run.name for run in report.runs]
    systems = {run.system: [system["name"] for system in run.definition] for run in project.runs.all()}
    precision, recall, _f1 = (None if isinstance(ratio, Range) else ratio for ratio in report.learned.figures())
    is_usual = dashboard.choice._replace(systems=()) == ScoringChoice()  # the explorer quotes only that measure
    saved = SavedCombination(
        report.learner.combination,
        [CombinedRun(name, systems[name]) for name in names],
        sorted({speech.debate for speech in report.gold.speeches}),
        dashboard.release.checksum,
        precision if is_usual else None,
        recall if is_usual else None,
    )
    return save_combination(saved), settings


def _settings(project: Project, best: Sequence[str]) -> BestOrderSettings | None:
    runs = {run.system: run for run in project.runs.all()}
    is_demo = corpus_debates().filter(load__is_demo=True).exists()
    if not runs.keys() >= set(best) or project.register_files.exclude(load__is_demo=is_demo).exists():
        return None
    systems = [SystemChoice(**fields) for name in best for fields in runs[name].definition]
    if any(system.is_output for system in systems):
        return None
    wanted = Q(pk__in=[latest_version(file).pk for file in project.register_files.all()]) | Q(is_from_debates=True)
    return BestOrderSettings(
        systems, list(current_files(is_demo).filter(wanted).values_list("pk", flat=True)), project.kb
    )


def accuracy_of(user: User, run: Run) -> Accuracy | None:
    """The run's precision and recall in the latest release that samples its debates and scored the same systems."""
    systems = [SystemChoice(**fields) for fields in run.definition]
    saved = read_combination(systems.pop().name) if systems and systems[-1].is_learned else None
    projects = projects_of(user).filter(scenes__scene__debate__runs=run)
    for release in Release.objects.filter(project__in=projects).select_related("project").order_by("-created", "-pk"):
        if saved and (saved.release != release.checksum or None in (saved.precision, saved.recall)):
            continue
        if all(_was_scored(system.name, system.version, run, release) for system in systems):
            names = [system.name for system in systems]
            try:
                check_scores(user, release.project)
            except Blind:
                continue
            source = f"release {release.number} of {release.project.name}"
            source += ", which is model-labelled" * release.model_labelled
            query = QueryDict(mutable=True)
            query.setlist("system", names)
            if saved:
                address = DashboardQuery(release, query).address("dashboard-learned")
                return Accuracy(saved.precision, saved.recall, source, address)
            query["order"] = ",".join(names)  # among many systems, only the orders that are asked for are scored
            dashboard = DashboardQuery(release, query)
            score = next((score for score in dashboard.report.scores if list(score.runs) == names), None)
            # A score on training text says nothing about the corpus, and a range is no figure to quote.
            if score and score.is_fair and not any(isinstance(ratio, Range) for ratio in score.figures()):
                precision, recall, _f1 = score.overall.ratios
                return Accuracy(precision, recall, source, dashboard.address("release-dashboard"))
    return None


def _was_scored(name: str, version: str, run: Run, release: Release) -> bool:
    scored = release.systems.get(name, {})
    if digests := {kb["sha256"] for kb in scored.get("knowledge_bases", ())}:
        return (scored.get("version"), digests) == (version, contents(run.knowledge_bases.all()))
    return (scored.get("version"), scored.get("kb")) == (version, Path(run.kb).name)
