"""A release as files: in a folder, or in one download."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from django.template.loader import render_to_string
from django.utils.text import slugify

from annotator.results.models import Release
from annotator.results.releases import files_of, open_release
from benchmark.formats.pooled import LABEL_STUDIO_CONFIG, Layer
from benchmark.formats.writing import FORMATS, Format, write_links
from benchmark.releases.archive import FORMAT, Edition
from benchmark.releases.contents import MODEL_LABELLED
from benchmark.releases.files import Files, checksum_list, corrected_card
from benchmark.releases.paths import CORRECTED_CARD, EDITION, README, SUMS, run_path
from linkers.errors import BadFile


def describe(release: Release) -> str:
    return render_to_string("results/release.txt", {"release": release}).strip()


def download_name(release: Release) -> str:
    return slugify(f"{release.project.name[:80]} release {release.number} {MODEL_LABELLED * release.model_labelled}")


def whole_release(release: Release) -> Files:
    """Everything, as another Tellers imports it."""
    files = files_of(release)
    edition = Edition(
        name=release.project.name,
        number=release.number,
        created=release.created,
        checksum=release.checksum,
        changes=release.changes,
        format=FORMAT,
    )
    card = corrected_card(files)
    readme = render_to_string("results/readme.txt", {"description": describe(release), "is_corrected": bool(card)})
    return {
        **files,
        **({CORRECTED_CARD: card} if card else {}),
        SUMS: checksum_list(files),
        EDITION: edition.model_dump_json(indent=2).encode(),
        README: readme.encode(),
    }


def in_format(release: Release, format: Format) -> tuple[Files, dict[str, str]]:
    """The gold and the runs, and by path what each file could not hold."""
    files, losses = {}, {}
    for path, layers in _layers_by_path(release, format):
        files[path], losses[path] = write_links(layers, format)
    if format is FORMATS["label-studio"]:
        files["labelling-config.xml"] = LABEL_STUDIO_CONFIG.encode()
    context = {"description": describe(release), "format": format, "losses": losses}
    return {**files, README: render_to_string("results/format_readme.txt", context).encode()}, losses


def write_folder(files: Files, folder: Path) -> list[Path]:
    """The files written. Nothing is overwritten, and a full disk leaves no part of a release behind."""
    if folder.exists() and any(folder.iterdir()):
        raise BadFile(folder, "this folder is not empty; name a new or empty one")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as draft:
        for path, content in files.items():
            Path(draft, path).parent.mkdir(exist_ok=True)
            Path(draft, path).write_bytes(content)
        for entry in list(Path(draft).iterdir()):
            entry.rename(folder / entry.name)
    return [folder / path for path in files]


def _layers_by_path(release: Release, format: Format) -> Iterator[tuple[str, list[Layer]]]:
    opened = open_release(release)
    gold = Layer(MODEL_LABELLED if release.model_labelled else "gold", opened.gold, is_gold=True)
    runs = [Layer(*run) for run in opened.runs.items()]
    if format.is_pooled:
        yield f"sample{format.suffix}", [gold, *runs]
    else:
        yield f"gold{format.suffix}", [gold]
        yield from ((run_path(run.name, format.suffix), [run]) for run in runs)
