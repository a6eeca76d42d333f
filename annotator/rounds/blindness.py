"""The rule of the blind round, for every page, download and API call.

Whoever can still answer a scene independently is shown nobody else's answers, and no run or gold, on its text.
Whoever is shown them is noted, and cannot then take a seat in which that text is open.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from itertools import chain
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from annotator.corpus.models import Debate, Run, Scene, Speech
from annotator.rounds.models import Project, SampleScene, Seat, Sight
from annotator.rounds.same_text import FIELDS, Passage, Text, passages
from annotator.site.models import User
from benchmark.sampling import SceneOutline
from linkers.errors import UserError


class Blind(UserError):
    def __init__(self, project: Project) -> None:
        super().__init__(
            f"You are still annotating {project.name}, and this could sway your answers there. "
            "It stays hidden until that independent round is over."
        )
        self.project = project


def check_scores(user: User, project: Project) -> None:
    """Before a score alone is quoted. It shows no link, so nothing counts as seen."""
    if _to_answer(user).filter(project=project).exists():
        raise Blind(project)
    _refuse_if_covered(_to_answer(user), lambda: _text_of(project))


def admit_to_results(user: User, project: Project) -> None:
    """To its agreement, entities, releases and scores. After a pilot, those say something of the open scenes too."""
    if _to_answer(user).filter(project=project).exists():
        raise Blind(project)
    if project.first_revealed or project.is_imported:
        _admit(user, _to_answer(user), lambda: _text_of(project), "project", [project.pk])


def admit_to_consensus(user: User, scene: SampleScene) -> None:
    elsewhere = _to_answer(user).exclude(project=scene.project_id)
    _admit(user, elsewhere, lambda: passages(scene.speeches.all()), "sampled", [scene.pk])


def admit_to_run(user: User, run: Run) -> None:
    """To a run over the corpus. Its counts weigh only against a seat that this person left, which had hidden them."""
    linked = left_open(user).filter(scene__debate__key__in=run.debates.values("key"))
    to_answer = _to_answer(user)
    if scene := to_answer.filter(scene__debate__key__in=run.debates.values("key")).first():
        raise Blind(scene.project)
    near = Speech.objects.filter(debate__in=_akin(to_answer.values("scene")).filter(runs=run))
    _admit(user, to_answer, lambda: passages(near), "sampled", set(linked.values_list("pk", flat=True)))


def note_links_shown(user: User, speeches: Iterable[int]) -> None:
    """Someone who was admitted to a run gets its links in these speeches."""
    _note(user, "speech", set(speeches))


def has_read_links(user: User) -> bool:
    return Sight.objects.filter(user=user, speech__isnull=False).exists()


def left_open(user: User) -> QuerySet[SampleScene]:
    """The open scenes of the seats that this person has left, and might return to."""
    return _open(SampleScene.objects.filter(project__seats__holders=user).exclude(project__seats__user=user))


def count_seen(user: User, drawn: Collection[SceneOutline]) -> int:
    """How many scenes of a sample this person could not answer independently."""
    if not Sight.objects.filter(user=user).exists():
        return 0
    ids = {outline.id for outline in drawn}
    seen = Text(_seen(Sight.objects.filter(user=user), ids))
    by_scene = defaultdict(list)
    for scene, *speech in Speech.objects.filter(scene__in=ids).order_by("position").values_list("scene", *FIELDS):
        by_scene[scene].append(Passage.of(*speech))
    return sum(seen.covers(list(outline.select(by_scene[outline.id]))) for outline in drawn)


def admit_to_seat(user: User, seat: Seat) -> None:
    """Call it in the transaction that gives the seat. A successor is shown the answers that it holds."""
    _lock(user)
    project = seat.project
    if project.seats.filter(holders=user).exclude(pk=seat.pk).exists():
        raise UserError("You have had another seat of this project. The seats must be independent.")
    inherited = project.scenes.filter(pk__in=seat.answers.exclude(author=user).values("scene"))
    if inherited and project.owners.filter(pk=user.pk).exists():
        raise UserError("This seat holds someone else's answers, so an owner cannot take it. Invite a successor.")
    to_answer = _open(project.scenes.all())
    sights = Sight.objects.filter(user=user).exclude(seat=seat)  # apart from what they found in the seat itself
    if scene := _first_covered(to_answer, lambda: _seen(sights, to_answer.values("scene"))):
        raise UserError(
            f"You have been shown answers, links or results for the text of scene {scene.number}, "
            "so you cannot answer it independently. Someone else must take this seat. "
            "To annotate yourself, start a project on other scenes: its preview says whether you have seen any."
        )
    shown = Speech.objects.filter(samples__in=inherited)
    if scene := _first_covered(_to_answer(user).exclude(project=project), lambda: passages(shown)):
        raise Blind(scene.project)
    _note(user, "sampled", {scene.pk for scene in inherited}, seat)


def _admit(
    user: User,
    to_answer: QuerySet[SampleScene],
    shown: Callable[[], Iterable[Passage]],
    kind: str,
    ids: Collection[int],
) -> None:
    # Noting waits for the lock on the account, so that looking and taking a seat cannot pass each other.
    if not _unnoted(user, kind, ids):
        _refuse_if_covered(to_answer, shown)
        return
    with transaction.atomic():
        _lock(user)
        _refuse_if_covered(to_answer, shown)
        _note(user, kind, ids)


def _refuse_if_covered(to_answer: QuerySet[SampleScene], shown: Callable[[], Iterable[Passage]]) -> None:
    if scene := _first_covered(to_answer, shown):
        raise Blind(scene.project)


def _first_covered(scenes: QuerySet[SampleScene], shown: Callable[[], Iterable[Passage]]) -> SampleScene | None:
    """`shown` is read only if there are scenes, since most who ask have nothing left to answer."""
    by_scene = defaultdict(list)
    for scene, *speech in Speech.objects.filter(samples__in=scenes).values_list("samples", *FIELDS):
        by_scene[scene].append(Passage.of(*speech))
    if not by_scene:
        return None
    text = Text(shown())
    return SampleScene.objects.filter(pk__in=[pk for pk, scene in by_scene.items() if text.covers(scene)]).first()


def _open(scenes: QuerySet[SampleScene]) -> QuerySet[SampleScene]:
    return scenes.exclude(SampleScene.IN_CONSENSUS)


def _to_answer(user: User) -> QuerySet[SampleScene]:
    return _open(SampleScene.objects.filter(project__seats__user=user))


def _akin(scene_ids: Iterable[Any]) -> QuerySet[Debate]:
    """The debates that may hold these scenes' text, so that a whole corpus need not be read."""
    scenes = Scene.objects.filter(pk__in=scene_ids)
    same_id, same_day = Q(key__in=scenes.values("debate__key")), Q(date__in=scenes.values("debate__date"))
    return Debate.objects.filter(same_id | same_day)


