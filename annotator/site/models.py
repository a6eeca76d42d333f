"""Accounts, and the one-time links that create them."""

import datetime
import secrets
from typing import Any, Self

from django.contrib.auth.models import AbstractUser
from django.core.signing import BadSignature, Signer
from django.db import models, transaction
from django.utils import timezone


class User(AbstractUser):
    """`is_superuser` marks an administrator: someone who may load debates, name server paths and start projects."""

    is_model = models.BooleanField(default=False)  # a language model, whose answers are always called model-labelled
    reset_nonce = models.CharField(max_length=16, blank=True)  # part of their password link, which a new one cancels

    def save(self, *args: Any, **kwargs: Any) -> None:
        """A new password ends the API tokens, however it is set. Django ends the logins."""
        with transaction.atomic(kwargs.get("using")):
            if self.pk and getattr(self, "_password", None) is not None:  # set by `set_password` alone
                self.tokens.all().delete()
            super().save(*args, **kwargs)

    @property
    def browser_key(self) -> str:
        """The key under which a browser stores this person's unsent answers. It differs between installations."""
        return f"{self.pk}-{self.date_joined:%Y%m%d%H%M%S%f}"


class OneTimeLink(models.Model):
    """Its token is signed with the secret key, so a copy of the database is not enough to forge one."""

    LIFETIME = datetime.timedelta(days=14)

    nonce = models.CharField(max_length=32, unique=True)
    expires = models.DateTimeField()

    class Meta:
        abstract = True

    @classmethod
    def issue(cls, **purpose: object) -> Self:
        """A new link, in place of any earlier one for the same purpose."""
        cls._default_manager.filter(**purpose).delete()
        expires = timezone.now() + cls.LIFETIME
        return cls._default_manager.create(nonce=secrets.token_hex(8), expires=expires, **purpose)

    @classmethod
    def find(cls, token: str) -> Self | None:
        try:
            nonce = cls._signer().unsign(token)
        except BadSignature:
            return None
        return cls._default_manager.filter(nonce=nonce, expires__gt=timezone.now()).first()

    @classmethod
    def _signer(cls) -> Signer:
        return Signer(sep=".", salt=cls.__name__)

    @property
    def token(self) -> str:
        return self._signer().sign(self.nonce)

    @property
    def has_expired(self) -> bool:
        return self.expires <= timezone.now()

    def expire(self) -> None:
        type(self)._default_manager.filter(pk=self.pk).update(expires=timezone.now())

    def use(self) -> bool:
        """Delete the link. Returns False if someone else has used it already."""
        deleted, _ = type(self)._default_manager.filter(pk=self.pk).delete()
        return bool(deleted)


class FirstAccountLink(OneTimeLink):
    """Creates the first administrator."""
