"""The systems page: what projects can link with, and the ways to add to that."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST

from annotator.corpus import definitions
from annotator.corpus.knowledge_bases import discard_build, resume_build
from annotator.corpus.models import KnowledgeBaseBuild
from annotator.corpus.system_forms import AddForm, DownloadForm, KnowledgeBaseForm, OutputForm, ServiceForm, TableForm
from annotator.corpus.systems import available_systems, knowledge_bases
from annotator.site.access import for_administrators
from annotator.site.feedback import reporting_errors
from annotator.site.home import KNOWLEDGE_BASES
from linkers.errors import UserError
from linkers.remote.dumps import dumps_address
from linkers.remote.http import public_address
from linkers.systems import plug_ins

FORMS = (ServiceForm, TableForm, OutputForm, DownloadForm, KnowledgeBaseForm)


@for_administrators
@require_http_methods(["GET", "HEAD", "POST"])
def systems(request: HttpRequest) -> HttpResponse:
    sent = request.POST.get("form", "")
    forms = {form.prefix: form(request.POST, request.FILES) if form.prefix == sent else form() for form in FORMS}
    if sent in forms and _saves(request, forms[sent]):
        return redirect("systems")
    builds = list(KnowledgeBaseBuild.objects.order_by("pk"))
    readable = knowledge_bases()
    context = {
        "systems": available_systems(),
        "plug_ins": plug_ins(),
        "forms": forms,
        "trial_text": definitions.TRIAL_TEXT,
        "knowledge_bases": readable,
        "unreadable": sorted({*KNOWLEDGE_BASES.glob("*.kb")} - {kb.path for kb in readable}),
        "folder": KNOWLEDGE_BASES,
        "builds": builds,
        # Following a build ends in a fresh page, which would wipe a refused form's message.
        "is_live": not sent and any(build.is_active for build in builds),
        "dumps": public_address(dumps_address()),
    }
    return render(request, "corpus/systems.html", context)


@for_administrators
@require_POST
def system(request: HttpRequest, name: str) -> HttpResponse:
    with reporting_errors(request):
        match request.POST.get("action"):
            case "try":
                messages.success(request, definitions.try_service(name))
            case "forget":
                definitions.forget_replies(name)
                messages.success(request, f"The next run of {name} asks the service afresh.")
            case "remove":
                definitions.remove_system(name)
                messages.success(request, f"Removed {name}. Projects that have run it keep their links.")
    return redirect("systems")


@for_administrators
@require_POST
def build(request: HttpRequest, id: int) -> HttpResponse:
    with reporting_errors(request):
        match request.POST.get("action"):
            case "resume":
                resume_build(id)
            case "discard":
                discard_build(id)
    return redirect("systems")


def _saves(request: HttpRequest, form: AddForm) -> bool:
    if form.is_valid():
        try:
            outcome, *warnings = form.save()
        except UserError as error:
            form.add_error(None, str(error))
        except OSError as error:
            form.add_error(None, f"The upload could not be kept: {error.strerror}.")
        else:
            messages.success(request, outcome)
            for warning in warnings:
                messages.warning(request, warning)
    return form.is_valid()


urlpatterns = [
    path("systems/", systems, name="systems"),
    path("systems/builds/<int:id>/", build, name="kb-build"),
    path("systems/<slug:name>/", system, name="system"),
]