def _seen(sights: QuerySet[Sight], scene_ids: Iterable[Any]) -> Iterable[Passage]:
    """As far as it may be the text of these scenes of the corpus."""
    return chain(
        passages(Speech.objects.filter(pk__in=sights.values("speech"), debate__in=_akin(scene_ids))),
        passages(Speech.objects.filter(samples__in=sights.values("sampled"))),
        *map(_text_of, Project.objects.filter(pk__in=sights.values("project"))),
    )


def _text_of(project: Project) -> list[Passage]:
    if not project.is_imported:
        return passages(Speech.objects.filter(samples__project=project))
    release = project.releases.first()  # later releases of an imported benchmark only add runs
    return _imported_text(project, release.checksum) if release else []


@lru_cache(maxsize=8)
def _imported_text(project: Project, checksum: str) -> list[Passage]:
    gold = project.releases.filter(checksum=checksum)[0].files.get(system="").speeches()
    return [Passage.of(speech.date, speech.debate, speech.id, speech.text) for speech in gold]


def _unnoted(user: User, kind: str, ids: Collection[int], seat: Seat | None = None) -> set[int]:
    noted = Sight.objects.filter(user=user, seat=seat, **{f"{kind}__in": ids})
    return set(ids) - set(noted.values_list(kind, flat=True))


def _note(user: User, kind: str, ids: Collection[int], seat: Seat | None = None) -> None:
    Sight.objects.bulk_create(
        Sight(user=user, seat=seat, **{f"{kind}_id": pk}) for pk in _unnoted(user, kind, ids, seat)
    )


def _lock(user: User) -> None:
    list(User.objects.filter(pk=user.pk).select_for_update(no_key=True).values_list("pk"))
