"""Makes a release of a project's gold and runs, stores it, and reads it back."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from django.db import transaction

from annotator.results.models import PublicationSettings, Release, ReleaseDocument, ReleaseFile
from annotator.results.publishing import check_seats, published
from annotator.rounds.gold import collect_gold
from annotator.rounds.models import Project
from annotator.site.models import User
from benchmark.releases.changes import summarise_changes
from benchmark.releases.composition import total
from benchmark.releases.contents import MODEL_LABELLED, Provenance, ReleaseContents
from benchmark.releases.file_names import GOLD, PROVENANCE, is_derived, run_path
from benchmark.releases.files import Files, as_files, checksum, from_files, read_json
from benchmark.releases.publication import Publication
from benchmark.sampling import describe_sampling
from linkers.errors import UserError
from linkers.links import LinkedSpeech


@dataclass(frozen=True)
class OpenRelease:
    gold: list[LinkedSpeech]
    runs: dict[str, list[LinkedSpeech]]  # by system, in the project's order
    pooled: set[str]  # the systems whose links the annotators saw


@transaction.atomic
def make_release(project: Project, user: User | None) -> Release:
    """The project's next release, or its latest if that already holds the same. May raise `SeatsUnclear`."""
    lock(project)
    if not project.is_imported:
        check_seats(project, contents := next_contents(project))
        return freeze(project, contents, user)
    if not PublicationSettings.objects.filter(project=project).exists():
        raise UserError(f"{project.name!r} was imported, and has no scenes. Add runs with `tellers import --into`.")
    return freeze(project, published(project, from_files(files_of(find_release(project, None)))), user)


def unchanged_notice(release: Release, previous: Release | None) -> str:
    """What to tell someone who asked for a new release and got the previous one. Empty if it is new."""
    return f"Nothing has changed since release {release.number}, so there is no new one." * (release == previous)


def next_contents(project: Project) -> ReleaseContents:
    """What a release made now would hold."""
    contents = collect_gold(project)
    if not contents.gold:
        raise UserError("There is nothing to release yet: no scene is settled. Finish the consensus on at least one.")
    if not any(link.entity for speech in contents.gold for link in speech.links):
        raise UserError("There is nothing to score yet: no phrase in the settled scenes is linked to an entity.")
    contents = published(project, contents)
    if not contents.provenance.model_labelled:
        return contents
    independent = {pseudonym: _marked(answers) for pseudonym, answers in contents.independent.items()}
    return replace(contents, gold=_marked(contents.gold), independent=independent)


def lock(project: Project) -> None:
    """Locks the project until the transaction ends, so that two requests do not take the same release number."""
    Project.objects.select_for_update().get(pk=project.pk)


def freeze(project: Project, contents: ReleaseContents, user: User | None) -> Release:
    """Stores the contents as the next release, unless the latest holds the same."""
    files = as_files(project.name, contents)
    if not (latest := project.releases.first()):
        return store(Release(project=project, author=user, number=1), contents, files)
    if not (different := differences(latest, files)):
        return latest
    before = from_files(files_of(latest))
    changes = summarise_changes(before, contents) + list(_publication_changes(before.provenance, contents.provenance))
    changes = changes or [f"Only details differ, in {', '.join(different)}"]
    return store(Release(project=project, author=user, number=latest.number + 1, changes=changes), contents, files)


def _publication_changes(before: Provenance, after: Provenance) -> Iterator[str]:
    was, now = (dict(each.publication or Publication()) for each in (before, after))
    if changed := [field for field in now if was[field] != now[field]]:
        yield f"The publication's {', '.join(changed)} changed"
    if before.model_seats != after.model_seats:
        yield "Which seats are marked as a model changed"


def differences(release: Release, files: Files) -> list[str]:
    """The paths that differ. Those that are derived from the other files are left out."""
    before, after = map(_comparable, (files_of(release), files))
    return sorted(path for path in {*before, *after} if not is_derived(path) and before.get(path) != after.get(path))


def _comparable(files: Files) -> dict[str, object]:
    """The files in a form that compares across versions, which may omit defaults or round differently."""
    provenance = read_json(files, PROVENANCE, Provenance)
    rest = provenance.model_dump_json(exclude={"plan", "identity"})
    identity = provenance.identity  # its other counts follow from the gold
    return {
        **files,
        GOLD: files[GOLD].replace(b',"different_from":[]', b""),
        PROVENANCE: (
            json.loads(rest, parse_float=lambda text: round(float(text), 9)),
            list(describe_sampling(provenance.plan)),
            (identity.open_questions, identity.with_unchecked_id) if identity else (0, 0),
        ),
    }


def store(release: Release, contents: ReleaseContents, files: Files) -> Release:
    """Saves a release whose project and number are set, with `files`, which are its contents as bytes."""
    provenance, size = contents.provenance, total(contents.gold)
    release.checksum = checksum(files)
    release.scenes, release.linked_phrases = size.scenes, size.linked
    release.left_out, release.failed_systems = provenance.left_out, provenance.failed_systems
    release.model_labelled = provenance.model_labelled
    release.systems = {name: system.model_dump() for name, system in provenance.systems.items()}
    release.save()
    rest = dict(files)
    for system in ("", *contents.runs):
        release.files.create(system=system, content=rest.pop(run_path(system) if system else GOLD))
    for path, content in rest.items():
        release.documents.create(path=path, content=content)
    return release


def files_of(release: Release) -> dict[str, bytes]:
    """The files that the release's checksum covers, by path."""
    stored: list[ReleaseFile | ReleaseDocument] = [*release.files.all(), *release.documents.all()]
    return {file.path: bytes(file.content) for file in stored}


def find_release(project: Project, number: int | None) -> Release:
    """The release of that number, or else the latest."""
    releases = list(project.releases.all())
    if not releases:
        raise UserError(f"{project.name!r} has no release yet. Make one with `tellers release`.")
    for release in releases:
        if number in (None, release.number):
            return release
    raise UserError(f"{project.name!r} has no release {number}. Its latest is {releases[0].number}.")


def open_release(release: Release) -> OpenRelease:
    runs = {file.system: file.speeches() for file in release.files.all()}
    return OpenRelease(runs.pop(""), runs, {name for name in runs if release.systems.get(name, {}).get("pooled")})


def _marked(speeches: Iterable[LinkedSpeech]) -> list[LinkedSpeech]:
    """Marks every link as model-labelled, so that no excerpt of the file can lose the mark."""
    return [
        replace(speech, links=tuple(replace(link, system=MODEL_LABELLED) for link in speech.links))
        for speech in speeches
    ]
