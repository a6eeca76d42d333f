"""Filters and a button for the pages on which a language model can be started, or its run is shown."""

from collections.abc import Iterable
from typing import Any

from django import template

from annotator.corpus.jobs import HALTED
from annotator.corpus.models import Run
from annotator.corpus.systems import SystemChoice, available_systems
from annotator.rounds.models import Project
from annotator.rounds.sending import describe_linking_again, describe_resuming, describe_sending, settings_of
from benchmark.sampling import SceneOutline

register = template.Library()

Text = Project | Iterable[SceneOutline] | None


@register.filter
def amount_sent(system: SystemChoice, text: Text = None) -> str:
    return describe_sending([system], text)


@register.filter
def amount_sent_by_name(names: Iterable[str] | None, text: Text) -> str:
    return describe_sending((system for system in available_systems() if system.name in (names or ())), text)


@register.filter
def amount_sent_by_runs(project: Project, text: Text) -> str:
    return describe_sending(
        (SystemChoice(**fields) for run in project.runs.order_by("pk") for fields in run.definition), text
    )


@register.inclusion_tag("rounds/run_button.html")
def run_button(project: Project, is_next_step: bool = False) -> dict[str, object]:
    left = (Run.Status.WAITING, *HALTED)
    runs = sorted((run for run in project.runs.all() if run.status in left), key=lambda run: run.pk)
    if any(run.status in HALTED for run in runs):
        label = "Resume the unfinished runs"
    else:
        label = "Run the systems" if runs else "Pool the links"
    destinations = sorted({SystemChoice(**fields).sends_to for run in runs for fields in run.definition} - {""})
    return {
        "project": project,
        "runs": runs,
        "label": label,
        "destinations": destinations,
        "is_next_step": is_next_step,
    }


register.filter("amount_sent_on_resuming", describe_resuming)
register.filter("amount_sent_on_linking_again", describe_linking_again)


@register.filter
def language_models(run: Run) -> Any:
    return settings_of(run)["language_models"]
