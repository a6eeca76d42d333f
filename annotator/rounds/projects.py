"""Starting a project, and finding it again."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

from django.db import transaction

from annotator.corpus.models import RegisterFile
from annotator.rounds.guidelines import STARTING_GUIDELINES, revise_guidelines
from annotator.rounds.models import Project, SampleScene
from annotator.rounds.pools import add_systems
from annotator.rounds.seats import add_seat
from annotator.site.models import User
from benchmark.sampling import Plan, SceneOutline
from linkers.errors import UserError

DEFAULT_SYSTEMS = ("members", "parties", "generalist")
MOST_ANNOTATORS = 50


@transaction.atomic
def create_project(
    name: str,
    *,
    owners: Iterable[User],
    scenes: Sequence[SceneOutline],
    plan: Plan,
    register_files: Iterable[RegisterFile],
    kb: str = "",
    systems: Sequence[str] = DEFAULT_SYSTEMS,
    guidelines: str = STARTING_GUIDELINES,
    annotators: int = 2,
) -> Project:
    """A project with an invitation for each seat, and runs that wait for `link_project`."""
    if not 0 < annotators <= MOST_ANNOTATORS:
        raise UserError(f"A project has 1 to {MOST_ANNOTATORS} annotators.")
    project = Project.objects.create(name=_free_name(name), sampling=asdict(plan), kb=kb)
    project.owners.set(owners)
    project.register_files.set(register_files)
    SampleScene.objects.bulk_create(
        SampleScene(project=project, scene_id=scene.id, number=number, department=scene.department)
        for number, scene in enumerate(scenes, 1)
    )
    revise_guidelines(project, guidelines, author=None)
    for _ in range(annotators):
        add_seat(project)
    add_systems(project, systems)
    return project


@transaction.atomic
def create_imported_project(name: str, owner: User | None) -> Project:
    """A home for releases that were made elsewhere. Without an owner, it is every administrator's."""
    project = Project.objects.create(name=_free_name(name), sampling={}, is_linking=False, is_imported=True)
    project.owners.set([owner] if owner else User.objects.filter(is_superuser=True))
    return project


def _free_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= 200:
        raise UserError("A project's name has 1 to 200 characters.")
    if Project.objects.filter(name__iexact=name).exists():
        raise UserError(f"There is already a project called {name!r}.")
    return name


def find_project(name_or_number: str) -> Project:
    projects = list(Project.objects.order_by("pk"))
    named = [project for project in projects if project.name.casefold() == name_or_number.strip().casefold()]
    if found := named or [project for project in projects if str(project.pk) == name_or_number]:
        return found[0]
    choices = ", ".join(f"{project.pk} ({project.name})" for project in projects) or "none yet"
    raise UserError(f"There is no project {name_or_number!r}. Projects: {choices}.")
