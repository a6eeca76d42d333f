"""A tokeniser for the token-based formats. It also splits wherever a link begins or ends, so spans stay exact."""

import re
from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from linkers.links import LinkedSpeech, Span

_TOKEN = re.compile(r"[\w\u0300-\u036f]+|\S")


class TokenSpan(NamedTuple):
    start: int
    end: int


def tokens_of(speech: LinkedSpeech) -> list[TokenSpan]:
    edges = sorted({0, len(speech.text), *(edge for link in speech.links for edge in (link.start, link.end))})
    return [TokenSpan(*match.span()) for piece in pairwise(edges) for match in _TOKEN.finditer(speech.text, *piece)]


def token_indexes(tokens: list[TokenSpan], span: Span) -> range:
    """The indexes of the tokens inside the span."""
    return range(bisect_left(tokens, (span.start,)), bisect_left(tokens, (span.end,)))
