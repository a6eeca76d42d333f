"""What the revealed answers show: agreement, and the gold's entities with their types."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotator.rounds.access import project_for, user_of
from annotator.rounds.entity_types import GoldTypes
from annotator.rounds.revealed_scenes import read_revealed
from annotator.rounds.views.blind import refuse_if_blind
from linkers.links import EntityType

ENTITIES_PER_PAGE = 200


def agreement(request: HttpRequest, project_id: int) -> HttpResponse:
    from annotator.rounds.agreement import count_revised, project_agreement  # numpy would slow every start

    project = project_for(request, project_id)
    context = {"project": project, "tab": "agreement"}
    if refusal := refuse_if_blind(request, context):
        return refusal
    scenes = read_revealed(project.scenes.select_related("scene"))
    pooled = [entry for found in scenes for entry in found.entries if entry.place in found.pooled]
    figures = {
        "rows": project_agreement(project, scenes),
        "scenes": len(scenes),
        "all_scenes": project.scenes.count(),
        "phrases": len(pooled),
        "compared": sum(len(entry.independent) > 1 for entry in pooled),
        "revised": sum(count_revised(found) for found in scenes),
    }
    return render(request, "rounds/agreement.html", {**context, **figures})


def entities(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id)
    context = {"project": project, "tab": "entities"}
    if refusal := refuse_if_blind(request, context):
        return refusal
    types = GoldTypes.of(project)
    found = types.gold_entities()
    if request.method == "POST":
        # Only what this person changed or was the first to confirm, so that an old window undoes nobody's work.
        chosen = {
            row.entity.uri: EntityType(type)
            for row in found
            if (type := request.POST.get(f"type {row.entity.uri}")) and type in set(EntityType)
            if not row.is_confirmed or type != request.POST.get(f"was {row.entity.uri}")
        }
        types.confirm(chosen, user_of(request))
        messages.success(request, f"Types confirmed: {len(chosen)}. They go into the next release.")
        return redirect("entities", project.pk)
    listing = {
        "page": Paginator(found, ENTITIES_PER_PAGE).get_page(request.GET.get("page")),
        "untyped": sum(not row.entity.type for row in found),
        "unconfirmed": sum(not row.is_confirmed for row in found),
        "types": [type for type in EntityType if type],
    }
    return render(request, "rounds/entities.html", {**context, **listing})
