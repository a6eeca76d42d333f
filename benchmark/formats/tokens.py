"""Tokens for the formats that need them. They break wherever a link begins or ends, so that no link is bent."""

import re
from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from linkers.links import LinkedSpeech, Span

_TOKEN = re.compile(r"[\w\u0300-\u036f]+|\S")


class Token(NamedTuple):
    start: int
    end: int


def tokens_of(speech: LinkedSpeech) -> list[Token]:
    edges = sorted({0, len(speech.text), *(edge for link in speech.links for edge in (link.start, link.end))})
    return [Token(*match.span()) for piece in pairwise(edges) for match in _TOKEN.finditer(speech.text, *piece)]


def covered(tokens: list[Token], span: Span) -> range:
    """The numbers of the tokens in the span."""
    return range(bisect_left(tokens, (span.start,)), bisect_left(tokens, (span.end,)))
