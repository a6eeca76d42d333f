"""Accounts, and the one-time links that create or reopen them."""

import datetime
import hashlib
import secrets
from typing import Self

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class User(AbstractUser):
    """`is_superuser` marks an administrator: someone who may load debates, name server paths and start projects."""

    is_model = models.BooleanField(default=False)  # a language model, whose answers are always called model-labelled


class OneTimeLink(models.Model):
    """Only the hash of the token is kept, so a copy of the database opens no door."""

    LIFETIME = datetime.timedelta(days=14)

    token_hash = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()

    class Meta:
        abstract = True

    @classmethod
    def issue(cls, **fields: object) -> str:
        """A new token. It replaces any earlier one for the same purpose."""
        token = secrets.token_urlsafe(24)
        cls._default_manager.filter(**fields).delete()
        cls._default_manager.create(token_hash=_hash(token), expires=timezone.now() + cls.LIFETIME, **fields)
        return token

    @classmethod
    def find(cls, token: str) -> Self | None:
        return cls._default_manager.filter(token_hash=_hash(token), expires__gt=timezone.now()).first()

    def use(self) -> bool:
        """False if someone else was first."""
        deleted, _ = type(self)._default_manager.filter(pk=self.pk).delete()
        return bool(deleted)


class FirstAccountLink(OneTimeLink):
    """Creates the first administrator."""


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
