from typing import Any

from django.apps import AppConfig


class ResultsConfig(AppConfig):
    name = "annotator.results"

    def ready(self) -> None:
        from annotator.corpus.queries import accuracy

        accuracy.connect(_accuracy)


def _accuracy(**question: Any) -> object:
    from annotator.results.applying import accuracy_of  # with numpy, which most commands can do without

    return accuracy_of(**question)
