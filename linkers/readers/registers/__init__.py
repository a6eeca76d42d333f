"""One reader for each source of a register. All give terms, and `Register` merges terms in any order."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from linkers.readers.contents import FileContents
from linkers.readers.files.text import head_of
from linkers.readers.questions import DebateDefaults
from linkers.readers.registers.popolo import is_popolo, read_popolo
from linkers.readers.registers.term_table import find_table, read_table
from linkers.register.term import Term


def is_list(head: str, given: DebateDefaults) -> bool:
    """Whether the start of a file is that of a register CSV or of Popolo JSON."""
    return is_popolo(head) or find_table(head, given) is not None


def read_list(path: Path, given: DebateDefaults | None = None) -> FileContents:
    """The terms in a register CSV or in Popolo JSON. Any other file has none."""
    given = given or DebateDefaults()
    if is_popolo(head := head_of(path)):
        contents = FileContents(terms=read_popolo(path))
    elif table := find_table(head, given):
        contents = read_table(path, *table, given)
    else:
        return FileContents()
    return replace(contents, note="; ".join(filter(None, (_warning_about(contents.terms), contents.note))))


def _warning_about(terms: Sequence[Term]) -> str:
    """These flaws are no errors: lists made from Wikidata have a few reversed terms, and are still useful."""
    if not terms:
        return "a register without rows"
    if nameless := {term.uri for term in terms if not term.name}:
        return f"it has no names for {len(nameless):,} people, who count once another register has their identifiers"
    if backwards := [term for term in terms if term.start and term.end and term.end < term.start]:
        return f"terms that end before they start cover no day ({len(backwards)}, first that of {backwards[0].name})"
    return ""
