"""What someone gives to import."""

from __future__ import annotations

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from annotator.corpus.forms import FilesField
from annotator.corpus.systems import knowledge_bases
from annotator.results.imports import ImportedFile, KnowledgeBases
from benchmark.formats.reading import MAX_MEGABYTES

_RUNS_HELP = "One file for each system, which is named after it."


class _WithRuns(forms.Form):
    """Offers the knowledge bases in the data folder, if there are any."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._knowledge_bases = {kb.path.stem: kb for kb in knowledge_bases()}
        if self._knowledge_bases or self.data.get("kb"):
            self.fields["kb"] = forms.ChoiceField(
                label="Knowledge base",
                choices=[("", "None"), *((name, name) for name in self._knowledge_bases)],
                required=False,
                help_text="Translates where a run has Wikipedia's titles and the gold Wikidata's ids, or the reverse.",
            )

    @property
    def chosen_kbs(self) -> KnowledgeBases:
        return [kb for name, kb in self._knowledge_bases.items() if name == self.cleaned_data.get("kb")]


class ImportForm(_WithRuns):
    gold = forms.FileField(
        label="Gold standard, or a release's zip",
        help_text="JSON Lines, NIF, neleval TSV, ELEVANT JSONL, WebAnno TSV 3 or CSV, plain or compressed.",
    )
    runs = FilesField(label="Runs", required=False, help_text=f"{_RUNS_HELP} You can add more later.")
    name = forms.CharField(required=False, max_length=200, help_text="By default the release's own, or the file's.")

    def clean_gold(self) -> ImportedFile:
        return _given([self.cleaned_data["gold"]])[0]

    def clean_runs(self) -> list[ImportedFile]:
        return _given(self.cleaned_data["runs"])


class RunsForm(_WithRuns):
    runs = FilesField(label="More runs", help_text=f"{_RUNS_HELP} A run of the same name is replaced.")

    def clean_runs(self) -> list[ImportedFile]:
        if not self.cleaned_data["runs"]:
            raise forms.ValidationError("Choose the files of the runs.")
        return _given(self.cleaned_data["runs"])


def _given(uploads: list[UploadedFile[bytes]]) -> list[ImportedFile]:
    if sum(upload.size or 0 for upload in uploads) > MAX_MEGABYTES * 1_000_000:
        raise forms.ValidationError(f"One import holds at most {MAX_MEGABYTES} MB.")
    return [ImportedFile(upload.name or "upload", upload.read()) for upload in uploads]
