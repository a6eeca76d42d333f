"""The named systems, and how to build and run their linkers."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Protocol

from linkers.debate import Debate, Debates, Speech
from linkers.errors import BadFile, UserError
from linkers.functions import FunctionLinker, LinkFunction
from linkers.links import Link, LinkedSpeech, LinkedSpeeches, check_span, linked_speeches, prefer
from linkers.llm_usage import checked_usage
from linkers.register import Register
from linkers.relinking import as_debates

PLUG_IN_GROUP = "tellers.systems"
NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")  # safe as a file name, in an address and in a preference order


class Linker(Protocol):
    def link(self, debate: Debate) -> list[list[Link]]:
        """The links of each speech, in order. The result depends on no earlier call."""


def needs_single_process(linker: Linker) -> bool:
    """A linker that holds a large model or a GPU sets `single_process = True`, and is then built only once."""
    return bool(getattr(linker, "single_process", False))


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
    keys: Path | None = None  # where the keys of language models are kept
    wanted: frozenset[str] | None = None  # the ids of the only speeches that a language model is to get
    count: Callable[[Mapping[str, int]], None] | None = None  # receives what a language model used on each debate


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
    settings: str = ""  # what followed a plug-in's "name?"

    def build(self, resources: Resources) -> Linker:
        builder = self._load()
        linker = builder(resources, self.argument) if self.takes else builder(resources, **self.read_settings())
        return PlugInLinker(self.name, linker) if self.is_plug_in else linker

    def read_settings(self) -> dict[str, object]:
        """A plug-in's settings, checked against its entry point, which is not called."""
        if not self.is_plug_in:
            return {}
        from linkers.plug_in_settings import read_settings  # pydantic would slow the start of every command

        return read_settings(self.name, self._load(), self.settings)

    def _load(self) -> Callable[..., Linker]:
        try:
            builder: Callable[..., Linker] = resolve_name(self.builder)
        except (ImportError, AttributeError) as error:
            raise UserError(f"The system {self.name} cannot be loaded: {error}") from error
        return builder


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
        System("llm", "1", "A language model", "linkers.remote.llm:LanguageModel", takes="URL?model=NAME"),
    )
}


@dataclass(frozen=True)
class PreferenceOrder:
    linkers: Sequence[Linker]

    @property
    def single_process(self) -> bool:
        return any(map(needs_single_process, self.linkers))

    def link(self, debate: Debate) -> list[list[Link]]:
        runs = [linker.link(debate) for linker in self.linkers]
        return [prefer(links_by_system) for links_by_system in zip(*runs, strict=True)]


@dataclass(frozen=True)
class PlugInLinker:
    """Wraps a plug-in's linker: checks its spans against the text, and sets each link's system to `name`."""

    name: str
    linker: Linker

    @property
    def single_process(self) -> bool:
        return needs_single_process(self.linker)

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
    """The system for a name, for a kind with its argument, or for a plug-in with its settings."""
    name, mark, argument, *_ = (part.strip() for part in (*re.split("([=?])", written, maxsplit=1), "", ""))
    name = name.lower()
    system = SYSTEMS.get(name) or KINDS.get(name) or plug_ins().get(name)
    if not system:
        names = [*SYSTEMS, *plug_ins(), *(f"{kind.name}={kind.takes}" for kind in KINDS.values())]
        raise UserError(f"There is no system {name!r}. Choose from: {', '.join(names)}.")
    if system.is_plug_in and mark == "?":
        return replace(system, settings=argument)
    if bool(argument) != bool(system.takes) or mark == "?":
        raise UserError(f"Write {name}={system.takes}." if system.takes else f"Write {name} without '{mark}'.")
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


def describe_sending(names: str, debates: Callable[[], Iterable[Debate]]) -> list[str]:
    """How much each language model among these systems would be sent. Only if there is one are the debates read."""
    if not (models := [each for each in map(find_system, names.split(",")) if each.name == "llm"]):
        return []
    from linkers.remote.llm_settings import LlmSettings

    lengths = [scene.words for debate in debates() for scene in debate.scenes]
    return [LlmSettings.parse(each.argument, opens_files=True).describe_sending(lengths) for each in models]


def link(
    debates: Debate | Iterable[Debate] | Iterable[LinkedSpeech],
    system: str | LinkFunction | Sequence[str | LinkFunction] = "specialist",
    *,
    register: Register | str | Path | Iterable[str | Path] | None = None,
    kb: str | Path | None = None,
    models: str | Path | None = None,
    profiles: str | Path | Iterable[str | Path] = (),
    cache: str | Path | None = None,
) -> LinkedSpeeches:
    """Links the debates, and returns the run: a list of all their speeches, which Jupyter shows as a table of links.

    `debates` may also be gold, a run or a sample, whose text is then linked. `system` is a name, a function from a text
    to its `(start, end, uri)`, or a preference order: "members,parties", or a list. `cache` is the folder for a
    language model's replies, by default one of your account's. `register` is a `Register`, or the files or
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
    given: list[Debate | LinkedSpeech] = [debates] if isinstance(debates, Debate) else list(debates)
    read = [each for each in given if isinstance(each, Debate)]
    read += as_debates(each for each in given if not isinstance(each, Debate))
    if not register:
        register = Register([*terms_from_debates(read, SPEAKERS), *listed])
    elif not isinstance(register, Register):
        register = read_register(register).with_terms(listed)
    usage: Counter[str] = Counter()
    resources = Resources(
        register,
        count=usage.update,
        kb=Path(kb) if kb else None,
        models=Path(models) if models else None,
        profiles=tuple(as_paths(profiles)),
    )
    systems = [system] if isinstance(system, str) or callable(system) else list(system)
    if amounts := [line for each in systems if isinstance(each, str) for line in describe_sending(each, lambda: read)]:
        from platformdirs import user_cache_path

        resources = replace(resources, cache=Path(cache or user_cache_path("tellers", appauthor=False)), tell=_tell)
        _tell("\n".join(amounts))
    linker = in_order([build_linker(each, resources) if isinstance(each, str) else _wrapped(each) for each in systems])
    run = LinkedSpeeches(speech for debate in read for speech in linked_speeches(debate, linker.link(debate)))
    if used := checked_usage(usage):
        _tell(used)
    return run


def _wrapped(function: LinkFunction) -> Linker:
    linker = FunctionLinker(function)
    return PlugInLinker(linker.name, linker)


def _tell(message: str) -> None:
    print(message, file=sys.stderr)
