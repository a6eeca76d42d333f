"""The speeches that a project's run is for, and what its language models used on them.

Other linkers read whole debates. A language model is paid by the word, so it gets only the sampled scenes.
This app may not import projects, so it follows relations.
"""

from collections import Counter
from collections.abc import Iterable

from django.db.models import Q, QuerySet

from annotator.corpus.models import Definition, Run, RunDebate, Scene, Speech
from linkers.debate import count_words


def sampled_speeches(run: Run) -> QuerySet[Speech] | None:
    """None for a run that is no project's."""
    projects = (Q(samples__project__runs=run), Q(samples__project__refreshes__runs=run))
    found = (Speech.objects.filter(its, samples__is_dropped=False) for its in projects)
    return next((speeches for speeches in found if speeches.exists()), None)


def unsent_speeches(run: Run) -> dict[int, set[str]] | None:
    """By debate, the keys of the sampled speeches that the run has not linked. None if it has no sample."""
    if (sampled := sampled_speeches(run)) is None:
        return None
    sent = {debate: set(keys or ()) for debate, keys in run.steps.values_list("debate", "speeches")}
    unsent: dict[int, set[str]] = {}
    for debate, key in sampled.values_list("debate", "key"):
        if key not in sent.get(debate, ()):
            unsent.setdefault(debate, set()).add(key)
    return unsent


def reopen_for_new_scenes(run: Run) -> None:
    """Take a debate up again if only some of it was linked, and the sample has gained more of it.

    An output has nothing more to link, but runs again to say which speeches it now lacks.
    """
    stored, partly_linked = Run.objects.filter(pk=run.pk), run.steps.filter(is_linked=True, speeches__isnull=False)
    outgrown = (unsent_speeches(run) or {}) if partly_linked.exists() else {}
    if reopened := partly_linked.filter(debate__in=outgrown).update(is_linked=False):
        stored.update(done=run.steps.filter(is_linked=True).count())
    if reopened or any(system.get("kind") == Definition.Kind.OUTPUT for system in run.definition):
        stored.filter(status=Run.Status.FINISHED).update(status=Run.Status.WAITING)


def scene_words(steps: Iterable[RunDebate], keys: frozenset[str] | None) -> list[int]:
    """The length of each scene of these steps, or of as much of it as has one of these keys."""
    debates = [step.debate_id for step in steps]
    if keys is None:
        wanted = set(debates)
        return [words for debate, words in Scene.objects.values_list("debate", "words") if debate in wanted]
    lengths: Counter[int] = Counter()
    for scene, key, text in Speech.objects.filter(debate__in=debates).values_list("scene", "key", "text"):
        if key in keys:
            lengths[scene] += count_words(text)
    return list(lengths.values())


def usage_of(run: Run) -> dict[str, int]:
    """The counts of its language models, over all its debates. Empty if it has none."""
    total: Counter[str] = Counter()
    for usage in run.steps.filter(usage__isnull=False).values_list("usage", flat=True):
        total.update(usage)
    return dict(sorted(total.items()))
