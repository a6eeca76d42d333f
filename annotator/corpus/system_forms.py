"""The forms of the systems page. `save` does what the form asks, or raises `UserError`."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django import forms
from django.utils.text import slugify

from annotator.corpus import definitions, knowledge_bases
from annotator.corpus.forms import FilesField
from annotator.corpus.models import Definition
from annotator.corpus.uploads import save_uploads
from annotator.corpus.wikipedia import default_name
from linkers.errors import BadFile, UserError
from linkers.generalist.languages import language_code

_LONGEST_NAME = 40


class AddForm(forms.Form):
    def save(self) -> list[str]:
        """What to tell the administrator: first the outcome, then any warnings."""
        raise NotImplementedError


class UploadForm(AddForm):
    name = forms.CharField(required=False, widget=forms.TextInput({"placeholder": "that of the file"}))

    def name_for(self, upload: Any) -> str:
        typed: str = self.cleaned_data["name"]
        return typed or slugify(upload.name.partition(".")[0])[:_LONGEST_NAME]


class ServiceForm(AddForm):
    prefix = "service"
    name = forms.CharField()
    kind = forms.ChoiceField(choices=[(kind.value, kind.label) for kind in Definition.SERVICES])
    address = forms.CharField(widget=forms.TextInput({"placeholder": "http://localhost:2222/rest"}))

    def save(self) -> list[str]:
        definition = definitions.define_service(**self.cleaned_data)
        return [f"Added {definition.name}. Nothing has been sent yet."]


class TableForm(UploadForm):
    prefix = "table"
    file = forms.FileField(label="Table")

    def save(self) -> list[str]:
        with _on_disk(self.cleaned_data["file"]) as file:
            definition, warnings = definitions.define_table(self.name_for(file), file)
        return [f"Added {definition.name}.", *warnings]


class OutputForm(UploadForm):
    prefix = "output"
    file = forms.FileField(label="Output")

    def save(self) -> list[str]:
        with _on_disk(self.cleaned_data["file"]) as file:
            definition = definitions.define_output(self.name_for(file), file)
        return [f"Added {definition.name}: {definition.summary}."]


class DownloadForm(AddForm):
    prefix = "download"
    language = forms.CharField(widget=forms.TextInput({"placeholder": "nl, en, …"}))

    def save(self) -> list[str]:
        language = language_code(self.cleaned_data["language"])
        knowledge_bases.start_build(default_name(language), language)
        return ["The download has started. You can leave this page."]


class KnowledgeBaseForm(UploadForm):
    prefix = "kb"
    uploads = FilesField(label="Files")
    language = forms.CharField(required=False, widget=forms.TextInput({"placeholder": "nl, en, …"}))

    def save(self) -> list[str]:
        if not (uploads := self.cleaned_data["uploads"]):
            raise UserError("Choose a knowledge base, or the files to build one from.")
        with _uploaded(uploads) as folder:
            knowledge_bases.add_upload(self.name_for(uploads[0]), self.cleaned_data["language"], folder)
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
