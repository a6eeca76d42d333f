"""Keeps uploaded files on disk until the worker has read them."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from django.core.files.uploadedfile import UploadedFile

from annotator.corpus.models import Load
from annotator.site.home import UPLOADS


def save_uploads(uploads: Iterable["UploadedFile[bytes]"]) -> Path:
    """A new folder with the files side by side, so that a sitting finds its companions."""
    UPLOADS.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(dir=UPLOADS))
    namesakes: Counter[str] = Counter()
    try:
        for upload in uploads:
            name = Path(upload.name or "").name.lstrip(".") or "upload"  # a hidden file would go unread
            namesakes[name.lower()] += 1
            copy = namesakes[name.lower()]
            path = folder / name if copy == 1 else folder / f"copy {copy}" / name
            path.parent.mkdir(exist_ok=True)
            with path.open("xb") as file:
                file.writelines(upload.chunks())
    except OSError:
        shutil.rmtree(folder)
        raise
    return folder


def remove_uploads(load: Load) -> None:
    if load.upload_folder:
        shutil.rmtree(load.upload_folder, ignore_errors=True)
