"""Passwords, and what administrators do about accounts. A forgotten password needs no mail server, only a link."""

import secrets

from axes.utils import reset as unlock
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.contrib.auth.views import PasswordChangeView, PasswordResetConfirmView
from django.contrib.messages.views import SuccessMessageMixin
from django.contrib.sessions.models import Session
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse, reverse_lazy
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.views.decorators.cache import never_cache

from annotator.site.access import for_administrators
from annotator.site.accounts import BACKEND
from annotator.site.feedback import reporting_errors
from annotator.site.models import User
from linkers.errors import UserError


class ResetTokens(PasswordResetTokenGenerator):
    """Only a person's latest link works."""

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        return super()._make_hash_value(user, timestamp) + user.reset_nonce


def address_of(path: str, request: HttpRequest | None = None) -> str:
    """A link to pass on to someone else."""
    if settings.PUBLIC_URL or not request:
        return f"{settings.PUBLIC_URL or 'http://127.0.0.1:8000'}{path}"
    return request.build_absolute_uri(path)


def reset_path(user: User) -> str:
    """It works once, for three days, and cancels the one before. It also ends a lock after failed logins."""
    if not user.is_active:
        raise UserError(f"{user}'s account is disabled. Enable it first.")
    user.reset_nonce = secrets.token_hex(8)
    user.save(update_fields=["reset_nonce"])
    unlock(username=user.username)
    return reverse("reset", args=[urlsafe_base64_encode(b"%d" % user.pk), ResetTokens().make_token(user)])


@transaction.atomic
def disable_account(user: User) -> str:
    """Ends its logins and tokens, and the links by which its holder could come back. Its answers and seats stay."""
    administrators = User.objects.filter(is_superuser=True, is_active=True).select_for_update()
    if list(administrators) == [user]:
        raise UserError(f"{user} is the only administrator. Make another one first.")
    User.objects.filter(pk=user.pk).update(is_active=False)
    user.tokens.all().delete()
    for session in Session.objects.filter(expire_date__gt=timezone.now()):  # or enabling would bring them back
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()
    could_reset = User.objects.all() if user.is_superuser else User.objects.filter(pk=user.pk)
    could_reset.update(reset_nonce=secrets.token_hex(8))
    said = f"{user}'s account is disabled, and its logins and tokens have ended."
    for project in user.owned_projects.filter(seats__invitation__expires__gt=timezone.now()).distinct():
        for seat in project.seats.filter(invitation__isnull=False):
            seat.invitation.expire()
        said += f" The open invitations of {project.name} have expired."
    for seat in user.seats.select_related("project"):
        said += f" Their seat in {seat.project.name} stays, until its owner replaces or removes them."
    return said


def enable_account(user: User) -> str:
    User.objects.filter(pk=user.pk).update(is_active=True)
    return f"{user} can log in again."


@for_administrators
@never_cache
def people(request: HttpRequest) -> HttpResponse:
    everyone = User.objects.filter(is_model=False).order_by("username")
    context: dict[str, object] = {"people": everyone}
    if request.method == "POST":
        person = get_object_or_404(everyone, username=request.POST.get("name", ""))
        with reporting_errors(request):
            if "reset" in request.POST:
                context |= {"person": person, "link": address_of(reset_path(person), request)}
            elif person != request.user:  # so that there is always an administrator left
                messages.success(request, _change(person, request))
                return redirect("people")
    return render(request, "site/people.html", context)


def _change(person: User, request: HttpRequest) -> str:
    if "disable" in request.POST:
        return disable_account(person)
    if "enable" in request.POST:
        return enable_account(person)
    User.objects.filter(pk=person.pk).update(is_superuser="promote" in request.POST)
    return f"{person} is {'now' if 'promote' in request.POST else 'no longer'} an administrator."


class ChangePassword(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    template_name = "site/password.html"
    success_url = reverse_lazy("home")
    success_message = "Your password is changed. Your other logins and your API tokens have ended."


reset = PasswordResetConfirmView.as_view(
    template_name="site/reset.html",
    token_generator=ResetTokens(),
    post_reset_login=True,
    post_reset_login_backend=BACKEND,
    success_url=reverse_lazy("home"),
)
