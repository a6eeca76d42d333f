"""One reader for each source of a register. All give terms, and `Register` merges terms in any order."""

from pathlib import Path

from linkers.readers.contents import FileContents
from linkers.readers.files.text import head_of
from linkers.readers.registers.popolo import is_popolo, read_popolo
from linkers.readers.registers.term_table import TABLE, read_table
from linkers.register.term import Term


def is_list(head: str) -> bool:
    """Whether the start of a file is that of a register CSV or of Popolo JSON."""
    return is_popolo(head) or TABLE.header(head) is not None


def read_list(path: Path) -> FileContents:
    """The terms in a register CSV or in Popolo JSON. Any other file has none."""
    if is_popolo(head := head_of(path)):
        terms = read_popolo(path)
    elif header := TABLE.header(head):
        terms = read_table(path, header)
    else:
        return FileContents()
    return FileContents(terms=terms, note=_warning_about(terms))


def _warning_about(terms: list[Term]) -> str:
    """These flaws are no errors: lists made from Wikidata have a few reversed terms, and are still useful."""
    if not terms:
        return "a register without rows"
    if nameless := {term.uri for term in terms if not term.name}:
        return f"it has no names for {len(nameless):,} people, who count once another register has their identifiers"
    if backwards := [term for term in terms if term.start and term.end and term.end < term.start]:
        return f"terms that end before they start cover no day ({len(backwards)}, first that of {backwards[0].name})"
    return ""
