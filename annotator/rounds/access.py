"""Who belongs to a project, and whose answers are open. `blindness` decides who must not see results yet."""

from typing import cast

from django.db.models import F, Q, QuerySet
from django.http import Http404, HttpRequest

from annotator.rounds.models import Answer, Project, Seat
from annotator.site.models import User


def user_of(request: HttpRequest) -> User:
    """The logged-in user: the middleware redirects anonymous requests."""
    return cast(User, request.user)


def projects_of(user: User) -> QuerySet[Project]:
    seats = Seat.objects.filter(user=user).values("project")
    return Project.objects.filter(Q(pk__in=user.owned_projects.values("pk")) | Q(pk__in=seats))


def project_for(request: HttpRequest, project_id: int, *, owner: bool = False) -> Project:
    """Raises 404 for anyone outside the team, or with `owner` for any but an owner, to hide that the project exists."""
    user = user_of(request)
    project = (user.owned_projects if owner else projects_of(user)).filter(pk=project_id).first()
    if not project:
        raise Http404
    return project


def is_owner(user: User, project: Project) -> bool:
    return project.owners.filter(pk=user.pk).exists()


def seat_of(user: User, project_id: int) -> Seat | None:
    # In SQL because every save waits for it; see `neighbourhoods`.
    seats = Seat.objects.raw("SELECT * FROM rounds_seat WHERE project_id = %s AND user_id = %s", [project_id, user.pk])
    return next(iter(seats), None)


def visible_answers(seat: Seat | None) -> QuerySet[Answer]:
    """The seat's own answers, and all answers in scenes in consensus. Every page and export reads answers here."""
    visible = Q(scene__revision__gt=0, scene__frozen_revision=F("scene__revision"))
    if seat:
        visible |= Q(seat=seat)
    return Answer.objects.filter(visible, refusal="")
