"""How a release differs from the one before it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from benchmark.releases.contents import Contents, counted, scene_of
from linkers.identity import Identity
from linkers.links import Link, LinkedSpeech


@dataclass(frozen=True)
class PhraseChange:
    speech: LinkedSpeech
    start: int
    end: int
    before: Link | None
    after: Link | None
    kind: str  # what happened to it, as the end of a sentence


def phrase_changes(before: Sequence[LinkedSpeech], after: Sequence[LinkedSpeech]) -> list[PhraseChange]:
    """In the speeches that both have. Another URI of the same entity is no change."""
    links = (link for speech in (*before, *after) for link in speech.links)
    identity = Identity(entity for link in links for entity in (link.entity, *link.alternatives) if entity)

    def answer(link: Link) -> object:
        return link.verdict, identity.keys(filter(None, (link.entity, *link.alternatives)))

    def kind(old: Link | None, new: Link | None) -> str:
        if not old or not new:
            return "added" if new else "removed"
        if answer(old) != answer(new):
            return "answered differently"
        return "given another type" if old.entity and new.entity and old.entity.type != new.entity.type else ""

    changes = []
    for earlier, speech in _pairs(before, after):
        old, new = ({(link.start, link.end): link for link in one.links} for one in (earlier, speech))
        for span in sorted(old.keys() | new.keys()):
            if what := kind(old.get(span), new.get(span)):
                changes.append(PhraseChange(speech, *span, old.get(span), new.get(span), what))
    return changes


def summarise_changes(before: Contents, after: Contents) -> list[str]:
    """One line for each kind of change."""
    return [*_gold_changes(before.gold, after.gold), *_run_changes(before, after), *_other_changes(before, after)]


def _gold_changes(before: Sequence[LinkedSpeech], after: Sequence[LinkedSpeech]) -> Iterator[str]:
    for one, other, what in ((after, before, "added"), (before, after, "removed")):
        if scenes := set(map(scene_of, one)) - set(map(scene_of, other)):
            phrases = sum(len(speech.links) for speech in one if scene_of(speech) in scenes)
            yield f"{counted(len(scenes), 'scene')} {what}, with {counted(phrases, 'phrase')}"
    for what, number in Counter(change.kind for change in phrase_changes(before, after)).items():
        yield f"{counted(number, 'phrase')} {what}"


def _run_changes(before: Contents, after: Contents) -> Iterator[str]:
    for system, run in after.runs.items():
        if system not in before.runs:
            yield f"The run {system} added"
        elif changed := phrase_changes(before.runs[system], run):
            yield f"The run {system} changed in {counted(len(changed), 'link')}"
        was, now = before.provenance.systems.get(system), after.provenance.systems.get(system)
        if was and now and now.pooled and not was.pooled:
            yield f"The links of {system} put to the annotators"
    yield from (f"The run {system} removed" for system in before.runs if system not in after.runs)


def _other_changes(before: Contents, after: Contents) -> Iterator[str]:
    if before.guidelines != after.guidelines:
        yield "The guidelines revised"
    for pseudonym, answers in after.independent.items():
        if changed := phrase_changes(before.independent.get(pseudonym, ()), answers):
            yield f"{counted(len(changed), 'independent answer')} of {pseudonym} changed"
    if before.provenance.left_out != after.provenance.left_out:
        was, now = len(before.provenance.left_out), len(after.provenance.left_out)
        yield f"{counted(now, 'scene')} left out, " + (f"against {was:,} before" if now != was else "not as before")


def _pairs(before: Iterable[LinkedSpeech], after: Iterable[LinkedSpeech]) -> list[tuple[LinkedSpeech, LinkedSpeech]]:
    earlier = {speech.id: speech for speech in before}
    return [(earlier[speech.id], speech) for speech in after if speech.id in earlier]
