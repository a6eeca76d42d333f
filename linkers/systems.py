"""The named systems, and how to build and run their linkers."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Protocol

from linkers.debate import Debate, Debates, Speech
from linkers.errors import BadFile, UserError
from linkers.links import Link, LinkedSpeeches, check_span, linked_speeches, prefer
from linkers.register import Register

PLUG_IN_GROUP = "tellers.systems"
NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")  # safe as a file name, in an address and in a preference order


class Linker(Protocol):
    def link(self, debate: Debate) -> list[list[Link]]:
        """The links of each speech, in order. The result depends on no earlier call."""


@dataclass(frozen=True)
class Resources:
    """What a linker is built from: a register, the file of a knowledge base, and the user's folders and profiles."""

    register: Register = field(default_factory=Register)
    kb: Path | None = None
    models: Path | None = None  # where language models are kept; without it, none is downloaded
    profiles: tuple[Path, ...] = ()  # the user's own, which go before the shipped ones
    cache: Path | None = None  # where the replies of outside services are kept
    tell: Callable[[str], None] = lambda message: None  # receives progress messages, such as those of downloads
    before_sending: Callable[[], None] | None = None  # called for each speech that goes to a service; raise to stop


@dataclass(frozen=True)
class System:
    """A named linker, which `build` makes."""

    name: str
    version: str  # changes whenever its links may
    summary: str
    builder: str  # "module:callable", imported on use because spaCy takes seconds to load
    takes: str = ""  # what must follow "name=", such as URL
    argument: str = ""
    is_plug_in: bool = False

    def build(self, resources: Resources) -> Linker:
        try:
            builder: Callable[..., Linker] = resolve_name(self.builder)
        except (ImportError, AttributeError) as error:
            raise UserError(f"The system {self.name} cannot be loaded: {error}") from error
        linker = builder(resources, self.argument) if self.takes else builder(resources)
        return PlugInLinker(self.name, linker) if self.is_plug_in else linker


SYSTEMS = {
    system.name: system
    for system in (
        System("specialist", "4", "Members, ministers and parties", "linkers.specialist.builders:specialist"),
        System("members", "4", "Members and ministers, by name or office", "linkers.specialist.builders:members"),
        System("parties", "3", "Political parties, by their names", "linkers.specialist.builders:parties"),
        System(
            "paper", "3", "Members and parties, by the rules of Olieman et al.", "linkers.specialist.builders:paper"
        ),
        System(
            "institutions",
            "1",
            "Ministries, agencies, countries and laws",
            "linkers.specialist.institutions.linker:InstitutionLinker",
        ),
        System("generalist", "3", "Any named entity, to Wikipedia", "linkers.generalist.linker:Generalist"),
        System("titles", "1", "Names, to the page with that title", "linkers.generalist.baselines:ByTitle"),
        System("prior", "1", "Names, to the entity that they most often mean", "linkers.generalist.baselines:ByPrior"),
        System(
            "context", "1", "Names, to the entity that fits their context", "linkers.generalist.baselines:ByContext"
        ),
        System(
            "phrases", "1", "Noun phrases, by the Semanticizer's method", "linkers.generalist.phrase_linker:Phrases"
        ),
    )
}

# Each makes a system out of an argument: "spotlight=http://localhost:2222/rest".
KINDS = {
    kind.name: kind
    for kind in (
        System("dictionary", "1", "A table of names", "linkers.specialist.builders:dictionary", takes="TABLE"),
        System("spotlight", "1", "DBpedia Spotlight", "linkers.remote.spotlight:Spotlight", takes="URL"),
        System("nif", "1", "A NIF web service", "linkers.remote.nif:NifService", takes="URL"),
        System("rel", "1", "Radboud Entity Linker (REL)", "linkers.remote.rel:Rel", takes="URL"),
    )
}


@dataclass(frozen=True)
class PreferenceOrder:
    linkers: Sequence[Linker]

    def link(self, debate: Debate) -> list[list[Link]]:
        runs = [linker.link(debate) for linker in self.linkers]
        return [prefer(links_by_system) for links_by_system in zip(*runs, strict=True)]


