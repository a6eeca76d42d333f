"""The systems page: what projects can link with, and the ways to add to that."""

from django.contrib import messages
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from annotator.corpus import definitions
from annotator.corpus.code_page_question import asks_code_page
from annotator.corpus.definitions import NewSystem
from annotator.corpus.forms import DownloadForm, KnowledgeBaseForm, OutputForm, PlugInForm, ServiceForm, TableForm
from annotator.corpus.knowledge_bases import (
    describe_removal,
    discard_build,
    download_knowledge_base,
    remove_knowledge_base,
    resume_build,
    upload_knowledge_base,
)
from annotator.corpus.language_model_forms import ChangeLanguageModelForm, LanguageModelForm
from annotator.corpus.models import Definition, KnowledgeBaseBuild
from annotator.corpus.resource_forms import NewAddressForm, NewFileForm, NewSettingsForm
from annotator.corpus.systems import available_systems, knowledge_bases
from annotator.site.home import KNOWLEDGE_BASES
from annotator.site.http import errors_in, for_administrators, reporting_errors
from linkers.remote.dumps import dumps_address
from linkers.remote.http import public_address
from linkers.systems import plug_ins

FORMS = (ServiceForm, LanguageModelForm, PlugInForm, TableForm, OutputForm, DownloadForm, KnowledgeBaseForm)


@for_administrators
@require_http_methods(["GET", "HEAD", "POST"])
@asks_code_page
def systems(request: HttpRequest) -> HttpResponse:
    sent = request.POST.get("form", "")
    forms = {form.prefix: form(request.POST, request.FILES) if form.prefix == sent else form() for form in FORMS}
    if sent in forms and forms[sent].is_valid():
        with errors_in(forms[sent]):
            outcome, *warnings = _add(forms[sent])
            messages.success(request, outcome)
            for warning in warnings:
                messages.warning(request, warning)
            return redirect("systems")
    builds = list(KnowledgeBaseBuild.objects.order_by("pk"))
    readable = knowledge_bases()
    context = {
        "systems": available_systems(),
        "plug_ins": plug_ins(),
        "forms": forms,
        "trial_text": definitions.TRIAL_TEXT,
        "knowledge_bases": [(kb, describe_removal(kb.path.name)) for kb in readable],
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
@require_http_methods(["GET", "HEAD", "POST"])
@asks_code_page
def change(request: HttpRequest, name: str) -> HttpResponse:
    if not (system := next((each for each in available_systems() if each.kind and each.name == name), None)):
        raise Http404
    data, files = (request.POST, request.FILES) if request.method == "POST" else (None, None)
    form: Form
    if settings := system.language_model:
        form = ChangeLanguageModelForm(data, initial=ChangeLanguageModelForm.initial_for(settings))
    elif system.is_plug_in:
        form = NewSettingsForm(data, initial={"source": system.argument})
    else:
        form = (NewAddressForm if system.sends_to else NewFileForm)(data, files)
    if form.is_valid():
        with errors_in(form):
            options = dict(form.cleaned_data)
            changed = definitions.change_system(name, options.pop("address" if settings else "source"), options)
            messages.success(request, changed.message)
            for warning in changed.warnings:
                messages.warning(request, warning)
            return redirect("systems")
    return render(request, "corpus/system_change.html", {"system": system, "form": form})


@for_administrators
@require_POST
def remove_kb(request: HttpRequest) -> HttpResponse:
    with reporting_errors(request):
        remove_knowledge_base(name := request.POST.get("name", ""))
        messages.success(request, f"Removed {name}.")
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


def _add(form: Form) -> list[str]:
    """Do what the form asks. Returns the outcome, and then any warnings."""
    fields = form.cleaned_data
    if isinstance(form, DownloadForm):
        return [download_knowledge_base(**fields)]
    if isinstance(form, KnowledgeBaseForm):
        return [upload_knowledge_base(**fields)]
    if isinstance(form, ServiceForm):
        new = NewSystem(fields["name"], fields["kind"], fields["address"])
    elif isinstance(form, LanguageModelForm):
        options = {name: fields[name] for name in ("model", "prompt", "key")}
        new = NewSystem(fields["name"], Definition.Kind.LLM, fields["address"], options)
    elif isinstance(form, PlugInForm):
        new = NewSystem(fields["name"], Definition.Kind.PLUG_IN, fields["settings"])
    else:
        kind = Definition.Kind.OUTPUT if isinstance(form, OutputForm) else Definition.Kind.DICTIONARY
        new = NewSystem(fields["name"], kind, fields["file"])
    defined = definitions.define_system(new)
    return [defined.message, *defined.warnings]
