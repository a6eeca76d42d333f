"""What an administrator gives to load."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.template.defaultfilters import filesizeformat

from linkers.readers.languages import language_code
from linkers.sources import DebateDefaults


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile[bytes]]:
        clean_one = super().clean
        return [clean_one(file) for file in data or []]


class GivenForm(forms.Form):
    """For debates that do not state their own."""

    date = forms.DateField(required=False, widget=forms.DateInput({"type": "date"}), input_formats=["%Y-%m-%d"])
    language = forms.CharField(required=False, widget=forms.TextInput({"placeholder": "nl, en, …"}))

    def clean_language(self) -> str:
        typed = self.cleaned_data["language"]
        if typed and not language_code(typed):
            raise forms.ValidationError("Give a language code, such as nl or en.")
        return language_code(typed)

    def given(self) -> DebateDefaults:
        return DebateDefaults(self.cleaned_data["date"], self.cleaned_data["language"])


class LoadForm(GivenForm):
    uploads = FilesField(label="Files on your computer", required=False, allow_empty_file=True)
    path = forms.CharField(label="Or a file or folder on the server", required=False)

    def clean_uploads(self) -> list[UploadedFile[bytes]]:
        files: list[UploadedFile[bytes]] = self.cleaned_data["uploads"]
        if sum(file.size or 0 for file in files) > settings.MAX_UPLOAD_BYTES:
            limit = filesizeformat(settings.MAX_UPLOAD_BYTES)
            raise forms.ValidationError(f"One upload holds at most {limit}. Name a folder on the server instead.")
        return files

    def clean_path(self) -> Path | None:
        typed = self.cleaned_data["path"].strip("\"'")  # file managers copy a path with quotes around it
        if not typed:
            return None
        try:
            path = Path(typed).expanduser()
            path.stat()
        except (OSError, RuntimeError):
            raise forms.ValidationError(f"The server has no file or folder {typed}.") from None
        return path

    def clean(self) -> None:
        if not self.errors and not self.cleaned_data["uploads"] and not self.cleaned_data["path"]:
            raise forms.ValidationError("Choose files, or name a path.")
