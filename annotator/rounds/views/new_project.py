"""The form that starts a project, with a preview of its sample."""

from typing import Any

from django import forms
from django.db.models import Count, Max, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotator.corpus.digests import digest_of
from annotator.corpus.models import Debate, RegisterFile
from annotator.corpus.parliaments import registers_of
from annotator.corpus.systems import SystemChoice, available_systems, knowledge_bases
from annotator.rounds.access import user_of
from annotator.rounds.blindness import count_seen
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
    debates = forms.TypedMultipleChoiceField(
        coerce=int, required=False, widget=forms.CheckboxSelectMultiple, help_text="With none ticked, all take part."
    )
    start = forms.DateField(label="From", required=False, widget=DATE_INPUT)
    end = forms.DateField(label="Until", required=False, widget=DATE_INPUT)
    house = forms.ChoiceField(required=False, choices=[(house, house.capitalize() or "Any") for house in House])
    parliament = forms.ChoiceField(required=False, widget=forms.HiddenInput)
    words = forms.IntegerField(label="Length in words", min_value=1, max_value=5_000_000, initial=Plan.words)
    strata = forms.ChoiceField(label="Spread over", choices=[(strata, strata.capitalize()) for strata in Strata])
    seed = forms.IntegerField(min_value=0, initial=Plan.seed)
    shortest = forms.IntegerField(label="Shortest scene, in words", min_value=0, initial=Plan.shortest)
    longest = forms.IntegerField(
        label="Longest scene, in words",
        min_value=1,
        required=False,
        help_text="A longer scene is cut between speeches. If you set a limit, a longer speech is left out.",
        widget=forms.NumberInput(attrs={"placeholder": "a tenth of the length, or 1,000"}),
    )
    whole_debates = forms.BooleanField(label="Take whole debates instead of single scenes", required=False)
    systems = forms.MultipleChoiceField(label="To run", initial=DEFAULT_SYSTEMS, widget=forms.CheckboxSelectMultiple)
    registers = forms.TypedMultipleChoiceField(coerce=int, required=False, widget=forms.CheckboxSelectMultiple)
    kb = forms.ChoiceField(label="Knowledge base", required=False)
    annotators = forms.IntegerField(
        label="How many",
        min_value=1,
        max_value=MOST_ANNOTATORS,
        initial=2,
        help_text="Each gets a link to join by. You can take one of the seats yourself.",
    )
    guidelines = forms.CharField(
        max_length=LONGEST_GUIDELINES, initial=STARTING_GUIDELINES, widget=forms.Textarea, help_text="In Markdown."
    )

    def __init__(self, data: Any, *, demo: bool, parliament: str = "") -> None:
        """The debates on offer, the ticked registers and the knowledge base are the parliament's, if one is given."""
        super().__init__(data)
        self.demo = demo
        self._choices("parliament", {code: code for code in _parliaments(demo)})
        self.fields["parliament"].initial = parliament
        debates = choose_debates(demo=demo, parliament=parliament)
        listed = list(debates.order_by("-date", "pk")[: LISTED_DEBATES + 1])
        if len(listed) > LISTED_DEBATES:
            del self.fields["debates"]
        else:
            self._choices("debates", {d.pk: _describe_debate(d) for d in listed})
        self._choices("systems", {system.name: _describe(system) for system in available_systems()})
        files = RegisterFile.objects.filter(load__is_demo=demo).order_by("pk")
        self._choices("registers", {file.pk: file.name for file in files})
        self.fields["registers"].initial = [
            file.pk for file in (registers_of(parliament, files) if parliament else files)
        ]
        found = knowledge_bases()
        self._choices("kb", {"": "None", **{str(kb.path): f"{kb.path.name} ({kb.language})" for kb in found}})
        commonest = debates.values_list("language").annotate(count=Count("pk")).order_by("-count")[:1]
        fitting = (str(kb.path) for language, _ in commonest for kb in found if kb.language == language)
        self.fields["kb"].initial = next(fitting, "")

    def _choices(self, name: str, choices: dict[Any, str]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = list(choices.items())

    @property
    def plan(self) -> Plan:
        chosen = self.cleaned_data
        limits = {name: chosen[name] for name in ("words", "seed", "whole_debates", "shortest", "longest")}
        return Plan(strata=Strata(chosen["strata"]), **limits)

    @property
    def chosen_debates(self) -> QuerySet[Debate]:
        chosen = self.cleaned_data
        limits = {name: chosen[name] for name in ("start", "end", "house", "parliament")}
        debates = choose_debates(demo=self.demo, **limits)
        return debates.filter(pk__in=chosen["debates"]) if chosen.get("debates") else debates


def _parliaments(demo: bool) -> list[str]:
    """The one that was loaded last comes first. Debates that name none count as one, without a name."""
    last_loaded = choose_debates(demo=demo).values_list("parliament").annotate(last=Max("pk")).order_by("-last")
    return [code for code, _ in last_loaded]


def _fingerprint(sample: Sample) -> str:
    return digest_of([(scene.id, scene.piece) for scene in sample.scenes])


def _describe_debate(debate: Debate) -> str:
    return f"{debate.date.day} {debate.date:%b %Y} · {debate.title or debate.key} · {debate.words:,} words"


def _describe(system: SystemChoice) -> str:
    return f"{system.name}: {system.summary}" + (f". Sends the text to {system.sends_to}" if system.sends_to else "")


@for_administrators
def new_project(request: HttpRequest) -> HttpResponse:
    # The demo's debates are on offer until there are real ones, and are never mixed with those.
    demo = not choose_debates().exists()
    parliaments = _parliaments(demo)
    parliament = request.GET.get("parliament")
    if parliament is None or parliament not in (*parliaments, ""):
        parliament = next(iter(parliaments), "")
    form = ProjectForm(request.POST or None, demo=demo, parliament=parliament)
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
                    coverage=sample.coverage,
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
        "seen": sample and count_seen(user_of(request), sample.scenes),
        "demo": demo,
        "parliaments": sorted(parliaments),
        "parliament": parliament,
        "previewed": sample and _fingerprint(sample),
    }
    return render(request, "rounds/new_project.html", context)
