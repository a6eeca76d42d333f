"""Draws a sample from stored debates, stores its scenes, and gives its text."""

import datetime
import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from django.db.models import F, QuerySet

from annotator.corpus import models as corpus
from annotator.corpus.debates import as_speaker
from annotator.corpus.registers import open_register, part_of
from annotator.rounds.models import Project, SampleScene
from benchmark.formats.jsonl import write_jsonl
from benchmark.sampling import NO_DEPARTMENT, Plan, Sample, SceneOutline, SpeechOutline, draw_sample
from linkers.debate import GOVERNMENT_ROLES, Debate, House, Role, Speaker, count_words
from linkers.errors import UserError
from linkers.links import LinkedSpeech
from linkers.register import Register, Term
from linkers.specialist.posts import department_name


class _GovernmentSpeaker(NamedTuple):
    person: str
    portfolio: str
    words: int


def sample_debates(
    debates: QuerySet[corpus.Debate], register_files: Iterable[corpus.RegisterFile], plan: Plan
) -> Sample:
    longest = plan.as_used().longest
    if longest and plan.shortest > longest:  # the pieces would all be too short, and only single speeches be drawn
        raise UserError(f"The shortest scene ({plan.shortest:,} words) cannot exceed the longest ({longest:,}).")
    register = open_register(file.pk for file in register_files)
    outlines = outline_scenes(debates, register, longest)
    sample = draw_sample(outlines, plan)
    if not sample.scenes and sample.coverage.too_short and plan.shortest == Plan.shortest:
        sample = draw_sample(outlines, replace(plan, shortest=0))  # brief minutes have no longer scenes
    if not sample.scenes:
        cause = sample.notes[0] if debates.exists() else "No debate fits this choice. Load debates, or choose others."
        raise UserError(f"There is nothing to sample. {cause}")
    return sample


def scene_key(whole: str, piece: tuple[int, int] | None) -> str:
    """A scene's id in a release. That of a piece also says which speeches it has."""
    return f"{whole}.speeches-{piece[0] + 1}-{piece[1]}" if piece else whole


def store_scene(project: Project, number: int, outline: SceneOutline) -> SampleScene:
    scene = corpus.Scene.objects.get(pk=outline.id)
    sampled = SampleScene.objects.create(
        project=project,
        scene=scene,
        key=scene_key(scene.key, outline.piece),
        speaker=outline.speaker,
        words=outline.words,
        number=number,
        department=outline.department,
    )
    sampled.speeches.add(*outline.select(list(scene.speeches.order_by("position").values_list("pk", flat=True))))
    return sampled


def sampled_debates(project: Project) -> QuerySet[corpus.Debate]:
    """The debates of the project's scenes, apart from the dropped ones."""
    return corpus.Debate.objects.filter(pk__in=project.scenes.values("scene__debate"))


def sampled_speeches(scenes: Iterable[SampleScene]) -> dict[int, dict[int, LinkedSpeech]]:
    """The speeches without links, by the id of their sampled scene and then by their own."""
    by_id = {scene.pk: scene for scene in scenes}
    speeches: dict[int, dict[int, LinkedSpeech]] = {pk: {} for pk in by_id}
    rows = corpus.Speech.objects.filter(samples__in=by_id).annotate(sampled_id=F("samples"))
    for row in rows.select_related("speaker").order_by("position"):
        sampled = by_id[row.sampled_id]
        debate = sampled.scene.debate
        speeches[sampled.pk][row.pk] = LinkedSpeech(
            id=row.key,
            text=row.text,
            debate=debate.key,
            scene=sampled.key,
            date=debate.date,
            house=House(debate.house),
            language=debate.language,
            speaker=as_speaker(row.speaker),
            department=sampled.department,
        )
    return speeches


def sample_text(project: Project) -> bytes:
    """The sample's speeches as JSON Lines. They have no links, so that anyone on the team may have them at any time."""
    if project.is_imported:
        raise UserError(f"{project.name} was imported, and has no sample. Its text is in its release.")
    out = io.BytesIO()
    for speeches in sampled_speeches(project.scenes.select_related("scene__debate")).values():
        write_jsonl(speeches.values(), out)
    return out.getvalue()


