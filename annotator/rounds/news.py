"""Decides whether pooled links tell a scene's annotators anything new. Only then does a phrase go back to them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db.models import F, Q

from annotator.rounds import models
from benchmark.annotation.answers import Answer, AnswerStep, PhraseSpan
from benchmark.annotation.corrections import CorrectedIdentity, Corrections
from benchmark.identity_questions import are_comparable, names_may_match
from linkers.identity import Identity
from linkers.links import Entity


class StandingAnswer(NamedTuple):
    place: PhraseSpan
    seat: int | None
    revision: int
    entities: tuple[Entity, ...]
    mention: PhraseSpan  # other than `place` if the edges were moved

    def touches(self, place: PhraseSpan) -> bool:
        return self.place.overlaps(place) or self.mention.overlaps(place)


def standing_answers(
    scenes: Collection[models.SampleScene], corrections: Corrections
) -> dict[int, list[StandingAnswer]]:
    """By speech: everyone's last answers that can still reach the gold. Pooling shows them to nobody.

    What the team has put in the place of a chosen entity counts as chosen too.
    """
    counts = Q(seat__is_active=True) | Q(scene__submissions__seat=F("seat")) | Q(step=AnswerStep.RULING)
    rows = models.Answer.objects.filter(counts, scene__in=scenes, refusal="").order_by("pk")
    columns = ("speech", "start", "end", "seat", "step", "verdict", "revision", "entities", "created", "span")
    last = {row[:5]: row[5:] for row in rows.values_list(*columns)}
    found = defaultdict(list)
    for (speech, start, end, seat, _), (verdict, revision, entities, created, span) in last.items():
        if verdict:
            place, chosen = PhraseSpan(speech, start, end), tuple(map(Entity.from_record, entities))
            replaced = corrections.replaced(Answer(place, verdict, chosen, created=created), Identity(chosen))
            mention = PhraseSpan(speech, *span) if span else place
            found[speech].append(StandingAnswer(place, seat, revision, (*chosen, *replaced.entities), mention))
    return found


class News(NamedTuple):
    """The pooled entities of a phrase that it did not offer, and that nobody chose there."""

    entities: list[Entity]
    in_question: list[Entity]  # may be one that was chosen. The Entities page asks that once, for all its phrases


def find_news(
    pooled: Sequence[Entity], offered: Sequence[Entity], answers: Sequence[StandingAnswer], identity: CorrectedIdentity
) -> News:
    """What even one annotator chose is no news: whoever answered otherwise meets it in consensus."""
    chosen = identity.distinct(entity for answer in answers for entity in answer.entities)
    known = identity.keys([*offered, *chosen])

    def is_in_question(entity: Entity) -> bool:
        whole = identity.complete(entity)
        return any(
            not identity.are_apart(each.uri, entity.uri)
            and not are_comparable(each, whole)
            and names_may_match(each, whole)
            for each in chosen
        )

    news = News([], [])
    for entity in pooled:
        if identity.key(entity.uri) not in known:
            (news.in_question if is_in_question(entity) else news.entities).append(entity)
    return news
