"""Stores register files, and opens them as one register, for all parliaments or for one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import starmap, zip_longest
from operator import attrgetter
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max, Min, QuerySet
from django.template.defaultfilters import pluralize

from annotator.corpus import models
from annotator.corpus.debates import READING
from annotator.corpus.models import digest_of
from annotator.corpus.register_versions import is_later_version
from linkers.debate import Debate, House, Role, Speaker
from linkers.errors import UserError
from linkers.readers.files.workbooks import short_name
from linkers.readers.registers.speakers import Sighting, stretches
from linkers.readers.registers.term_table import COLUMNS
from linkers.register import Register
from linkers.register.term import Term
from linkers.specialist.own_parliament import parties_of
from linkers.specialist.profiles.loading import Profiles

_FIELDS = (*COLUMNS, "parliament")
_SPEAKERS = "Speakers of "
_row = attrgetter(*_FIELDS)


def store_register(terms: Sequence[Term], load: models.Load, name: str, source_digest: str = "") -> models.RegisterFile:
    """Store a file's terms and return its row. It replaces the earlier files of which it is a corrected version,
    and an earlier reading of the same bytes, which have `source_digest`.

    The same terms under another file name are stored once.
    """
    is_seen = any(term.is_seen for term in terms)
    genders = [[term.gender for term in terms]] if any(term.gender for term in terms) else []
    with transaction.atomic():
        file, is_new = models.RegisterFile.objects.get_or_create(
            digest=digest_of([is_seen, list(map(_row, terms)), *genders]),
            defaults={"load": load, "name": name, "is_from_debates": is_seen},
        )
        if is_new:
            store_terms(file, terms)
        elif file.load.is_undone:  # it was only kept for those who use it
            file.load, file.name, is_new = load, name, True
            file.save(update_fields=["load", "name"])
        if is_new and not is_seen:
            lists = current_files(load.is_demo).filter(is_from_debates=False, withdraws__isnull=True).exclude(load=load)
            for earlier in lists:
                has_its_name = short_name(earlier.name).casefold() == short_name(name).casefold()
                if is_later_version(list(_terms_of(earlier.digest)), terms, has_its_name=has_its_name):
                    replace_register(earlier, file)
        elif (latest := latest_version(file)) != file and latest.name == name and latest.load_id != load.pk:
            replace_register(latest, file)  # the correction was taken back
        if source_digest and not is_seen:
            for earlier in listed_from(source_digest).exclude(pk=file.pk):
                replace_register(earlier, file)
            file.source_digest = source_digest
            file.save(update_fields=["source_digest"])
    return file


def listed_from(source_digest: str) -> QuerySet[models.RegisterFile]:
    """The current register files that were read from these bytes."""
    return current_files(is_demo=False).filter(source_digest=source_digest)


def store_terms(file: models.RegisterFile, terms: Iterable[Term]) -> None:
    models.Term.objects.bulk_create(
        models.Term(file_id=file.pk, gender=term.gender, **dict(zip(_FIELDS, _row(term), strict=True)))
        for term in terms
    )


def latest_version(file: models.RegisterFile) -> models.RegisterFile:
    while file.replaced_by:
        file = file.replaced_by
    return file


@transaction.atomic
def replace_register(earlier: models.RegisterFile, later: models.RegisterFile | None) -> str:
    """Take a file out of the register in favour of another, or with None put it back. Its users keep it."""
    if later:
        if later == earlier or later.load.is_undone or later.is_correction or earlier.is_correction:
            raise UserError(f"Choose another register file to replace {earlier.name}.")
        later.replaced_by = None  # so that no two files replace each other
        later.save(update_fields=["replaced_by"])
    earlier.replaced_by = later
    earlier.save(update_fields=["replaced_by"])
    outcome = f"is replaced by {later.name}" if later else "is in the register"
    return f"{earlier.name} {outcome}. Projects take that up when they are refreshed."


def find_file(id: int) -> models.RegisterFile:
    if not (file := models.RegisterFile.objects.filter(pk=id).first()):
        raise UserError(f"No register file has the id {id}.")
    return file


def describe_file(file: models.RegisterFile) -> str:
    """What a load says of a register that it has read."""
    count = file.terms.count()
    described = f"a register of {count:,} term{pluralize(count)}"
    if file.replaced_by:
        return f"{described}, which {latest_version(file).name} has replaced"
    earlier = ", ".join(file.replaces.order_by("pk").values_list("name", flat=True))
    return f"{described}, which replaces the earlier {earlier}" if earlier else described


def term_key(term: Term) -> str:
    """Names a term by what it says, so that a correction also holds for a later file with the same mistake."""
    return digest_of(_row(term), size=8)


def store_speakers(load: models.Load) -> models.RegisterFile | None:
    """Store, as a register file, the offices that a load's debates give their speakers. Repeating it adds nothing.

    If the load corrects debates, this file replaces theirs, so that a misspelt speaker does not stay.
    It also replaces a list that was read, by mistake, from the same bytes as the debates.
    """
    outdated, debates = _outdated_speakers(load)
    reports = set(load.debates.filter(is_current=True, report__startswith=READING).values_list("report", flat=True))
    lists = current_files(load.is_demo).exclude(source_digest="")
    outdated |= {file for file in lists if READING + file.source_digest in reports}
    if not (terms := stretches(_sightings(debates), source="")):
        _replace_by_nothing(outdated, load)
        return None
    days = debates.aggregate(first=Min("date"), last=Max("date"))
    name = _SPEAKERS + " to ".join(dict.fromkeys(f"{day.day} {day:%b %Y}" for day in days.values()))
    with transaction.atomic():
        file = store_register(terms, load, name)
        for earlier in outdated - {file}:
            replace_register(earlier, file)
        # After a missing date is given, the load has more debates, so this file replaces its earlier one.
        load.register_files.filter(is_from_debates=True).exclude(pk__in={file.pk, *files_in_use()}).delete()
    return file


@transaction.atomic
def _replace_by_nothing(outdated: set[models.RegisterFile], load: models.Load) -> None:
    """An empty file stands in their place, so that undoing the load brings them back."""
    for earlier in outdated:
        made = {"load": load, "name": f"{_SPEAKERS}{load.name}", "is_from_debates": True}
        empty, _ = models.RegisterFile.objects.get_or_create(digest=digest_of(["empty", load.pk]), defaults=made)
        if earlier != empty:
            replace_register(earlier, empty)


def _outdated_speakers(load: models.Load) -> tuple[set[models.RegisterFile], QuerySet[models.Debate]]:
    """The speakers' files that rest on debates which this load has replaced, and the debates for its own file."""
    if not (replaced := load.displaced.exclude(load=load)).exists():
        return set(), load.debates.all()
    loads = set(models.Debate.objects.filter(key__in=replaced.values("key")).values_list("load", flat=True))
    files = models.RegisterFile.objects.filter(is_from_debates=True, name__startswith=_SPEAKERS, load__is_undone=False)
    latest = {file: latest_version(file) for file in files.exclude(load=load)}
    outdated = {last for file, last in latest.items() if file.load_id in loads and last.is_from_debates}
    loads |= {load.pk, *(file.load_id for file, last in latest.items() if last in outdated)}
    keys = models.Debate.objects.filter(load__in=loads).values("key")
    return outdated, models.Debate.objects.filter(key__in=keys, is_current=True)