@dataclass(frozen=True)
class PlugInLinker:
    """Wraps a plug-in's linker: checks its spans against the text, and sets each link's system to `name`."""

    name: str
    linker: Linker

    def link(self, debate: Debate) -> list[list[Link]]:
        found = list(self.linker.link(debate))
        if len(found) != len(debate.speeches):
            raise UserError(f"The system {self.name} must give a list of links for each speech of {debate.id}.")
        return [
            [self._checked(link, speech) for link in links]
            for speech, links in zip(debate.speeches, found, strict=True)
        ]

    def _checked(self, link: Link, speech: Speech) -> Link:
        try:
            check_span(link.start, link.end, speech.text)
        except ValueError as error:
            raise UserError(f"The system {self.name} gave no span of {speech.id}: {error}.") from None
        return replace(link, system=self.name)


def plug_ins() -> dict[str, System]:
    """The linkers that installed packages offer. None is imported, and none can replace a built-in system."""
    from importlib.metadata import entry_points  # slow, and most commands name a built-in system

    found = {}
    for point in entry_points(group=PLUG_IN_GROUP):
        name = point.name.lower()
        if point.dist and NAME.fullmatch(name) and name not in SYSTEMS | KINDS:
            summary = point.dist.metadata["Summary"] or f"From the package {point.dist.name}"
            found[name] = System(name, point.dist.version, summary, point.value, is_plug_in=True)
    return found


def find_system(written: str) -> System:
    """The system for a name, or for a kind with its argument."""
    name, _, argument = (part.strip() for part in written.partition("="))
    name = name.lower()
    system = SYSTEMS.get(name) or KINDS.get(name) or plug_ins().get(name)
    if not system:
        names = [*SYSTEMS, *plug_ins(), *(f"{kind.name}={kind.takes}" for kind in KINDS.values())]
        raise UserError(f"There is no system {name!r}. Choose from: {', '.join(names)}.")
    if bool(argument) != bool(system.takes):
        raise UserError(f"Write {name}={system.takes}." if system.takes else f"Write {name} without '='.")
    return replace(system, argument=argument)


def in_order(linkers: Sequence[Linker]) -> Linker:
    return linkers[0] if len(linkers) == 1 else PreferenceOrder(linkers)


def build_linker(names: str, resources: Resources) -> Linker:
    """Returns the linker for a system's name, or for a preference order of names separated by commas."""
    for file in filter(None, [resources.kb, *resources.profiles]):
        if not Path(file).exists():  # a mistyped path is an error, also for a system that would not open it
            raise BadFile(file, "No such file or directory")
    systems = [find_system(name) for name in names.split(",")]
    return in_order([system.build(resources) for system in systems])


def link(
    debates: Debate | Iterable[Debate],
    system: str | Sequence[str] = "specialist",
    *,
    register: Register | str | Path | Iterable[str | Path] | None = None,
    kb: str | Path | None = None,
    models: str | Path | None = None,
    profiles: str | Path | Iterable[str | Path] = (),
) -> LinkedSpeeches:
    """Links the debates, and returns the run: a list of all their speeches, which Jupyter shows as a table of links.

    `system` is a name, or a preference order such as "members,parties". `register` is a `Register`, or the files or
    folders to read one from, which the lists among the debates' files then join. Without it, those lists and the
    speakers are the register. `kb` is a knowledge base's file, `models` the folder for spaCy's models, and `profiles`
    are files that go before the shipped profiles.
    """
    from linkers.input_register import SPEAKERS
    from linkers.readers.registers.speakers import terms_from_debates
    from linkers.sources import as_paths, read_register  # loads every reader, which a worker process does not need

    if isinstance(debates, str | Path):
        raise UserError(f"Read the debates first: link(read_debates({str(debates)!r})).")
    listed = debates.terms if isinstance(debates, Debates) else ()
    debates = [debates] if isinstance(debates, Debate) else debates
    if not register:
        debates = list(debates)
        register = Register([*terms_from_debates(debates, SPEAKERS), *listed])
    elif not isinstance(register, Register):
        register = read_register(register).with_terms(listed)
    resources = Resources(
        register,
        kb=Path(kb) if kb else None,
        models=Path(models) if models else None,
        profiles=tuple(as_paths(profiles)),
    )
    linker = build_linker(system if isinstance(system, str) else ",".join(system), resources)
    return LinkedSpeeches(speech for debate in debates for speech in linked_speeches(debate, linker.link(debate)))
