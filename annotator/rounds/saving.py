"""Stores answers. Whatever arrives is kept: an answer that cannot count is stored with the reason why."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Annotated, Self

from django.db import transaction
from pydantic import BaseModel, Field, field_validator, model_validator

from annotator.rounds import models
from annotator.rounds.access import visible_answers
from annotator.rounds.conversions import Json, answer_of, answers_by_scene, pooled_by_scene
from annotator.rounds.entity_lookup import EntityLookup, is_uri, open_entity_lookup
from annotator.rounds.neighbourhoods import Neighbourhood, SpeechNeighbourhoods, extent
from annotator.rounds.stages import Frozen, frozen_for, open_consensus_if_complete
from annotator.site.models import User
from benchmark.annotation.answers import Answer, AnswerStep, PhraseSpan, phrases_of_annotator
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
    new: dict[str, SubmittedAnswer] = {}
    for given in answers:
        if given.key not in stored:
            new.setdefault(given.key, given)
    stored |= {row.key: row.refusal for row in _Saver(scene, seat, author).save(list(new.values()))}
    return {key: refusal for key, refusal in stored.items() if refusal}


def submit_scene(scene: models.SampleScene, seat: models.Seat) -> bool:
    """Mark the scene as finished by the seat. Returns False, and does nothing, while a phrase has no answer."""
    with transaction.atomic():
        _lock(scene)
        if scene.in_consensus:
            return True
        pooled = pooled_by_scene(scene.phrases.all())[scene.pk]
        own = answers_by_scene(visible_answers(seat).filter(scene=scene, seat=seat, step=AnswerStep.INDEPENDENT))
        if not scene.revision or not all(phrases_of_annotator(pooled, own[scene.pk]).values()):
            return False
        models.Submission.objects.update_or_create(scene=scene, seat=seat, defaults={"revision": scene.revision})
    open_consensus_if_complete(scene.project_id)
    return True


def _lock(scene: models.SampleScene) -> None:
    locked = models.SampleScene.with_dropped.select_for_update().filter(pk=scene.pk)
    scene.revision, scene.frozen_revision = locked.values_list("revision", "frozen_revision").get()


class _Saver:
    """Judges new answers in turn, each against what stands near it, and then stores them all. The scene is locked."""

    def __init__(self, scene: models.SampleScene, seat: models.Seat | None, author: User) -> None:
        self.scene, self.seat, self.author = scene, seat, author

    def save(self, answers: Sequence[SubmittedAnswer]) -> list[models.Answer]:
        wanted = defaultdict(list)
        for given in answers:
            wanted[given.speech].append(extent(given.place, given.mention))
        speeches = {speech: SpeechNeighbourhoods(self.scene, self.seat, places) for speech, places in wanted.items()}
        rows, ends_submission = [], False
        for given in answers:
            speech = speeches[given.speech]
            near = speech.around(given.place)
            row = self._row(given, speech.text, near)
            answer = answer_of(row, order=0)
            row.refusal = self._refusal(answer, given.replaces, near)
            if not row.refusal:
                speech.add(row)
                ends_submission |= _may_leave_a_phrase_open(answer, near)
            rows.append(row)
        if ends_submission:
            self.scene.submissions.filter(seat=self.seat).update(revision=0)
        return models.Answer.objects.bulk_create(rows)

    def _row(self, given: SubmittedAnswer, text: str, near: Neighbourhood) -> models.Answer:
        return models.Answer(
            key=given.key,
            scene=self.scene,
            speech_id=given.speech,
            start=given.start,
            end=given.end,
            span=given.span if given.mention != given.place else None,
            text=text[given.mention.start : given.mention.end],
            step=given.step,
            seat=self.seat,
            author=self.author,
            verdict=given.verdict or "",
            entities=list(map(asdict, self._entities(given.uris, near.candidates_under(given.place)))),
            parts=given.parts,
            is_flagged=given.flagged,
            note=given.note,
            revision=min(given.revision, self.scene.revision),
            position=given.position,
            milliseconds=given.milliseconds,
        )

    def _entities(self, uris: Sequence[str], candidates: Sequence[Json]) -> list[Entity]:
        offered = {candidate["uri"]: candidate for candidate in candidates}
        entities = [
            Entity.from_record(offered[uri])
            if uri in offered
            else self._lookup.resolve(uri, self.scene.scene.debate.date)
            for uri in uris
        ]
        return Identity(entities).distinct(entities)

    def _refusal(self, given: Answer, replaces: str | None, near: Neighbourhood) -> str:
        if given.step != AnswerStep.INDEPENDENT:
            return _refuse_in_consensus(given, replaces, near) if self.scene.in_consensus else NOT_OPEN
        revision = max([1, *near.revisions_under(given.place)])
        # The second test reads the whole scene, which a phrase that is new since the freeze does not need.
        if revision <= self.scene.frozen_revision and self._frozen_for_seat.holds(given.place, revision):
            return FROZEN
        return _refuse_independent(given, replaces, near)

    @cached_property
    def _frozen_for_seat(self) -> Frozen:
        assert self.seat
        return frozen_for(self.scene, self.seat)

    @cached_property
    def _lookup(self) -> EntityLookup:
        return open_entity_lookup(self.scene.project)


def _may_leave_a_phrase_open(given: Answer, near: Neighbourhood) -> bool:
    is_outdated = given.revision < near.pooled.get(given.place, 0)
    return given.step == AnswerStep.INDEPENDENT and bool(not given.verdict or given.parts or is_outdated)


def _refuse_independent(given: Answer, replaces: str | None, near: Neighbourhood) -> str:
    last = near.own.get(given.place)
    if last and last.key != replaces:
        has_same_remark = (last.is_flagged, last.note) == (given.is_flagged, given.note)
        if not (has_same_remark and _say_the_same(last, given)):
            return CONFLICT
    is_pooled = given.place in near.pooled
    is_reached = any(answer.span and answer.span.overlaps(given.place) for answer in near.own.values())
    if not given.verdict or (is_pooled and not given.span and not is_reached):
        return ""
    if given.parts and not is_pooled:
        return OVERLAP
    # An answer on a phrase that was split takes the parts away, and their mentions with them.
    staying = (answer for answer in near.own.values() if not (answer.parts and answer.place == given.place))
    own = phrases_of_annotator(near.pooled, staying)
    others = {place: answer for place, answer in own.items() if place != given.place and not (answer and answer.parts)}
    mentions = (answer.mention for answer in others.values() if answer and answer.is_mention)
    # Phrases never overlap each other. A mention may reach over other phrases, but not over other mentions.
    is_taken = not is_pooled and any(map(given.place.overlaps, others))
    return OVERLAP if is_taken or (given.is_mention and any(map(given.mention.overlaps, mentions))) else ""


def _refuse_in_consensus(given: Answer, replaces: str | None, near: Neighbourhood) -> str:
    if given.parts and given.place not in near.pooled:
        return OVERLAP
    last = near.in_consensus.get(given.place)
    if not last or last.key == replaces:
        return ""
    # Two people who say the same at once agree. But one's own proposal would put one's ruling back up for debate.
    undoes_ruling = last.step == AnswerStep.RULING != given.step and last.seat == given.seat
    return "" if _say_the_same(last, given) and not undoes_ruling else CONFLICT


def _say_the_same(one: Answer, other: Answer) -> bool:
    return one.says_the_same(other, Identity([*one.entities, *other.entities]))
