"""A release of another Tellers, or a public benchmark, becomes a project that has only releases."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from django.db import transaction

from annotator.results.models import Release
from annotator.results.releases import files_of, freeze, lock, store
from annotator.rounds.models import Project
from annotator.rounds.projects import create_imported_project
from annotator.site.models import User
from benchmark.formats.naming import name_of
from benchmark.formats.reading import Tell, parse_links
from benchmark.releases.archive import Edition, is_zip, read_zip
from benchmark.releases.contents import MODEL_LABELLED, Provenance, ReleaseContents, ReleasedSystem
from benchmark.releases.files import Files, from_files
from benchmark.releases.outside_runs import check_gold, fitted
from benchmark.scoring.alignment import LinkSet
from benchmark.scoring.identifiers import Translator
from linkers.errors import BadFile, UserError

MAX_RUNS = 100

KnowledgeBases = Sequence[Translator]  # they translate the runs' identifiers into the gold's


class ImportedFile(NamedTuple):
    file: str
    content: bytes


def import_benchmark(
    gold: ImportedFile, runs: Sequence[ImportedFile], name: str, user: User | None, tell: Tell, kbs: KnowledgeBases = ()
) -> Release:
    """All of it or nothing. `gold` may be a release's zip. Without a name, the project is called after it."""
    if is_zip(gold.content):
        return import_release(*read_zip(gold.content, gold.file), runs, name, user, tell, kbs)
    speeches = parse_links(gold.content, gold.file, gold=True, tell=tell)
    check_gold(speeches, gold.file)
    by_model = any(link.system == MODEL_LABELLED for speech in speeches for link in speech.links)
    provenance = Provenance(imported_from=Path(gold.file).name, model_labelled=by_model)
    contents = _with_runs(ReleaseContents(speeches, {}, provenance), runs, tell, kbs)
    with transaction.atomic():
        return freeze(create_imported_project(name or _free(name_of(gold.file)), user), contents, user)


def import_release(
    edition: Edition,
    files: Files,
    runs: Sequence[ImportedFile],
    name: str,
    user: User | None,
    tell: Tell,
    kbs: KnowledgeBases = (),
) -> Release:
    """It keeps its number, date, checksum and every byte. Further runs make the next release."""
    contents = from_files(files)
    check_gold(contents.gold, "gold.jsonl")
    for system, run in contents.runs.items():
        fitted(LinkSet(system, system, run), contents.gold, lambda note: None, compares_entities=False)
    extended = _with_runs(contents, runs, tell, kbs)
    with transaction.atomic():
        project = create_imported_project(name or _free(edition.name), user)
        release = Release(project=project, number=edition.number, created=edition.created, changes=edition.changes)
        store(release, contents, files)
        return freeze(project, extended, user) if runs else release


@transaction.atomic
def add_runs(
    project: Project, runs: Sequence[ImportedFile], user: User | None, tell: Tell, kbs: KnowledgeBases = ()
) -> Release:
    """The next release: the latest with these runs, which replace any of the same name."""
    lock(project)
    if not project.is_imported or not (latest := project.releases.first()):
        raise UserError(f"{project.name!r} was not imported. Give it another tool's output with `tellers system`.")
    return freeze(project, _with_runs(from_files(files_of(latest)), runs, tell, kbs), user)


def _with_runs(
    contents: ReleaseContents, given: Sequence[ImportedFile], tell: Tell, kbs: KnowledgeBases
) -> ReleaseContents:
    runs, systems = dict(contents.runs), dict(contents.provenance.systems)
    files: dict[str, str] = {}
    for file, content in given:
        name = next((known for known in runs if known.casefold() == name_of(file).casefold()), name_of(file))
        if name in files:
            raise BadFile(file, f"it would be called {name!r}, as {files[name]} is; rename one of them")
        if len({*runs, name}) > MAX_RUNS:
            raise BadFile(file, f"a release has at most {MAX_RUNS} runs")
        files[name] = file
        run = fitted(LinkSet(name, file, parse_links(content, file, tell=tell), kbs), contents.gold, tell)
        if run != runs.get(name):
            runs[name], systems[name] = run, ReleasedSystem(imported_from=Path(file).name, translated=bool(kbs))
    return replace(contents, runs=runs, provenance=contents.provenance.model_copy(update={"systems": systems}))


def _free(name: str) -> str:
    return f"{name[:180]} (imported)" if Project.objects.filter(name__iexact=name).exists() else name
