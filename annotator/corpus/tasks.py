"""What the worker does for the corpus page."""

from django_tasks import task

from annotator.corpus.loading import perform_load
from annotator.corpus.models import Load
from annotator.corpus.questions import open_questions
from annotator.corpus.uploads import remove_uploads


@task()
def load_files(load_id: int) -> None:
    load = Load.objects.get(pk=load_id)
    perform_load(load)
    if not open_questions(load).exists():
        remove_uploads(load)
