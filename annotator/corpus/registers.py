"""Register files into the database, and out again as one register."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import attrgetter

from django.db import transaction

from annotator.corpus import models
from annotator.corpus.digests import digest_of
from linkers.debate import House, Role
from linkers.register import Register
from linkers.register.table import COLUMNS
from linkers.register.term import Term


def store_register(terms: Sequence[Term], load: models.Load, name: str) -> models.RegisterFile:
    """The row of the file with these terms. The same terms under another file name are the same file."""
    rows = list(map(attrgetter(*COLUMNS), terms))
    with transaction.atomic():
        file, is_new = models.RegisterFile.objects.get_or_create(
            digest=digest_of(rows), defaults={"load": load, "name": name}
        )
        if is_new:
            models.Term.objects.bulk_create(
                models.Term(file_id=file.pk, **dict(zip(COLUMNS, row, strict=True))) for row in rows
            )
    return file


def open_register(file_ids: Iterable[int]) -> Register:
    files = models.RegisterFile.objects.filter(pk__in=list(file_ids)).order_by("pk")
    return _register(tuple(files.values_list("digest", "name")))


@lru_cache(maxsize=8)  # by digest, so an entry can never be stale
def _register(files: tuple[tuple[str, str], ...]) -> Register:
    return Register(
        [
            Term(
                **row | {"role": Role(row["role"]), "house": House(row["house"]), "same_as": tuple(row["same_as"])},
                source=name,
            )
            for digest, name in files
            for row in models.Term.objects.filter(file__digest=digest).order_by("pk").values(*COLUMNS)
        ]
    )
