"""Reads the debates and register terms at the paths that a user names, and reports on each file."""

import datetime
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from linkers.debate import Debate, Debates, Speaker
from linkers.errors import BadFile, UserError
from linkers.readers.contents import FileContents
from linkers.readers.files.code_pages import require_code_page
from linkers.readers.files.dates import require_day
from linkers.readers.files.paths import File, find_files, is_mapping
from linkers.readers.files.text import printable
from linkers.readers.languages import require_language
from linkers.readers.proceedings.recognition import FileReader
from linkers.readers.proceedings.scenes import MADE_UP_ID, whole_id, with_id
from linkers.readers.proceedings.versions import Version, version_of
from linkers.readers.questions import DebateDefaults as DebateDefaults
from linkers.readers.questions import OpenQuestion, require_meaning
from linkers.readers.registers.speakers import terms_from_debates
from linkers.register import Register
from linkers.register.term import Term

# In characters. An id must fit in a database's index, and a name's forms grow with the square of its length.
LONGEST_ID = 500
LONGEST_NAME = 500

Paths = str | Path | Iterable[str | Path]


class MissingDate(BadFile):
    """The file is sound, and can be read once the user gives its date."""

    def __init__(self, file: str, hint: str, has_language: bool) -> None:
        ways = ", or ".join(filter(None, ("give the date with --date", hint)))
        super().__init__(file, f"it does not say on which day it was held; {ways}")
        self.hint, self.has_language = hint, has_language


@dataclass(frozen=True, slots=True)
class SourceFile:
    """The result of reading one file: its debates or register terms, or why it was skipped, or its error."""

    name: str
    debates: Sequence[Debate] = ()
    terms: Sequence[Term] = ()
    skipped: str = ""  # why it gave nothing
    error: BadFile | None = None
    warning: str = ""  # what the user should know about a file that was read
    version: Version | None = None
    question: OpenQuestion | None = None  # its error, or what could be asked about a table that was skipped

    @property
    def lacks_language(self) -> bool:
        if isinstance(self.error, MissingDate | OpenQuestion):
            return not self.error.has_language
        return any(not debate.language for debate in self.debates)

    @property
    def notice(self) -> str:
        """One line for the user if the file was skipped or has a warning, and otherwise empty."""
        if self.skipped:
            return f"{self.name}: skipped: {self.skipped}"
        return self.warning and f"{self.name}: {self.warning}"


def as_paths(paths: Paths) -> list[Path]:
    """One path or several, as a list. Looping over a lone string would take each character for a path."""
    return [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]


def read_debates(
    *paths: Paths,
    date: datetime.date | str | None = None,
    language: str = "",
    day_first: bool | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str = "",
) -> Debates:
    """Returns the debates in these files, folders and archives, as a list that Jupyter shows as a table.

    A mapping among them (docs/mappings.md) is used for its kind of XML.
    `date` and `language` are for debates that do not state their own, `day_first` for dates such as 03/04/2012, and
    `encoding` for files in a Windows code page. `columns` gives the meaning of a table's own headers.
    Skipped files are named on standard error.
    Raises `UserError` if a file is damaged or no debate is found; `read_sources` reads on past damage.
    """
    try:
        day, language = require_day(str(date)) if date else None, require_language(language)
        columns = {header: require_meaning(meaning) for header, meaning in (columns or {}).items()}
    except ValueError as error:
        raise UserError(str(error)) from None
    debates = Debates()
    files = [path for each in paths for path in as_paths(each)]
    for source in read_sources(
        files, date=day, language=language, day_first=day_first, columns=columns, encoding=encoding
    ):
        if source.error:
            raise source.error
        if source.notice:
            print(source.notice, file=sys.stderr)
        if source.lacks_language:
            print(f"{source.name}: it does not say in which language it is; give `language`", file=sys.stderr)
        debates += source.debates
        if source.terms:
            debates.terms = [*debates.terms, *(replace(term, source=source.name) for term in source.terms)]
    if not debates:
        raise UserError("No debates were found.")
    return debates


def read_sources(
    paths: Paths,
    *,
    date: datetime.date | None = None,
    language: str = "",
    day_first: bool | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str = "",
) -> Iterator[SourceFile]:
    """Yields a `SourceFile` for each file at or under `paths`. A damaged file has an `error`, and stops no other.

    The other arguments are those of `read_debates`.
    """
    try:
        given = DebateDefaults(date, language, day_first, columns or {}, require_code_page(encoding))
    except ValueError as error:
        raise UserError(str(error)) from None
    with find_files(as_paths(paths)) as files:
        yield from read_files(files, lambda file: given)


def read_register(
    paths: Paths, *, day_first: bool | None = None, columns: Mapping[str, str] | None = None, encoding: str = ""
) -> Register:
    """Returns the register made of the lists, and of the speakers of the proceedings, at `paths`.

    A damaged file raises `BadFile`, since leaving it out would change links.
    """
    times_named: Counter[str] = Counter()

    def source_for(name: str) -> str:
        """Files of one name, in different folders, are different lists."""
        times_named[name] += 1
        return name if times_named[name] == 1 else f"{name} ({times_named[name]})"

    read = partial(read_sources, day_first=day_first, columns=columns, encoding=encoding)
    mappings = list(filter(is_mapping, paths := as_paths(paths)))
    lists = [path for path in paths if path not in mappings]
    return Register([term for path in lists for term in _terms_at(path, read([path, *mappings]), source_for)])


def read_files(files: Iterable[File], defaults: Callable[[File], DebateDefaults]) -> Iterator[SourceFile]:
    """One result for each file. Of two files with the same debate, the later version counts, or else the first."""
    reader = FileReader()
    debates_read: dict[str, str] = {}
    wholes_read: dict[str, str] = {}
    reports_read: dict[str, tuple[str, str]] = {}
    for file, version in _latest_first(files):
        if version and version.report in reports_read and version.rank < reports_read[version.report][0]:
            yield SourceFile(file.name, skipped=f"superseded by {reports_read[version.report][1]}")
            continue
        try:
            contents = reader.read(file, defaults(file))
            if contents.question and (file.is_named or contents.question.has_names):
                raise contents.question
            debates = [_told_apart(each, wholes_read) for each in _with_defaults(contents, file, defaults(file))]
            _check_lengths(contents, version, file.path)
        except OpenQuestion as question:
            question.file = file.name
            yield SourceFile(file.name, error=question, question=question)
            continue
        except (BadFile, OSError) as error:
            yield SourceFile(file.name, error=_under_file_name(file, error))
            continue
        note, short_name = contents.note, Path(file.name).name
        if repeated := [debate for debate in debates if debate.id in debates_read]:
            which = "its debates" if len(repeated) == len(debates) else f"{len(repeated)} of its debates"
            note = f"{which} were read already, from {debates_read[repeated[0].id]}"
            debates = [debate for debate in debates if debate.id not in debates_read]
        debates_read |= {debate.id: short_name for debate in debates}
        if version and debates:
            reports_read[version.report] = version.rank, short_name
        if debates or contents.terms:
            yield SourceFile(file.name, debates, contents.terms, warning=note, version=version)
        else:
            yield SourceFile(file.name, skipped=note or "it has no speeches", question=contents.question)


def _told_apart(debate: Debate, wholes_read: dict[str, str]) -> Debate:
    """Two interviews may open alike. The second gets an id of its own, unless it is a copy of the first."""
    if not MADE_UP_ID.fullmatch(debate.id):
        return debate
    whole = whole_id(debate)
    return debate if wholes_read.setdefault(debate.id, whole) == whole else with_id(debate, whole)


