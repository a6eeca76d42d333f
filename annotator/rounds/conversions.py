"""Converts between a project's database rows and the values that `benchmark` works on."""

from collections import defaultdict
from typing import Any

from django.db.models import QuerySet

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
    columns = ("scene", "speech", "start", "end", "verdict", "entities", "parts", "seat", "step", "pk", "revision")
    remarks = ("is_flagged", "note", "key", "author__username", "created")
    for row in rows.order_by("pk").values_list(*columns, *remarks, "span"):
        scene, speech, start, end, verdict, entities, parts, seat, step, *rest, span = row
        rest.append(PhraseSpan(speech, *span) if span else None)
        answers[scene].append(
            Answer(
                PhraseSpan(speech, start, end),
                Verdict(verdict) if verdict else None,
                tuple(map(Entity.from_record, entities)),
                tuple(PhraseSpan(speech, *part) for part in parts),
                seat,
                AnswerStep(step),
                *rest,
            )
        )
    return answers
