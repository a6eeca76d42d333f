"""The Sample page: the sample's text and history, and its owner's changes to it."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from annotator.corpus.debates import search_debates
from annotator.rounds import sample_changes
from annotator.rounds.access import is_owner, project_for, user_of
from annotator.rounds.models import Project, SampleScene
from annotator.rounds.pools import link_project_task
from annotator.rounds.samples import sample_text
from annotator.site.http import attachment, reporting_errors
from benchmark.sampling import describe_change, describe_sampling
from linkers.errors import UserError
from linkers.readers.files.cells import read_count

LISTED_DEBATES = 20


def sample(request: HttpRequest, project_id: int) -> HttpResponse:
    project = _project(request, project_id)
    extension = None
    if request.method == "POST":
        with reporting_errors(request):
            if not (extension := _change(request, project)):
                return redirect("sample", project.pk)
    scenes = SampleScene.with_dropped.filter(project=project).select_related("scene__debate")
    kept = [scene for scene in scenes if not scene.is_dropped]
    context = {
        "project": project,
        "tab": "sample",
        "scenes": kept,
        "dropped": [scene for scene in scenes if scene.is_dropped],
        "words": sum(scene.words for scene in kept),
        "method": " ".join(describe_sampling(project.sampling)),
        "changes": [(row, describe_change(row.record)) for row in project.sample_changes.select_related("author")],
        "extension": extension,
    }
    if is_owner(user_of(request), project):
        context |= {"is_owner": True, "destinations": sample_changes.destinations(project)}
        # The corpus is the administrators'. Another owner sees only the debates that the sample has.
        debates = sample_changes.addable_debates(project)
        if (query := request.GET.get("q", "").replace("\0", "").strip()) and user_of(request).is_superuser:
            listed = debates.filter(key__in=search_debates(query).values("key"))
        else:
            listed = debates.filter(pk__in=scenes.values("scene__debate"))
        context["debates"] = listed.order_by("-date", "pk")[: LISTED_DEBATES if query else None]
        allowed = debates if user_of(request).is_superuser else listed
        if debate := allowed.filter(key=request.GET.get("debate", "").replace("\0", "")).first():
            context |= {"debate": debate, "addable": sample_changes.addable_scenes(project, debate).items()}
    return render(request, "rounds/sample.html", context)


def download(request: HttpRequest, project_id: int) -> HttpResponseBase:
    return attachment(sample_text(_project(request, project_id)), "sample.jsonl")


def _project(request: HttpRequest, project_id: int) -> Project:
    project = project_for(request, project_id, owner=request.method == "POST")
    if project.is_imported:
        raise Http404
    return project


def _change(request: HttpRequest, project: Project) -> sample_changes.Extension | None:
    """Carry out what the form asks, or return an extension that has yet to be confirmed."""
    form, user = request.POST, user_of(request)
    reason = form.get("reason", "")
    if form.get("action") == "drop":
        messages.success(request, sample_changes.drop_scene(project, _number(form.get("number", "")), reason, user))
        return None
    if form.get("action") == "add":
        done = sample_changes.add_scene(project, form.get("scene", ""), reason, user, form.get("debate", ""))
    else:
        words = _number(form.get("words", ""))
        extension = sample_changes.draw_extension(project, words, user, all_debates="all_debates" in form)
        if form.get("extend") != extension.fingerprint:
            return extension
        sample_changes.extend_sample(project, extension, user)
        done = f"{extension.description} The systems are linking the new scenes."
    link_project_task.enqueue(project.pk)
    messages.success(request, done)
    return None


def _number(text: str) -> int:
    if (number := read_count(text)) is None or number >= 10**9:
        raise UserError("Give a whole number, of at most nine digits.")
    return number
