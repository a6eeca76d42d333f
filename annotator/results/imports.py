"""Imports a release of another Tellers, or a public benchmark, as a project that has only releases."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotator.corpus.systems import knowledge_bases
from annotator.results.models import Release
from annotator.results.releases import files_of, freeze, lock, store
from annotator.rounds.models import Project
from annotator.rounds.projects import create_imported_project
from annotator.site.models import User
from benchmark.formats.reading import MAX_MEGABYTES, Tell, name_of, parse_links
from benchmark.releases.archive import is_zip, read_folder, read_zip
from benchmark.releases.contents import MODEL_LABELLED, Provenance, ReleaseContents, ReleasedSystem
from benchmark.releases.files import Files, from_files
from benchmark.releases.imported import check_gold, fit_to_gold
from benchmark.scoring.alignment import LinkSet
from benchmark.scoring.identifiers import Translator
from linkers.errors import BadFile, UserError
from linkers.readers.files import workbooks

MAX_RUNS = 100

KnowledgeBases = Sequence[Translator]  # they translate the runs' identifiers into the gold's


class ImportedFile(NamedTuple):
    file: str
    content: bytes
    name: str = ""  # of the run, if it is not named after the file


def read_uploads(uploads: Sequence[UploadedFile[bytes]]) -> list[ImportedFile]:
    if sum(upload.size or 0 for upload in uploads) > MAX_MEGABYTES * 1_000_000:
        raise UserError(f"One import holds at most {MAX_MEGABYTES} MB.")
    return [ImportedFile(upload.name or "upload", upload.read()) for upload in uploads]


def installed_kb(name: str) -> KnowledgeBases:
    """The knowledge base of this name in the data folder, or none for an empty name."""
    found = [kb for kb in knowledge_bases() if kb.path.stem == name] if name else []
    if name and not found:
        raise UserError(f"There is no knowledge base {name!r}. Add it on the Systems page first.")
    return found


def import_benchmark(
    gold: ImportedFile | Path,
    runs: Sequence[ImportedFile],
    name: str,
    user: User | None,
    tell: Tell,
    kbs: KnowledgeBases = (),
    *,
    skip_misplaced: bool = False,
) -> Release:
    """Makes a project, or nothing if any file is bad. `gold` is a gold standard, a release's zip, or its folder."""
    if "\0" in (name := name.strip()):
        raise UserError("A project's name cannot hold a null character.")
    if isinstance(gold, Path) or (is_zip(gold.content) and Path(gold.file).suffix.lower() not in workbooks.SUFFIXES):
        info, files = read_folder(gold) if isinstance(gold, Path) else read_zip(gold.content, gold.file)
        contents = _checked_contents(files)
        extended = _with_runs(contents, runs, tell, kbs)
        with transaction.atomic():  # it keeps its number, date, checksum and bytes; further runs make the next release
            project = create_imported_project(name or _unused_name(info.name), user)
            release = Release(project=project, number=info.number, created=info.created, changes=info.changes)
            store(release, contents, files)
            return freeze(project, extended, user) if runs else release
    speeches = parse_links(gold.content, gold.file, gold=True, tell=tell, skip_misplaced=skip_misplaced)
    check_gold(speeches, gold.file)
    by_model = any(link.system == MODEL_LABELLED for speech in speeches for link in speech.links)
    provenance = Provenance(imported_from=Path(gold.file).name, model_labelled=by_model)
    contents = _with_runs(ReleaseContents(speeches, {}, provenance), runs, tell, kbs)
    with transaction.atomic():
        return freeze(create_imported_project(name or _unused_name(name_of(gold.file)), user), contents, user)


def _checked_contents(files: Files) -> ReleaseContents:
    contents = from_files(files)
    check_gold(contents.gold, "gold.jsonl")
    for system, run in contents.runs.items():
        fit_to_gold(LinkSet(system, system, run), contents.gold, lambda note: None, compares_entities=False)
    return contents


@transaction.atomic
def add_runs(
    project: Project, runs: Sequence[ImportedFile], user: User | None, tell: Tell, kbs: KnowledgeBases = ()
) -> Release:
    """The next release: the latest with these runs, which replace any of the same name."""
    if not runs:
        raise UserError("Choose the files of the runs.")
    lock(project)
    if not project.is_imported or not (latest := project.releases.first()):
        raise UserError(f"{project.name!r} was not imported. Give it another tool's output with `tellers system`.")
    return freeze(project, _with_runs(from_files(files_of(latest)), runs, tell, kbs), user)


def _with_runs(
    contents: ReleaseContents, given: Sequence[ImportedFile], tell: Tell, kbs: KnowledgeBases
) -> ReleaseContents:
    runs, systems = dict(contents.runs), dict(contents.provenance.systems)
    files: dict[str, str] = {}
    for file, content, name in given:
        name = name or name_of(file)
        name = next((known for known in runs if known.casefold() == name.casefold()), name)
        if name in files:
            raise BadFile(file, f"it would be called {name!r}, as {files[name]} is; rename one of them")
        if len({*runs, name}) > MAX_RUNS:
            raise BadFile(file, f"a release has at most {MAX_RUNS} runs")
        files[name] = file
        run = fit_to_gold(LinkSet(name, file, parse_links(content, file, tell=tell), kbs), contents.gold, tell)
        if run != runs.get(name):
            runs[name], systems[name] = run, ReleasedSystem(imported_from=Path(file).name, translated=bool(kbs))
    return replace(contents, runs=runs, provenance=contents.provenance.model_copy(update={"systems": systems}))


def _unused_name(name: str) -> str:
    return f"{name[:180]} (imported)" if Project.objects.filter(name__iexact=name).exists() else name