def open_register(file_ids: Iterable[int]) -> Register:
    return _register(_stored_files(file_ids))


def stored_terms(file_ids: Iterable[int]) -> list[Term]:
    """The files' terms after their corrections, and before they are merged."""
    return _corrected_terms(_stored_files(file_ids))


class _StoredFile(NamedTuple):
    digest: str
    name: str
    is_seen: bool
    withdraws: tuple[str, ...] | None


def _stored_files(file_ids: Iterable[int]) -> tuple[_StoredFile, ...]:
    files = models.RegisterFile.objects.filter(pk__in=list(file_ids)).order_by("pk")
    return tuple(
        _StoredFile(
            file.digest, file.name, file.is_from_debates, None if file.withdraws is None else tuple(file.withdraws)
        )
        for file in files
    )


def source_names(file_names: Iterable[str]) -> Iterator[str]:
    """A unique name for each file. Two versions of a file are two sources."""
    times_named: Counter[str] = Counter()
    for name in file_names:
        times_named[name] += 1
        yield name if times_named[name] == 1 else f"{name} ({times_named[name]})"


def files_in_use() -> set[int]:
    return models.ids_in_use(models.RegisterFile)


@transaction.atomic
def remove_register(file_id: int) -> None:
    """Remove a file, unless a run or project was made with it: those must stay repeatable."""
    file = models.RegisterFile.objects.select_for_update().filter(pk=file_id).first()
    if file and file.pk in files_in_use():
        raise UserError(f"{file.name} stays, because a project or a run uses it. Replace it, or refresh without it.")
    if file:
        file.replaces.update(replaced_by=file.replaced_by)
        file.delete()


