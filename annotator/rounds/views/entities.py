"""The gold's entities: their types, the questions of identity, and the team's corrections."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotator.corpus.models import Speech
from annotator.rounds.access import project_for, user_of
from annotator.rounds.corrections import (
    CorrectionPlan,
    NewCorrection,
    carry_out,
    describe_correction,
    plan_corrections,
    plan_undoing,
)
from annotator.rounds.entity_types import GoldMention, GoldTypes
from annotator.rounds.identity_questions import open_questions
from annotator.rounds.models import NameLookup, Project
from annotator.rounds.views.blind import refuse_if_blind
from annotator.rounds.wikimedia import active_wikimedia, fetch
from annotator.site.http import reporting_errors
from benchmark.annotation.candidate_order import name_match
from benchmark.annotation.corrections import CorrectionKind
from linkers.errors import UserError
from linkers.links import Entity, EntityType
from linkers.wording import words_around

ENTITIES_PER_PAGE = 200
QUESTIONS_PER_PAGE = 200
_AROUND = 70  # characters of context
_LONGEST_QUERY = 2_000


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
    questions = open_questions(types)
    shown = questions[:QUESTIONS_PER_PAGE]
    examples = _in_context([types.mentions_of(question.entity)[0] for question in shown])
    history = project.identity_corrections.select_related("author", "undoing").order_by("-pk")
    listing = {
        "page": Paginator(found, ENTITIES_PER_PAGE).get_page(request.GET.get("page")),
        "untyped": sum(not row.entity.type for row in found),
        "unconfirmed": sum(not row.is_confirmed for row in found),
        "without_public_id": sum(not row.has_public_id for row in found),
        "unchecked": sum(bool(row.unchecked_ids) for row in found),
        "types": [type for type in EntityType if type],
        "lookup": NameLookup.objects.filter(project=project).first(),
        "open_questions": len(questions),
        "questions": list(zip(shown, examples, strict=True)),
        "history": [(row, describe_correction(row), not (row.undoes_id or hasattr(row, "undoing"))) for row in history],
    }
    return render(request, "rounds/entities.html", {**context, **listing})


@require_safe
def entity(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id)
    context: dict[str, Any] = {"project": project, "tab": "entities"}
    if refusal := refuse_if_blind(request, context):
        return refusal
    query = " ".join(request.GET.get("q", "")[:_LONGEST_QUERY].replace("\0", "").split())
    types = GoldTypes.of(project)
    if query and (wikimedia := active_wikimedia(project.pk)):
        with reporting_errors(request):
            for language in types.languages:
                fetch(wikimedia, query, language)
        types = GoldTypes(project, types.scenes)
    try:
        row = types.find(request.GET.get("uri", ""))
    except UserError:
        raise Http404 from None
    context |= {
        "row": row,
        "query": query,
        "results": _search(types, query, row.entity) if query else [],
        "mentions": _in_context(types.mentions_of(row.entity)),
    }
    return render(request, "rounds/entity.html", context)


@require_POST
def correct(request: HttpRequest, project_id: int) -> HttpResponse:
    """Shows what the posted corrections will change, and makes them once that has been confirmed."""
    project = project_for(request, project_id)
    context = {"project": project, "tab": "entities"}
    if refusal := refuse_if_blind(request, context):
        return refusal
    with reporting_errors(request):
        plan = _plan(project, request.POST)
        if plan.rows and request.POST.get("shown") != plan.digest:
            sent = [
                (name, value)
                for name, values in request.POST.lists()
                for value in values
                if name not in ("shown", "csrfmiddlewaretoken")
            ]
            return render(request, "rounds/correct.html", {**context, "plan": plan, "sent": sent})
        messages.success(request, " ".join(["Corrected."] * bool(plan.rows) + carry_out(plan, user_of(request))))
    return redirect("entities", project.pk)


def _plan(project: Project, form: QueryDict) -> CorrectionPlan:
    if (number := form.get("undo", "")).isdecimal() and len(number) < 18:
        return plan_undoing(project, int(number))
    uri, wanted = form.get("entity", ""), []
    if "split" in form:
        wanted.append(NewCorrection(CorrectionKind.SPLIT, uri, form.getlist("id")))
    elif "check" in form:
        wanted.append(NewCorrection(CorrectionKind.CHECK, uri))
    elif "same" in form:
        wanted.append(NewCorrection(CorrectionKind.SAME, uri, form.getlist("same"), form.getlist("mention")))
    elif "replace" in form:
        wanted.append(NewCorrection(CorrectionKind.REPLACE, uri, form.getlist("replace"), form.getlist("mention")))
    for at, (uri, other) in enumerate(zip(form.getlist("asked"), form.getlist("other"), strict=False)):
        if (answer := form.get(f"answer {at}")) in (CorrectionKind.SAME, CorrectionKind.DIFFERENT):
            wanted.append(NewCorrection(CorrectionKind(answer), uri, [other]))
    if not wanted:
        raise UserError("No question was answered, so nothing changes.")
    return plan_corrections(project, wanted)


def _search(types: GoldTypes, query: str, but: Entity) -> list[Entity]:
    in_gold = [row.entity for row in types.gold_entities() if name_match(query, row.entity)]
    known = [found for language in types.languages for found in types.lookup.search(query, None, language)]
    return types.identity.distinct([but, *in_gold, *known])[1:]


def _in_context(mentions: list[GoldMention]) -> list[dict[str, object]]:
    texts = dict(Speech.objects.filter(pk__in={each.place.speech for each in mentions}).values_list("pk", "text"))
    return [
        {"mention": mention, "before": before, "words": text[start:end], "after": after}
        for mention in mentions
        for text, start, end in [(texts[mention.place.speech], mention.place.start, mention.place.end)]
        for before, after in [words_around(text, start, end, _AROUND)]
    ]
