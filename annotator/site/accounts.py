"""Accounts and passwords. There is no sign-up page and no mail: both start from a one-time link."""

import secrets

from axes.utils import reset as unlock
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from annotator.site.models import FirstAccountLink, User
from linkers.errors import UserError

BACKEND = "django.contrib.auth.backends.ModelBackend"

# Sent with `user`. A receiver may return the address of the page on which the newcomer should start.
first_account_created = Signal()


def first_account_path() -> str | None:
    """Where the first account can be made, for as long as there is no administrator."""
    if User.objects.filter(is_superuser=True).exists():
        return None
    return reverse("first-account", args=[FirstAccountLink.issue().token])


class ResetTokens(PasswordResetTokenGenerator):
    """Only a person's latest link works."""

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        return super()._make_hash_value(user, timestamp) + user.reset_nonce


def reset_path(user: User) -> str:
    """A password link that works once, for three days. It cancels the previous link and any lock-out."""
    if not user.is_active:
        raise UserError(f"{user}'s account is disabled. Enable it first.")
    user.reset_nonce = secrets.token_hex(8)
    user.save(update_fields=["reset_nonce"])
    unlock(username=user.username)
    return reverse("reset", args=[urlsafe_base64_encode(b"%d" % user.pk), ResetTokens().make_token(user)])


@transaction.atomic
def disable_account(user: User) -> str:
    """End its logins, tokens, password links and invitations, and return a message. Its answers and seats stay."""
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
    message = f"{user}'s account is disabled, and its logins and tokens have ended."
    for project in user.owned_projects.filter(seats__invitation__expires__gt=timezone.now()).distinct():
        for seat in project.seats.filter(invitation__isnull=False):
            seat.invitation.expire()
        message += f" The open invitations of {project.name} have expired."
    for seat in user.seats.select_related("project"):
        message += f" Their seat in {seat.project.name} stays, until its owner replaces or removes them."
    return message


def enable_account(user: User) -> str:
    User.objects.filter(pk=user.pk).update(is_active=True)
    return f"{user} can log in again."


def set_administrator(user: User, is_administrator: bool) -> str:
    User.objects.filter(pk=user.pk).update(is_superuser=is_administrator)
    return f"{user} is {'now' if is_administrator else 'no longer'} an administrator."


def human_accounts() -> QuerySet[User]:
    return User.objects.filter(is_model=False).order_by("username")


def tidy_name(typed: str) -> str:
    return str(User.normalize_username(" ".join(typed.split())))


def accounts_called(typed: str) -> list[User]:
    """The account with just this name, or else those that have it in another letter case.

    The names are compared here, because SQLite knows the case of ASCII letters only. So a database of version 0.1.0
    can hold both "Émile" and "émile".
    """
    name = tidy_name(typed)
    alike = [user for user in User.objects.order_by("pk") if _caseless(user.username) == _caseless(name)]
    return [user for user in alike if user.username == name] or alike


def _caseless(name: str) -> str:
    return name.upper().casefold()  # `casefold` alone keeps the Turkish "ı" apart from its capital "I"


def find_account(name: str, advice: str = "`tellers account list` shows them.") -> User:
    found = [user for user in accounts_called(name) if not user.is_model]
    if len(found) != 1:
        raise UserError(f"There is no account called {name!r}. {advice}".strip())
    return found[0]
