"""The systems and knowledge bases that a project can choose from."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from annotator.corpus import combinations
from annotator.corpus.models import Definition, digest_of
from annotator.corpus.resources import home_profiles
from annotator.site.home import HOME, KNOWLEDGE_BASES
from linkers.errors import BadFile, UserError
from linkers.generalist.kb.store import KnowledgeBase
from linkers.remote.http import public_address
from linkers.remote.llm_settings import LlmSettings, without_secrets
from linkers.systems import KINDS, SYSTEMS, System, find_system, plug_ins

SYSTEM_FILES = HOME / "systems"  # named by their contents and never changed, so a run can always resume

_LEARNED = "learned"
_OUTPUT = System("output", "1", "Another tool's output", "annotator.corpus.outputs:OutputLinker", takes="FILE")


@dataclass(frozen=True)
class SystemChoice:
    """A system that a run can use: built in, a plug-in, or defined by an administrator."""

    name: str
    summary: str
    version: str
    kind: str = ""  # of its `Definition`; a built-in system or plug-in has none
    argument: str = ""

    @property
    def sends_to(self) -> str:
        """The outside address that the text would go to, if any."""
        return public_address(self.argument) if self.kind in Definition.SERVICES else ""

    @property
    def language_model(self) -> LlmSettings | None:
        return LlmSettings.parse(self.argument) if self.kind == Definition.Kind.LLM else None

    @property
    def is_plug_in(self) -> bool:
        """Whether it is a plug-in with settings of its own."""
        return self.kind == Definition.Kind.PLUG_IN

    @property
    def is_output(self) -> bool:
        return self.kind == Definition.Kind.OUTPUT

    @property
    def is_learned(self) -> bool:
        """A learned combination stands last among a run's systems, and decides among the others."""
        return self.kind == _LEARNED

    @property
    def file(self) -> Path:
        return SYSTEM_FILES / self.argument

    @property
    def system(self) -> System:
        """What builds the linker. The links of a system that an administrator defined are checked like a plug-in's."""
        if not self.kind:
            return find_system(self.name)
        if self.is_plug_in:
            return replace(find_system(self.argument), name=self.name)
        kind = _OUTPUT if self.is_output else KINDS[self.kind]
        argument = self.argument if self.sends_to else str(self.file)
        return replace(kind, name=self.name, argument=argument, is_plug_in=True)


def available_systems() -> list[SystemChoice]:
    """The built-in systems, then plug-ins, then those that an administrator defined."""
    installed = SYSTEMS | plug_ins()
    choices = {name: SystemChoice(name, system.summary, _version(system)) for name, system in installed.items()}
    for row in Definition.objects.order_by("name"):
        choices[row.name] = SystemChoice(row.name, row.summary, _version_of(row, installed), row.kind, row.argument)
    return list(choices.values())


def _version_of(row: Definition, installed: dict[str, System]) -> str:
    """It changes with the file, the prompt or the settings."""
    digest = digest_of(row.argument, size=4)
    if row.kind == Definition.Kind.PLUG_IN:
        plug_in = installed.get(row.argument.partition("?")[0])
        return f"{plug_in.version if plug_in else 'missing'}+{digest}"
    if row.kind == Definition.Kind.LLM:
        return f"{KINDS[row.kind].version}+{digest}"
    return KINDS[row.kind].version if row.kind in Definition.SERVICES else Path(row.argument).stem


def _version(system: System) -> str:
    """A specialist's version includes a digest of the installed profiles, because they change its links."""
    if not system.builder.startswith("linkers.specialist.builders:") or not (profiles := home_profiles()):
        return system.version
    return f"{system.version}+{digest_of([file.read_bytes().hex() for file in profiles], size=4)}"


def choose(names: str) -> list[SystemChoice]:
    """The available systems with these names, which are separated by commas. An address or a path is no name."""
    available = {choice.name: choice for choice in available_systems()}
    *before, last = (name.strip().lower() for name in names.split(","))
    if last not in available and combinations.NAME.fullmatch(last):
        systems = combinations.read_combination(last).systems
        if before and list(dict.fromkeys(before)) != list(dict.fromkeys(systems)):
            raise UserError(f"{last} combines its own systems, so it cannot be part of a preference order.")
        return [*choose(",".join(systems)), SystemChoice(last, "A learned combination", "1", _LEARNED)]
    try:
        return [available[name.strip().lower()] for name in names.split(",")]
    except KeyError as error:
        name = without_secrets(error.args[0])
        raise UserError(
            f"There is no system {name!r}. Choose from: {', '.join(available)}; or define one with `tellers system`."
        ) from None


def refuse_removed(services: Sequence[SystemChoice]) -> None:
    """A run keeps its own copy of a service's address, but may use it only while the service is still defined."""
    for service in services:
        address = Definition.objects.filter(name=service.name).values_list("argument", flat=True).first()
        if address != service.argument:
            change = "was changed" if service.language_model else "has another address"
            cause, advice = (change, " Run it again, to use that.") if address else ("was removed", "")
            raise UserError(
                f"The service {service.name} {cause}, so no more text is sent to {service.sends_to}.{advice}"
            )


def run_name(systems: Sequence[SystemChoice]) -> str:
    return systems[-1].name if systems[-1].is_learned else "-then-".join(system.name for system in systems)


def knowledge_bases() -> list[KnowledgeBase]:
    """The installed knowledge bases that this version can open."""
    found = []
    for file in sorted(KNOWLEDGE_BASES.glob("*.kb")):
        with suppress(BadFile):
            found.append(KnowledgeBase(file))
    return found
