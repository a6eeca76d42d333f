"""What a reader finds in one file."""

from collections.abc import Sequence
from dataclasses import dataclass

from linkers.debate import Debate
from linkers.readers.questions import OpenQuestion
from linkers.register.term import Term


@dataclass(frozen=True, slots=True)
class FileContents:
    debates: Sequence[Debate] = ()
    terms: Sequence[Term] = ()
    note: str = ""  # what the user should know: why the file gave nothing, or what it lacks
    date_hint: str = ""  # where its date could come from, if it has none
    question: OpenQuestion | None = None  # for a table of no known kind, which may be neither debate nor register
