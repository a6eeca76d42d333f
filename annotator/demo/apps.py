from typing import TYPE_CHECKING

from django.apps import AppConfig
from django.urls import reverse

if TYPE_CHECKING:
    from annotator.site.models import User


class DemoConfig(AppConfig):
    name = "annotator.demo"

    def ready(self) -> None:
        from annotator.site.accounts import first_account_created

        first_account_created.connect(set_up_first_account)


def set_up_first_account(user: "User", **_: object) -> str | None:
    """Give it every project without an owner, and the demo's free seat. Returns the address of that seat's work."""
    from annotator.rounds.models import Invitation, Project  # this module is imported before models can be
    from annotator.rounds.seats import take_seat

    user.owned_projects.add(*Project.objects.filter(owners=None))
    invitation = Invitation.objects.filter(seat__project__is_demo=True).first()
    if not invitation:
        return None
    take_seat(invitation, user)
    return reverse("resume", args=[invitation.seat.project_id])
