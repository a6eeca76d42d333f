"""Making, recognising and revoking tokens, for the page and the command alike."""

import datetime
import hashlib
import secrets

from annotator.api.models import Token
from annotator.site.models import User
from linkers.debate import one_line
from linkers.errors import UserError

LONGEST_NAME = 100
MOST_TOKENS = 100


def make_token(user: User, name: str) -> str:
    """Create a token and return its secret, which is not stored."""
    if not user.is_active:
        raise UserError(f"{user}'s account is disabled. Enable it first.")
    name = one_line(name)
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise UserError(f"A token's name has 1 to {LONGEST_NAME} printable characters.")
    if user.tokens.count() >= MOST_TOKENS:
        raise UserError(f"An account has at most {MOST_TOKENS} tokens. Revoke one first.")
    secret = f"tellers_{secrets.token_urlsafe(32)}"
    _, is_new = user.tokens.get_or_create(name=name, defaults={"digest": _digest(secret)})
    if not is_new:
        raise UserError(f"There is already a token called {name!r}. Revoke it, or choose another name.")
    return secret


def revoke_token(user: User, name: str) -> None:
    if not name.isprintable() or not user.tokens.filter(name=one_line(name)).delete()[0]:
        raise UserError(f"{user.username} has no token called {name!r}.")


def owner_of(secret: str) -> User | None:
    token = Token.objects.select_related("user").filter(digest=_digest(secret), user__is_active=True).first()
    # Written once a day, so that a script that only reads does not compete with annotators for the write lock.
    if token and token.last_used != (today := datetime.date.today()):
        Token.objects.filter(pk=token.pk).update(last_used=today)
    return token.user if token else None


def _digest(secret: str) -> str:
    """256 random bits cannot be guessed, so they need neither a salt nor a slow hash."""
    return hashlib.sha256(secret.encode()).hexdigest()
