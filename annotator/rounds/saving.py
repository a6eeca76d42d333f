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
from annotator.rounds.stages import frozen_for, open_consensus_if_complete
from annotator.site.models import User
from benchmark.annotation.answers import Answer, AnswerStep, PhraseSpan, Pooled, latest, phrases_of_annotator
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
    span: tuple[Unsigned, Unsigned] | None = None  # the words of the mention, if they are not the phrase's
    flagged: bool = False
    note: str = Field(default="", max_length=2_000, pattern=r"^[^\x00]*$")
    revision: Unsigned
    position: int | None = Field(default=None, ge=1, le=10_000)
    milliseconds: Unsigned | None = None

    @property
    def place(self) -> PhraseSpan:
        return PhraseSpan(self.speech, self.start, self.end)

    @property
    def mention(self) -> PhraseSpan:
        return PhraseSpan(self.speech, *self.span) if self.span else self.place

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
        if self.span and (self.verdict not in (Verdict.LINK, Verdict.NIL) or self.span[0] >= self.span[1]):
            raise ValueError("only a mention has words of its own, and at least one")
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
    locked = models.SampleScene.with_dropped.select_for_update().filter(pk=scene.pk)
    scene.revision, scene.frozen_revision = locked.values_list("revision", "frozen_revision").get()


def _own_answers(scene: models.SampleScene, seat: models.Seat, *only: Q) -> list[Answer]:
    rows = visible_answers(seat).filter(*only, scene=scene, seat=seat, step=AnswerStep.INDEPENDENT)
    return answers_by_scene(rows)[scene.pk]


def _save(scene: models.SampleScene, seat: models.Seat | None, author: User, given: SubmittedAnswer) -> str:
    text = scene.speeches.filter(pk=given.speech).values_list("text", flat=True).first()
    if text is None or max(given.end, given.mention.end) > len(text):
        raise UserError("That span is not in this scene.")
    near = scene.phrases.filter(speech=given.speech, start__lt=given.end, end__gt=given.start)
    phrases = list(near.order_by("start").values_list("start", "end", "revision", "candidates"))
    pooled = {PhraseSpan(given.speech, start, end): revision for start, end, revision, _ in phrases}
    entities = _entities(scene, given.uris, [candidate for *_, candidates in phrases for candidate in candidates])
    revision = min(given.revision, scene.revision)
    answer = Answer(
        given.place,
        given.verdict,
        tuple(entities),
        tuple(PhraseSpan(given.speech, *part) for part in given.parts),
        seat.pk if seat else None,
        given.step,
        is_flagged=given.flagged,
        note=given.note,
        span=given.mention if given.mention != given.place else None,
    )
    if given.step == AnswerStep.INDEPENDENT:
        assert seat
        refusal = _refuse_independent(scene, seat, answer, given.replaces, pooled)
        may_leave_a_phrase_open = not given.verdict or given.parts or revision < pooled.get(given.place, 0)
        if may_leave_a_phrase_open and not refusal:
            scene.submissions.filter(seat=seat).update(revision=0)
    else:
        refusal = _refuse_in_consensus(scene, answer, given.replaces, pooled)
    models.Answer.objects.create(
        key=given.key,
        scene=scene,
        speech_id=given.speech,
        start=given.start,
        end=given.end,
        span=given.span if answer.span else None,
        text=text[given.mention.start : given.mention.end],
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


def _refuse_independent(
    scene: models.SampleScene, seat: models.Seat, given: Answer, replaces: str | None, pooled: Pooled
) -> str:
    if (frozen := frozen_for(scene, seat)) and all(revision <= frozen for revision in pooled.values()):
        return FROZEN
    in_speech = Q(speech=given.place.speech)
    answers = _own_answers(scene, seat, in_speech, Q(**given.place._asdict()) | Q(span__isnull=False))
    last = latest(answers).get(given.place)
    if last and last.key != replaces:
        has_same_remark = (last.is_flagged, last.note) == (given.is_flagged, given.note)
        if not (has_same_remark and _say_the_same(last, given)):
            return CONFLICT
    is_clear = (
        given.place in pooled and not given.span and not any(a.mention.overlaps(given.place) for a in answers if a.span)
    )
    if not given.verdict or is_clear:
        return ""
    if given.parts and given.place not in pooled:
        return OVERLAP
    own = phrases_of_annotator(
        pooled_by_scene(scene.phrases.filter(in_speech))[scene.pk], _own_answers(scene, seat, in_speech)
    )
    others = {place: answer for place, answer in own.items() if place != given.place and not (answer and answer.parts)}
    mentions = (answer.mention for answer in others.values() if answer and answer.is_mention)
    # Phrases never overlap each other. A mention may reach over other phrases, but not over other mentions.
    is_taken = given.place not in pooled and any(map(given.place.overlaps, others))
    return OVERLAP if is_taken or (given.is_mention and any(map(given.mention.overlaps, mentions))) else ""


def _refuse_in_consensus(scene: models.SampleScene, given: Answer, replaces: str | None, pooled: Pooled) -> str:
    if not scene.in_consensus:
        return NOT_OPEN
    if given.parts and given.place not in pooled:
        return OVERLAP
    rows = visible_answers(None).filter(scene=scene, **given.place._asdict()).exclude(step=AnswerStep.INDEPENDENT)
    last = latest(answers_by_scene(rows)[scene.pk]).get(given.place)
    if not last or last.key == replaces:
        return ""
    # Two people who say the same at once agree. But one's own proposal would put one's ruling back up for debate.
    undoes_ruling = last.step == AnswerStep.RULING != given.step and last.seat == given.seat
    return "" if _say_the_same(last, given) and not undoes_ruling else CONFLICT


def _say_the_same(one: Answer, other: Answer) -> bool:
    return one.says_the_same(other, Identity([*one.entities, *other.entities]))
