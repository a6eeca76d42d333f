"""Co-owners, and handing a project over."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Prefetch, QuerySet

from annotator.rounds.blindness import admit_to_owners
from annotator.rounds.models import Invitation, Project
from annotator.rounds.stages import lock_project
from annotator.site.accounts import find_account
from annotator.site.models import User
from linkers.errors import UserError


@transaction.atomic
def change_owners(project: Project, add: Sequence[str] = (), remove: Sequence[str] = ()) -> str:
    """Add and remove owners by their account names, all or none. To hand over is to do both at once."""
    lock_project(project.pk)
    joining, leaving = ({find_account(name, advice="") for name in names} for names in (add, remove))
    owners = set(project.owners.all())
    if both := joining & leaving:
        raise UserError(f"{both.pop()} cannot be both added and removed. Name someone else.")
    if strangers := leaving - owners:
        raise UserError(f"{strangers.pop()} is not an owner of {project.name}.")
    for user in joining - owners:
        if not user.is_active:
            raise UserError(f"{user}'s account is disabled.")
        admit_to_owners(user, project)
    if leaving and not any(user.is_active for user in (owners | joining) - leaving):
        raise UserError("A project needs an owner who can log in. Add another one first.")
    project.owners.add(*joining)
    project.owners.remove(*leaving)
    message = f"{project.name} is owned by {', '.join(owner_names(project)) or 'nobody'}."
    # Whoever leaves may have copied a link, and could then take a seat that an owner may not.
    if leaving and (seats := list(project.seats.filter(invitation__isnull=False))):
        for seat in seats:
            Invitation.issue(seat=seat)
        message += " Its open invitations have new links, which must be sent again."
    return message


def owner_names(project: Project) -> list[str]:
    return sorted(user.username for user in project.owners.all())


def all_projects() -> QuerySet[Project]:
    """For an administrator, who may know of each its name, its age and its owners."""
    return Project.objects.prefetch_related(Prefetch("owners", User.objects.order_by("username"))).order_by("pk")
