"""The forms of the systems page. `save` does what the form asks, or raises `UserError`."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django import forms

from annotator.corpus import definitions, knowledge_bases
from annotator.corpus.forms import FilesField
from annotator.corpus.models import Definition
from annotator.corpus.uploads import save_uploads
from annotator.corpus.wikipedia import default_name
from linkers.errors import BadFile, UserError
from linkers.generalist.languages import language_code


class AddForm(forms.Form):
    def save(self) -> list[str]:
        """What to tell the administrator: first the outcome, then any warnings."""
        raise NotImplementedError


class ServiceForm(AddForm):
    prefix = "service"
    name = forms.CharField()
    kind = forms.ChoiceField(choices=[(kind.value, kind.label) for kind in Definition.SERVICES])
    address = forms.CharField(widget=forms.TextInput({"placeholder": "http://localhost:2222/rest"}))

    def save(self) -> list[str]:
        definition = definitions.define_service(**self.cleaned_data)
        return [f"Added {definition.name}. Nothing has been sent yet."]


class TableForm(AddForm):
    prefix = "table"
    name = forms.CharField()
    file = forms.FileField(label="Table")

    def save(self) -> list[str]:
        with _on_disk(self.cleaned_data["file"]) as file:
            definition, warnings = definitions.define_table(self.cleaned_data["name"], file)
        return [f"Added {definition.name}.", *warnings]


class OutputForm(AddForm):
    prefix = "output"
    name = forms.CharField()
    file = forms.FileField(label="Output")

    def save(self) -> list[str]:
        with _on_disk(self.cleaned_data["file"]) as file:
            definition = definitions.define_output(self.cleaned_data["name"], file)
        return [f"Added {definition.name}: {definition.summary}."]


class DownloadForm(AddForm):
    prefix = "download"
    language = forms.CharField(widget=forms.TextInput({"placeholder": "nl, en, …"}))

    def save(self) -> list[str]:
        language = language_code(self.cleaned_data["language"])
        knowledge_bases.start_build(default_name(language), language)
        return ["The download has started. You can leave this page."]


class KnowledgeBaseForm(AddForm):
    prefix = "kb"
    name = forms.CharField()
    uploads = FilesField(label="Files")
    language = forms.CharField(required=False, widget=forms.TextInput({"placeholder": "nl, en, …"}))

    def save(self) -> list[str]:
        if not self.cleaned_data["uploads"]:
            raise UserError("Choose a knowledge base, or the files to build one from.")
        with _uploaded(self.cleaned_data["uploads"]) as folder:
            knowledge_bases.add_upload(self.cleaned_data["name"], self.cleaned_data["language"], folder)
        return ["The upload has arrived."]


@contextmanager
def _uploaded(uploads: Sequence[Any]) -> Iterator[Path]:
    """A folder that is deleted on a failure, whose message then names the file as its owner knows it."""
    folder = save_uploads(uploads)
    try:
        yield folder
    except Exception as error:
        shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, BadFile):
            error.file = Path(error.file).name
        raise


@contextmanager
def _on_disk(upload: Any) -> Iterator[Path]:
    with _uploaded([upload]) as folder:
        yield next(folder.iterdir())
    shutil.rmtree(folder)
