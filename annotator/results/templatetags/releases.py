"""A filter, so that a page pays for the comparison only if it comes to show the notice."""

from django import template

from annotator.rounds.models import Project

register = template.Library()


@register.filter
def has_unreleased_work(project: Project) -> bool:
    from annotator.results import unreleased  # numpy would slow every start of the server

    return unreleased.has_unreleased_work(project)
