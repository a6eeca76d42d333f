"""The page that starts a project, with a preview of its sample."""

from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotator.corpus.debates import corpus_debates
from annotator.corpus.models import digest_of
from annotator.corpus.systems import available_systems
from annotator.rounds.access import user_of
from annotator.rounds.blindness import count_seen
from annotator.rounds.choices import uses_demo_debates
from annotator.rounds.forms import ProjectForm
from annotator.rounds.pools import link_project_task
from annotator.rounds.projects import start_project
from annotator.site.http import errors_in, for_administrators
from benchmark.sampling import Sample


@for_administrators
def new_project(request: HttpRequest) -> HttpResponse:
    last_loaded = corpus_debates().values_list("parliament").annotate(last=Max("pk")).order_by("-last")
    parliaments = [code for code, _ in last_loaded]  # "" stands for the debates that name none
    parliament = request.GET.get("parliament")
    if parliament is None or parliament not in (*parliaments, ""):
        parliament = next(iter(parliaments), "")
    form = ProjectForm(request.POST or None, parliament)
    sample = None
    if form.is_valid():
        with errors_in(form):
            choice = form.choice()
            sample = choice.draw()
            # A form that was changed after its preview shows the new sample first.
            if request.POST.get("create") == _fingerprint(sample, form):
                project = start_project(choice, sample, [user_of(request)])
                link_project_task.enqueue(project.pk)
                return redirect("project", project.pk)
    context = {
        "form": form,
        "sample": sample,
        "seen": sample and count_seen(user_of(request), sample.scenes),
        "demo": uses_demo_debates(),
        "parliaments": sorted(parliaments),
        "parliament": parliament,
        "previewed": sample and _fingerprint(sample, form),
    }
    return render(request, "rounds/new_project.html", context)


def _fingerprint(sample: Sample, form: ProjectForm) -> str:
    """Of the scenes, and of the language models whose share of them the preview shows."""
    chosen = form.cleaned_data.get("systems", ())
    models = [each.argument for each in available_systems() if each.name in chosen and each.language_model]
    return digest_of([[(scene.id, scene.piece) for scene in sample.scenes], models])
