"""Filters, so that a page pays for a query or a comparison only if it comes to show the result."""

from django import template

from annotator.rounds.models import Project

register = template.Library()


@register.filter
def own_outputs(project: Project) -> list[str]:
    from annotator.results.own_outputs import own_outputs

    return own_outputs(project)


@register.filter
def has_unreleased_work(project: Project) -> bool:
    from annotator.results import unreleased  # numpy would slow every start of the server

    return unreleased.has_unreleased_work(project)
