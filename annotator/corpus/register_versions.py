"""Tells a corrected register from another list of the same people, which adds to it and must not replace it."""

from collections.abc import Sequence
from dataclasses import replace

from linkers.register.term import Term

KEPT_UNDER_ITS_NAME = 0.5  # the share of the earlier terms that a file of the same name must still have
KEPT_UNDER_ANOTHER = 0.8


def is_later_version(earlier: Sequence[Term], later: Sequence[Term], *, has_its_name: bool) -> bool:
    """A list of the next parliament has many of the same people, but other terms. A correction has the same terms."""
    marks = {mark for term in later for mark in _marks(term)}
    kept = sum(not marks.isdisjoint(_marks(term)) for term in earlier)
    if has_its_name:
        return kept >= KEPT_UNDER_ITS_NAME * len(earlier)
    rows = {replace(term, source="") for term in later}
    unchanged = sum(replace(term, source="") in rows for term in earlier)
    return kept >= KEPT_UNDER_ANOTHER * len(earlier) and 2 * unchanged >= len(earlier)


def _marks(term: Term) -> list[tuple[object, ...]]:
    """What still identifies a term after a correction: its holder's URI or name, with its start or its end."""
    days = [("start", term.start), *([("end", term.end)] if term.end else [])]
    return [(holder, *day) for holder in (term.uri, term.name) if holder for day in days]
