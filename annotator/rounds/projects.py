"""Creating and naming a project, and finding one by its name or number."""

import sys
from collections.abc import Iterable, Sequence

from django.db import transaction

from annotator.corpus.kb_files import knowledge_bases_for
from annotator.corpus.models import RegisterFile
from annotator.corpus.systems import knowledge_bases
from annotator.rounds.choices import DEFAULT_ANNOTATORS, DEFAULT_SYSTEMS, ProjectChoice
from annotator.rounds.guidelines import STARTING_GUIDELINES, revise_guidelines
from annotator.rounds.models import Project, SamplingFrame
from annotator.rounds.name_lookup import ask_for_lookup
from annotator.rounds.pools import add_systems
from annotator.rounds.samples import sampled_debates, store_scene
from annotator.rounds.seats import add_seat, set_pairs
from annotator.site.http import BadField
from annotator.site.models import User
from benchmark.sampling import DrawableWords, Plan, Sample, SceneOutline, sampling_record
from linkers.errors import UserError


@transaction.atomic
def start_project(
    choice: ProjectChoice, sample: Sample, owners: Iterable[User], *, allow_any_kb: bool = False
) -> Project:
    """Create the project that a researcher chose on the page, by command or through the API.

    `sample` is `choice.draw()`, which the caller may have shown first. Only the command sets `allow_any_kb`:
    a request must not make the server open a file other than an installed knowledge base.
    """
    if choice.kb and not allow_any_kb and choice.kb not in {str(kb.path) for kb in knowledge_bases()}:
        raise BadField("kb", f"No installed knowledge base has the path {choice.kb!r}.")
    project = create_project(
        choice.name,
        owners=owners,
        scenes=sample.scenes,
        plan=sample.plan,
        coverage=sample.coverage,
        register_files=choice.register_files(),
        kb=choice.default_kb() if choice.kb is None else choice.kb,
        systems=choice.systems,
        guidelines=STARTING_GUIDELINES if choice.guidelines is None else choice.guidelines,
        annotators=choice.annotators,
    )
    SamplingFrame.objects.create(project=project, debates=sorted(choice.chosen_debates().values_list("key", flat=True)))
    set_pairs(project, choice.in_pairs)
    if choice.look_up:
        ask_for_lookup(project, choice.look_up)
    return project


@transaction.atomic
def create_project(
    name: str,
    *,
    owners: Iterable[User],
    scenes: Sequence[SceneOutline],
    plan: Plan | None,
    coverage: DrawableWords | None = None,
    register_files: Iterable[RegisterFile],
    kb: str = "",
    systems: Sequence[str] = DEFAULT_SYSTEMS,
    guidelines: str = STARTING_GUIDELINES,
    annotators: int = DEFAULT_ANNOTATORS,
) -> Project:
    """Store a project of these scenes, with an invitation for each seat, and runs that wait for `link_project`.

    `plan` and `coverage` are those of the sample. Scenes that were not drawn at random have neither.
    """
    sampling = sampling_record(plan, coverage) if plan else {}
    project = Project.objects.create(name=_checked_name(name), sampling=sampling, kb=kb)
    project.owners.set(owners)
    project.register_files.set(register_files)
    for number, scene in enumerate(scenes, 1):
        store_scene(project, number, scene)
    project.knowledge_bases.set(knowledge_bases_for(sampled_debates(project), [kb]))
    revise_guidelines(project, guidelines, author=None)
    for _ in range(annotators):
        add_seat(project)
    add_systems(project, systems)
    return project


@transaction.atomic
def create_imported_project(name: str, owner: User | None) -> Project:
    """A project that only holds releases that were made elsewhere. Without an owner, it is every administrator's."""
    project = Project.objects.create(name=_checked_name(name), sampling={}, is_linking=False, is_imported=True)
    project.owners.set([owner] if owner else User.objects.filter(is_superuser=True))
    return project


@transaction.atomic
def rename_project(project: Project, name: str) -> str:
    earlier, project.name = project.name, _checked_name(name, project)
    project.save(update_fields=["name"])
    return f"{earlier} is now called {project.name}."


def confirm_name(project: Project, typed: str) -> None:
    if not _is_called(project, typed):
        raise UserError(f"Nothing was deleted. To confirm, give the project's name, {project.name}.")


def _checked_name(name: str, renamed: Project | None = None) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= 200:
        raise UserError("A project's name has 1 to 200 characters.")
    if "\0" in name:
        raise UserError("A project's name cannot hold null characters.")
    if any(project != renamed and _is_called(project, name) for project in Project.objects.only("name")):
        raise UserError(f"There is already a project called {name!r}.")
    return name


def _is_called(project: Project, name: str) -> bool:
    return project.name.casefold() == " ".join(name.split()).casefold()


def find_project(name_or_number: str, *, beyond_doubt: bool = False) -> Project:
    """For commands. If a number and a name both fit, it takes the number and says so, or `beyond_doubt` refuses."""
    projects = list(Project.objects.order_by("pk"))
    numbered = [project for project in projects if str(project.pk) == name_or_number.strip()]
    named = [project for project in projects if _is_called(project, name_or_number)]
    if numbered and named and numbered != named:
        both = f"{name_or_number} is the number of {numbered[0].name}, and the name of project {named[0].pk}."
        if beyond_doubt:
            raise UserError(f"{both} Give {numbered[0].name!r} for the first, or {named[0].pk} for the second.")
        print(f"{both} This command takes the first; give {named[0].pk} for the second.", file=sys.stderr)
    if found := numbered or named:
        return found[0]
    choices = ", ".join(f"{project.pk} ({project.name})" for project in projects) or "none yet"
    raise UserError(f"There is no project {name_or_number!r}. Projects: {choices}.")
