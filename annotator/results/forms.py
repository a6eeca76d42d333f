"""The forms for importing a benchmark, adding runs to it, and publishing a release."""

from collections.abc import Iterable
from typing import Any

from django import forms

from annotator.corpus.forms import FilesField
from annotator.corpus.systems import knowledge_bases
from annotator.rounds.models import Seat
from benchmark.releases.publication import Publication
from linkers.links import HOW_OFFSETS_COUNT
from linkers.readers.misplaced import MisplacedPhrases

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
        help_text="JSON Lines, NIF, neleval TSV, ELEVANT JSONL, WebAnno TSV 3, CoNLL or CSV, plain or compressed.",
    )
    runs = FilesField(label="Runs", required=False, help_text=f"{_RUNS_HELP} You can add more later.")
    name = forms.CharField(required=False, max_length=200, help_text="By default the release's own, or the file's.")
    skip_misplaced = forms.BooleanField(
        label="Go on without misplaced phrases",
        required=False,
        help_text="Leaves out the gold's phrases that are not at their offsets. The scores then say so.",
    )

    def list_misplaced(self, error: MisplacedPhrases) -> None:
        """Shows each phrase as an error of its own."""
        phrases = "1 phrase is" if error.count == 1 else f"{error.count:,} phrases are"
        remedy = " Mend the file, or choose it again and tick “Go on without misplaced phrases”." * error.can_skip
        for message in (f"{error.file}: {phrases} misplaced; {HOW_OFFSETS_COUNT}.{remedy}", *error.flaws):
            self.add_error(None, message)


class RunsForm(_WithRuns):
    runs = FilesField(label="More runs", help_text=f"{_RUNS_HELP} A run of the same name is replaced.")


class SeatsForm(forms.Form):
    """Asks of each seat whether a person or a model gave its answers."""

    def __init__(self, seats: Iterable[Seat], *args: Any, is_required: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._fields_by_seat = {seat.number: f"seat-{seat.number}" for seat in seats}
        for seat in seats:
            self.fields[self._fields_by_seat[seat.number]] = forms.ChoiceField(
                label=f"Seat {seat.number}, {seat.name}",
                choices=[(Seat.Kind.PERSON, "A person"), (Seat.Kind.MODEL, "A language model")],
                widget=forms.RadioSelect,
                initial=Seat.Kind.MODEL if seat.is_model else seat.kind,
                required=is_required,
                help_text="A program sent answers for it." * seat.is_scripted,
            )

    @property
    def kinds(self) -> dict[int, str]:
        return {number: kind for number, name in self._fields_by_seat.items() if (kind := self.cleaned_data.get(name))}


def _publication_field(name: str, more_help: str = "", **options: Any) -> forms.CharField:
    return forms.CharField(
        required=False, help_text=f"{Publication.model_fields[name].description} {more_help}".strip(), **options
    )


class PublicationForm(SeatsForm):
    """`Publication` checks the values."""

    title = _publication_field("title")
    authors = _publication_field("authors", "One on each line.", widget=forms.Textarea({"rows": 3}))
    licence = _publication_field("licence", widget=forms.TextInput({"list": "licences"}))
    terms = _publication_field("terms", label="The source's terms", widget=forms.Textarea({"rows": 3}))
    url = _publication_field("url", label="Address")
    split = _publication_field(
        "split", "Leave it empty for no splits. A debate stays in its split once it is released."
    )

    def clean_authors(self) -> list[str]:
        return str(self.cleaned_data["authors"]).splitlines()
