"""Who is who according to the files that are being linked: the lists among them, and their speakers."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from linkers.debate import Debate
from linkers.readers.files.code_pages import code_page_of
from linkers.readers.files.paths import File, find_files, is_mapping
from linkers.readers.files.xml import peek
from linkers.readers.proceedings.parlamint.corpus import CORPUS, ORGANISATIONS, PERSONS
from linkers.readers.registers.speakers import terms_from_debates
from linkers.register import Register, Term
from linkers.sources import DebateDefaults, SourceFile, read_files, read_register

SPEAKERS = "Speakers of the debates"
SPOOL_BYTES = 50_000_000  # of debates that wait in memory; more go to a temporary file


@contextmanager
def read_with_register(
    paths: Sequence[Path], named: Sequence[Path], given: DebateDefaults
) -> Iterator[tuple[Register, Iterator[SourceFile]]]:
    """The files at `paths`, and their register: those that the user `named`, with the lists among the files.

    If none is named, the speakers count too. Every debate is then read before the first is linked, and is set aside
    meanwhile, since reading it again would take longer than linking it.
    """
    if named:
        yield _with_lists(paths, named, given), _sources(paths, given)
        return
    listed: list[Term] = []
    outcomes: list[SourceFile] = []
    with tempfile.SpooledTemporaryFile(SPOOL_BYTES) as spool:

        def debates() -> Iterator[Debate]:
            for source in _sources(paths, given):
                listed.extend(_terms([source]))
                outcomes.append(replace(source, debates=(), terms=()))
                pickle.dump(source.debates, spool)
                yield from source.debates

        register = Register(terms_from_debates(debates(), SPEAKERS) + listed)
        spool.seek(0)
        yield register, (replace(source, debates=pickle.load(spool)) for source in outcomes)


def _sources(paths: Sequence[Path], given: DebateDefaults) -> Iterator[SourceFile]:
    with find_files(paths) as files:
        yield from read_files(files, lambda file: given)


def _terms(sources: Iterable[SourceFile]) -> list[Term]:
    return [replace(term, source=source.name) for source in sources for term in source.terms]


def _with_lists(paths: Sequence[Path], named: Sequence[Path], given: DebateDefaults) -> Register:
    """A damaged file at `paths` is passed over, since linking reads it too and reports it."""
    lists, encoding = [*named, *filter(is_mapping, paths)], given.encoding or code_page_of([given.language])
    register = read_register(lists, day_first=given.day_first, columns=given.columns, encoding=encoding)
    folders = [path.resolve() for path in named]
    with find_files([path for path in paths if not any(map(path.resolve().is_relative_to, folders))]) as files:
        new = (file for file in files if not any(map(file.path.absolute().is_relative_to, folders)))
        return register.with_terms(_terms(read_files(filter(_may_be_a_list, new), lambda file: given)))


def _may_be_a_list(file: File) -> bool:
    with suppress(OSError):
        if not file.refusal and file.path.is_file():
            root = peek(file.path)
            return root is None or root.tag in (CORPUS, PERSONS, ORGANISATIONS)
    return False
