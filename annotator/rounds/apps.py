from django.apps import AppConfig


class RoundsConfig(AppConfig):
    name = "annotator.rounds"

    def ready(self) -> None:
        from annotator.corpus.queries import blindness
        from annotator.rounds.access import project_that_blinds

        blindness.connect(project_that_blinds)
