"""A cluster of phrases and links as a measure sees it: stripped of its place, its words and its URIs."""

from collections.abc import Iterator
from typing import NamedTuple


class Target(NamedTuple):
    """A gold phrase. Offsets are ranks within the cluster."""

    start: int
    end: int
    words: tuple[int, int]  # the span widened to whole words, if the measure does that
    group: int  # in `parts.GROUPS`
    entity: int  # equal for the same entity within the cluster
    counts: bool  # finding it is a TP, and missing it an FN
    has_entity: bool
    tag: str
    rejected: bool
    optional: bool
    is_part: bool  # of a nested label
    parts: tuple[int, ...]


class Claim(NamedTuple):
    """A run's link. Offsets are ranks within the cluster."""

    start: int
    end: int
    words: tuple[int, int]
    group: int
    entity: int
    counts: bool  # it is an FP unless it is right
    has_entity: bool
    tag: str
    abstains: bool  # it is scored as no link, but takes its place in a preference order
    names: int  # a bit for each target for which its entity would be right


class Shape(NamedTuple):
    """Targets and claims are sorted, so the order of a file's links leaves no trace."""

    targets: tuple[Target, ...]
    claims: tuple[Claim, ...]
    runs: tuple[int, ...]  # whose each claim is


class Marks(NamedTuple):
    """A measure's verdict on some claims, as indexes."""

    found: list[int]  # the targets that are TP
    missed: list[int]  # the targets that are FN
    wrong: list[int]  # the claims that are FP


def bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest
