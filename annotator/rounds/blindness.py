"""The rule of the blind round, for every page, download and API call.

Whoever can still answer a scene independently is shown nobody else's answers, and no run or gold, on its text.
Whoever is shown them gets a `Sight`, and cannot then take a seat in which that text is still to be answered.
Each `admit_to_…` function raises `Blind`, or else records the sight.
"""

from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from itertools import chain
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from annotator.corpus.models import Debate, Run, Scene, Speech
from annotator.rounds.models import Answer, KeptSight, Project, SampleScene, Seat, Sight
from annotator.rounds.same_text import ShownText, SpeechFingerprint, fingerprints, fingerprints_by
from annotator.site.models import User
from benchmark.sampling import SceneOutline
from linkers.errors import UserError

ReadShown = Callable[[], Iterable[SpeechFingerprint]]  # reads the speeches on which something is to be shown


class Blind(UserError):
    """The user must not see this yet, because they are still annotating `project`."""

    def __init__(self, project: Project) -> None:
        super().__init__(
            f"You are still annotating {project.name}, and this could sway your answers there. "
            "It stays hidden until that independent round is over."
        )
        self.project = project


def check_scores(user: User, project: Project) -> None:
    """Raise `Blind` unless the user may see the project's scores. A score shows no link, so no sight is recorded."""
    if _scenes_to_answer(user).filter(project=project).exists():
        raise Blind(project)
    _refuse_if_covered(_scenes_to_answer(user), lambda: _text_of(project))


def admit_to_results(user: User, project: Project) -> None:
    """Call before showing agreement, entities, releases or scores. After a pilot they hint at the open scenes too."""
    if _scenes_to_answer(user).filter(project=project).exists():
        raise Blind(project)
    if project.first_revealed or project.is_imported:
        _admit(user, _scenes_to_answer(user), lambda: _text_of(project), "project", [project.pk])


def admit_to_consensus(user: User, scene: SampleScene) -> None:
    elsewhere = _scenes_to_answer(user).exclude(project=scene.project_id)
    _admit(user, elsewhere, lambda: fingerprints(scene.speeches.all()), "sampled", [scene.pk])


def admit_to_run(user: User, run: Run) -> None:
    """Call before showing a corpus run."""
    admit_to_counts(user, run.debates.all())


def admit_to_counts(user: User, debates: QuerySet[Debate]) -> None:
    """Call before showing counts of links in these debates. They are a sight only of a left seat's open scenes."""
    linked = left_open(user).filter(scene__debate__key__in=debates.values("key"))
    to_answer = _scenes_to_answer(user)
    if scene := to_answer.filter(scene__debate__key__in=debates.values("key")).first():
        raise Blind(scene.project)
    near = Speech.objects.filter(debate__in=_debates_that_may_hold(to_answer.values("scene")).filter(pk__in=debates))
    _admit(user, to_answer, lambda: fingerprints(near), "sampled", set(linked.values_list("pk", flat=True)))


def debates_to_answer(user: User) -> QuerySet[Debate]:
    """The debates that may hold text which this person can still answer."""
    return _debates_that_may_hold(_scenes_to_answer(user).values("scene"))


def note_links_shown(user: User, speeches: Iterable[int]) -> None:
    """Record that the user was shown a run's links in these speeches."""
    _record(user, "speech", set(speeches))


def has_read_links(user: User) -> bool:
    return Sight.objects.filter(user=user, speech__isnull=False).exists()


def left_open(user: User) -> QuerySet[SampleScene]:
    """The open scenes of the seats that this person has left, and might return to."""
    return _open(SampleScene.objects.filter(project__seats__holders=user).exclude(project__seats__user=user))


def count_seen(user: User, drawn: Collection[SceneOutline]) -> int:
    """How many scenes of a sample this person could not answer independently."""
    return len(seen_scenes(user, drawn))


def seen_scenes(user: User, drawn: Collection[SceneOutline], apart_from: Project | None = None) -> list[SceneOutline]:
    """Those of these scenes on whose text this person was shown links, other than in that project."""
    sights = Sight.objects.filter(user=user)
    if apart_from:
        sights = sights.exclude(project=apart_from).exclude(sampled__project=apart_from)
    if not sights.exists() and not KeptSight.objects.filter(user=user).exists():
        return []
    ids = {outline.id for outline in drawn}
    seen = ShownText(_seen(user, sights, ids))
    by_scene = fingerprints_by("scene", Speech.objects.filter(scene__in=ids))
    return [outline for outline in drawn if seen.covers(list(outline.select(by_scene[outline.id])))]


def admit_to_seat(user: User, seat: Seat) -> None:
    """Call it in the transaction that gives the seat. A successor is shown the answers that it holds."""
    _lock(user)
    project = seat.project
    if project.seats.filter(holders=user).exclude(pk=seat.pk).exists():
        raise UserError("You have had another seat of this project. The seats must be independent.")
    # Dropped scenes count too, because they can be put back with their answers.
    inherited = SampleScene.with_dropped.filter(pk__in=seat.answers.exclude(author=user).values("scene"))
    if inherited and project.owners.filter(pk=user.pk).exists():
        raise UserError("This seat holds someone else's answers, so an owner cannot take it. Invite a successor.")
    to_answer = _open(project.scenes.all())
    sights = Sight.objects.filter(user=user).exclude(seat=seat)  # apart from what they found in the seat itself
    if scene := _first_covered(to_answer, lambda: _seen(user, sights, to_answer.values("scene"))):
        raise UserError(
            f"You have been shown answers, links or results for the text of scene {scene.number}, "
            "so you cannot answer it independently. Someone else must take this seat. "
            "To annotate yourself, start a project on other scenes: its preview says whether you have seen any."
        )
    shown = Speech.objects.filter(samples__in=inherited)
    _refuse_if_covered(_scenes_to_answer(user).exclude(project=project), lambda: fingerprints(shown))
    _record(user, "sampled", {scene.pk for scene in inherited}, seat)


