"""What the worker does for the corpus page."""

import shutil

from django_tasks import task

from annotator.corpus.loading import perform_load
from annotator.corpus.models import Load


@task()
def load_files(load_id: int, upload_folder: str = "") -> None:
    perform_load(Load.objects.get(pk=load_id))
    if upload_folder:
        shutil.rmtree(upload_folder, ignore_errors=True)
