"""The pages on which answers are given, and the addresses that their scripts talk to."""

from django.db.models import Exists, Max, OuterRef
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST
from pydantic import BaseModel, Field, ValidationError

from annotator.corpus.models import Speech
from annotator.rounds.access import is_owner, project_for, seat_of, user_of
from annotator.rounds.assignment import teams
from annotator.rounds.blindness import Blind, admit_to_consensus
from annotator.rounds.conversions import Json
from annotator.rounds.entity_lookup import is_uri
from annotator.rounds.guidelines import as_html, has_unread_guidelines
from annotator.rounds.idle_projects import idle_projects
from annotator.rounds.models import SampleScene, Seat
from annotator.rounds.page_state import consensus_state, independent_state, search_results
from annotator.rounds.progress import next_open_scene, next_unsettled_scene
from annotator.rounds.same_words import open_elsewhere
from annotator.rounds.saving import SubmittedAnswer, save_answers, submit_scene
from annotator.rounds.seats import note_scripted
from annotator.rounds.views.blind import blind_page
from annotator.rounds.wikimedia import active_wikimedia, fetch
from benchmark.annotation.answers import AnswerStep
from linkers.errors import UserError

LONGEST_QUERY = 2_000
SPEECHES_IN_VIEW = 3  # on each side of the scene


class Delivery(BaseModel):
    """One action of an annotator: answers that are stored together, or the submission of the scene."""

    user: str  # the browser key of the account that gave the answers
    answers: list[SubmittedAnswer] = Field(default=[], max_length=2_000)
    submit: bool = False


def resume(request: HttpRequest, project_id: int) -> HttpResponse:
    """Go to whatever this person has to do next."""
    project = project_for(request, project_id)
    seat = seat_of(user_of(request), project.pk)
    after = request.GET.get("after", "")
    number = int(after) if after.isdecimal() and len(after) < 10 else 0
    if has_unread_guidelines(seat):
        return redirect("guidelines", project.pk)
    if seat and (scene := next_open_scene(seat, number)):
        return redirect("workbench", project.pk, scene.number)
    if scene := next_unsettled_scene(project, seat, number):
        return redirect("consensus", project.pk, scene.number)
    if project.is_linking and not project.revision:
        context = {
            "project": project,
            "runs": project.runs.order_by("pk"),
            "is_idle": bool(idle_projects([project])),
            "is_owner": is_owner(user_of(request), project),
        }
        return render(request, "rounds/waiting.html", context)
    return redirect("project", project.pk)


@never_cache
@ensure_csrf_cookie
def workbench(request: HttpRequest, project_id: int, number: int) -> HttpResponse:
    scene, seat = _scene_for(request, project_id, number)
    if not seat:
        raise Http404
    is_for_others = "state" not in request.GET and not scene.in_consensus and seat.pk not in teams([scene])[scene.pk]
    if not scene.revision or scene.is_dropped or is_for_others:
        return redirect("resume", project_id)
    if "elsewhere" in request.GET:
        return JsonResponse(open_elsewhere(scene, seat))
    return _page(request, "rounds/workbench.html", scene, seat, independent_state(scene, seat))


@never_cache
@ensure_csrf_cookie
def consensus(request: HttpRequest, project_id: int, number: int) -> HttpResponse:
    scene, seat = _scene_for(request, project_id, number)
    if not scene.in_consensus or scene.is_dropped:
        return redirect("project", project_id)
    user = user_of(request)
    try:
        admit_to_consensus(user, scene)
    except Blind as blind:
        return blind_page(request, {"project": scene.project, "tab": "consensus"}, blind, 403)
    partners = scene.project.seats.filter(is_active=True).exclude(user=user).exclude(user__is_model=True)
    may = {"propose": bool(seat), "rule": is_owner(user, scene.project), "decides_alone": not partners.exists()}
    return _page(request, "rounds/consensus.html", scene, seat, consensus_state(scene, seat), may=may)


