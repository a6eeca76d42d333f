"""One reader for each source of a register. All give terms, and `Register` merges terms in any order.

How `linkers.sources` calls them:

- A file that is not XML: `read_list(path)`, before other formats are tried. It gives None unless the file is a register
  CSV or Popolo JSON, and else the terms with a note for the user. Damage raises `BadFile`.
- A ParlaMint root, listPerson or listOrg: `parlamint.People(roots, parliament, language).all_terms()`, with the file's
  name put in as each term's `source`. The same `People` tells a sitting who its speakers are.
- Debates: `speakers.terms_shown(debates, source)`, once for all debates of a path, which may come from a generator.

These readers use `linkers.proceedings.offices`, so a module of that package may import only `parlamint` from here.
"""

from pathlib import Path
from typing import NamedTuple

from linkers.register.sources.popolo import is_popolo, read_popolo
from linkers.register.table import find_header, read_table
from linkers.register.term import Term


class Listing(NamedTuple):
    terms: list[Term]
    note: str  # what the user should know


def is_list(path: Path) -> bool:
    """Whether the start of a file is that of a register CSV or of Popolo JSON."""
    return is_popolo(path) or find_header(path) is not None


def read_list(path: Path) -> Listing | None:
    if is_popolo(path):
        terms = read_popolo(path)
    elif header := find_header(path):
        terms = read_table(path, header)
    else:
        return None
    return Listing(terms, _doubts_about(terms))


def _doubts_about(terms: list[Term]) -> str:
    """Lists made from Wikidata have a few reversed terms, and are of use all the same."""
    if not terms:
        return "a register without rows"
    if nameless := {term.uri for term in terms if not term.name}:
        return f"it has no names for {len(nameless):,} people, who count once another register has their identifiers"
    if backwards := [term for term in terms if term.start and term.end and term.end < term.start]:
        return f"terms that end before they start cover no day ({len(backwards)}, first that of {backwards[0].name})"
    return ""
