"""Telling apart the parliaments that share one corpus."""

from collections.abc import Iterable

from annotator.corpus.models import RegisterFile
from annotator.corpus.registers import open_register, source_names
from linkers.debate import Debate
from linkers.register import Register
from linkers.specialist.own_parliament import parties_of
from linkers.specialist.profiles.loading import Profiles


def part_of(register: Register, parliament: str) -> Register:
    """The register without what is shown to be another parliament's."""
    debate = Debate("", (), parliament=parliament)
    return register.part_for(debate, parties_of(debate, Profiles()))


def registers_of(parliament: str, files: Iterable[RegisterFile]) -> list[RegisterFile]:
    """Leaves out the files of which a linker would use nothing for this parliament."""
    files = sorted(files, key=lambda file: file.pk)
    debate = Debate("", (), parliament=parliament)
    used = open_register(file.pk for file in files).sources_for(debate, parties_of(debate, Profiles()))
    return [file for file, name in zip(files, source_names(file.name for file in files), strict=True) if name in used]
