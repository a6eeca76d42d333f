"""Adds, corrects and withdraws single terms. Each change is stored as a register file of its own, with its author."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import transaction

from annotator.corpus.models import Load, RegisterFile, digest_of
from annotator.corpus.registers import corpus_register_files, store_terms, stored_terms, term_key, whole_register
from annotator.site.models import User
from linkers.errors import BadFile, UserError
from linkers.identity import spelling_key
from linkers.readers.questions import OpenQuestion
from linkers.readers.registers.term_table import COLUMNS
from linkers.register.term import Term
from linkers.sources import read_register

PERSONAL = ("uri", "name", "surname", "same_as")  # a change to these is made in all of someone's terms
LONGEST_CELL = 2_000

Cells = Mapping[str, str]  # as in a row of a register CSV


def terms_of(*uris: str) -> list[Term]:
    """These people's terms as their files have them, after corrections."""
    records = filter(None, map(whole_register().record, uris))
    keys = {spelling_key(uri) for record in records for uri in record.entity.uris}
    return [term for term in _all_terms() if spelling_key(term.uri) in keys]


def origin_of(merged: Term, stored: Sequence[Term]) -> Term | None:
    """The stored term behind one of the merged register, which may have been given a name, an end or no party."""
    alike = (
        term
        for term in stored
        if (term.uri, term.source, term.role, term.start) == (merged.uri, merged.source, merged.role, merged.start)
    )
    fields = ("name", "house", "party", "portfolio", "constituency", "end")
    return max(alike, key=lambda term: sum(getattr(term, f) == getattr(merged, f) for f in fields), default=None)


def find_term(key: str) -> Term:
    if not (term := next((term for term in _all_terms() if term_key(term) == key), None)):
        raise UserError("There is no such term in the register. It may have been corrected meanwhile.")
    return term


def cells_of(term: Term) -> dict[str, str]:
    return {column: str(getattr(term, column) or "") for column in COLUMNS} | {"same_as": " ".join(term.same_as)}


def add_term(cells: Cells, author: User | None) -> Term:
    """A term of a new person or party, or a further one of whoever has this URI. It is made from the name if empty."""
    known = terms_of(cells.get("uri", "").strip() or _checked(cells).uri)
    names = {"name": known[0].name, "surname": known[0].surname} if known and not cells.get("name") else {}
    term = replace(_checked({**cells, **names}), parliament=known[0].parliament if known else "")
    if term_key(term) in map(term_key, known):
        raise UserError(f"The register has this term of {term.name} already.")
    _store(f"{term.name}, added", [], [term], author)
    return term


def correct_term(key: str, cells: Cells, author: User | None) -> Term:
    """Change the given cells. The person's other terms follow where they had the same URI, name or ids."""
    before = find_term(key)
    after = replace(_checked({**cells_of(before), **cells}), parliament=before.parliament, gender=before.gender)
    if term_key(after) == key:
        raise UserError("That changes nothing.")
    changes = {key: after}
    changed = [field for field in PERSONAL if getattr(before, field) != getattr(after, field)]
    for term in terms_of(before.uri):
        if shared := {
            field: getattr(after, field) for field in changed if getattr(term, field) == getattr(before, field)
        }:
            changes.setdefault(term_key(term), replace(term, **shared))
    _store(f"{after.name}, corrected", list(changes), list(changes.values()), author)
    return after


def withdraw_term(key: str, author: User | None) -> Term:
    term = find_term(key)
    _store(f"{term.name or term.uri}, a term removed", [key], [], author)
    return term


def _all_terms() -> list[Term]:
    return stored_terms(corpus_register_files().values_list("pk", flat=True))


def _checked(cells: Cells) -> Term:
    """The cells go through the reader of register files, so that they meet the same checks."""
    if any(len(cell) > LONGEST_CELL or "\0" in cell for cell in cells.values()):
        raise UserError(f"Each field is plain text of at most {LONGEST_CELL:,} characters.")
    if not cells.get("name", "").strip():
        raise UserError("A term needs a name.")
    with TemporaryDirectory() as folder:
        with (table := Path(folder, "term.csv")).open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows([COLUMNS, [cells.get(column, "") for column in COLUMNS]])
        try:
            term = read_register([table]).records[0].terms[0]
        except OpenQuestion as question:
            raise UserError(f"This term cannot be read: {question.doubt}; write YYYY-MM-DD.") from None
        except BadFile as error:
            raise UserError(f"This term cannot be read: {error.cause}.") from None
    if term.start and term.end and term.end < term.start:
        raise UserError("The term ends before it starts.")
    return term


@transaction.atomic
def _store(what: str, withdrawn: Sequence[str], terms: Sequence[Term], author: User | None) -> None:
    name = f"{what} by {author.username}" if author else what
    is_demo = corpus_register_files().filter(load__is_demo=True).exists()
    load = Load.objects.create(
        name=name, paths=[], is_demo=is_demo, status=Load.Status.FINISHED, message="Changed the register."
    )
    digest = digest_of([str(load.created), withdrawn, list(map(term_key, terms))])
    store_terms(RegisterFile.objects.create(load=load, name=name, digest=digest, withdraws=withdrawn), terms)
