"""Reads the address of a database."""

from contextlib import suppress
from typing import Any

import environ

from linkers.errors import UserError


def database_at(url: str, engines: tuple[str, ...] = ("postgresql", "sqlite3")) -> dict[str, Any]:
    """Django's settings for it. The error leaves the address out, since that may hold a password."""
    with suppress(ValueError):
        if url.partition("://")[0] in environ.Env.DB_SCHEMES:
            settings: dict[str, Any] = environ.Env.db_url_config(url)
            if settings["ENGINE"].endswith(engines) and settings.get("NAME"):
                return settings
    raise UserError("Give the database's URL as postgres://USER:PASSWORD@HOST/NAME.")
