"""Stores answers. Whatever arrives is kept: an answer that cannot count is stored with the reason why."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Self

from django.db import transaction
from django.db.models import Q
from pydantic import BaseModel, Field, field_validator, model_validator

from annotator.rounds import models
from annotator.rounds.access import visible_answers
from annotator.rounds.conversions import Json, answers_by_scene, pooled_by_scene
from annotator.rounds.entity_lookup import is_uri, open_entity_lookup
from annotator.rounds.stages import open_consensus_if_complete
from annotator.site.models import User
from benchmark.annotation.answers import Answer, AnswerStep, PhraseSpan, Pooled, phrases_of_annotator
from linkers.errors import UserError
from linkers.identity import Identity
from linkers.links import Entity, Verdict
from linkers.readers.files.fillers import is_filler

Unsigned = Annotated[int, Field(ge=0, lt=2**31)]

CONFLICT = "conflict"
FROZEN = "frozen"
OVERLAP = "overlap"
NOT_OPEN = "not open"


class SubmittedAnswer(BaseModel):
    """An answer as the browser sends it."""

    key: str = Field(pattern=r"^[0-9a-f]{32}$")
    replaces: str | None = None  # the key of the last answer on this phrase that its author knew of
    speech: int = Field(ge=0, lt=2**63)
    start: Unsigned
    end: Unsigned
    step: AnswerStep = AnswerStep.INDEPENDENT
    verdict: Verdict | None
    uris: list[str] = Field(default=[], max_length=20)
    parts: list[tuple[Unsigned, Unsigned]] = Field(default=[], max_length=20)
    flagged: bool = False
    note: str = Field(default="", max_length=2_000, pattern=r"^[^\x00]*$")
    revision: Unsigned
    position: int | None = Field(default=None, ge=1, le=10_000)
    milliseconds: Unsigned | None = None

    @property
    def place(self) -> PhraseSpan:
        return PhraseSpan(self.speech, self.start, self.end)

    @field_validator("uris")
    @classmethod
    def _are_uris(cls, uris: list[str]) -> list[str]:
        if not all(not is_filler(uri) and uri.isprintable() and (is_uri(uri) or " " not in uri) for uri in uris):
            raise ValueError("not a URI")
        return uris

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if bool(self.uris) != (self.verdict == Verdict.LINK):
            raise ValueError("a link has URIs, and no other verdict has")
        edges = [self.start, *(edge for part in self.parts for edge in part), self.end]
        if edges != sorted(edges) or any(start == end for start, end in [(self.start, self.end), *self.parts]):
            raise ValueError("a span is empty or out of order")
        if self.parts and (self.verdict != Verdict.NOT_A_MENTION or (self.start, self.end) in self.parts):
            raise ValueError("a split rejects the whole phrase for smaller parts")
        return self


@transaction.atomic
def save_answers(
    scene: models.SampleScene, seat: models.Seat | None, author: User, answers: Sequence[SubmittedAnswer]
) -> dict[str, str]:
    """Store the answers, and return the reasons for those refused, by key. A repeated call has the same result."""
    _lock(scene)
    stored = dict(models.Answer.objects.filter(key__in=[given.key for given in answers]).values_list("key", "refusal"))
    for given in answers:
        if given.key not in stored:
            stored[given.key] = _save(scene, seat, author, given)
    return {key: refusal for key, refusal in stored.items() if refusal}


def submit_scene(scene: models.SampleScene, seat: models.Seat) -> bool:
    """Mark the scene as finished by the seat. Returns False, and does nothing, while a phrase has no answer."""
    with transaction.atomic():
        _lock(scene)
        if scene.in_consensus:
            return True
        pooled = pooled_by_scene(scene.phrases.all())[scene.pk]
        if not scene.revision or not all(phrases_of_annotator(pooled, _own_answers(scene, seat)).values()):
            return False
        models.Submission.objects.update_or_create(scene=scene, seat=seat, defaults={"revision": scene.revision})
    open_consensus_if_complete(scene.project_id)
    return True


def _lock(scene: models.SampleScene) -> None:
    locked = models.SampleScene.objects.select_for_update().filter(pk=scene.pk)
    scene.revision, scene.frozen_revision = locked.values_list("revision", "frozen_revision").get()


def _own_answers(scene: models.SampleScene, seat: models.Seat, *only: Q) -> list[Answer]:
    rows = visible_answers(seat).filter(*only, scene=scene, seat=seat, step=AnswerStep.INDEPENDENT)
    return answers_by_scene(rows)[scene.pk]


def _save(scene: models.SampleScene, seat: models.Seat | None, author: User, given: SubmittedAnswer) -> str:
    text = scene.speeches.filter(pk=given.speech).values_list("text", flat=True).first()
    if text is None or given.end > len(text):
        raise UserError("That span is not in this scene.")
    near = scene.phrases.filter(speech=given.speech, start__lt=given.end, end__gt=given.start)
    phrases = list(near.values_list("start", "end", "revision", "candidates"))
    pooled = {PhraseSpan(given.speech, start, end): revision for start, end, revision, _ in phrases}
    entities = _entities(scene, given.uris, [candidate for *_, candidates in phrases for candidate in candidates])
    revision = min(given.revision, scene.revision)
    if given.step == AnswerStep.INDEPENDENT:
        assert seat
        refusal = _refuse_independent(scene, seat, given, pooled)
        may_leave_a_phrase_open = not given.verdict or given.parts or revision < pooled.get(given.place, 0)
        if may_leave_a_phrase_open and not refusal:
            scene.submissions.filter(seat=seat).update(revision=0)
    else:
        refusal = _refuse_in_consensus(scene, given, pooled)
    models.Answer.objects.create(
        key=given.key,
        scene=scene,
        speech_id=given.speech,
        start=given.start,
        end=given.end,
        text=text[given.start : given.end],
        step=given.step,
        seat=seat,
        author=author,
        verdict=given.verdict or "",
        entities=list(map(asdict, entities)),
        parts=given.parts,
        is_flagged=given.flagged,
        note=given.note,
        revision=revision,
        position=given.position,
        milliseconds=given.milliseconds,
        refusal=refusal,
    )
    return refusal


def _entities(scene: models.SampleScene, uris: Sequence[str], candidates: Sequence[Json]) -> list[Entity]:
    offered = {candidate["uri"]: candidate for candidate in candidates}
    entities = [
        Entity.from_record(offered[uri])
        if uri in offered
        else open_entity_lookup(scene.project).resolve(uri, scene.scene.debate.date)
        for uri in uris
    ]
    return Identity(entities).distinct(entities)


def _refuse_independent(scene: models.SampleScene, seat: models.Seat, given: SubmittedAnswer, pooled: Pooled) -> str:
    if scene.frozen_revision and all(revision <= scene.frozen_revision for revision in pooled.values()):
        return FROZEN
    if _has_newer_answer(scene, given, seat=seat, step=AnswerStep.INDEPENDENT):
        return CONFLICT
    if not given.verdict or given.place in pooled:
        return ""
    in_speech = Q(speech=given.speech)
    own = phrases_of_annotator(
        pooled_by_scene(scene.phrases.filter(in_speech))[scene.pk], _own_answers(scene, seat, in_speech)
    )
    others = (place for place, answer in own.items() if place != given.place and not (answer and answer.parts))
    return OVERLAP if given.parts or any(map(given.place.overlaps, others)) else ""


def _refuse_in_consensus(scene: models.SampleScene, given: SubmittedAnswer, pooled: Pooled) -> str:
    if not scene.in_consensus:
        return NOT_OPEN
    if given.parts and given.place not in pooled:
        return OVERLAP
    return CONFLICT if _has_newer_answer(scene, given, step__in=[AnswerStep.PROPOSAL, AnswerStep.RULING]) else ""


def _has_newer_answer(scene: models.SampleScene, given: SubmittedAnswer, **whose: object) -> bool:
    """Whether the last answer on this phrase is another than the one that its author knew of."""
    here = models.Answer.objects.filter(scene=scene, refusal="", **given.place._asdict(), **whose)
    last = here.order_by("pk").values_list("key", flat=True).last()
    return bool(last) and last != given.replaces
