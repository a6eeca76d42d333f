"""Saves the demo's model-labelled mentions as one seat's answers, with the same checks as a browser's answers."""

import csv
import secrets
from collections.abc import Iterator
from pathlib import Path

from django.db import transaction

from annotator.rounds.conversions import pooled_by_scene
from annotator.rounds.corrections import NewCorrection, carry_out, plan_corrections
from annotator.rounds.entity_types import GoldTypes
from annotator.rounds.identity_questions import open_questions
from annotator.rounds.models import Project, SampleScene, Seat
from annotator.rounds.saving import SubmittedAnswer, save_answers, submit_scene
from annotator.site.models import User
from benchmark.annotation.answers import PhraseSpan
from benchmark.annotation.corrections import CorrectionKind
from benchmark.identity_questions import public_ids
from linkers.links import Verdict


@transaction.atomic
def answer_from_labels(seat: Seat, file: Path) -> None:
    if not seat.user or seat.answers.exists():
        return
    with file.open(encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    for scene in seat.project.scenes.all():
        speeches = dict(scene.speeches.values_list("key", "pk"))
        labels = {
            PhraseSpan(speeches[row["speech"]], int(row["start"]), int(row["end"])): row["uri"].split()
            for row in rows
            if row["speech"] in speeches
        }
        save_answers(scene, seat, seat.user, list(_answers(scene, labels)))
        submit_scene(scene, seat)


def rule_out_pages(project: Project, author: User | None) -> None:
    """The demo's members and parties are invented, so no page is about them, whatever it is called."""
    wanted = [
        NewCorrection(CorrectionKind.DIFFERENT, question.entity.uri, [question.other.uri])
        for question in open_questions(GoldTypes.of(project))
        if public_ids(question.other) and not public_ids(question.entity)
    ]
    carry_out(plan_corrections(project, wanted), author)


def _answers(scene: SampleScene, labels: dict[PhraseSpan, list[str]]) -> Iterator[SubmittedAnswer]:
    """As an annotator would: answer a phrase that holds one mention, split one that holds more, add what is left."""

    def given(place: PhraseSpan, verdict: Verdict, **rest: object) -> SubmittedAnswer:
        fields = {"key": secrets.token_hex(16), "verdict": verdict, "revision": scene.revision, **place._asdict()}
        return SubmittedAnswer.model_validate(fields | rest)

    def labelled(place: PhraseSpan, uris: list[str]) -> SubmittedAnswer:
        return given(place, Verdict.LINK if uris else Verdict.NIL, uris=uris)

    left = dict(labels)
    for phrase in pooled_by_scene(scene.phrases.all())[scene.pk]:
        inside = {
            PhraseSpan(phrase.speech, max(place.start, phrase.start), min(place.end, phrase.end)): left.pop(place)
            for place in sorted(filter(phrase.overlaps, left))
        }
        if len(inside) == 1:
            yield labelled(phrase, *inside.values())
        else:
            yield given(phrase, Verdict.NOT_A_MENTION, parts=[(part.start, part.end) for part in inside])
            yield from map(labelled, inside, inside.values())
    yield from map(labelled, left, left.values())
