"""Stores debates, reads them back, and searches them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict

from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.corpus import models
from annotator.corpus.models import digest_of
from linkers.debate import Debate, House, Role, Speaker, Speech, count_words
from linkers.readers.files.dates import read_period
from linkers.readers.proceedings.versions import Version

SEARCH_WORDS = 10


def later_version(version: Version) -> str:
    """The name of a stored file that supersedes this version, if there is one."""
    stored = models.Debate.objects.filter(report=version.report).values_list("rank", "file")
    rank, file = max(stored, default=("", ""))  # not by the database, whose order depends on its locale
    return file if rank > version.rank else ""


def store_debates(
    debates: Sequence[Debate], load: models.Load, file: str, version: Version | None
) -> list[models.Debate]:
    """Store one file's debates as the current versions, all or none, and return their rows."""
    try:
        return _store_debates(debates, load, file, version)
    except IntegrityError:  # another load stored one of them meanwhile, and a second try finds it
        return _store_debates(debates, load, file, version)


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


@transaction.atomic
def _store_debates(
    debates: Sequence[Debate], load: models.Load, file: str, version: Version | None
) -> list[models.Debate]:
    rows = [_store_debate(debate, load, file) for debate in debates]
    if version:
        ids = [row.pk for row in rows]
        models.Debate.objects.filter(pk__in=ids).update(report=version.report, rank=version.rank)
        earlier = models.Debate.objects.filter(report=version.report).exclude(rank=version.rank)
        earlier.update(is_current=False)  # a later version may drop a debate, or give it another id
    return rows


def _store_debate(debate: Debate, load: models.Load, file: str) -> models.Debate:
    assert debate.date, "read_sources gives every debate a date"
    digest = digest_of(debate)
    versions = {row.digest: row for row in models.Debate.objects.filter(key=debate.id)}
    row = versions.get(digest)
    if row and row.is_current:
        return row
    if versions:
        models.Debate.objects.filter(key=debate.id).update(is_current=False)
    if row:
        row.is_current = True
        row.save(update_fields=["is_current"])
        return row
    words = {speech.id: count_words(speech.text) for speech in debate.speeches}
    row = models.Debate.objects.create(
        load=load,
        key=debate.id,
        digest=digest,
        file=file,
        title=debate.title,
        date=debate.date,
        house=debate.house,
        language=debate.language,
        parliament=debate.parliament,
        sitting=debate.sitting,
        words=sum(words.values()),
    )
    _store_contents(debate, row, words)
    return row


def _store_contents(debate: Debate, row: models.Debate, words: Mapping[str, int]) -> None:
    spoken = _words_by_speaker(debate.speeches, words)
    attendees = set(debate.attendees)
    speakers = {
        speaker: models.Speaker(
            debate_id=row.pk,
            **asdict(speaker),
            is_attendee=speaker in attendees,
            words=spoken[speaker],
        )
        for speaker in dict.fromkeys([*debate.attendees, *spoken])
    }
    models.Speaker.objects.bulk_create(speakers.values())

    scenes = {}
    for position, scene in enumerate(debate.scenes):
        spoken = _words_by_speaker(scene.speeches, words)
        lead, _ = max(spoken.items(), key=lambda share: (share[0].role != Role.CHAIR, share[1]))
        scenes[scene.id] = models.Scene(
            debate_id=row.pk, key=scene.id, position=position, speaker_id=speakers[lead].pk, words=spoken.total()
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
    spoken: Counter[Speaker] = Counter()
    for speech in speeches:
        spoken[speech.speaker] += words[speech.id]
    return spoken


def corpus_debates() -> QuerySet[models.Debate]:
    """The current versions of the debates. The demo's count only while there are no others."""
    current = models.Debate.objects.filter(is_current=True)
    real = current.filter(load__is_demo=False)
    return real if real.exists() else current


def search_debates(query: str) -> QuerySet[models.Debate]:
    """The latest first. Each word must be in the title, the file's name or a speaker's name, or be a period."""
    debates = corpus_debates().order_by("-date", "pk")
    for word in query.split()[:SEARCH_WORDS]:
        speakers = models.Speaker.objects.filter(debate=OuterRef("pk"), words__gt=0, name__icontains=word)
        matches = Q(title__icontains=word) | Q(Exists(speakers))
        try:
            matches |= Q(date__range=read_period(word))
        except ValueError:
            matches |= Q(file__icontains=word)
        debates = debates.filter(matches)
    return debates
