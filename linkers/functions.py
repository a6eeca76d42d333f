"""A function from a text to its links, as a linker."""

import operator
import reprlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from linkers.debate import Debate, Speech
from linkers.errors import UserError
from linkers.links import Entity, Link

LinkFunction = Callable[[str], Iterable[Any] | None]


@dataclass(frozen=True)
class FunctionLinker:
    function: LinkFunction

    @property
    def name(self) -> str:
        return getattr(self.function, "__name__", type(self.function).__name__).strip("<_>").lower()

    def link(self, debate: Debate) -> list[list[Link]]:
        return [[self._link(each, speech) for each in self.function(speech.text) or ()] for speech in debate.speeches]

    def _link(self, given: Any, speech: Speech) -> Link:
        if isinstance(given, Link):
            return given
        try:
            if isinstance(given, Mapping):
                return _link(given["start"], given["end"], given["uri"], given.get("score"))
            return _link(*given)
        except (KeyError, TypeError, ValueError):
            raise UserError(
                f"The function {self.name} gave {reprlib.repr(given)} for {speech.id}. "
                "A link is (start, end, uri), with a score as a fourth if there is one."
            ) from None


def _link(start: Any, end: Any, uri: object, score: Any = None) -> Link:
    entity = Entity(uri.strip()) if isinstance(uri, str) else uri
    if not isinstance(entity, Entity | None):
        raise TypeError
    return Link(operator.index(start), operator.index(end), entity, score=None if score is None else float(score))
