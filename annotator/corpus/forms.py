"""The fields of the corpus and systems pages. The functions that the views call check the values."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from django.utils.dateformat import format as date_format

from annotator.corpus.models import Definition, LoadedFile
from annotator.corpus.questions import earlier_columns
from linkers.readers.files.code_pages import CODE_PAGES
from linkers.readers.files.dates import read_period
from linkers.readers.files.tables import column_key
from linkers.readers.questions import IGNORE, MEANINGS, DebateDefaults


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


class AnswerForm(DefaultsForm):
    """What is asked about one file of a load or, without a file, about all the others."""

    def __init__(self, data: QueryDict | None, file: LoadedFile | None = None) -> None:
        super().__init__(data, prefix=str(file.position) if file else None)
        self.file = file
        example = (file and file.unclear_date) or "03/04/2012"
        orders = [("", "Choose…"), ("day", _as_read(example, True)), ("month", _as_read(example, False))]
        self.fields["order"] = forms.ChoiceField(label=f"{example} is", choices=orders, required=False)
        readings = (file and file.readings) or {}
        self.fields["encoding"] = forms.ChoiceField(
            label="Which of these is spelled right?",
            choices=[(page, f"{readings[page]} ({name})") for page, name in CODE_PAGES.items() if page in readings],
            required=False,
            initial=file and file.encoding,
            widget=forms.RadioSelect,
        )
        table = file.table if file and file.table else {"headers": [], "meanings": []}
        self._headers: list[str] = table["headers"]
        earlier = earlier_columns(self._headers) if file and file.table and not file.columns else {}
        for place, (header, meaning) in enumerate(zip(self._headers, table["meanings"], strict=True)):
            self.fields[f"column{place}"] = forms.ChoiceField(
                choices=list(MEANINGS.items()),
                initial=earlier.get(column_key(header)) or meaning or IGNORE,
                required=False,
                widget=forms.Select({"aria-label": f"The column {header}"}),
            )

    def columns(self) -> list[tuple[str, forms.BoundField, list[str]]]:
        """Each column's header, its field and its first filled cells."""
        rows = self.file.table["rows"] if self.file and self.file.table else []
        return [
            (header, self[f"column{place}"], list(dict.fromkeys(row[place] for row in rows if row[place])))
            for place, header in enumerate(self._headers)
        ]

    def clean(self) -> None:
        if self.file and self.cleaned_data.get("encoding") not in ("", None, self.file.encoding):
            return  # the columns will be asked anew
        meanings = [meaning for meaning in self._meanings().values() if meaning != IGNORE]
        if twice := [meaning for meaning in meanings if meanings.count(meaning) > 1]:
            raise forms.ValidationError(f"Only one column can be “{MEANINGS[twice[0]]}”.")
        if "text" not in meanings and not {"date", "title", "debate", "scene"}.isdisjoint(meanings):
            raise forms.ValidationError("Say which column has what was said. A list of members has no debates.")
        if "text" in meanings and "name" not in meanings:
            raise forms.ValidationError("Say which column has the speaker's name.")

    def defaults(self) -> DebateDefaults:
        day_first = {"day": True, "month": False}.get(self.cleaned_data["order"])
        encoding = self.cleaned_data["encoding"]
        return replace(super().defaults(), day_first=day_first, columns=self._meanings(), encoding=encoding)

    def _meanings(self) -> dict[str, str]:
        """Nothing for a table in which no column has names: the user has left it alone."""
        chosen = {
            header: self.cleaned_data.get(f"column{place}") or IGNORE for place, header in enumerate(self._headers)
        }
        return {} if {"name", "surname", "text"}.isdisjoint(chosen.values()) else chosen


def _as_read(date: str, day_first: bool) -> str:
    try:
        return date_format(read_period(date, day_first)[0], "j F Y")
    except ValueError:
        return "The day comes first" if day_first else "The month comes first"


class LoadForm(DefaultsForm):
    uploads = FilesField(label="Files on your computer", required=False, allow_empty_file=True)
    path = forms.CharField(label="Or a file or folder on the server", required=False)


class ServiceForm(forms.Form):
    prefix = "service"
    name = forms.CharField()
    kind = forms.ChoiceField(
        choices=[(kind.value, kind.label) for kind in Definition.SERVICES if kind != Definition.Kind.LLM]
    )
    address = _text("http://localhost:2222/rest", required=True)


class PlugInForm(forms.Form):
    prefix = "plugin"
    name = forms.CharField()
    settings = forms.CharField(
        label="Plug-in and settings", widget=forms.TextInput({"placeholder": "harbours?threshold=0.8&depth=2"})
    )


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
    contact = forms.CharField(label="Your e-mail address", help_text="Wikimedia asks for it, and gets it.")
    replace = forms.BooleanField(label="Replace an earlier download", required=False)


class KnowledgeBaseForm(forms.Form):
    prefix = "kb"
    name = _text("that of the file")
    uploads = FilesField(label="Files")
    language = _text("nl, en, …")
    replace = forms.BooleanField(label="Replace the one of this name", required=False)
