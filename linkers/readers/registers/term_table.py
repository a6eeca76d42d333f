"""The register CSV, one term a row, as spreadsheets and people save it."""

import csv
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import quote

from linkers.debate import House, Role, one_line
from linkers.errors import BadFile, as_bad_file
from linkers.readers.columns import ask_columns, listed, note_on, unused_columns, with_dates
from linkers.readers.contents import FileContents
from linkers.readers.files.cells import keyword, plain, read_count
from linkers.readers.files.dates import (
    FIRST_DAY,
    LAST_DAY,
    UnclearOrder,
    date_in_cell,
    day_comes_first,
    note_on_day_numbers,
    read_period,
)
from linkers.readers.files.fillers import identifiers_in, is_filler, shared_fillers
from linkers.readers.files.tables import CsvRow, Header, TableLayout, lone_headers
from linkers.readers.files.text import decode, lines_of
from linkers.readers.offices import government_role, has_seat, is_chair, is_government_office, portfolio_of
from linkers.readers.questions import IGNORE, DebateDefaults, OpenQuestion
from linkers.readers.speaker_labels import in_speaking_order
from linkers.register.names import words
from linkers.register.term import Term

COLUMNS = ("uri", "name", "surname", "role", "house", "party", "portfolio", "constituency", "start", "end", "same_as")
MADE_UP = "urn:tellers:member:"  # starts the URI of someone whom their list gives none

_SYNONYMS = {
    "name": ("full_name", "fullname", "naam", "volledige_naam", "nom_complet", "nombre"),
    "first_name": ("firstname", "given_name", "forename", "voornaam", "roepnaam", "vorname", "prénom"),
    "particle": ("tussenvoegsel", "voorvoegsel", "namenszusatz"),
    "surname": ("last_name", "lastname", "family_name", "achternaam", "nachname"),
    "id": ("member_id", "person_id", "lidnummer"),
    "role": ("function", "position", "functie", "rol", "rolle", "funktion", "fonction"),
    "party": (
        "group",
        "political_party",
        "political_group",
        "partij",
        "fractie",
        "partei",
        "fraktion",
        "parti",
        "partido",
    ),
    "portfolio": ("portefeuille", "ressort"),
    "constituency": ("ward", "district", "wahlkreis"),
    "same_as": ("sameas",),
    "gender": ("sex", "geslacht", "m/v", "geschlecht", "sexe"),
    "start": (
        *("start_date", "startdate", "date_start", "from", "date_from", "valid_from", "begin", "since", "term_start"),
        *("begindatum", "startdatum", "vanaf", "beginn", "début"),
    ),
    "end": (
        *("end_date", "enddate", "date_end", "to", "date_to", "valid_to", "until", "term_end"),
        *("einddatum", "einde", "tot", "ende", "bis", "fin"),
    ),
}
TABLE = TableLayout(("name",), ("uri", *COLUMNS[2:], "gender", "first_name", "particle", "id"), _SYNONYMS)
_BY_SURNAME = TableLayout(("surname",), tuple(name for name in TABLE.optional if name != "surname"), _SYNONYMS)

_FORMULA_SIGNS = "=+-@ "  # no name starts with these, and a spreadsheet would run the cell
_GENDERS = {
    **dict.fromkeys(("male", "m", "man", "mannelijk", "mann", "männlich", "h", "homme", "masculin", "hombre"), "male"),
    **dict.fromkeys(("female", "f", "woman", "v", "vrouw", "vrouwelijk", "w", "frau", "weiblich"), "female"),
    **dict.fromkeys(("femme", "féminin", "mujer"), "female"),
    **dict.fromkeys(("", "x", "other", "non binary", "divers", "u", "unknown", "onbekend", "unbekannt"), ""),
}
_HOUSES = {"commons": House.LOWER, "tweede kamer": House.LOWER, "lords": House.UPPER, "eerste kamer": House.UPPER}


def find_table(head: str, given: DebateDefaults) -> tuple[TableLayout, Header] | None:
    """A register has names with their URIs. One without URIs must leave no doubt that it lists members."""
    for layout in (TABLE.choosing(given.columns), _BY_SURNAME.choosing(given.columns)):
        if header := layout.header(head):
            if "uri" in header.names:
                return layout, header
            is_told = layout.required[0] in layout.chosen.values() or IGNORE in header.names
            if is_told or ({"role", "party"} & set(header.names) and not unused_columns(head, header, layout)):
                return layout, header
    return _list_of_names(head, TABLE.choosing(given.columns))


def _list_of_names(head: str, layout: TableLayout) -> tuple[TableLayout, Header] | None:
    """A table whose only column is the name. A transcript may also start with "Name", but its labels have colons."""
    for line in lone_headers(head):
        header = line._replace(names=layout.names(line.names))
        if "name" in header.names and not unused_columns(head, header, layout):
            rows = list(lines_of(head))[header.line :]
            return None if any(":" in row for row in rows) else (layout, header)
    return None


