"""What a project's pages show to someone who must stay blind."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotator.rounds.access import user_of
from annotator.rounds.blindness import Blind, admit_to_results
from annotator.rounds.progress import next_open_scene


def refuse_if_blind(request: HttpRequest, context: Mapping[str, Any], status: int = 200) -> HttpResponse | None:
    """A refusal page if the user must not see the results of `context["project"]`. Otherwise None, and a `Sight`."""
    try:
        admit_to_results(user_of(request), context["project"])
    except Blind as blind:
        return blind_page(request, context, blind, status)
    return None


def blind_page(request: HttpRequest, context: Mapping[str, Any], blind: Blind, status: int) -> HttpResponse:
    seat = blind.project.seats.filter(user=user_of(request)).first()
    context = {**context, "annotated": blind.project, "has_scenes_left": bool(seat and next_open_scene(seat))}
    return render(request, "rounds/blind.html", context, status=status)
