"""What the apps above know about the corpus, for pages that may not import them. Each app answers by a receiver."""

from dataclasses import dataclass

from django.dispatch import Signal

from annotator.corpus.models import Run
from annotator.site.models import User

blindness = Signal()  # sent with `user` and `run`; a receiver returns a project's name, or None
accuracy = Signal()  # sent with `user` and `run`; a receiver returns an `Accuracy`, or None


@dataclass(frozen=True)
class Accuracy:
    precision: float | None
    recall: float | None
    source: str  # "release 2 of Tweede Kamer", and whether it is model-labelled
    url: str


def blinding_project(user: User, run: Run) -> str:
    """The name of a project that this person still annotates, if the run has links on its sample."""
    return next((str(name) for _, name in blindness.send(None, user=user, run=run) if name), "")


def measured_accuracy(user: User, run: Run) -> Accuracy | None:
    """The scores of the run's system in the latest release that has them, and that this person may see."""
    answers: list[tuple[object, object]] = list(accuracy.send(None, user=user, run=run))
    return next((found for _, found in answers if isinstance(found, Accuracy)), None)
