"""Saves the demo's model-labelled mentions as one seat's answers, with the same checks as a browser's answers."""

import csv
import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from django.db import transaction

from annotator.rounds.models import SampleScene, Seat
from annotator.rounds.saving import SubmittedAnswer, save_answers, submit_scene
from benchmark.annotation.answers import PhraseSpan
from linkers.links import Verdict


@dataclass(frozen=True)
class LabelledMention:
    start: int
    end: int
    uris: list[str]


@transaction.atomic
def answer_from_labels(seat: Seat, file: Path) -> None:
    if not seat.user or seat.answers.exists():
        return
    labels: dict[str, list[LabelledMention]] = defaultdict(list)
    with file.open(encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
            labels[row["speech"]].append(LabelledMention(int(row["start"]), int(row["end"]), row["uri"].split()))
    for scene in seat.project.scenes.all():
        pooled = [PhraseSpan(*place) for place in scene.phrases.values_list("speech", "start", "end")]
        answers = [
            given
            for speech, key in scene.speeches.values_list("pk", "key")
            for given in _answers(scene, speech, [place for place in pooled if place.speech == speech], labels[key])
        ]
        save_answers(scene, seat, seat.user, answers)
        submit_scene(scene, seat)


def _answers(
    scene: SampleScene, speech: int, phrases: Iterable[PhraseSpan], labels: Sequence[LabelledMention]
) -> Iterator[SubmittedAnswer]:
    """As an annotator would: answer a phrase that holds one mention, split one that holds more, add what is left."""

    def given(place: PhraseSpan, verdict: Verdict, **rest: object) -> SubmittedAnswer:
        fields = {"key": secrets.token_hex(16), "verdict": verdict, "revision": scene.revision, **place._asdict()}
        return SubmittedAnswer.model_validate(fields | rest)

    def labelled(place: PhraseSpan, label: LabelledMention) -> SubmittedAnswer:
        return given(place, Verdict.LINK if label.uris else Verdict.NIL, uris=label.uris)

    left = {PhraseSpan(speech, label.start, label.end): label for label in labels}
    for phrase in phrases:
        inside = {
            PhraseSpan(speech, max(place.start, phrase.start), min(place.end, phrase.end)): left.pop(place)
            for place in sorted(filter(phrase.overlaps, left))
        }
        if len(inside) == 1:
            yield labelled(phrase, *inside.values())
        else:
            yield given(phrase, Verdict.NOT_A_MENTION, parts=[(part.start, part.end) for part in inside])
            yield from map(labelled, inside, inside.values())
    yield from map(labelled, left, left.values())
