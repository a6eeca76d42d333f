"""Stores debates, reads them back, and searches them."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict

from django.db import IntegrityError, transaction
from django.db.models import Exists, F, Model, OuterRef, Q, QuerySet
from django.db.models.functions import Abs

from annotator.corpus import models
from annotator.corpus.models import digest_of
from linkers.debate import Debate, House, Role, Speaker, Speech, count_words
from linkers.readers.files.dates import day_comes_first, read_period
from linkers.readers.files.workbooks import short_name
from linkers.readers.proceedings.scenes import IDENTIFYING_TURNS, MADE_UP_ID, whole_id, with_id
from linkers.readers.proceedings.versions import Version
from linkers.register.names import folded, passage_words

SEARCH_WORDS = 10
LEAST_SHARED = 0.8  # of its runs of three words, which a corrected text shares with the original
LEAST_REDATED_WORDS = 50  # a shorter text may well be said again on another day
COMPARED_DEBATES = 10  # the nearest in length, since one day can have thousands of interviews
READING = "file:"  # starts the `report` of debates that are known by their file's bytes


def later_version(version: Version) -> str:
    """The name of a stored file that supersedes this version, if there is one."""
    stored = models.Debate.objects.filter(report=version.report).values_list("rank", "file")
    rank, file = max(stored, default=("", ""))  # not by the database, whose order depends on its locale
    return file if rank > version.rank else ""


def fuller_version(debate: Debate, file: str) -> str:
    """The name of another file from which this debate is stored with over twice the words, if there is one."""
    if MADE_UP_ID.match(debate.id):  # its id says only how it opens
        return ""
    words = sum(count_words(speech.text) for speech in debate.speeches)
    stored = models.Debate.objects.filter(key=debate.id, is_current=True, words__gt=2 * words).first()
    return stored.file if stored and short_name(stored.file) != short_name(file) else ""


def reading_of(digest: str, load: models.Load) -> Version:
    """For a file whose debates have no ids. Each load's reading of its bytes is a version, whatever was answered."""
    return Version(f"{READING}{digest}", f"{load.pk:012}")


def store_debates(
    debates: Sequence[Debate], load: models.Load, file: str, version: Version | None
) -> list[models.Debate]:
    """Store one file's debates as the current versions, all or none, and return their rows."""
    try:
        return _store_debates(debates, load, file, version)
    except IntegrityError:  # another load stored one of them meanwhile, and a second try finds it
        return _store_debates(debates, load, file, version)


def describe_replacing(debates: Sequence[models.Debate], load: models.Load, version: Version | None) -> list[str]:
    """What a load says of the earlier versions that these debates have replaced, if there are any."""
    displaced = load.displaced.exclude(load=load)
    if version and version.report.startswith(READING) and displaced.filter(report=version.report).exists():
        return ["in place of the earlier reading of this file"]
    earlier = displaced.filter(key__in=[debate.key for debate in debates])
    files = sorted({short_name(file) for file in earlier.values_list("file", flat=True)})
    return [f"in place of the earlier version in {', '.join(files)}"] if files else []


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
    placed = []
    taken = {debate.id for debate in debates}
    for debate in debates:
        if MADE_UP_ID.match(debate.id):
            debate = _under_stored_id(debate, load, file, taken)
            taken.add(debate.id)
        placed.append(debate)
    if version and version.report.startswith(READING):
        placed = _under_ids_read_before(placed, version)
    rows = [_store_debate(debate, load, file) for debate in placed]
    if version:
        ids = [row.pk for row in rows]
        models.Debate.objects.filter(pk__in=ids).update(report=version.report, rank=version.rank)
        earlier = models.Debate.objects.filter(report=version.report).exclude(rank=version.rank)
        _displace(earlier, load)  # a later version may drop a debate, or give it another id
    return rows


def _under_ids_read_before(debates: Sequence[Debate], version: Version) -> list[Debate]:
    """Read with other answers, a debate may be unlike its first reading. The unmatched ones pair off in their order."""
    current = models.Debate.objects.filter(is_current=True)
    earlier = current.filter(report=version.report).exclude(rank=version.rank).order_by("pk")
    ids = dict.fromkeys(debate.id for debate in debates)
    left = [key for key in earlier.values_list("key", flat=True) if key not in ids]
    new = (id for id in ids if not current.filter(key=id).exists())
    keys = dict(zip(left, new, strict=False))
    renamed = {id: key for key, id in keys.items()}
    return [with_id(debate, renamed[debate.id]) if debate.id in renamed else debate for debate in debates]


def _displace(debates: QuerySet[models.Debate], load: models.Load) -> int:
    return debates.filter(is_current=True).update(is_current=False, displaced_by=load)


def _under_stored_id(debate: Debate, load: models.Load, file: str, taken: set[str]) -> Debate:
    """A conversation under the id of the stored one that it is a version of, or else under one that hides none.

    Its own id says only how it opens. Others may open alike, and a file that is read better now may open otherwise.
    """
    assert debate.date, "read_sources gives every debate a date"
    current = models.Debate.objects.filter(is_current=True)
    if current.filter(key=debate.id, digest=digest_of(debate)).exists():
        return debate
    opening = "-".join(debate.id.split("-")[:2])
    relatives = (
        Q(key=opening) | Q(key__startswith=f"{opening}-") | Q(key__startswith="text-", file__endswith=short_name(file))
    )
    rows = current.filter(date=debate.date).filter(relatives).exclude(Q(load=load) & ~Q(file=file))
    likeness = {
        row.key: _likeness(debate, read_debate(row), short_name(row.file) == short_name(file))
        for row in rows.union(current.filter(key=debate.id).exclude(Q(load=load) & ~Q(file=file)))
        if row.key == debate.id or row.key not in taken
    }
    if any(likeness.values()):
        return with_id(debate, max(sorted(likeness), key=likeness.__getitem__))
    if key := _corrected_id(debate, load, file, taken):
        return with_id(debate, key)
    return with_id(debate, whole_id(debate)) if current.filter(key=debate.id).exists() else debate


