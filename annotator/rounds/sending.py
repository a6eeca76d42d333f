"""What language models would be sent before a run, and what a run's record keeps of them."""

from collections.abc import Iterable
from typing import Any

from annotator.corpus.debates import corpus_debates
from annotator.corpus.models import Run, Scene
from annotator.corpus.sampled_runs import usage_of
from annotator.corpus.systems import SystemChoice
from annotator.rounds.models import Project
from benchmark.releases.contents import ReleasedLanguageModel
from benchmark.sampling import SceneOutline


def describe_sending(systems: Iterable[SystemChoice], text: Project | Iterable[SceneOutline] | None) -> str:
    """For a project's sample, for some scenes, or for the whole corpus. Empty if no system is a language model."""
    if not (models := [settings for system in systems if (settings := system.language_model)]):
        return ""
    if text is None:
        lengths = list(Scene.objects.filter(debate__in=corpus_debates()).values_list("words", flat=True))
    else:
        lengths = [scene.words for scene in (text.scenes.all() if isinstance(text, Project) else text)]
    return " ".join(settings.describe_sending(lengths) for settings in models)


def settings_of(run: Run) -> dict[str, Any]:
    """The fields of a `ReleasedSystem` that say how its language models and plug-ins were set."""
    systems = [SystemChoice(**fields) for fields in run.definition]
    return {
        "language_models": [
            ReleasedLanguageModel(model=it.model, prompt=it.instructions, words=it.words, max_tokens=it.max_tokens)
            for system in systems
            if (it := system.language_model)
        ],
        "usage": usage_of(run),
        "settings": [system.argument for system in systems if system.is_plug_in],
    }
