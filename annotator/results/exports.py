"""Exports a release as files: all of it, or its gold and runs in another tool's format."""

from pathlib import Path
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.text import slugify

from annotator.results.models import Release
from annotator.results.releases import files_of, open_release
from benchmark.formats.losses import NAMES
from benchmark.formats.pooled import LABEL_STUDIO_CONFIG, Layer
from benchmark.formats.writing import FORMATS, on_bare_names, write_links
from benchmark.releases.archive import FORMAT, ReleaseInfo
from benchmark.releases.citation import citation_files
from benchmark.releases.contents import MODEL_LABELLED
from benchmark.releases.file_names import CORRECTED_CARD, HUB_README, README, RELEASE_INFO, SUMS, run_path
from benchmark.releases.files import Files, checksum_list, corrected_card
from linkers.errors import BadFile, UserError
from linkers.scratch import scratch_folder

_DRAFT = ".export-"


class Export(NamedTuple):
    name: str  # for the download
    files: Files
    losses: dict[str, str]  # by path: what the format could not hold


def export_release(release: Release, format_name: str | None = None) -> Export:
    """The gold and the runs in one of `FORMATS`, or without a format the whole release."""
    if format_name is None:
        return Export(download_name(release), whole_release(release), {})
    if not (format := FORMATS.get(format_name)):
        raise UserError(f"There is no format {format_name!r}. Choose from: {', '.join(FORMATS)}.")
    opened = open_release(release)
    gold = Layer(MODEL_LABELLED if release.model_labelled else "gold", opened.gold, is_gold=True)
    runs = [Layer(*run) for run in opened.runs.items()]
    if format.is_pooled:
        layers = {f"sample{format.suffix}": [gold, *runs]}
    else:
        layers = {f"gold{format.suffix}": [gold]} | {run_path(run.name, format.suffix): [run] for run in runs}
    has_names = any(link.name_span for speech in gold.speeches for link in speech.links)
    with_names = f"{'sample' if format.is_pooled else 'gold'}-bare-names{format.suffix}"
    if has_names and NAMES in format.losses:
        layers[with_names] = [on_bare_names(gold), *(runs if format.is_pooled else [])]
    files, losses = {}, {}
    for path in layers:
        files[path], losses[path] = write_links(layers[path], format)
    if format_name == "label-studio":
        files["labelling-config.xml"] = LABEL_STUDIO_CONFIG.encode()
    context = {"description": describe(release), "format": format, "losses": losses}
    context["with_names"] = with_names in files and with_names
    files[README] = render_to_string("results/format_readme.txt", context).encode()
    return Export(f"{download_name(release)}-{format_name}", files, losses)


def describe(release: Release) -> str:
    return render_to_string("results/release.txt", {"release": release}).strip()


def download_name(release: Release) -> str:
    return slugify(f"{release.project.name[:80]} release {release.number} {MODEL_LABELLED * release.model_labelled}")


def whole_release(release: Release) -> Files:
    """Everything, as another Tellers imports it."""
    files = files_of(release)
    card, citations = corrected_card(files), citations_of(release)
    holds = {"is_corrected": bool(card), "has_data": HUB_README in files, "has_citation": bool(citations)}
    holds["is_split"] = bool(release.provenance.splits)
    readme = render_to_string("results/readme.txt", {"description": describe(release), **holds})
    return {
        **files,
        **citations,
        **({CORRECTED_CARD: card} if card else {}),
        SUMS: checksum_list(files),
        RELEASE_INFO: _info(release).model_dump_json(indent=2).encode(),
        README: readme.encode(),
    }


def citations_of(release: Release) -> dict[str, bytes]:
    """They name the release's number, date and checksum, so the checksum cannot cover them."""
    return citation_files(release.provenance.publication, _info(release))


def _info(release: Release) -> ReleaseInfo:
    return ReleaseInfo(
        name=release.project.name,
        number=release.number,
        created=release.created,
        checksum=release.checksum,
        changes=release.changes,
        format=FORMAT,
    )


def write_folder(files: Files, folder: Path) -> list[Path]:
    """Returns the paths written. Nothing is overwritten, and a full disk leaves no part of a release behind."""
    folder.mkdir(parents=True, exist_ok=True)
    there = {entry.name for entry in folder.iterdir()} - {".DS_Store"}  # the Finder's note on a folder
    drafts = {name for name in there if name.startswith(_DRAFT)}  # of an export that was killed
    if there - drafts and not (drafts and all(_holds(folder, name, files) for name in there - drafts)):
        raise BadFile(folder, "this folder is not empty; name a new or empty one")
    with scratch_folder(folder, _DRAFT) as draft:
        for path, content in files.items():
            Path(draft, path).parent.mkdir(exist_ok=True)
            if Path(draft, path).exists():
                raise BadFile(folder, f"this disk ignores case, so {path} would overwrite another file of the release")
            Path(draft, path).write_bytes(content)
        for name in sorted({Path(path).parts[0] for path in files} - there):
            (draft / name).rename(folder / name)
    return [folder / path for path in files]


def _holds(folder: Path, name: str, files: Files) -> bool:
    """Whether this entry of the folder is one that the export would write, byte for byte."""
    own = {folder / path: content for path, content in files.items() if Path(path).parts[0] == name}
    return bool(own) and all(path.is_file() and path.read_bytes() == content for path, content in own.items())
