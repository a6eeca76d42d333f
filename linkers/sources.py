"""Turns the paths that a user names into debates and terms. Each file is recognised by its content."""

import datetime
import os
import stat
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from linkers.debate import Debate
from linkers.errors import BadFile
from linkers.proceedings import Reader, make_readers
from linkers.proceedings.contents import Contents
from linkers.proceedings.parlamint.corpus import CORPUS, included_files
from linkers.proceedings.xml import local_name, parse, peek
from linkers.register import Register
from linkers.register.table import doubts_about, find_header, read_table
from linkers.register.term import Term

MAX_FILE_MEGABYTES = 200


@dataclass(frozen=True, slots=True)
class SourceFile:
    """What became of one file: it gave debates or terms, was skipped, or has an error."""

    name: str
    debates: Sequence[Debate] = ()
    terms: Sequence[Term] = ()
    skipped: str = ""  # why it gave nothing
    error: BadFile | None = None
    warning: str = ""  # what the user should know about a file that was read


def read_sources(
    paths: Iterable[Path], *, date: datetime.date | None = None, language: str = ""
) -> Iterator[SourceFile]:
    """Every file at or under `paths`. `date` and `language` are for the debates that do not state their own."""
    return read_files(find_files(paths), date=date, language=language)


def read_register(paths: Iterable[Path]) -> Register:
    """Who is who, by the registers and proceedings at `paths`. A gap would change links, so damage raises."""
    terms: list[Term] = []
    for path in paths:
        before, reasons = len(terms), []
        for source in read_sources([path]):
            if source.error:
                raise source.error
            terms += source.terms
            terms += dict.fromkeys(term for debate in source.debates for term in _terms_shown(debate, source.name))
            reasons.append(source.skipped)
        if len(terms) == before:
            reason = reasons[0] if len(reasons) == 1 else ""
            raise BadFile(path, reason or "nothing here says who is who")
    return Register(terms)


def find_files(paths: Iterable[Path]) -> list[Path]:
    """Each file once, in a fixed order. A folder stands for what is in it, and a corpus root for what it includes."""
    seen: set[str] = set()

    def walk(path: Path) -> Iterator[Path]:
        if (real := os.path.realpath(path)) in seen:
            return
        seen.add(real)
        try:
            children = [child for child in path.iterdir() if not child.name.startswith(".")]
        except OSError:  # a file, or something that reading will report on
            yield path
            return
        for child in sorted(children, key=lambda child: (child.stem, child.name)):  # plain before .ana
            yield from walk(child)

    return [file for path in map(Path, paths) for named in (path, *_included(path)) for file in walk(named)]


def read_files(files: Iterable[Path], *, date: datetime.date | None = None, language: str = "") -> Iterator[SourceFile]:
    """One result for each of `find_files`' files. Of two files with the same debate, the first counts."""
    readers = make_readers()
    first_seen_in: dict[str, str] = {}
    for path in files:
        name = _printable(path)
        try:
            contents = _read(path, readers)
            debates = [_complete(debate, path, date, language) for debate in contents.debates if debate.speeches]
            _check_ids(debates, path)
        except BadFile as error:
            yield SourceFile(name, error=_about(name, error, path))
            continue
        except OSError as error:
            yield SourceFile(name, error=BadFile(name, error.strerror or str(error)))
            continue
        note = contents.note
        if repeated := [debate for debate in debates if debate.id in first_seen_in]:
            which = "its debates" if len(repeated) == len(debates) else f"{len(repeated)} of its debates"
            note = f"{which} were read already, from {first_seen_in[repeated[0].id]}"
            debates = [debate for debate in debates if debate.id not in first_seen_in]
        first_seen_in |= {debate.id: Path(name).name for debate in debates}
        if debates or contents.terms:
            yield SourceFile(name, debates, contents.terms, warning=note)
        else:
            yield SourceFile(name, skipped=note or "it has no speeches")


def _included(path: Path) -> list[Path]:
    with suppress(OSError, BadFile):  # reported when the root itself is read
        _check_file(path)
        if (root := peek(path)) is not None and root.tag == CORPUS:
            return included_files(parse(path), path)[0]
    return []


def _read(path: Path, readers: dict[str, Reader]) -> Contents:
    _check_file(path)
    root = peek(path)
    if root is not None and root.tag in readers:
        _check_size(path)
        return readers[root.tag](parse(path), path)
    if root is None and (header := find_header(path)):
        _check_size(path)
        terms = read_table(path, header)
        return Contents(terms=terms, note=doubts_about(terms))
    if path.suffix.lower() == ".xml":
        if root is None:
            _check_size(path)
            parse(path)  # says where the damage is
        elif local_name(root).lower() == "html":
            raise BadFile(path, "a web page saved as XML; download the file again")
    if root is not None:
        return Contents(note=f"XML of a kind that Tellers does not read (<{local_name(root)}>)")
    return Contents(note="neither XML proceedings nor a register (a UTF-8 CSV with the columns uri and name)")


def _check_file(path: Path) -> None:
    mode = path.stat().st_mode
    if stat.S_ISDIR(mode):
        raise BadFile(path, "the folder cannot be opened")
    if not stat.S_ISREG(mode):
        raise BadFile(path, "a pipe or device; save it as a file first")


def _check_size(path: Path) -> None:
    if path.stat().st_size > MAX_FILE_MEGABYTES * 1_000_000:
        raise BadFile(path, f"larger than the limit of {MAX_FILE_MEGABYTES} MB for one file")


def _complete(debate: Debate, path: Path, date: datetime.date | None, language: str) -> Debate:
    date = debate.date or date
    if date is None:
        raise BadFile(path, "it does not say on which day the debate was held; give the date with it")
    sitting = "-".join(filter(None, (debate.parliament, debate.house, date.isoformat())))
    return replace(debate, date=date, language=debate.language or language, sitting=sitting)


def _check_ids(debates: Sequence[Debate], path: Path) -> None:
    ids = {
        "debate": [debate.id for debate in debates],
        "scene": [scene.id for debate in debates for scene in debate.scenes],
        "speech": [speech.id for debate in debates for speech in debate.speeches],
    }
    for kind, used in ids.items():
        if len(set(used)) < len(used):
            raise BadFile(path, f"more than one {kind} has the id {Counter(used).most_common(1)[0][0]!r}")


def _about(name: str, error: BadFile, path: Path) -> BadFile:
    """The error under the file's own name, also when the damage is in a companion."""
    if error.file == path:
        return BadFile(name, error.cause, error.line)
    companion = BadFile(Path(_printable(Path(error.file))).name, error.cause, error.line)
    return BadFile(name, f"it needs {companion}")


def _printable(path: Path) -> str:
    return os.fsencode(path).decode(errors="replace")


def _terms_shown(debate: Debate, file: str) -> Iterator[Term]:
    """Everyone who speaks or attends held their office on that day."""
    for person in (*debate.speakers, *debate.attendees):
        if person.uri and person.name:
            yield Term(
                uri=person.uri,
                name=person.name,
                surname=person.surname,
                role=person.role,
                house=debate.house,
                party=person.party,
                portfolio=person.portfolio,
                start=debate.date,
                end=debate.date,
                same_as=person.same_as,
                source=Path(file).name,
            )