def read_table(path: Path, layout: TableLayout, header: Header, given: DebateDefaults) -> FileContents:
    """All terms, or a BadFile for the first row that cannot be read for certain."""
    text = decode(path.read_bytes(), path)
    rows = {
        line: _named({column: one_line(cell) for column, cell in row.items()})
        for line, row in layout.rows(text, header, path)
    }
    unused = unused_columns(text, header, layout)
    if not {"start", "end"} <= set(header.names) and (dated := with_dates(unused)):
        raise ask_columns(path, f"it is unclear what the dates in {listed(dated)} are", text, header, [layout])
    dates = [row[side] for row in rows.values() for side in ("start", "end")]
    day_first = day_comes_first(dates, given.day_first)
    fillers = shared_fillers((row["uri"], identifiers_in(row["same_as"])) for row in rows.values())
    genders = _genders({row["gender"] for row in rows.values()})
    terms = {}
    for line, row in rows.items():
        with as_bad_file(path, line):
            try:
                terms[line] = _term(row | {"gender": genders.get(row["gender"], "")}, day_first, fillers, path.name)
            except UnclearOrder as unclear:
                raise OpenQuestion(path, unclear.doubt, line, unclear_date=unclear.text) from None
    _check_namesakes(terms, path)
    roles = _note_on_unknown("roles", (row["role"] for line, row in rows.items() if not terms[line].role))
    others = _note_on_unknown("genders", (row["gender"] for row in rows.values() if row["gender"] not in genders))
    notes = (note_on(unused), roles, others, note_on_day_numbers(dates))
    return FileContents(terms=list(terms.values()), note="; ".join(filter(None, notes)))


def write_table(terms: Iterable[Term], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(COLUMNS)
    for term in terms:
        *cells, same_as = (getattr(term, column) for column in COLUMNS)
        writer.writerow([*(str(cell or "").lstrip(_FORMULA_SIGNS) for cell in cells), " ".join(same_as)])


def _note_on_unknown(kind: str, cells: Iterable[str]) -> str:
    unknown = list(dict.fromkeys(filter(None, cells)))
    return f"{kind} that Tellers does not know, and reads as none: {listed(unknown)}" if unknown else ""


def _genders(cells: set[str]) -> dict[str, str]:
    """The gender for each cell that names one. Beside an H, an M is the Spanish "mujer"."""
    spelled = {cell: keyword(cell) for cell in cells}
    known = _GENDERS | ({"m": "female"} if "h" in spelled.values() else {})
    return {cell: known[word] for cell, word in spelled.items() if word in known}


def _named(row: CsvRow) -> CsvRow:
    """The row with a full name and a URI, and without the columns from which those are made."""
    first, particle, number = (row.pop(column) for column in ("first_name", "particle", "id"))
    if not number.isdecimal() and (count := read_count(number)) is not None:  # formatted as "1201.0" or "1,201"
        number = str(count)
    row["role"] = plain(row["role"])
    name, has_uri = row.get("name", ""), not is_filler(row["uri"])
    if not name or (first and not has_uri and words(name)[:1] != words(first)[:1]):  # "name" may be the surname
        surname = row["surname"] or name
        row["surname"] = surname if surname.startswith(f"{particle} ") else one_line(f"{particle} {surname}")
        name = one_line(f"{first} {row['surname']}") if surname else ""
    elif not has_uri and _role(row["role"]) is not Role.PARTY:
        name = in_speaking_order(name)
    # It depends on nothing that changes when the list is sorted, corrected or extended, other than the name.
    made_up = MADE_UP + ":".join(quote("-".join(words(part))) for part in (name, number) if part)
    return row | {"name": name, "uri": row["uri"] if has_uri else number if ":" in number else made_up}


def _check_namesakes(terms: Mapping[int, Term], path: Path) -> None:
    """Without URIs, rows with one name are one person, who cannot be in two parties at once."""
    earlier: dict[str, Term] = {}
    for line, term in terms.items():
        if term.uri.startswith(MADE_UP) and term.party:
            other = earlier.setdefault(term.uri, term)
            if words(other.party) != words(term.party) and other.overlaps(term) and other.end != (term.start or 0):
                cause = f"{term.name[:80]!r} is in two parties at once; add the dates, or a column id for two people"
                raise BadFile(path, cause, line)


def _term(row: CsvRow, day_first: bool | None, fillers: set[str], source: str) -> Term:
    if not row["name"]:
        raise ValueError("the name is empty")
    role = _role(row["role"])
    is_titled = role and keyword(row["role"]) != role and is_government_office(row["role"])
    fields: dict[str, Any] = row | {
        "start": read_period(date_in_cell(row["start"]), day_first)[FIRST_DAY] if row["start"] else None,
        "end": read_period(date_in_cell(row["end"]), day_first)[LAST_DAY] if row["end"] else None,
        "role": role,
        "portfolio": row["portfolio"] or (portfolio_of(row["role"]) if is_titled else ""),
        "house": _house(row["house"]),
        "same_as": tuple(uri for uri in identifiers_in(row["same_as"]) if uri not in fillers),
    }
    return Term(**fields, source=source)


def _role(cell: str) -> Role:
    """A role by its own name, or by that of an office."""
    with suppress(ValueError):
        return Role(keyword(cell))
    if is_chair(cell):
        return Role.CHAIR
    if is_government_office(cell):
        return government_role(cell)
    return Role.MEMBER if has_seat(cell) else Role.UNKNOWN


def _house(cell: str) -> House:
    name = keyword(cell).removeprefix("house of ").removesuffix(" house")
    with suppress(ValueError):
        return _HOUSES.get(name) or House(name)
    raise ValueError(f"{cell[:80]!r} is not a house; choose from: lower, upper")
