"""How a release differs from the one before it."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from benchmark.releases.contents import ReleaseContents, scene_of
from linkers.identity import Identity, spelling_keys
from linkers.links import Link, LinkedSpeech
from linkers.wording import counted

RETYPED = "given another type"
# The lines that version 0.1.0 also wrote when only an entity's type had changed.
DOUBTFUL = re.compile(r"The run .+ changed in [\d,]+ links?|[\d,]+ independent answers? of .+ changed")


@dataclass(frozen=True)
class PhraseChange:
    speech: LinkedSpeech
    start: int
    end: int
    before: Link | None
    after: Link | None
    kind: str  # "added", "removed", "answered differently" or RETYPED


def identity_of(speeches: Iterable[LinkedSpeech]) -> Identity:
    return Identity(entity for speech in speeches for link in speech.links for entity in link.entities)


def answer_of(link: Link, identity: Identity) -> Hashable:
    """Equal for links with the same verdict and entities. Types are left out: the team sets them, not an annotator."""
    return link.verdict, identity.keys(link.entities)


def phrase_changes(before: Sequence[LinkedSpeech], after: Sequence[LinkedSpeech]) -> list[PhraseChange]:
    """The phrases that differ, in the speeches that both have. Another URI of the same entity is no change."""
    identity = identity_of((*before, *after))

    def types(link: Link) -> dict[str, str]:
        return {identity.key(entity.uri): entity.type for entity in link.entities}

    def kind(old: Link | None, new: Link | None) -> str:
        if not old or not new:
            return "added" if new else "removed"
        if answer_of(old, identity) != answer_of(new, identity):
            return "answered differently"
        return RETYPED if types(old) != types(new) else ""

    changes = []
    earlier = {speech.id: speech for speech in before}
    for speech in (speech for speech in after if speech.id in earlier):
        old, new = ({(link.start, link.end): link for link in one.links} for one in (earlier[speech.id], speech))
        for span in sorted(old.keys() | new.keys()):
            if what := kind(old.get(span), new.get(span)):
                changes.append(PhraseChange(speech, *span, old.get(span), new.get(span), what))
    return changes


def summarise_changes(before: ReleaseContents, after: ReleaseContents) -> list[str]:
    """One line for each kind of change."""
    return [*_gold_changes(before.gold, after.gold), *_run_changes(before, after), *_other_changes(before, after)]


def without_doubtful_changes(lines: Sequence[str]) -> list[str]:
    """Correct a summary by version 0.1.0 when the previous release is not available for a recount."""
    sure = [line for line in lines if not DOUBTFUL.fullmatch(line)]
    if len(sure) == len(lines) or not any(line.endswith(RETYPED) for line in lines):
        return list(lines)
    return [*sure, "Runs or independent answers differ, perhaps only in the types of their entities"]


def _gold_changes(before: Sequence[LinkedSpeech], after: Sequence[LinkedSpeech]) -> Iterator[str]:
    for one, other, what in ((after, before, "added"), (before, after, "removed")):
        if scenes := set(map(scene_of, one)) - set(map(scene_of, other)):
            phrases = sum(len(speech.links) for speech in one if scene_of(speech) in scenes)
            yield f"{counted(len(scenes), 'scene')} {what}, with {counted(phrases, 'phrase')}"
    for what, number in Counter(change.kind for change in phrase_changes(before, after)).items():
        yield f"{counted(number, 'phrase')} {what}"
    names = {(speech.id, link.start, link.end): link.name_span for speech in before for link in speech.links}
    places = (((speech.id, link.start, link.end), link.name_span) for speech in after for link in speech.links)
    if gained := sum(bool(name) and names.get(place, name) is None for place, name in places):
        yield f"{counted(gained, 'phrase')} on which the bare name is now right too"
    identity = identity_of((*before, *after))
    was, now = (_identifiers(speeches, identity) for speeches in (before, after))
    if changed := sum(was[key] != now[key] for key in was.keys() & now.keys()):
        yield f"{counted(changed, 'entity', 'entities')} with identifiers added, taken away or ruled out"


def _identifiers(gold: Sequence[LinkedSpeech], identity: Identity) -> dict[str, set[tuple[str, bool]]]:
    """By entity: its URIs, each with True, and those that were ruled out, with False."""
    found: dict[str, set[tuple[str, bool]]] = defaultdict(set)
    for link in (link for speech in gold for link in speech.links):
        for entity in link.entities:
            found[identity.key(entity.uri)] |= {(key, True) for key in spelling_keys(entity)}
        if link.entity and not link.alternatives:
            found[identity.key(link.entity.uri)] |= {(uri, False) for uri in link.different_from or ()}
    return found


def _run_changes(before: ReleaseContents, after: ReleaseContents) -> Iterator[str]:
    for system, run in after.runs.items():
        if system not in before.runs:
            yield f"The run {system} added"
        elif changed := _answers_changed(before.runs[system], run):
            yield f"The run {system} changed in {counted(changed, 'link')}"
        was, now = before.provenance.systems.get(system), after.provenance.systems.get(system)
        if was and now and now.pooled and not was.pooled:
            yield f"The links of {system} put to the annotators"
    yield from (f"The run {system} removed" for system in before.runs if system not in after.runs)


def _other_changes(before: ReleaseContents, after: ReleaseContents) -> Iterator[str]:
    if before.guidelines != after.guidelines:
        yield "The guidelines revised"
    for pseudonym, answers in after.independent.items():
        if changed := _answers_changed(before.independent.get(pseudonym, ()), answers):
            yield f"{counted(changed, 'independent answer')} of {pseudonym} changed"
    if before.provenance.left_out != after.provenance.left_out:
        was, now = len(before.provenance.left_out), len(after.provenance.left_out)
        yield f"{counted(now, 'scene')} left out, " + (f"against {was:,} before" if now != was else "not as before")


def _answers_changed(before: Sequence[LinkedSpeech], after: Sequence[LinkedSpeech]) -> int:
    return sum(change.kind != RETYPED for change in phrase_changes(before, after))
