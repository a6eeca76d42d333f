"""What language models would be sent before a run, and what a run's record keeps of them."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from annotator.corpus.debates import corpus_debates
from annotator.corpus.models import Run, Scene
from annotator.corpus.sampled_runs import scene_words, unsent_speeches, usage_of
from annotator.corpus.systems import SystemChoice, available_systems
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


def describe_resuming(run: Run) -> str:
    """What its language models have not been sent yet. Empty if there is nothing."""
    if not (models := [settings for fields in run.definition if (settings := SystemChoice(**fields).language_model)]):
        return ""
    unsent = unsent_speeches(run)
    keys = None if unsent is None else frozenset(chain.from_iterable(unsent.values()))
    lengths = scene_words(run.steps.filter(is_linked=False), keys)
    return " ".join(settings.describe_sending(lengths) for settings in models if lengths)


def describe_linking_again(run: Run) -> str:
    """For a corpus run: the debates that it lacks, or all of them if a system has changed, which makes a new run."""
    if not any(SystemChoice(**fields).language_model for fields in run.definition):
        return ""
    versions = {fields["name"]: fields["version"] for fields in run.definition}
    systems, debates = [each for each in available_systems() if each.name in versions], corpus_debates()
    if all(each.version == versions[each.name] for each in systems):
        debates = debates.exclude(pk__in=run.steps.filter(is_linked=True).values("debate"))
    lengths = list(Scene.objects.filter(debate__in=debates).values_list("words", flat=True))
    return " ".join(
        each.language_model.describe_sending(lengths) for each in systems if each.language_model and lengths
    )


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