@require_POST
def answers(request: HttpRequest, project_id: int, number: int) -> HttpResponse:
    """Store a `Delivery`. The reply is sent only after the answers are committed."""
    scene, seat = _scene_for(request, project_id, number)
    user = user_of(request)
    try:
        delivery = Delivery.model_validate_json(request.body)
    except ValidationError as invalid:
        [problem, *_] = invalid.errors()
        return JsonResponse({"error": f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"}, status=400)
    if delivery.user != user.browser_key:
        return JsonResponse({"error": "These answers were given under another account."}, status=403)
    steps = {given.step for given in delivery.answers}
    needs_seat = delivery.submit or steps - {AnswerStep.RULING}
    if (needs_seat and not seat) or (AnswerStep.RULING in steps and not is_owner(user, scene.project)):
        raise Http404
    # Not `Origin`, which over HTTPS a script sends too, to pass the CSRF check.
    if seat and delivery.answers and "X-Tellers-Page" not in request.headers:
        note_scripted(seat)
    try:
        refused = save_answers(scene, seat, user, delivery.answers) if delivery.answers else {}
    except UserError as error:
        return JsonResponse({"error": str(error)}, status=400)
    return JsonResponse({"refused": refused, "submitted": bool(delivery.submit and seat and submit_scene(scene, seat))})


@never_cache
def search(request: HttpRequest, project_id: int, number: int) -> HttpResponse:
    scene, _ = _scene_for(request, project_id, number)
    text = " ".join(request.GET.get("q", "")[:LONGEST_QUERY].replace("\0", "").split())
    trouble = ""
    # A name goes to Wikimedia only on the page's second request, so that what we have ourselves shows at once.
    if ("wider" in request.GET or is_uri(text)) and (wikimedia := active_wikimedia(project_id)):
        try:
            fetch(wikimedia, text, scene.scene.debate.language)
        except UserError:
            trouble = "Wikipedia did not answer."
    return JsonResponse({**search_results(scene, text), "trouble": trouble})


def _scene_for(request: HttpRequest, project_id: int, number: int) -> tuple[SampleScene, Seat | None]:
    seat = seat_of(user_of(request), project_id)
    if not seat:
        project_for(request, project_id, owner=True)
    # Answers that wait in a browser are still stored when their scene has been dropped.
    query = "SELECT * FROM rounds_samplescene WHERE project_id = %s AND number = %s"  # in SQL, like `seat_of`
    if not (scenes := list(SampleScene.with_dropped.raw(query, [project_id, number]))):
        raise Http404
    return scenes[0], seat


def _page(
    request: HttpRequest, template: str, scene: SampleScene, seat: Seat | None, state: Json, **extra: object
) -> HttpResponse:
    """The page with its state embedded or, with `?state`, only the state as JSON."""
    if "state" in request.GET:
        return JsonResponse(state)
    in_scene = Exists(scene.speeches.filter(pk=OuterRef("pk")))
    speeches = Speech.objects.filter(debate=scene.scene.debate_id).annotate(in_scene=in_scene).order_by("position")
    columns = ("pk", "in_scene", "text", "speaker__name", "speaker__party", "speaker__role", "speaker__portfolio")
    rows = list(speeches.values_list(*columns))
    inside = [at for at, (_, is_inside, *_) in enumerate(rows) if is_inside]
    first, last = max(0, inside[0] - SPEECHES_IN_VIEW), inside[-1] + 1 + SPEECHES_IN_VIEW
    context = {
        "project": scene.project,
        "scene": scene,
        "scenes": scene.project.scenes.aggregate(last=Max("number"))["last"],
        "guidelines_changed": has_unread_guidelines(seat),
        "debate": scene.scene.debate,
        "passages": [(True, rows[:first]), (False, rows[first:last]), (True, rows[last:])],
        "searches_wikimedia": bool(active_wikimedia(scene.project_id)),
        "guidelines": as_html(scene.project.guidelines.latest().text),
        "state": {**state, **extra},
    }
    return render(request, template, context)
