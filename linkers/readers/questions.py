"""What a file can leave open, and what the user answers."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import TypedDict

from linkers.errors import BadFile

IGNORE = "ignore"
# What a user can say that a column holds. A table with a text is a conversation, and one without is a register.
MEANINGS = {
    "name": "Name",
    "text": "What was said",
    "date": "Date of the debate",
    "title": "Title of the debate",
    "debate": "Number of the debate",
    "scene": "Scene",
    "language": "Language",
    "parliament": "Parliament",
    "house": "House",
    "role": "Role or office",
    "party": "Party",
    "portfolio": "Portfolio",
    "first_name": "First name",
    "particle": "Particle (van, de)",
    "surname": "Surname",
    "gender": "Gender",
    "constituency": "Constituency",
    "start": "Start of the term",
    "end": "End of the term",
    "uri": "URI",
    "id": "Member's number",
    "same_as": "Other URIs",
    IGNORE: "Not used",
}


@dataclass(frozen=True, slots=True)
class DebateDefaults:
    """What the user says about files that do not state it themselves."""

    date: datetime.date | None = None
    language: str = ""
    day_first: bool | None = None  # whether 03/04/2012 is in April
    columns: Mapping[str, str] = field(default_factory=dict)  # one of `MEANINGS`, by a column's header
    encoding: str = ""  # one of `CODE_PAGES`, for files that are not Unicode

    def over(self, other: "DebateDefaults") -> "DebateDefaults":
        """These answers, and the other's where these have none."""
        day_first = other.day_first if self.day_first is None else self.day_first
        columns = {**other.columns, **self.columns}
        encoding = self.encoding or other.encoding
        return DebateDefaults(self.date or other.date, self.language or other.language, day_first, columns, encoding)


class TablePreview(TypedDict):
    headers: list[str]
    meanings: list[str]  # as far as they are known, and otherwise empty
    rows: list[list[str]]


class OpenQuestion(BadFile):
    """The file is sound, and can be read once the user has answered. The cause names the options that do so."""

    def __init__(
        self,
        file: str | PathLike[str],
        doubt: str,
        line: int | None = None,
        *,
        unclear_date: str = "",
        table: TablePreview | None = None,
        readings: Mapping[str, str] | None = None,
        has_language: bool = True,
    ) -> None:
        self.readings = dict(readings or {})  # a few of its words, by code page
        choices = ", ".join(f"{page} for “{words}”" for page, words in self.readings.items())
        options = [
            "--day-first or --month-first" if unclear_date else "",
            f"--column 'HEADER=MEANING' ({', '.join(MEANINGS)})" if table else "",
            f"--encoding ({choices}) or save it as UTF-8" if readings else "",
            "" if has_language else "the language with --language",
        ]
        super().__init__(file, f"{doubt}; give {', and '.join(filter(None, options))}", line)
        self.doubt, self.unclear_date, self.table, self.has_language = doubt, unclear_date, table, has_language

    @property
    def has_names(self) -> bool:
        """Whether its table has a column of names, and so is likely to be minutes or a list of members."""
        return self.table is not None and not {"name", "surname"}.isdisjoint(self.table["meanings"])


def require_meaning(meaning: str) -> str:
    """The meaning as `MEANINGS` spells it. Raises a ValueError if it is none of them."""
    spelled = "_".join(meaning.lower().split())
    if (spelled := "name" if spelled == "speaker" else spelled) not in MEANINGS:
        raise ValueError(f"a column cannot be {meaning[:80]!r}; choose from: {', '.join(MEANINGS)}")
    return spelled


def read_column_answer(text: str) -> tuple[str, str]:
    """The header and the meaning in "Bijdrage=text"."""
    header, _, meaning = text.rpartition("=")
    if not header.strip():
        raise ValueError(f"{text[:80]!r} is not HEADER=MEANING, such as Remarks=text")
    return header, require_meaning(meaning)
