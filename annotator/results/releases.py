"""Freezing a project's gold and runs, and scoring what was frozen."""

import hashlib
import io
from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.db import transaction

from annotator.results.models import Release, ReleaseFile
from annotator.rounds.gold import Gold, collect_gold
from annotator.rounds.models import Project
from annotator.site.models import User
from benchmark.combinations import MAX_COMBINED_RUNS
from benchmark.formats.jsonl import parse_jsonl, write_jsonl
from benchmark.scoring import LinkSet, Report, score_runs
from linkers.errors import UserError
from linkers.links import LinkedSpeech

MODEL_LABELLED = "model-labelled"


@dataclass(frozen=True)
class OpenRelease:
    gold: list[LinkedSpeech]
    runs: dict[str, list[LinkedSpeech]]  # by system, in the project's order
    pooled: set[str]  # the systems whose links the annotators saw


@transaction.atomic
def make_release(project: Project, user: User | None) -> Release:
    """The project's next release, or its latest if that already holds the same."""
    Project.objects.select_for_update().get(pk=project.pk)  # two requests at once must not take one number
    gold = collect_gold(project)
    if not gold.speeches:
        raise UserError("There is nothing to release yet: no scene is settled. Finish the consensus on at least one.")
    linked_phrases = sum(bool(link.entity) for speech in gold.speeches for link in speech.links)
    if not linked_phrases:
        raise UserError("There is nothing to score yet: no phrase in the settled scenes is linked to an entity.")
    files = [_file("", _marked(gold)), *(_file(system, speeches) for system, speeches in gold.runs.items())]
    contents = {
        "checksum": _sha256(checksum_list(files).encode()),
        "left_out": gold.left_out,
        "failed_systems": gold.failed_systems,
    }
    latest = project.releases.first()
    if latest and all(getattr(latest, field) == value for field, value in contents.items()):
        return latest
    release = project.releases.create(
        number=latest.number + 1 if latest else 1,
        author=user,
        scenes=len({(speech.debate, speech.scene) for speech in gold.speeches}),
        linked_phrases=linked_phrases,
        model_labelled=gold.model_labelled,
        systems=gold.systems,
        **contents,
    )
    release.files.add(*files, bulk=False)
    return release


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
    runs = {file.system: parse_jsonl(io.BytesIO(file.content), file.path) for file in release.files.all()}
    return OpenRelease(runs.pop(""), runs, {name for name in runs if release.systems.get(name, {}).get("pooled")})


def score_release(release: Release) -> Report:
    """What `tellers score --orders` gives for the release's files."""
    gold, *runs = (
        LinkSet(file.system, file.path, parse_jsonl(io.BytesIO(file.content), file.path))
        for file in release.files.all()
    )
    return score_runs(gold, runs, with_orders=len(runs) <= MAX_COMBINED_RUNS)


def checksum_list(files: Iterable[ReleaseFile]) -> str:
    """As `sha256sum` writes and checks it."""
    return "".join(f"{_sha256(file.content)}  {file.path}\n" for file in files)


def _marked(gold: Gold) -> list[LinkedSpeech]:
    """The mark is on every link, so that no copy or excerpt of the file can lose it."""
    if not gold.model_labelled:
        return gold.speeches
    return [
        replace(speech, links=tuple(replace(link, system=MODEL_LABELLED) for link in speech.links))
        for speech in gold.speeches
    ]


def _file(system: str, speeches: list[LinkedSpeech]) -> ReleaseFile:
    out = io.BytesIO()
    write_jsonl(speeches, out)
    return ReleaseFile(system=system, content=out.getvalue())


def _sha256(content: bytes | memoryview) -> str:
    return hashlib.sha256(content).hexdigest()
