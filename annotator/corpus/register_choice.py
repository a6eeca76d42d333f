"""Chooses the registers for debates that state no parliament, such as a council's minutes."""

from collections.abc import Sequence

from django.db.models import Count, QuerySet

from annotator.corpus import models
from annotator.corpus.debates import as_speaker
from annotator.corpus.registers import open_register
from linkers.debate import Debate, House, Role

HOUSE_SIZE = 20  # people; a shorter list may be an addition to any other
SPEAKERS_TRIED = 200


def registers_fitting(
    debates: QuerySet[models.Debate], files: Sequence[models.RegisterFile]
) -> list[models.RegisterFile]:
    """The files, less those of a parliament that these speakers do not sit in. It would make residents former MPs."""
    if debates.exclude(parliament="").exists():
        return list(files)
    speakers = models.Speaker.objects.filter(debate__in=debates).exclude(name="").exclude(role=Role.CHAIR)
    tried = {row.name: row for row in speakers.select_related("debate").order_by("-words", "pk")[:SPEAKERS_TRIED]}
    if not tried:
        return list(files)
    loads = set(debates.values_list("load", flat=True).distinct())
    return [
        file
        for file in files
        if (file.is_from_debates and file.load_id in loads)
        or not _is_of_a_parliament(file)
        or _has_many_of(file, list(tried.values()))
    ]


def _is_of_a_parliament(file: models.RegisterFile) -> bool:
    seated = file.terms.exclude(house="").aggregate(people=Count("uri", distinct=True))["people"]
    return seated >= HOUSE_SIZE or file.terms.exclude(parliament="").exclude(role=Role.PARTY).exists()


def _has_many_of(file: models.RegisterFile, speakers: Sequence[models.Speaker]) -> bool:
    """Whether it has over a third of the speakers. A few may be namesakes."""
    register = open_register([file.pk])
    days = (Debate("", (), date=row.debate.date, house=House(row.debate.house)) for row in speakers)
    known = sum(bool(register.identify(as_speaker(row), day)) for row, day in zip(speakers, days, strict=True))
    return 3 * known > len(speakers)
