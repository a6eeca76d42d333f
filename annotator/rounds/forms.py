"""The form of the New project page."""

from typing import Any

from django import forms
from django.utils.html import format_html

from annotator.corpus.kb_files import languages_of
from annotator.corpus.models import Debate
from annotator.corpus.registers import current_files
from annotator.corpus.systems import SystemChoice, available_systems, knowledge_bases
from annotator.rounds.choices import (
    DEFAULT_ANNOTATORS,
    DEFAULT_SYSTEMS,
    MOST_ANNOTATORS,
    MOST_WORDS,
    ProjectChoice,
    SampleChoice,
    uses_demo_debates,
)
from annotator.rounds.guidelines import LONGEST_GUIDELINES, STARTING_GUIDELINES
from annotator.rounds.name_lookup import what_is_sent
from benchmark.sampling import Plan, Strata
from linkers.debate import House
from linkers.errors import UserError
from linkers.readers.files.cells import read_count
from linkers.wording import counted

LISTED_DEBATES = 300  # more than this are chosen by period and house alone
DATE_INPUT = forms.DateInput(format="%Y-%m-%d", attrs={"type": "date"})


class WordCountField(forms.IntegerField):
    """Reads "3.000" and "3,000" as 3000. A browser's number field would send one of them as 3."""

    widget = forms.TextInput(attrs={"inputmode": "numeric"})

    def to_python(self, value: Any) -> int | None:
        count = read_count(str(value))
        return super().to_python(value if count is None else count)


class ProjectForm(forms.Form):
    name = forms.CharField(max_length=200, widget=forms.TextInput(attrs={"autofocus": True}))
    debates = forms.TypedMultipleChoiceField(
        coerce=int, required=False, widget=forms.CheckboxSelectMultiple, help_text="With none ticked, all take part."
    )
    start = forms.DateField(label="From", required=False, widget=DATE_INPUT)
    end = forms.DateField(label="Until", required=False, widget=DATE_INPUT)
    house = forms.ChoiceField(required=False, choices=[(house, house.capitalize() or "Any") for house in House])
    parliament = forms.CharField(required=False, widget=forms.HiddenInput)
    words = WordCountField(label="Length in words", min_value=1, max_value=MOST_WORDS, initial=Plan.words)
    strata = forms.ChoiceField(label="Spread over", choices=[(strata, strata.capitalize()) for strata in Strata])
    seed = forms.IntegerField(min_value=0, initial=Plan.seed)
    shortest = WordCountField(label="Shortest scene, in words", min_value=0, initial=Plan.shortest)
    longest = WordCountField(
        label="Longest scene, in words",
        min_value=1,
        required=False,
        help_text="A longer scene is cut between speeches. If you set a limit, a longer speech is left out.",
        widget=forms.TextInput(attrs={"inputmode": "numeric", "placeholder": "a tenth of the length, or 1,000"}),
    )
    whole_debates = forms.BooleanField(label="Take whole debates instead of single scenes", required=False)
    systems = forms.MultipleChoiceField(label="To run", initial=DEFAULT_SYSTEMS, widget=forms.CheckboxSelectMultiple)
    registers = forms.TypedMultipleChoiceField(coerce=int, required=False, widget=forms.CheckboxSelectMultiple)
    kb = forms.ChoiceField(label="Knowledge base", required=False)
    look_up = forms.CharField(
        label="Or look up just this sample’s names on Wikipedia",
        required=False,
        widget=forms.TextInput(attrs={"placeholder": "your e-mail address", "autocomplete": "off"}),
    )
    annotators = forms.IntegerField(
        label="How many",
        min_value=1,
        max_value=MOST_ANNOTATORS,
        initial=DEFAULT_ANNOTATORS,
        help_text="Each gets a link to join by. You can take one of the seats yourself.",
    )
    in_pairs = forms.BooleanField(label="Give each scene to two of them, evenly over the pairs", required=False)
    guidelines = forms.CharField(
        required=False,
        max_length=LONGEST_GUIDELINES,
        initial=STARTING_GUIDELINES,
        widget=forms.Textarea,
        help_text="In Markdown.",
    )

    def __init__(self, data: Any, parliament: str) -> None:
        """It lists the parliament's debates, and starts with the parliament's registers and knowledge base."""
        default = SampleChoice(parliament=parliament)
        registers = [file.pk for file in default.register_files()]
        super().__init__(data, initial={"parliament": parliament, "registers": registers, "kb": default.default_kb()})
        debates = default.chosen_debates()
        listed = list(debates.order_by("-date", "pk")[: LISTED_DEBATES + 1])
        if len(listed) > LISTED_DEBATES:
            del self.fields["debates"]
        else:
            self._choices("debates", {d.pk: _describe_debate(d) for d in listed})
        self._choices("systems", {system.name: _describe_system(system) for system in available_systems()})
        files = current_files(uses_demo_debates())
        self._choices("registers", {file.pk: file.name for file in files})
        installed = {str(kb.path): f"{kb.path.name} ({kb.language})" for kb in knowledge_bases()}
        self._choices("kb", {"": "None", **installed})
        sent = what_is_sent(languages_of(debates))
        self.fields["look_up"].help_text = format_html("Give your e-mail address to do so. It takes minutes. {}", sent)

    def _choices(self, name: str, choices: dict[Any, str]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = list(choices.items())

    def clean_look_up(self) -> str:
        from linkers.remote.http import checked_contact

        contact: str = self.cleaned_data["look_up"]
        try:
            return contact and checked_contact(contact)
        except UserError as error:
            raise forms.ValidationError(str(error)) from None

    def choice(self) -> ProjectChoice:
        return ProjectChoice.of({**self.cleaned_data, "debates": self.cleaned_data.get("debates") or None})


def _describe_debate(debate: Debate) -> str:
    return f"{debate.date.day} {debate.date:%b %Y} · {debate.title or debate.key} · {counted(debate.words, 'word')}"


def _describe_system(system: SystemChoice) -> str:
    return f"{system.name}: {system.summary}" + (f". Sends the text to {system.sends_to}" if system.sends_to else "")
