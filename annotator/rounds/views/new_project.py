"""The form that starts a project, with a preview of its sample."""

from collections import Counter
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotator.corpus.digests import digest_of
from annotator.corpus.models import Debate, RegisterFile
from annotator.corpus.systems import Choice, available_systems, knowledge_bases
from annotator.rounds.access import user_of
from annotator.rounds.guidelines import LONGEST_GUIDELINES, STARTING_GUIDELINES
from annotator.rounds.pools import link_project_task
from annotator.rounds.projects import DEFAULT_SYSTEMS, MOST_ANNOTATORS, create_project
from annotator.rounds.samples import choose_debates, sample_debates
from annotator.site.access import for_administrators
from benchmark.sampling import Plan, Sample, Strata
from linkers.debate import House
from linkers.errors import UserError

LISTED_DEBATES = 300  # more than this are chosen by period and house alone
DATE_INPUT = forms.DateInput(format="%Y-%m-%d", attrs={"type": "date"})


class ProjectForm(forms.Form):
    name = forms.CharField(max_length=200, widget=forms.TextInput(attrs={"autofocus": True}))
    debates = forms.TypedMultipleChoiceField(coerce=int, widget=forms.CheckboxSelectMultiple)
    start = forms.DateField(label="From", required=False, widget=DATE_INPUT)
    end = forms.DateField(label="Up to", required=False, widget=DATE_INPUT)
    house = forms.ChoiceField(required=False, choices=[(house, house.capitalize() or "Any") for house in House])
    parliament = forms.ChoiceField(required=False)
    words = forms.IntegerField(label="Length in words", min_value=1, max_value=5_000_000, initial=Plan.words)
    strata = forms.ChoiceField(label="Spread over", choices=[(strata, strata.capitalize()) for strata in Strata])
    seed = forms.IntegerField(min_value=0, initial=Plan.seed)
    shortest = forms.IntegerField(label="Shortest scene, in words", min_value=0, initial=Plan.shortest)
    longest = forms.IntegerField(
        label="Longest scene, in words",
        min_value=1,
        required=False,
        widget=forms.NumberInput(attrs={"placeholder": "a tenth of the length, or 1,000"}),
    )
    whole_debates = forms.BooleanField(label="Take whole debates instead of single scenes", required=False)
    systems = forms.MultipleChoiceField(initial=DEFAULT_SYSTEMS, widget=forms.CheckboxSelectMultiple)
    registers = forms.TypedMultipleChoiceField(coerce=int, required=False, widget=forms.CheckboxSelectMultiple)
    kb = forms.ChoiceField(label="Knowledge base", required=False)
    annotators = forms.IntegerField(
        min_value=1,
        max_value=MOST_ANNOTATORS,
        initial=2,
        help_text="Each gets a link to join by. You can take one of the seats yourself.",
    )
    guidelines = forms.CharField(
        max_length=LONGEST_GUIDELINES, initial=STARTING_GUIDELINES, widget=forms.Textarea, help_text="In Markdown."
    )

    def __init__(self, data: Any, *, demo: bool) -> None:
        super().__init__(data)
        self.demo = demo
        debates = list(choose_debates(demo=demo).order_by("date", "pk")[: LISTED_DEBATES + 1])
        if len(debates) > LISTED_DEBATES:
            del self.fields["debates"]
        else:
            self._offer(
                "debates", {d.pk: f"{d.date:%Y-%m-%d} · {d.title or d.key} · {d.words:,} words" for d in debates}
            )
        self._offer("registers", dict(RegisterFile.objects.filter(load__is_demo=demo).values_list("pk", "name")))
        self._choices("systems", {system.name: _describe(system) for system in available_systems()})
        kinds = Counter(choose_debates(demo=demo).values_list("parliament", "language"))
        self._choices(
            "parliament", {"": "Any", **{parliament: parliament for parliament, _ in sorted(kinds) if parliament}}
        )
        found = knowledge_bases()
        self._choices("kb", {"": "None", **{str(kb.path): f"{kb.path.name} ({kb.language})" for kb in found}})
        fitting = (kb for (_, language), _ in kinds.most_common(1) for kb in found if kb.language == language)
        self.fields["kb"].initial = next((str(kb.path) for kb in fitting), "")

    def _choices(self, name: str, choices: dict[Any, str]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = list(choices.items())

    def _offer(self, name: str, choices: dict[int, str]) -> None:
        self._choices(name, choices)
        self.fields[name].initial = list(choices)

    @property
    def plan(self) -> Plan:
        chosen = self.cleaned_data
        limits = {name: chosen[name] for name in ("words", "seed", "whole_debates", "shortest", "longest")}
        return Plan(strata=Strata(chosen["strata"]), **limits)

    @property
    def chosen_debates(self) -> QuerySet[Debate]:
        chosen = self.cleaned_data
        debates = choose_debates(
            demo=self.demo, **{name: chosen[name] for name in ("start", "end", "house", "parliament")}
        )
        return debates.filter(pk__in=chosen["debates"]) if "debates" in chosen else debates


def _fingerprint(sample: Sample) -> str:
    return digest_of([scene.id for scene in sample.scenes])


def _describe(system: Choice) -> str:
    return f"{system.name}: {system.summary}" + (f". Sends the text to {system.sends_to}" if system.sends_to else "")


@for_administrators
def new_project(request: HttpRequest) -> HttpResponse:
    # The demo's debates are on offer until there are real ones, and are never mixed with those.
    demo = not choose_debates().exists()
    form = ProjectForm(request.POST or None, demo=demo)
    sample = None
    if form.is_valid():
        chosen = form.cleaned_data
        register_files = list(RegisterFile.objects.filter(pk__in=chosen["registers"]))
        try:
            sample = sample_debates(form.chosen_debates, register_files, form.plan)
            # A form that was changed after its preview shows the new sample first.
            if request.POST.get("create") == _fingerprint(sample):
                project = create_project(
                    chosen["name"],
                    owners=[user_of(request)],
                    scenes=sample.scenes,
                    plan=sample.plan,
                    register_files=register_files,
                    **{name: chosen[name] for name in ("kb", "systems", "guidelines", "annotators")},
                )
                link_project_task.enqueue(project.pk)
                return redirect("project", project.pk)
        except UserError as error:
            form.add_error(None, str(error))
    context = {
        "form": form,
        "sample": sample,
        "demo": demo,
        "has_debates": choose_debates(demo=demo).exists(),
        "previewed": sample and _fingerprint(sample),
    }
    return render(request, "rounds/new_project.html", context)
