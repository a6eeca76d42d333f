"""Everything that a release is made from."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from annotator.corpus.debates import as_speaker
from annotator.corpus.models import Run, Speech
from annotator.corpus.runs import run_links
from annotator.rounds.access import visible_answers
from annotator.rounds.catalogue import open_catalogue
from annotator.rounds.merging import count_unsettled, entries_by_scene
from annotator.rounds.models import Project, SampleScene
from benchmark.consensus import Entry
from linkers.debate import House
from linkers.identity import Identity
from linkers.links import Link, LinkedSpeech


@dataclass(frozen=True)
class Gold:
    speeches: list[LinkedSpeech]  # every speech of the settled scenes
    runs: dict[str, list[LinkedSpeech]]  # the finished runs, on the same speeches
    left_out: list[str]  # the other scenes, each with its cause
    failed_systems: list[str]
    model_labelled: bool


def collect_gold(project: Project) -> Gold:
    scenes = list(project.scenes.select_related("scene__debate"))
    entries = entries_by_scene(project.pk, scenes)
    causes = {scene: _why_unsettled(entries.get(scene.pk)) for scene in scenes}
    settled = [scene for scene in scenes if not causes[scene]]
    speeches = _speeches(settled)

    links: dict[int, list[Link]] = defaultdict(list)
    for entry in (entry for scene in settled for entry in entries[scene.pk]):
        if link := entry.as_link():
            links[entry.place.speech].append(link)
    runs = list(project.runs.order_by("pk"))
    linked = {run.system: run_links(run, list(speeches)) for run in runs if run.status == Run.Status.FINISHED}

    everything = [link for by_speech in (links, *linked.values()) for found in by_speech.values() for link in found]
    identity = open_catalogue(project).identity_of(
        e for link in everything for e in (link.entity, *link.alternatives) if e
    )
    return Gold(
        speeches=_with_links(speeches, links, identity),
        runs={system: _with_links(speeches, by_speech, identity) for system, by_speech in linked.items()},
        left_out=[f"Scene {s.number} ({s.scene.debate.title}): {cause}" for s, cause in causes.items() if cause],
        failed_systems=[run.system for run in runs if run.status != Run.Status.FINISHED],
        model_labelled=visible_answers(project.pk, None).filter(scene__in=settled, author__is_model=True).exists(),
    )


def _why_unsettled(entries: Sequence[Entry] | None) -> str:
    if entries is None:
        return "its independent round is still open"
    unsettled = count_unsettled(entries)
    return f"{unsettled} of its phrases {'is' if unsettled == 1 else 'are'} not settled" if unsettled else ""


def _speeches(scenes: Iterable[SampleScene]) -> dict[int, LinkedSpeech]:
    by_id = {scene.scene_id: scene for scene in scenes}
    rows = Speech.objects.filter(scene__in=by_id).select_related("speaker")
    speeches = {}
    for row in sorted(rows, key=lambda row: (by_id[row.scene_id].number, row.position)):
        sampled = by_id[row.scene_id]
        debate = sampled.scene.debate
        speeches[row.pk] = LinkedSpeech(
            id=row.key,
            text=row.text,
            debate=debate.key,
            scene=sampled.scene.key,
            date=debate.date,
            house=House(debate.house),
            language=debate.language,
            speaker=as_speaker(row.speaker),
            department=sampled.department,
        )
    return speeches


def _with_links(
    speeches: Mapping[int, LinkedSpeech], links: Mapping[int, Sequence[Link]], identity: Identity
) -> list[LinkedSpeech]:
    """Each entity gets all its URIs and its type, so that the release needs nothing else to be scored."""

    def complete(link: Link) -> Link:
        if not link.entity:
            return link
        entity, *alternatives = identity.distinct([link.entity, *link.alternatives])
        return replace(link, entity=entity, alternatives=tuple(alternatives))

    return [replace(speech, links=tuple(map(complete, links.get(pk, ())))) for pk, speech in speeches.items()]
