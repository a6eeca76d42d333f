"""What the revealed answers show: agreement."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotator.rounds.access import project_for
from annotator.rounds.revealed_scenes import read_revealed
from annotator.rounds.views.blind import refuse_if_blind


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
