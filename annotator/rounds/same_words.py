"""A seat's open phrases in other scenes that have the same words as a phrase of this one, to be answered with it."""

from collections import defaultdict

from django.db.models import F, Value
from django.db.models.functions import Greatest, Substr
from django.utils.formats import date_format

from annotator.rounds.access import visible_answers
from annotator.rounds.assignment import teams
from annotator.rounds.conversions import Json, answers_by_scene
from annotator.rounds.models import Phrase, SampleScene, Seat
from benchmark.annotation.answers import Answer, AnswerStep, PhraseSpan, latest

CONTEXT = 60  # characters on each side
MOST_LISTED = 200  # for one wording; the next list has the rest


def open_elsewhere(scene: SampleScene, seat: Seat) -> dict[str, list[Json]]:
    """By their words in lower case. Those of the same debate come first."""
    waiting = list(scene.project.scenes.exclude(SampleScene.IN_CONSENSUS).exclude(pk=scene.pk))
    team_of = teams(waiting)
    others = {other.pk: other for other in waiting if seat.pk in team_of[other.pk]}
    words = Substr("speech__text", F("start") + 1, F("end") - F("start"))
    wanted = {text.lower() for text in scene.phrases.annotate(words=words).values_list("words", flat=True)}
    start = Greatest(F("start") - CONTEXT, Value(0))
    phrases = (
        Phrase.objects.filter(scene__project=scene.project_id, revision__gt=F("scene__frozen_revision"))
        .alias(length=F("end") - F("start"))
        .filter(length__in={len(text) for text in wanted})
        .annotate(context=Substr("speech__text", start + 1, F("end") + CONTEXT - start))
        .order_by("scene__number", "speech", "start")
    )
    columns = ("scene", "speech", "start", "end", "context", "candidates__0__uri", "speech__speaker__name")
    of_debate = ("scene__scene__debate", "scene__scene__debate__date")
    own = _own_answers(seat)
    found: dict[str, list[Json]] = defaultdict(list)
    for scene_id, speech, begin, end, context, first, speaker, debate, day in phrases.values_list(*columns, *of_debate):
        at, place = min(begin, CONTEXT), PhraseSpan(speech, begin, end)
        text = context[at : at + end - begin]
        if scene_id not in others or text.lower() not in wanted:
            continue
        if any(answer.verdict and answer.mention.overlaps(place) for answer in own[speech].values()):
            continue
        other, last = others[scene_id], own[speech].get(place)
        found[text.lower()].append(
            {
                **place._asdict(),
                "before": context[:at],
                "text": text,
                "after": context[at + len(text) :],
                "first": first,
                "where": " · ".join(filter(None, [f"Scene {other.number}", day and date_format(day), speaker])),
                "inDebate": debate == scene.scene.debate_id,
                "scene": other.number,
                "revision": other.revision,
                "replaces": last and last.key,
                "flagged": bool(last and last.is_flagged),
                "note": last.note if last else "",
            }
        )
    return {text: sorted(rows, key=lambda row: not row["inDebate"])[:MOST_LISTED] for text, rows in found.items()}


def _own_answers(seat: Seat) -> dict[int, dict[PhraseSpan, Answer]]:
    """The last answer on each phrase, by speech."""
    rows = visible_answers(seat).filter(seat=seat, step=AnswerStep.INDEPENDENT)
    by_speech: dict[int, dict[PhraseSpan, Answer]] = defaultdict(dict)
    for answers in answers_by_scene(rows.filter(scene__frozen_revision__lt=F("scene__revision"))).values():
        for place, answer in latest(answers).items():
            by_speech[place.speech][place] = answer
    return by_speech
