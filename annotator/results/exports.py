"""A release as files: in a folder, or in one download."""

import io
import tempfile
import zipfile
from pathlib import Path

from django.template.loader import render_to_string
from django.utils.text import slugify

from annotator.results.models import Release
from annotator.results.releases import MODEL_LABELLED, checksum_list
from linkers.errors import BadFile


def describe(release: Release) -> str:
    return render_to_string("results/release.txt", {"release": release}).strip()


def download_name(release: Release) -> str:
    return slugify(f"{release.project.name[:80]} release {release.number} {MODEL_LABELLED * release.model_labelled}")


def export_zip(release: Release) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in _contents(release).items():
            archive.writestr(f"{download_name(release)}/{path}", content)
    return out.getvalue()


def export_folder(release: Release, folder: Path) -> list[Path]:
    """The files written. Nothing is overwritten, and a full disk leaves no part of a release behind."""
    if folder.exists() and any(folder.iterdir()):
        raise BadFile(folder, "this folder is not empty; name a new or empty one")
    contents = _contents(release)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as draft:
        for path, content in contents.items():
            Path(draft, path).parent.mkdir(exist_ok=True)
            Path(draft, path).write_bytes(content)
        for entry in list(Path(draft).iterdir()):
            entry.rename(folder / entry.name)
    return [folder / path for path in contents]


def _contents(release: Release) -> dict[str, bytes]:
    files = list(release.files.all())
    readme = render_to_string("results/readme.txt", {"description": describe(release)})
    return {
        **{file.path: bytes(file.content) for file in files},
        "SHA256SUMS": checksum_list(files).encode(),
        "README.txt": readme.encode(),
    }
