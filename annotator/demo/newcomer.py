"""Gives the first account whatever was set up before it existed."""

from django.urls import reverse

from annotator.rounds.models import Invitation, Project
from annotator.rounds.seats import take_seat
from annotator.site.models import User


def hand_over(user: User, **_: object) -> str | None:
    """The newcomer owns every project that has no owner, and starts in the demo's free seat."""
    user.owned_projects.add(*Project.objects.filter(owners=None))
    invitation = Invitation.objects.filter(seat__project__is_demo=True).first()
    if not invitation:
        return None
    take_seat(invitation, user)
    return reverse("resume", args=[invitation.seat.project_id])
