"""Converts between a project's database rows and the values that `benchmark` works on."""

from collections import defaultdict
from typing import Any

from django.db.models import QuerySet

from annotator.corpus.models import Speech
from annotator.rounds import models
from benchmark.annotation.answers import Answer, AnswerStep, PhraseSpan
from linkers.links import Entity, Verdict

Json = dict[str, Any]


def pooled_by_scene(phrases: QuerySet[models.Phrase]) -> dict[int, dict[PhraseSpan, int]]:
    pooled: dict[int, dict[PhraseSpan, int]] = defaultdict(dict)
    rows = phrases.order_by("speech", "start").values_list("scene", "speech", "start", "end", "revision")
    for scene, speech, start, end, revision in rows:
        pooled[scene][PhraseSpan(speech, start, end)] = revision
    return pooled


def answers_by_scene(rows: QuerySet[models.Answer]) -> dict[int, list[Answer]]:
    answers = defaultdict(list)
    columns = ("pk", "scene_id", "speech_id", "start", "end", "span", "verdict", "entities", "parts", "seat_id", "step")
    remarks = ("revision", "is_flagged", "note", "key", "author__username", "created")
    for row in rows.order_by("pk").values_list(*columns, *remarks, named=True):
        answers[row.scene_id].append(answer_of(row, row.pk, row.author__username))
    return answers


def answer_of(row: Any, order: int, author: str = "") -> Answer:
    """`row` is a `models.Answer`, or a named tuple of its columns."""
    speech = row.speech_id
    return Answer(
        place=PhraseSpan(speech, row.start, row.end),
        verdict=Verdict(row.verdict) if row.verdict else None,
        entities=tuple(map(Entity.from_record, row.entities)),
        parts=tuple(PhraseSpan(speech, *part) for part in row.parts),
        seat=row.seat_id,
        step=AnswerStep(row.step),
        order=order,
        revision=row.revision,
        is_flagged=row.is_flagged,
        note=row.note,
        key=row.key,
        author=author,
        created=row.created,
        span=PhraseSpan(speech, *row.span) if row.span else None,
    )


def speech_texts(speeches: QuerySet[Speech]) -> dict[int, str]:
    """To cut phrases from. A database that cuts them itself reads the whole speech again for each."""
    return dict(speeches.values_list("pk", "text"))
