"""Linkers by name, and what they are built from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Protocol

from linkers.debate import Debate
from linkers.errors import UserError
from linkers.links import Link, prefer
from linkers.register import Register


class Linker(Protocol):
    def link(self, debate: Debate) -> list[list[Link]]:
        """The links of each speech, in order. The result depends on no earlier call."""


@dataclass(frozen=True)
class Resources:
    """What a linker may draw on besides the debate."""

    register: Register = field(default_factory=Register)
    kb: Path | None = None
    models: Path | None = None  # where language models are kept; without it, none is downloaded
    profiles: tuple[Path, ...] = ()  # the user's own, which go before the shipped ones
    cache: Path | None = None  # where the replies of outside services are kept
    tell: Callable[[str], None] = lambda message: None  # hears what is being downloaded


@dataclass(frozen=True)
class System:
    name: str
    version: str  # changes whenever its links may
    summary: str
    builder: str  # "module:callable", imported on use because spaCy takes seconds to load

    def build(self, resources: Resources) -> Linker:
        linker: Linker = resolve_name(self.builder)(resources)
        return linker


SYSTEMS = {
    system.name: system
    for system in (
        System("parties", "1", "Political parties, by their names", "linkers.specialist:parties"),
        System("members", "1", "Members and ministers, by name or office", "linkers.specialist:members"),
        System("specialist", "1", "Members, ministers and parties", "linkers.specialist:specialist"),
        System("generalist", "1", "Any named entity, to Wikipedia", "linkers.generalist:generalist"),
    )
}


@dataclass(frozen=True)
class PreferenceOrder:
    linkers: Sequence[Linker]

    def link(self, debate: Debate) -> list[list[Link]]:
        runs = [linker.link(debate) for linker in self.linkers]
        return [prefer(links_by_system) for links_by_system in zip(*runs, strict=True)]


def find_system(name: str) -> System:
    try:
        return SYSTEMS[name.strip().lower()]
    except KeyError:
        raise UserError(f"There is no system {name!r}. Choose from: {', '.join(SYSTEMS)}.") from None


def build_linker(names: str, resources: Resources) -> Linker:
    """The linker for one system's name, or for a preference order of names separated by commas."""
    systems = [find_system(name) for name in names.split(",")]
    linkers = [system.build(resources) for system in systems]
    return linkers[0] if len(linkers) == 1 else PreferenceOrder(linkers)
