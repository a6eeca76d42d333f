"""The fields of the corpus and systems pages. The functions that the views call check the values."""

from __future__ import annotations

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from annotator.corpus.models import Definition
from linkers.sources import DebateDefaults


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile[bytes]]:
        clean_one = super().clean
        return [clean_one(file) for file in data or []]


def _text(placeholder: str, *, required: bool = False) -> forms.CharField:
    return forms.CharField(required=required, widget=forms.TextInput({"placeholder": placeholder}))


class DefaultsForm(forms.Form):
    """The date and language of debates that do not state their own."""

    date = forms.DateField(required=False, widget=forms.DateInput({"type": "date"}), input_formats=["%Y-%m-%d"])
    language = _text("nl, en, …")

    def defaults(self) -> DebateDefaults:
        return DebateDefaults(self.cleaned_data["date"], self.cleaned_data["language"])


class LoadForm(DefaultsForm):
    uploads = FilesField(label="Files on your computer", required=False, allow_empty_file=True)
    path = forms.CharField(label="Or a file or folder on the server", required=False)


class ServiceForm(forms.Form):
    prefix = "service"
    name = forms.CharField()
    kind = forms.ChoiceField(choices=[(kind.value, kind.label) for kind in Definition.SERVICES])
    address = _text("http://localhost:2222/rest", required=True)


class TableForm(forms.Form):
    prefix = "table"
    name = _text("that of the file")
    file = forms.FileField(label="Table")


class OutputForm(TableForm):
    prefix = "output"
    file = forms.FileField(label="Output")


class DownloadForm(forms.Form):
    prefix = "download"
    language = _text("nl, en, …", required=True)


class KnowledgeBaseForm(forms.Form):
    prefix = "kb"
    name = _text("that of the file")
    uploads = FilesField(label="Files")
    language = _text("nl, en, …")