def outline_scenes(
    debates: QuerySet[corpus.Debate], register: Register, longest: int | None = None
) -> list[SceneOutline]:
    """The debates' scenes, sorted by debate id so that a seed draws the same sample whatever the order of loading.

    Only the scenes over `longest` words are to be cut, so only their speeches are read.
    """
    departments = _departments(debates, register)
    scenes = corpus.Scene.objects.filter(debate__in=debates).order_by("debate", "position")
    speeches = _outline_speeches(scenes.filter(words__gt=longest)) if longest else {}
    lead = ("speaker__party", "speaker__role", "speaker__name")
    rows = scenes.values_list("debate__key", "pk", "debate", "debate__date", "words", *lead)
    return [
        SceneOutline(
            scene,
            debate,
            date,
            words,
            departments.get(debate, NO_DEPARTMENT),
            party,
            is_procedure=role == Role.CHAIR,
            speaker=name,
            speeches=tuple(speeches.get(scene, ())),
        )
        for _, scene, debate, date, words, party, role, name in sorted(rows, key=lambda row: row[0])
    ]


def _outline_speeches(scenes: QuerySet[corpus.Scene]) -> dict[int, list[SpeechOutline]]:
    speeches = corpus.Speech.objects.filter(scene__in=scenes)
    speakers = {row.pk: as_speaker(row) for row in corpus.Speaker.objects.filter(pk__in=speeches.values("speaker"))}
    outlines = defaultdict(list)
    for scene, speaker, text in speeches.order_by("position").values_list("scene", "speaker", "text").iterator():
        outlines[scene].append(SpeechOutline(speakers[speaker], count_words(text)))
    return outlines


def _departments(debates: QuerySet[corpus.Debate], register: Register) -> dict[int, str]:
    """For each debate, the department of the member of government who speaks most in it."""
    department = cache(department_name)
    spellings: dict[str, str] = {}
    departments = {}
    for debate, government in _governments(debates, register):
        words: Counter[str] = Counter()
        for each in government:
            words[each.person] += each.words
        [(most, _)] = words.most_common(1)
        if portfolio := next((each.portfolio for each in government if each.person == most and each.portfolio), ""):
            name = department(portfolio, debate.parliament, debate.language)
            departments[debate.pk] = spellings.setdefault(name.casefold(), name)
    return departments


def _governments(
    debates: QuerySet[corpus.Debate], register: Register
) -> Iterator[tuple[corpus.Debate, list[_GovernmentSpeaker]]]:
    """The members of government who speak in each debate: by its file, or by the register if the file names none."""
    part = cache(partial(part_of, register))

    @cache
    def posts(speaker: Speaker, parliament: str, day: datetime.date, house: str) -> list[Term]:
        person = part(parliament).identify(speaker, Debate("", (), date=day, house=House(house)))
        terms = part(parliament).terms(person.uri) if person else []
        return [term for term in reversed(terms) if term.role in GOVERNMENT_ROLES and term.covers(day)]

    spoken = corpus.Speaker.objects.filter(debate__in=debates, words__gt=0).exclude(role=Role.CHAIR)
    named = spoken.filter(role__in=GOVERNMENT_ROLES)
    asked = named | spoken.exclude(debate__in=named.values("debate"))
    fields = ("debate", "words", "name", "uri", "role", "party", "portfolio", "surname", "same_as")
    by_id = {debate.pk: debate for debate in debates.only("date", "house", "parliament", "language")}
    governments: dict[int, list[_GovernmentSpeaker]] = defaultdict(list)
    for id, words, name, uri, role, party, portfolio, surname, same_as in asked.order_by("pk").values_list(*fields):
        debate = by_id[id]
        speaker = Speaker(name, uri, Role(role), party, portfolio, surname, same_as=tuple(same_as))
        held = posts(speaker, debate.parliament, debate.date, debate.house)
        if held or speaker.role in GOVERNMENT_ROLES:
            portfolio = portfolio or next((term.portfolio for term in held if term.portfolio), "")
            governments[id].append(_GovernmentSpeaker(uri or name, portfolio, words))
    return ((by_id[id], government) for id, government in governments.items())
