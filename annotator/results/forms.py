"""The forms for importing a benchmark and for adding runs to it."""

from typing import Any

from django import forms

from annotator.corpus.forms import FilesField
from annotator.corpus.systems import knowledge_bases

_RUNS_HELP = "One file for each system, which is named after it."


class _WithRuns(forms.Form):
    """Offers the knowledge bases in the data folder, if there are any."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if names := [kb.path.stem for kb in knowledge_bases()]:
            self.fields["kb"] = forms.ChoiceField(
                label="Knowledge base",
                choices=[("", "None"), *((name, name) for name in names)],
                required=False,
                help_text="Translates where a run has Wikipedia's titles and the gold Wikidata's ids, or the reverse.",
            )


class ImportForm(_WithRuns):
    gold = forms.FileField(
        label="Gold standard, or a release's zip",
        help_text="JSON Lines, NIF, neleval TSV, ELEVANT JSONL, WebAnno TSV 3 or CSV, plain or compressed.",
    )
    runs = FilesField(label="Runs", required=False, help_text=f"{_RUNS_HELP} You can add more later.")
    name = forms.CharField(required=False, max_length=200, help_text="By default the release's own, or the file's.")


class RunsForm(_WithRuns):
    runs = FilesField(label="More runs", help_text=f"{_RUNS_HELP} A run of the same name is replaced.")
