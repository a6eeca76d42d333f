"""Stores register files, and opens them as one register, for all parliaments or for one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter

from django.db import transaction
from django.db.models import ManyToOneRel, Max, Min, QuerySet

from annotator.corpus import models
from annotator.corpus.models import digest_of
from linkers.debate import Debate, House, Role, Speaker
from linkers.errors import UserError
from linkers.readers.registers.speakers import Sighting, stretches
from linkers.readers.registers.term_table import COLUMNS
from linkers.register import Register
from linkers.register.term import Term
from linkers.specialist.own_parliament import parties_of
from linkers.specialist.profiles.loading import Profiles

_FIELDS = (*COLUMNS, "parliament")


def store_register(terms: Sequence[Term], load: models.Load, name: str) -> models.RegisterFile:
    """Store a file's terms and return its row. The same terms under another file name are stored once."""
    rows = list(map(attrgetter(*_FIELDS), terms))
    is_seen = any(term.is_seen for term in terms)
    with transaction.atomic():
        file, is_new = models.RegisterFile.objects.get_or_create(
            digest=digest_of([is_seen, rows]), defaults={"load": load, "name": name, "is_from_debates": is_seen}
        )
        if is_new:
            models.Term.objects.bulk_create(
                models.Term(file_id=file.pk, **dict(zip(_FIELDS, row, strict=True))) for row in rows
            )
    return file


def store_speakers(load: models.Load) -> models.RegisterFile | None:
    """Store, as a register file, the offices that a load's debates give their speakers. Repeating it adds nothing."""
    if not (terms := stretches(_sightings(load), source="")):
        return None
    days = load.debates.aggregate(first=Min("date"), last=Max("date"))
    name = "Speakers of " + " to ".join(dict.fromkeys(f"{day.day} {day:%b %Y}" for day in days.values()))
    with transaction.atomic():
        file = store_register(terms, load, name)
        # After a missing date is given, the load has more debates, so this file replaces its earlier one.
        load.register_files.filter(is_from_debates=True).exclude(pk__in={file.pk, *files_in_use()}).delete()
    return file


def open_register(file_ids: Iterable[int]) -> Register:
    files = models.RegisterFile.objects.filter(pk__in=list(file_ids)).order_by("pk")
    return _register(tuple(files.values_list("digest", "name", "is_from_debates")))


def source_names(file_names: Iterable[str]) -> Iterator[str]:
    """A unique name for each file. Two versions of a file are two sources."""
    times_named: Counter[str] = Counter()
    for name in file_names:
        times_named[name] += 1
        yield name if times_named[name] == 1 else f"{name} ({times_named[name]})"


def files_in_use() -> set[int]:
    """The ids of the files that runs and projects use. This app may not import projects, so it follows relations."""
    relations = models.RegisterFile._meta.get_fields(include_hidden=True)
    return {
        id
        for relation in relations
        if isinstance(relation, ManyToOneRel) and relation.related_model is not models.Term
        for id in relation.field.model._base_manager.values_list(relation.field.attname, flat=True).distinct()
    }


@transaction.atomic
def remove_register(file_id: int) -> None:
    """Remove a file, unless a run or project was made with it: those must stay repeatable."""
    file = models.RegisterFile.objects.select_for_update().filter(pk=file_id).first()
    if file and file.pk in files_in_use():
        raise UserError(f"{file.name} stays, because a project or a run uses it.")
    if file:
        file.delete()


def _sightings(load: models.Load) -> Iterator[Sighting]:
    fields = ("name", "uri", "role", "party", "portfolio", "surname", "same_as")
    rows = models.Speaker.objects.filter(debate__load=load).exclude(name="")
    for row in rows.values_list(*fields, "debate__date", "debate__house", "debate__parliament").iterator():
        name, uri, role, party, portfolio, surname, same_as, day, house, parliament = row
        speaker = Speaker(name, uri, Role(role), party, portfolio, surname, same_as=tuple(same_as))
        yield Sighting(speaker, day, House(house), parliament)


@lru_cache(maxsize=8)  # by digest, so an entry can never be stale
def _register(files: tuple[tuple[str, str, bool], ...]) -> Register:
    terms: list[Term] = []
    for (digest, _, is_seen), source in zip(files, source_names(name for _, name, _ in files), strict=True):
        for row in models.Term.objects.filter(file__digest=digest).order_by("pk").values(*_FIELDS):
            typed = {"role": Role(row["role"]), "house": House(row["house"]), "same_as": tuple(row["same_as"])}
            terms.append(Term(**row | typed, source=source, is_seen=is_seen))
    return Register(terms)


def part_of(register: Register, parliament: str) -> Register:
    """The register without the entries that are known to belong to another parliament."""
    debate = Debate("", (), parliament=parliament)
    return register.part_for(debate, parties_of(debate, Profiles()))


def registers_of(parliament: str, files: Iterable[models.RegisterFile]) -> list[models.RegisterFile]:
    """The files of which a linker would use something for this parliament."""
    files = sorted(files, key=lambda file: file.pk)
    debate = Debate("", (), parliament=parliament)
    used = open_register(file.pk for file in files).sources_for(debate, parties_of(debate, Profiles()))
    return [file for file, name in zip(files, source_names(file.name for file in files), strict=True) if name in used]


def corpus_register_files() -> QuerySet[models.RegisterFile]:
    """All register files. The demo's count only while there are no others."""
    real = models.RegisterFile.objects.filter(load__is_demo=False)
    return (real if real.exists() else models.RegisterFile.objects.all()).order_by("pk")


def whole_register() -> Register:
    return open_register(corpus_register_files().values_list("pk", flat=True))
