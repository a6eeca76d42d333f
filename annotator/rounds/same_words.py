"""A seat's open phrases in other scenes that have the same words as a phrase of this one, to be answered with it."""

from collections import defaultdict

from django.db.models import F
from django.utils.formats import date_format

from annotator.corpus.models import Speech
from annotator.rounds.access import visible_answers
from annotator.rounds.assignment import teams
from annotator.rounds.conversions import Json, answers_by_scene, speech_texts
from annotator.rounds.models import Phrase, SampleScene, Seat
from benchmark.annotation.answers import Answer, AnswerStep, PhraseSpan, latest

CONTEXT = 60  # characters on each side
MOST_LISTED = 200  # for one wording; the next list has the rest


def open_elsewhere(scene: SampleScene, seat: Seat) -> dict[str, list[Json]]:
    """By their words in lower case. Those of the same debate come first."""
    waiting = list(scene.project.scenes.exclude(SampleScene.IN_CONSENSUS).exclude(pk=scene.pk))
    team_of = teams(waiting)
    others = {other.pk: other for other in waiting if seat.pk in team_of[other.pk]}
    texts = speech_texts(Speech.objects.filter(samples__in=[scene.pk, *others]))
    here = scene.phrases.values_list("speech", "start", "end")
    spoken = {texts[speech][start:end] for speech, start, end in here}
    wanted = {text.lower() for text in spoken}
    phrases = (
        Phrase.objects.filter(scene__in=others, revision__gt=F("scene__frozen_revision"))
        .alias(length=F("end") - F("start"))
        .filter(length__in={len(text) for text in spoken})  # in lower case, "İ" is two characters
        .order_by("scene__number", "speech", "start")
    )
    columns = ("scene", "speech", "start", "end", "candidates__0__uri", "speech__speaker__name")
    of_debate = ("scene__scene__debate", "scene__scene__debate__date")
    own = _own_answers(seat)
    answered: dict[int, set[int]] = defaultdict(set)  # offsets, by speech
    for mention in (answer.mention for answer in own.values() if answer.verdict):
        answered[mention.speech].update(range(mention.start, mention.end))
    found: dict[str, list[Json]] = defaultdict(list)
    for scene_id, speech, start, end, first, speaker, debate, day in phrases.values_list(*columns, *of_debate):
        place, text = PhraseSpan(speech, start, end), texts[speech][start:end]
        if text.lower() not in wanted or not answered[speech].isdisjoint(range(start, end)):
            continue
        other, last = others[scene_id], own.get(place)
        found[text.lower()].append(
            {
                **place._asdict(),
                "before": texts[speech][max(0, start - CONTEXT) : start],
                "text": text,
                "after": texts[speech][end : end + CONTEXT],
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


def _own_answers(seat: Seat) -> dict[PhraseSpan, Answer]:
    """The last answer on each phrase of the scenes that are open."""
    rows = visible_answers(seat).filter(seat=seat, step=AnswerStep.INDEPENDENT)
    by_scene = answers_by_scene(rows.filter(scene__frozen_revision__lt=F("scene__revision")))
    return latest(answer for answers in by_scene.values() for answer in answers)
