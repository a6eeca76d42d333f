"""Debates into the database and out again."""

from collections import Counter
from collections.abc import Iterable, Mapping

from django.db import transaction

from annotator.corpus import models
from annotator.corpus.digests import digest_of
from linkers.debate import Debate, House, Role, Speaker, Speech, count_words


def store_debate(debate: Debate, load: models.Load, file: str) -> models.Debate:
    """The row of this version of the debate, which becomes the current one. It is stored whole or not at all."""
    assert debate.date, "read_sources gives every debate a date"
    words = {speech.id: count_words(speech.text) for speech in debate.speeches}
    with transaction.atomic():
        row, is_new = models.Debate.objects.get_or_create(
            key=debate.id,
            digest=digest_of(debate),
            defaults={
                "load": load,
                "is_current": False,
                "file": file,
                "title": debate.title,
                "date": debate.date,
                "house": debate.house,
                "language": debate.language,
                "parliament": debate.parliament,
                "sitting": debate.sitting,
                "words": sum(words.values()),
            },
        )
        if is_new:
            _store_contents(debate, row, words)
        if not row.is_current:
            models.Debate.objects.filter(key=debate.id, is_current=True).update(is_current=False)
            row.is_current = True
            row.save(update_fields=["is_current"])
    return row


def read_debate(row: models.Debate) -> Debate:
    people = list(row.speakers.order_by("pk"))
    speakers = {person.pk: as_speaker(person) for person in people}
    speeches = row.speeches.order_by("position").values_list("key", "scene__key", "speaker_id", "text")
    return Debate(
        id=row.key,
        speeches=tuple(Speech(key, scene, speakers[speaker], text) for key, scene, speaker, text in speeches),
        title=row.title,
        date=row.date,
        house=House(row.house),
        language=row.language,
        parliament=row.parliament,
        sitting=row.sitting,
        attendees=tuple(speakers[person.pk] for person in people if person.is_attendee),
    )


def as_speaker(row: models.Speaker) -> Speaker:
    return Speaker(
        name=row.name,
        uri=row.uri,
        role=Role(row.role),
        party=row.party,
        portfolio=row.portfolio,
        surname=row.surname,
        address=row.address,
        same_as=tuple(row.same_as),
    )


def _store_contents(debate: Debate, row: models.Debate, words: Mapping[str, int]) -> None:
    said = _words_by_speaker(debate.speeches, words)
    attendees = set(debate.attendees)
    speakers = {
        speaker: models.Speaker(
            debate_id=row.pk,
            name=speaker.name,
            uri=speaker.uri,
            role=speaker.role,
            party=speaker.party,
            portfolio=speaker.portfolio,
            surname=speaker.surname,
            address=speaker.address,
            same_as=list(speaker.same_as),
            is_attendee=speaker in attendees,
            words=said[speaker],
        )
        for speaker in dict.fromkeys([*debate.attendees, *said])
    }
    models.Speaker.objects.bulk_create(speakers.values())

    scenes = {}
    for position, scene in enumerate(debate.scenes):
        said = _words_by_speaker(scene.speeches, words)
        lead, _ = max(said.items(), key=lambda share: (share[0].role != Role.CHAIR, share[1]))
        scenes[scene.id] = models.Scene(
            debate_id=row.pk, key=scene.id, position=position, speaker_id=speakers[lead].pk, words=said.total()
        )
    models.Scene.objects.bulk_create(scenes.values())

    models.Speech.objects.bulk_create(
        models.Speech(
            debate_id=row.pk,
            scene_id=scenes[speech.scene].pk,
            speaker_id=speakers[speech.speaker].pk,
            key=speech.id,
            position=position,
            text=speech.text,
        )
        for position, speech in enumerate(debate.speeches)
    )


def _words_by_speaker(speeches: Iterable[Speech], words: Mapping[str, int]) -> Counter[Speaker]:
    said: Counter[Speaker] = Counter()
    for speech in speeches:
        said[speech.speaker] += words[speech.id]
    return said
