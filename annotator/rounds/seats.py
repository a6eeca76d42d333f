"""Inviting, replacing and removing annotators. None of it touches an answer."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from annotator.rounds.assignment import share_scenes
from annotator.rounds.blindness import admit_to_seat
from annotator.rounds.choices import MOST_ANNOTATORS
from annotator.rounds.models import Invitation, Project, Seat
from annotator.rounds.stages import finished_scenes, lock_project
from annotator.site.models import User
from linkers.errors import UserError


@transaction.atomic
def add_seat(project: Project) -> Seat:
    """The new seat takes part in the scenes whose answers have not been revealed."""
    lock_project(project.pk)
    project.refresh_from_db(fields=["first_revealed"])
    if project.is_imported:
        raise UserError("An imported benchmark has no scenes to annotate.")
    if project.seats.filter(is_active=True).count() >= MOST_ANNOTATORS:
        raise UserError(f"A project has at most {MOST_ANNOTATORS} seats.")
    number = (project.seats.aggregate(last=Max("number"))["last"] or 0) + 1
    seat = Seat.objects.create(project=project, number=number, added=project.first_revealed and timezone.now())
    Invitation.issue(seat=seat)
    share_scenes(project.pk)
    return seat


@transaction.atomic
def mark_seats(project: Project, kinds: Mapping[int, str]) -> None:
    """Record, by seat number, whether a person or a model gave its answers. Existing releases do not change."""
    for number, kind in kinds.items():
        if not (seat := next((seat for seat in project.seats.all() if seat.number == number), None)):
            raise UserError(f"{project.name!r} has no seat {number}.")
        if kind != Seat.Kind.MODEL and seat.user and seat.user.is_model:
            raise UserError(f"Seat {number} is held by a model's account.")
        Seat.objects.filter(pk=seat.pk).update(kind=Seat.Kind(kind))


def note_scripted(seat: Seat) -> None:
    """What was said of the seat before a program answered for it is asked again, unless it was called a model."""
    first = Seat.objects.filter(pk=seat.pk, is_scripted=False)
    first.filter(kind=Seat.Kind.PERSON).update(kind="")
    first.update(is_scripted=True)


@transaction.atomic
def set_pairs(project: Project, in_pairs: bool) -> None:
    """Give each unrevealed scene to two seats, or to all. A seat keeps every scene in which it has answered."""
    lock_project(project.pk)
    project.in_pairs = in_pairs
    project.save(update_fields=["in_pairs"])
    share_scenes(project.pk)


@transaction.atomic
def take_seat(invitation: Invitation, user: User) -> None:
    seat = invitation.seat
    admit_to_seat(user, seat)
    if not invitation.use():
        raise UserError("Someone else has just used this invitation.")
    Seat.objects.filter(pk=seat.pk).update(user=user, guidelines_read=seat.project.guidelines.latest().version)
    seat.holders.add(user)


def take_free_seat(seat: Seat, owner: User) -> None:
    """An owner takes a seat without following its invitation. Doing so twice changes nothing."""
    if seat.user == owner:
        return
    if not (invitation := Invitation.objects.filter(seat=seat).first()):
        raise UserError(f"{seat.name} has taken this seat meanwhile." if seat.user else "This seat is closed.")
    take_seat(invitation, owner)


@transaction.atomic
def vacate_seat(seat: Seat, holder: str | None = None) -> Invitation:
    """Remove the seat's annotator, and return an invitation for a successor, who keeps the seat's answers.

    `holder` is the name of whoever the caller believes to have the seat, or "" for nobody.
    """
    _lock_seat(seat, holder)
    Seat.objects.filter(pk=seat.pk).update(user=None, is_active=True)
    Seat.objects.filter(pk=seat.pk, kind=Seat.Kind.PERSON).update(kind="")  # that was not said of the successor
    if not seat.is_active:
        share_scenes(seat.project_id)
    return Invitation.issue(seat=seat)


@transaction.atomic
def close_seat(seat: Seat, holder: str | None = None) -> str:
    """Close the seat, and say what follows. The scenes that it submitted still count. Consensus does not open."""
    _lock_seat(seat, holder)
    if not seat.project.seats.filter(is_active=True).exclude(pk=seat.pk).exists():
        raise UserError("A project needs at least one annotator.")
    Seat.objects.filter(pk=seat.pk).update(user=None, is_active=False)
    Invitation.objects.filter(seat=seat).delete()
    share_scenes(seat.project_id)
    message = f"Seat {seat.number} is closed, and its answers are kept."
    if finished_scenes(seat.project_id):
        message += " Consensus has not opened: add an annotator, or open it for the finished scenes."
    return message


def _lock_seat(seat: Seat, holder: str | None) -> None:
    """Read the seat afresh, and refuse if it has changed hands since the caller looked."""
    lock_project(seat.project_id)
    # Taking a seat deletes its invitation first, so this waits for someone who is joining.
    list(Invitation.objects.filter(seat=seat).select_for_update())
    seat.refresh_from_db()
    if holder is None:
        return
    if not seat.is_active:
        raise UserError("This seat has been closed meanwhile. Nothing was changed.")
    if holder != (seat.user.username if seat.user else ""):
        happened = f"{seat.name} has taken" if seat.user else f"{holder} has left"
        raise UserError(f"{happened} this seat meanwhile. Nothing was changed.")
