"""Reads the phrases and answers that bear on new answers: those that overlap them, directly or through each other.

The queries are in SQL, because an annotator waits for them after every key, and the ORM takes several times longer
to write such a query than the database takes to answer it.
"""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count

from django.db import connection

from annotator.rounds import models
from annotator.rounds.conversions import Json, answer_of
from benchmark.annotation.answers import Answer, AnswerStep, PhraseSpan
from linkers.errors import UserError

_TEXT = """
    SELECT text FROM corpus_speech JOIN rounds_samplescene_speeches ON speech_id = corpus_speech.id
    WHERE samplescene_id = %(scene)s AND speech_id = %(speech)s"""
_PHRASES = """
    SELECT * FROM rounds_phrase
    WHERE scene_id = %(scene)s AND speech_id = %(speech)s AND start < %(end)s AND "end" > %(start)s
    ORDER BY start"""
# Never another seat's independent answers. An answer with moved edges can reach here from anywhere in the speech.
_ANSWERS = """
    SELECT * FROM rounds_answer
    WHERE scene_id = %(scene)s AND speech_id = %(speech)s AND refusal = ''
    AND (start < %(end)s AND "end" > %(start)s OR span IS NOT NULL)
    AND (seat_id = %(seat)s OR step <> 'independent')
    ORDER BY id"""


@dataclass
class Neighbourhood:
    """A stretch of a speech whose phrases and answers overlap nothing outside it. Most have one phrase."""

    pooled: dict[PhraseSpan, int] = field(default_factory=dict)
    candidates: dict[PhraseSpan, list[Json]] = field(default_factory=dict)
    own: dict[PhraseSpan, Answer] = field(default_factory=dict)  # the seat's last independent answer on each phrase
    in_consensus: dict[PhraseSpan, Answer] = field(default_factory=dict)  # the last proposal or ruling on each

    def revisions_under(self, place: PhraseSpan) -> list[int]:
        return [revision for phrase, revision in self.pooled.items() if phrase.overlaps(place)]

    def candidates_under(self, place: PhraseSpan) -> list[Json]:
        return [each for phrase, candidates in self.candidates.items() if phrase.overlaps(place) for each in candidates]


class SpeechNeighbourhoods:
    """The text of one speech of a scene, and the neighbourhoods of the `wanted` places in it."""

    def __init__(self, scene: models.SampleScene, seat: models.Seat | None, wanted: list[PhraseSpan]) -> None:
        window = extent(*wanted)
        parameters = {"scene": scene.pk, "seat": seat.pk if seat else None, "speech": window.speech}
        with connection.cursor() as cursor:
            cursor.execute(_TEXT, parameters)
            found = cursor.fetchone()
        if not found or window.end > len(found[0]):
            raise UserError("That span is not in this scene.")
        self.text: str = found[0]

        while True:  # until nothing that was read reaches beyond the window
            parameters |= window._asdict()
            rows = models.Phrase.objects.raw(_PHRASES, parameters)
            phrases = {PhraseSpan(row.speech_id, row.start, row.end): row for row in rows}
            said = models.Answer.objects.raw(_ANSWERS, parameters)
            answers = [row for row in said if _extent_of(row).overlaps(window)]
            places = [*wanted, *phrases, *map(_extent_of, answers)]
            if extent(window, *places) == window:
                break
            window = extent(window, *places)

        self._starts = _starts_of_stretches(places)
        self._neighbourhoods = [Neighbourhood() for _ in self._starts]
        self._order = count(1)
        for place, phrase in phrases.items():
            self.around(place).pooled[place] = phrase.revision
            self.around(place).candidates[place] = phrase.candidates
        for row in answers:
            self.add(row)

    def around(self, place: PhraseSpan) -> Neighbourhood:
        return self._neighbourhoods[bisect_right(self._starts, place.start) - 1]

    def add(self, row: models.Answer) -> None:
        """Count this answer, as later than all others."""
        answer = answer_of(row, next(self._order))
        near = self.around(answer.place)
        (near.own if answer.step == AnswerStep.INDEPENDENT else near.in_consensus)[answer.place] = answer


def extent(*places: PhraseSpan) -> PhraseSpan:
    """The shortest span that holds these places of one speech."""
    return PhraseSpan(places[0].speech, min(place.start for place in places), max(place.end for place in places))


def _extent_of(row: models.Answer) -> PhraseSpan:
    edges = [row.start, row.end, *(row.span or ())]
    return PhraseSpan(row.speech_id, min(edges), max(edges))


def _starts_of_stretches(places: Iterable[PhraseSpan]) -> list[int]:
    """Where each run of overlapping places starts."""
    starts, end = [], 0
    for place in sorted(places):
        if place.start >= end:
            starts.append(place.start)
        end = max(end, place.end)
    return starts
