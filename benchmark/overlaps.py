"""Finding overlapping spans without comparing every pair."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

from linkers.links import Span


def overlap_finder(spans: Sequence[Span]) -> Callable[[Span], list[int]]:
    """A function that gives the indexes of the `spans` that another overlaps. They must be sorted by start."""
    starts = [span.start for span in spans]
    longest = max([span.end - span.start for span in spans], default=0)

    def overlapped(other: Span) -> list[int]:
        near = range(bisect_left(starts, other.start - longest), bisect_left(starts, other.end))
        return [index for index in near if spans[index].end > other.start]

    return overlapped
