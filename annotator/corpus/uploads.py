"""Keeps uploaded files on disk until the worker has read them."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.template.defaultfilters import filesizeformat

from annotator.site.home import UPLOADS
from linkers.errors import BadFile, UserError
from linkers.file_system import storable_name
from linkers.readers.files.text import decode
from linkers.readers.files.workbooks import is_workbook

Uploads = Sequence["UploadedFile[bytes]"]


def save_uploads(uploads: Uploads, prefix: str | None = None) -> Path:
    """A new folder with the files side by side, because a reader may need a neighbouring file."""
    if sum(upload.size or 0 for upload in uploads) > settings.MAX_UPLOAD_BYTES:
        limit = filesizeformat(settings.MAX_UPLOAD_BYTES)
        raise UserError(f"One upload holds at most {limit}. Name a folder on the server instead.")
    UPLOADS.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=UPLOADS))
    times_named: Counter[str] = Counter()
    try:
        for upload in uploads:
            name = Path(storable_name(upload.name or "")).name.lstrip(".") or "upload"  # a hidden file would go unread
            times_named[name.lower()] += 1
            copy = times_named[name.lower()]
            path = folder / name if copy == 1 else folder / f"copy {copy}" / name
            path.parent.mkdir(exist_ok=True)
            with path.open("xb") as file:
                file.writelines(upload.chunks())
    except OSError as error:
        shutil.rmtree(folder)
        raise UserError(f"The upload could not be kept: {error.strerror}.") from error
    return folder


def as_unicode(table: Path) -> bytes:
    """A table as it is kept for the worker, which reads it without knowing the code page that the user gave."""
    content = table.read_bytes()
    return content if is_workbook(content) else decode(content, table).encode()


@contextmanager
def saved_uploads(uploads: Uploads) -> Iterator[Path]:
    """Like `save_uploads`, but an error deletes the folder, and names a bad file without the server's path."""
    folder = save_uploads(uploads)
    try:
        yield folder
    except Exception as error:
        shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, BadFile):
            error.file = Path(error.file).name
        raise
