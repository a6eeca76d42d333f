"""Who is who according to the files that are being linked: the lists among them, and their speakers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from linkers.debate import Debate
from linkers.readers.files.paths import File, find_files, is_mapping
from linkers.readers.files.xml import peek
from linkers.readers.proceedings.parlamint.corpus import CORPUS, ORGANISATIONS, PERSONS
from linkers.readers.registers.speakers import terms_from_debates
from linkers.register import Register, Term
from linkers.sources import DebateDefaults, read_files, read_register

SPEAKERS = "Speakers of the debates"


def register_for(paths: Sequence[Path], named: Sequence[Path], given: DebateDefaults) -> Register:
    """The registers that the user `named`, with the lists at `paths`. If none is named, the speakers there count too.

    A damaged file is passed over, since linking reads the same files and reports it.
    """
    with_mappings = [*named, *filter(is_mapping, paths)]
    register, listed = read_register(with_mappings, day_first=given.day_first, columns=given.columns), list[Term]()

    def debates(files: Iterator[File]) -> Iterator[Debate]:
        for source in read_files(files, lambda file: given):
            listed.extend(replace(term, source=source.name) for term in source.terms)
            yield from source.debates

    folders = [path.resolve() for path in named]
    with find_files([path for path in paths if not any(map(path.resolve().is_relative_to, folders))]) as files:
        new = (file for file in files if not any(map(file.path.absolute().is_relative_to, folders)))
        seen = terms_from_debates(debates(filter(_may_be_a_list, new) if named else new), SPEAKERS)
    return register.with_terms(listed if named else seen + listed)


def _may_be_a_list(file: File) -> bool:
    with suppress(OSError):
        if not file.refusal and file.path.is_file():
            root = peek(file.path)
            return root is None or root.tag in (CORPUS, PERSONS, ORGANISATIONS)
    return False