def withdraw_registers(load: models.Load) -> None:
    """For undoing a load: the files that its own replaced come back, and only those in use stay stored."""
    for file in load.register_files.order_by("pk"):
        file.refresh_from_db()
        file.replaces.update(replaced_by=file.replaced_by)
    load.register_files.update(replaced_by=None)
    load.register_files.exclude(pk__in=files_in_use()).delete()


def _sightings(debates: QuerySet[models.Debate]) -> Iterator[Sighting]:
    fields = ("name", "uri", "role", "party", "portfolio", "surname", "address", "same_as")
    rows = models.Speaker.objects.filter(debate__in=debates).exclude(name="")
    for row in rows.values_list(*fields, "debate__date", "debate__house", "debate__parliament").iterator():
        name, uri, role, party, portfolio, surname, address, same_as, day, house, parliament = row
        speaker = Speaker(name, uri, Role(role), party, portfolio, surname, address, tuple(same_as))
        yield Sighting(speaker, day, House(house), parliament)


@lru_cache(maxsize=8)  # by digest, so an entry can never be stale
def _register(files: tuple[_StoredFile, ...]) -> Register:
    return Register(_corrected_terms(files))


def _corrected_terms(files: Sequence[_StoredFile]) -> list[Term]:
    terms: list[tuple[Term, int]] = []  # each with the first correction that can apply to it
    corrections: list[dict[str, Term | None]] = []
    for file, source in zip(files, source_names(file.name for file in files), strict=True):
        own = _terms_of(file.digest, source, file.is_seen)
        if file.withdraws:
            corrections.append(dict(zip_longest(file.withdraws, own)))
        else:  # a term that was added by hand outlives an earlier removal
            terms += ((term, 0 if file.withdraws is None else len(corrections)) for term in own)

    def corrected(term: Term, first: int) -> Term | None:
        """It keeps its source, since merging treats the terms of one list differently from those of two."""
        key = term_key(term)
        for correction in corrections[first:]:
            if key in correction:
                if not (better := correction[key]):
                    return None
                term, key = replace(better, source=term.source, is_seen=term.is_seen), term_key(better)
        return term

    return list(filter(None, starmap(corrected, terms))) if corrections else [term for term, _ in terms]


def _terms_of(digest: str, source: str = "", is_seen: bool = False) -> Iterator[Term]:
    for row in models.Term.objects.filter(file__digest=digest).order_by("pk").values(*_FIELDS, "gender"):
        typed = {"role": Role(row["role"]), "house": House(row["house"]), "same_as": tuple(row["same_as"])}
        yield Term(**row | typed, source=source, is_seen=is_seen)


def part_of(register: Register, parliament: str) -> Register:
    """The register without the entries that are known to belong to another parliament."""
    debate = Debate("", (), parliament=parliament)
    return register.part_for(debate, parties_of(debate, Profiles()))


def registers_of(parliament: str, files: Iterable[models.RegisterFile]) -> list[models.RegisterFile]:
    """The files of which a linker would use something for this parliament."""
    files = sorted(files, key=lambda file: file.pk)
    debate = Debate("", (), parliament=parliament)
    used = open_register(file.pk for file in files).sources_for(debate, parties_of(debate, Profiles()))
    named = zip(files, source_names(file.name for file in files), strict=True)
    return [file for file, name in named if name in used or file.withdraws]  # a correction has its term's source


def current_files(is_demo: bool) -> QuerySet[models.RegisterFile]:
    """The demo's register files or the user's own, without those that have been replaced or undone."""
    files = models.RegisterFile.objects.filter(load__is_demo=is_demo, load__is_undone=False, replaced_by=None)
    return files.order_by("pk")


def corpus_register_files() -> QuerySet[models.RegisterFile]:
    """All current register files. The demo's count only while there are no others."""
    return current_files(is_demo=not current_files(is_demo=False).exists())


def whole_register() -> Register:
    return open_register(corpus_register_files().values_list("pk", flat=True))
