"""The Profiles page, on which a profile is tried, installed and removed, and the coverage reports."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from annotator.corpus import profiles as stored
from annotator.corpus.code_page_question import asks_code_page
from annotator.corpus.models import Run
from annotator.rounds.access import project_for, user_of
from annotator.rounds.blindness import Blind
from annotator.rounds.coverage import CoverageReport, corpus_coverage, project_coverage, run_coverage
from annotator.site.http import errors_in, for_administrators, reporting_errors
from linkers.errors import UserError

EXAMPLE = 'parliament = "XX"\nlanguage = "en"\nsurnames_alone = true\n\n[addresses]\nmale = ["Mr"]\nfemale = ["Ms"]'


class ProfileForm(forms.Form):
    file = forms.FileField(label="A TOML file", required=False)
    name = forms.CharField(required=False, widget=forms.TextInput({"placeholder": "by default its parliament"}))
    text = forms.CharField(
        label="Or its text",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 12, "spellcheck": "false", "placeholder": EXAMPLE}),
    )
    replace = forms.BooleanField(label="Replace the installed profile of this name", required=False)

    def profile(self) -> stored.NewProfile:
        """A file's text goes into the box, so that it can be changed and installed without choosing it again."""
        fields = self.cleaned_data
        if file := fields["file"]:
            fields["text"] = stored.NewProfile.read(file, file.name).text
            self.data = {**dict(self.data.items()), "text": fields["text"]}
        if not fields["text"].strip():
            raise UserError("Choose a file, or type the profile in the box.")
        return stored.NewProfile(fields["text"].replace("\r\n", "\n"), fields["name"])


@for_administrators
@require_http_methods(["GET", "HEAD", "POST"])
@asks_code_page
def profiles(request: HttpRequest) -> HttpResponse:
    if "remove" in request.POST:
        with reporting_errors(request):
            messages.success(request, stored.remove_profile(request.POST["remove"]))
        return redirect("profiles")
    form, report = ProfileForm(), None
    if request.method == "POST" and (form := ProfileForm(request.POST, request.FILES)).is_valid():
        with errors_in(form):
            if "install" in request.POST:
                messages.success(request, stored.install_profile(form.profile(), replace=form.cleaned_data["replace"]))
                return redirect("profiles")
            report = corpus_coverage(user_of(request), form.profile())
    elif name := request.GET.get("edit"):
        with reporting_errors(request):
            form = ProfileForm(initial={"text": stored.profile_text(name), "name": name})
    context = {"form": form, "report": report, "own": stored.installed_profiles(), "shipped": stored.shipped_names()}
    return render(request, "rounds/profiles.html", context)


@for_administrators
@require_safe
def of_corpus(request: HttpRequest) -> HttpResponse:
    return _report_page(request, {}, lambda: corpus_coverage(user_of(request)))


@for_administrators
@require_safe
def of_run(request: HttpRequest, run: int) -> HttpResponse:
    found = get_object_or_404(Run, pk=run, is_corpus=True)
    return _report_page(request, {}, lambda: run_coverage(user_of(request), found))


@require_safe
def of_project(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, owner=True)
    return _report_page(request, {"project": project}, lambda: project_coverage(user_of(request), project))


def _report_page(request: HttpRequest, context: dict[str, Any], make: Callable[[], CoverageReport]) -> HttpResponse:
    try:
        return render(request, "rounds/coverage.html", {**context, "report": make()})
    except UserError as error:
        status = 403 if isinstance(error, Blind) else 200
        return render(request, "rounds/coverage.html", {**context, "refusal": error}, status=status)