def admit_to_owners(user: User, project: Project) -> None:
    """An owner cannot take over another's answers, so someone who has done that cannot become one meanwhile."""
    _lock(user)
    scenes = _open(SampleScene.with_dropped.filter(project=project))
    if Answer.objects.filter(seat__user=user, scene__in=scenes).exclude(author=user).exists():
        raise UserError(f"{user} has a seat with someone else's answers, so cannot own this project during that round.")


def keep_project_sights(project: Project) -> None:
    """Call before deleting a project. What people saw in it still keeps them from answering the same text."""
    whole = set(Sight.objects.filter(project=project).values_list("user", flat=True))
    for user in whole:
        _keep(user, _text_of(project))
    sights = Sight.objects.filter(sampled__project=project)
    for user in set(sights.values_list("user", flat=True)) - whole:
        _keep(user, fingerprints(Speech.objects.filter(samples__in=sights.filter(user=user).values("sampled"))))


def keep_speech_sights(speeches: QuerySet[Speech]) -> None:
    """Call before deleting speeches, which may be loaded again."""
    sights = Sight.objects.filter(speech__in=speeches)
    for user in set(sights.values_list("user", flat=True)):
        _keep(user, fingerprints(Speech.objects.filter(pk__in=sights.filter(user=user).values("speech"))))


def _keep(user_id: int, seen: Iterable[SpeechFingerprint]) -> None:
    KeptSight.objects.create(user_id=user_id, speeches=[speech.as_json() for speech in seen])


def _admit(user: User, to_answer: QuerySet[SampleScene], shown: ReadShown, kind: str, ids: Collection[int]) -> None:
    # The account is locked, so that a user cannot view results and take a seat at the same moment.
    if not _unrecorded(user, kind, ids):
        _refuse_if_covered(to_answer, shown)
        return
    with transaction.atomic():
        _lock(user)
        _refuse_if_covered(to_answer, shown)
        _record(user, kind, ids)


def _refuse_if_covered(to_answer: QuerySet[SampleScene], shown: ReadShown) -> None:
    if scene := _first_covered(to_answer, shown):
        raise Blind(scene.project)


def _first_covered(scenes: QuerySet[SampleScene], shown: ReadShown) -> SampleScene | None:
    """The first scene whose text is in `shown`, which is called only if there are scenes: usually there are none."""
    by_scene = fingerprints_by("samples", Speech.objects.filter(samples__in=scenes))
    if not by_scene:
        return None
    text = ShownText(shown())
    return SampleScene.objects.filter(pk__in=[pk for pk, scene in by_scene.items() if text.covers(scene)]).first()


def _open(scenes: QuerySet[SampleScene]) -> QuerySet[SampleScene]:
    return scenes.exclude(SampleScene.IN_CONSENSUS)


def _scenes_to_answer(user: User) -> QuerySet[SampleScene]:
    return _open(SampleScene.objects.filter(project__seats__user=user))


def _debates_that_may_hold(scene_ids: Iterable[Any]) -> QuerySet[Debate]:
    """The debates that may hold these scenes' text, so that a whole corpus need not be read."""
    scenes = Scene.objects.filter(pk__in=scene_ids)
    same_id, same_day = Q(key__in=scenes.values("debate__key")), Q(date__in=scenes.values("debate__date"))
    return Debate.objects.filter(same_id | same_day)


def _seen(user: User, sights: QuerySet[Sight], scene_ids: Iterable[Any]) -> Iterable[SpeechFingerprint]:
    """The speeches behind these sights and the kept ones. From the explorer, only those that may be in these scenes."""
    kept = KeptSight.objects.filter(user=user).values_list("speeches", flat=True)
    return chain(
        map(SpeechFingerprint.from_json, chain.from_iterable(kept)),
        fingerprints(
            Speech.objects.filter(pk__in=sights.values("speech"), debate__in=_debates_that_may_hold(scene_ids))
        ),
        fingerprints(Speech.objects.filter(samples__in=sights.values("sampled"))),
        *map(_text_of, Project.objects.filter(pk__in=sights.values("project"))),
    )


def _text_of(project: Project) -> list[SpeechFingerprint]:
    if not project.is_imported:
        return fingerprints(Speech.objects.filter(samples__project=project))
    release = project.releases.first()  # later releases of an imported benchmark only add runs
    return _imported_text(project, release.checksum) if release else []


@lru_cache(maxsize=8)
def _imported_text(project: Project, checksum: str) -> list[SpeechFingerprint]:
    gold = project.releases.filter(checksum=checksum)[0].files.get(system="").speeches()
    return [SpeechFingerprint.of(speech.date, speech.debate, speech.id, speech.text) for speech in gold]


def _unrecorded(user: User, kind: str, ids: Collection[int], seat: Seat | None = None) -> set[int]:
    noted = Sight.objects.filter(user=user, seat=seat, **{f"{kind}__in": ids})
    return set(ids) - set(noted.values_list(kind, flat=True))


def _record(user: User, kind: str, ids: Collection[int], seat: Seat | None = None) -> None:
    sights = [Sight(user=user, seat=seat, **{f"{kind}_id": pk}) for pk in _unrecorded(user, kind, ids, seat)]
    Sight.objects.bulk_create(sights, ignore_conflicts=True)  # two requests may record the same sight at once


def _lock(user: User) -> None:
    list(User.objects.filter(pk=user.pk).select_for_update(no_key=True).values_list("pk"))