def _likeness(new: Debate, old: Debate, has_same_name: bool) -> float:
    """0 for different debates. Versions agree in two of these: the file's name, the speakers, and the text."""
    opens_alike = new.id.split("-")[:2] == old.id.split("-")[:2]
    ours, theirs = (_word_runs(each.speeches[IDENTIFYING_TURNS if opens_alike else 0 :]) for each in (new, old))
    shared = len(ours & theirs) / max(len(ours), len(theirs)) if ours or theirs else 1
    if has_same_name and not opens_alike and not _words_with_names(new) - _words_with_names(old):
        shared = 1  # the same file, in which labels and text were told apart otherwise
    has_same_speakers = {each.name for each in new.speakers} == {each.name for each in old.speakers}
    agreements = has_same_name + (opens_alike and has_same_speakers) + (shared >= LEAST_SHARED)
    return agreements + shared if agreements >= 2 else 0


def _corrected_id(debate: Debate, load: models.Load, file: str, taken: set[str]) -> str | None:
    """The id of a debate from an earlier load that this one corrects under another file name, or with another date."""
    words = sum(count_words(speech.text) for speech in debate.speeches)
    earlier = models.Debate.objects.filter(is_current=True, key__startswith="text-")
    is_near = Q(date=debate.date, words__range=(int(words * LEAST_SHARED), int(words / LEAST_SHARED)))
    if words >= LEAST_REDATED_WORDS:
        is_near |= Q(load__lt=load.pk, words=words, file__endswith=short_name(file))
    near = earlier.filter(is_near).exclude(load=load).exclude(key__in=taken - {debate.id})
    shares = {
        row.key: _corrected_share(debate, read_debate(row))
        for row in near.order_by(Abs(F("words") - words), "pk")[:COMPARED_DEBATES]
    }
    return max(shares, key=shares.__getitem__) if any(shares.values()) else None


def _corrected_share(new: Debate, old: Debate) -> float:
    """How much text a correction shares with the original, and 0 if it may be another debate."""
    if new.date != old.date:  # routine meetings differ in little else
        return [(s.speaker.name, s.text) for s in new.speeches] == [(s.speaker.name, s.text) for s in old.speeches]
    ours, theirs = _word_runs(new.speeches), _word_runs(old.speeches)
    shared = len(ours & theirs) / max(len(ours), len(theirs), 1)
    said, was_said = _runs_by_speaker(new), _runs_by_speaker(old)
    if shared < LEAST_SHARED or 2 * len(said.keys() & was_said.keys()) <= max(len(said), len(was_said)):
        return 0
    # Interviews from one script share the questions, so each speaker must still say mostly the same.
    known = set().union(*was_said.values())
    return shared if all(2 * len(runs & known) >= len(runs) for runs in said.values()) else 0


def _runs_by_speaker(debate: Debate) -> dict[str, set[tuple[str, ...]]]:
    speeches = defaultdict(list)
    for speech in debate.speeches:
        speeches[speech.speaker.name].append(speech)
    return {name: _word_runs(own) or {tuple(s.text for s in own)} for name, own in speeches.items()}


def _words_with_names(debate: Debate) -> Counter[str]:
    return Counter(word for speech in debate.speeches for word in passage_words(f"{speech.speaker.name} {speech.text}"))


def _word_runs(speeches: Iterable[Speech]) -> set[tuple[str, ...]]:
    words = [word for speech in speeches for word in speech.text.split()]
    return {tuple(words[at : at + 3]) for at in range(len(words))}


def _store_debate(debate: Debate, load: models.Load, file: str) -> models.Debate:
    assert debate.date, "read_sources gives every debate a date"
    digest = digest_of(debate)
    versions = {row.digest: row for row in models.Debate.objects.filter(key=debate.id)}
    row = versions.get(digest)
    if row and row.is_current:
        return row
    was_listed = bool(versions and _displace(models.Debate.objects.filter(key=debate.id), load))
    if row:
        if row.load.is_undone or not was_listed:  # it had left the corpus, so this load adds it
            row.load = load
        row.is_current, row.displaced_by = True, None
        row.save(update_fields=["is_current", "displaced_by", "load"])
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
    words = query.split()[:SEARCH_WORDS]
    while words:
        length, period = _leading_period(words)
        text, words = " ".join(words[:length]), words[length:]
        speakers = models.Speaker.objects.filter(_has(models.Speaker, "name", text), debate=OuterRef("pk"), words__gt=0)
        matches = _has(models.Debate, "title", text) | Q(Exists(speakers))
        debates = debates.filter(matches | (Q(date__range=period) if period else _has(models.Debate, "file", text)))
    return debates


def _leading_period(words: list[str]) -> tuple[int, tuple[datetime.date, datetime.date] | None]:
    """How many of the first words name a period, as "3 Oct 2012" does, and that period. Else one word, and None."""
    for length in range(min(3, len(words)), 0, -1):
        text = " ".join(words[:length])
        with suppress(ValueError):
            return length, read_period(text, day_comes_first([text], True))
    return 1, None


def _has(model: type[Model], field: str, text: str) -> Q:
    """Matches without regard to case or accents. Databases differ in that, so values with accents are folded here."""
    values = model._default_manager.values_list(field, flat=True).distinct()
    plain = folded(text)
    accented = [value for value in values.iterator() if not value.isascii() and plain in folded(value)]
    return Q(**{f"{field}__icontains": plain}) | Q(**{f"{field}__in": accented})
