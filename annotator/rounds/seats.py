"""Inviting, replacing and removing annotators. None of it touches an answer."""

from django.db import transaction
from django.db.models import Max

from annotator.rounds.blindness import admit_to_seat
from annotator.rounds.models import Invitation, Project, Seat
from annotator.rounds.stages import lock_project, open_consensus_if_complete
from annotator.site.models import User
from linkers.errors import UserError


@transaction.atomic
def add_seat(project: Project) -> Seat:
    lock_project(project.pk)
    project.refresh_from_db(fields=["first_revealed"])
    if project.first_revealed:
        raise UserError("Consensus has opened, so it is too late for another seat. Replace an annotator instead.")
    number = (project.seats.aggregate(last=Max("number"))["last"] or 0) + 1
    seat = Seat.objects.create(project=project, number=number)
    Invitation.issue(seat=seat)
    return seat


@transaction.atomic
def take_seat(invitation: Invitation, user: User) -> None:
    seat = invitation.seat
    admit_to_seat(user, seat)
    if not invitation.use():
        raise UserError("Someone else has just used this invitation.")
    Seat.objects.filter(pk=seat.pk).update(user=user)
    seat.holders.add(user)


def take_free_seat(seat: Seat, owner: User) -> None:
    """An owner takes a seat without following its invitation. Doing so twice changes nothing."""
    if seat.user == owner:
        return
    if not (invitation := Invitation.objects.filter(seat=seat).first()):
        raise UserError(f"{seat.name} has taken this seat meanwhile." if seat.user else "This seat is closed.")
    take_seat(invitation, owner)


@transaction.atomic
def vacate_seat(seat: Seat) -> Invitation:
    """Remove the seat's annotator, and return an invitation for a successor, who keeps the seat's answers."""
    Seat.objects.filter(pk=seat.pk).update(user=None, is_active=True)
    return Invitation.issue(seat=seat)


@transaction.atomic
def close_seat(seat: Seat) -> None:
    """Close the seat. The scenes that it submitted still count, and the round no longer waits for the rest."""
    lock_project(seat.project_id)
    if not seat.project.seats.filter(is_active=True).exclude(pk=seat.pk).exists():
        raise UserError("A project needs at least one annotator.")
    Seat.objects.filter(pk=seat.pk).update(user=None, is_active=False)
    Invitation.objects.filter(seat=seat).delete()
    open_consensus_if_complete(seat.project_id)
