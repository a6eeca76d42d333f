"""Loading in the background."""

import datetime
from collections.abc import Sequence
from pathlib import Path

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django_tasks import task

from annotator.corpus.jobs import record
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import Load
from annotator.corpus.questions import open_questions
from annotator.corpus.uploads import remove_uploads, save_uploads


def start_load(
    uploads: Sequence["UploadedFile[bytes]"], path: Path | None, date: datetime.date | None, language: str
) -> Load:
    """Leave uploads, a path on the server or both to the worker."""
    names = [upload.name or "" for upload in uploads]
    if len(names) > 3:
        names = [f"{names[0]} and {len(names) - 1} more"]
    folder = save_uploads(uploads) if uploads else None
    if path:
        names.append(str(path))
    with transaction.atomic():
        load = create_load(list(filter(None, [folder, path])), ", ".join(names), date=date, language=language)
        record(load, upload_folder=str(folder or ""))
        load_files.enqueue(load.pk)
    return load


@task()
def load_files(load_id: int) -> None:
    load = Load.objects.get(pk=load_id)
    perform_load(load)
    if not open_questions(load).exists():
        remove_uploads(load)