def _latest_first(files: Iterable[File]) -> Iterator[tuple[File, Version | None]]:
    """The files in their order, but the versions of one report together, the latest first."""
    reports: defaultdict[object, list[tuple[File, Version | None]]] = defaultdict(list)
    for position, file in enumerate(files):
        version = None
        with suppress(OSError):  # reported when the file is read
            version = version_of(file.path) if not file.refusal and file.path.is_file() else None
        sitting = file.path.name.startswith("ParlaMint") and file.path.name.replace(".ana.xml", ".xml")
        reports[version.report if version else sitting or position].append((file, version))
    for versions in reports.values():
        versions.sort(key=lambda each: each[0].name.endswith(".ana.xml"))  # an annotated sample is only an excerpt
        yield from sorted(versions, key=lambda each: each[1].rank if each[1] else "", reverse=True)


def _with_defaults(contents: FileContents, file: File, defaults: DebateDefaults) -> list[Debate]:
    debates = []
    for debate in contents.debates:
        if not debate.speeches:
            continue
        date, language = debate.date or defaults.date, debate.language or defaults.language
        if date is None:
            raise MissingDate(file.name, contents.date_hint, bool(language))
        sitting = "-".join(filter(None, (debate.parliament, debate.house, date.isoformat())))
        debates.append(replace(debate, date=date, language=language, sitting=sitting))
    _check_ids(debates, file.path)
    return debates


def _check_ids(debates: Sequence[Debate], path: Path) -> None:
    ids = {
        "debate": [debate.id for debate in debates],
        "scene": [scene.id for debate in debates for scene in debate.scenes],
        "speech": [speech.id for debate in debates for speech in debate.speeches],
    }
    for kind, used in ids.items():
        if len(set(used)) < len(used):
            raise BadFile(path, f"more than one {kind} has the id {Counter(used).most_common(1)[0][0][:80]!r}")


def _check_lengths(contents: FileContents, version: Version | None, path: Path) -> None:
    ids = [debate.id for debate in contents.debates] + ([version.report] if version else [])
    people: list[Speaker | Term] = [*contents.terms]
    for debate in contents.debates:
        people += [*debate.attendees, *(speech.speaker for speech in debate.speeches)]
    names = [person.name for person in people] + [person.surname for person in people]
    for kind, used, limit in (("id", ids, LONGEST_ID), ("name", names, LONGEST_NAME)):
        if len(longest := max(used, key=len, default="")) > limit:
            raise BadFile(path, f"the {kind} {longest[:40]!r}… is longer than the limit of {limit} characters")


def _under_file_name(file: File, error: BadFile | OSError) -> BadFile:
    """Reports the error under the file's own name, also when the damage is in another file that it needs."""
    if isinstance(error, MissingDate):
        return error
    if isinstance(error, OSError):
        return BadFile(file.name, error.strerror or str(error))
    if error.file == file.path:
        return BadFile(file.name, error.cause, error.line)
    companion = printable(Path(error.file).name)
    return BadFile(file.name, f"it needs {BadFile(companion, error.cause, error.line)}")


def _terms_at(path: Path, sources: Iterable[SourceFile], source_for: Callable[[str], str]) -> list[Term]:
    """The terms in the lists at `path`, and those that its debates show. Debates are read one file at a time."""
    listed: list[Term] = []
    reasons = []

    def debates() -> Iterator[Debate]:
        for source in sources:
            is_note = isinstance(source.error, MissingDate) and source.name.lower().endswith(".txt")
            if source.error and not is_note:
                raise source.error
            if source.terms:
                name = source_for(source.terms[0].source)
                listed.extend(term if term.source == name else replace(term, source=name) for term in source.terms)
            reasons.append(source.skipped)
            yield from source.debates

    if terms := terms_from_debates(debates(), source_for(f"Speakers of {path.name}")) + listed:
        return terms
    raise BadFile(path, (len(reasons) == 1 and reasons[0]) or "nothing here says who is who")
