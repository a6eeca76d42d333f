"""What a reader finds in one file."""

from collections.abc import Sequence
from dataclasses import dataclass

from linkers.debate import Debate
from linkers.register.term import Term


@dataclass(frozen=True, slots=True)
class Version:
    """Which of a report's successive publications a file is."""

    report: str  # the same for all of them
    rank: str  # a later one sorts after an earlier one


@dataclass(frozen=True, slots=True)
class Contents:
    debates: Sequence[Debate] = ()
    terms: Sequence[Term] = ()
    note: str = ""  # what the user should know: why the file gave nothing, or what it lacks
    date_hint: str = ""  # where its date could come from, if it has none
