"""How far each seat and each scene has come. Added mentions are not counted, since that would hint at answers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from annotator.rounds.assignment import teams
from annotator.rounds.conversions import pooled_by_scene
from annotator.rounds.models import Answer, Phrase, Project, SampleScene, Seat, Submission
from annotator.rounds.revealed_scenes import RevealedScene, read_revealed
from benchmark.annotation.answers import AnswerStep, PhraseSpan


@dataclass(frozen=True)
class SeatInScene:
    seat: Seat
    answered: int
    is_submitted: bool


@dataclass(frozen=True)
class SceneProgress:
    scene: SampleScene
    phrases: int
    seats: list[SeatInScene]  # those whose scene it is
    revealed: RevealedScene | None

    @property
    def users(self) -> set[int | None]:
        return {row.seat.user_id for row in self.seats}


@dataclass(frozen=True)
class SeatProgress:
    seat: Seat
    phrases: int  # in its scenes
    scenes: int
    answered: int
    submitted: int
    seconds_per_phrase: float | None  # the median, so that pauses do not count


@dataclass(frozen=True)
class ProjectProgress:
    scenes: list[SceneProgress]
    seats: list[SeatProgress]

    @property
    def phrases(self) -> int:
        return sum(scene.phrases for scene in self.scenes)

    @property
    def revealed(self) -> list[RevealedScene]:
        return [scene.revealed for scene in self.scenes if scene.revealed]

    @property
    def unsettled(self) -> int:
        return sum(found.unsettled for found in self.revealed)

    @property
    def is_finished(self) -> bool:
        return len(self.revealed) == len(self.scenes) and not self.unsettled

    @property
    def waits_for_owner(self) -> bool:
        """Everything is submitted, but the last step was the owner's, such as removing a seat, and not a submission."""
        is_submitted = all(row.is_submitted for scene in self.scenes for row in scene.seats)
        return is_submitted and len(self.revealed) < len(self.scenes)

    @property
    def has_model(self) -> bool:
        return any(progress.seat.is_model for progress in self.seats)

    def of(self, user_id: int) -> SeatProgress | None:
        return next((progress for progress in self.seats if progress.seat.user_id == user_id), None)


def measure_progress(projects: Sequence[Project]) -> list[ProjectProgress]:
    """The progress of each project, in a fixed number of queries."""
    scenes = list(SampleScene.objects.filter(project__in=projects).select_related("scene__debate"))
    seats = list(Seat.objects.filter(project__in=projects, is_active=True).select_related("user", "invitation"))
    pooled = pooled_by_scene(Phrase.objects.filter(scene__project__in=projects))
    submitted = set(Submission.objects.filter(scene__project__in=projects).values_list("scene", "seat", "revision"))
    revealed = {found.scene: found for found in read_revealed(scenes)}
    team_of = teams(scenes)

    answered: dict[tuple[int, int], dict[PhraseSpan, bool]] = defaultdict(dict)
    times = defaultdict(list)
    rows = Answer.objects.filter(scene__project__in=projects, step=AnswerStep.INDEPENDENT, refusal="").order_by("pk")
    columns = ("scene", "seat", "speech", "start", "end", "verdict", "revision", "milliseconds")
    for scene_id, seat_id, speech, start, end, verdict, revision, milliseconds in rows.values_list(*columns):
        if (place := PhraseSpan(speech, start, end)) in pooled[scene_id]:
            answered[scene_id, seat_id][place] = bool(verdict) and revision >= pooled[scene_id][place]
        if milliseconds is not None:
            times[seat_id].append(milliseconds / 1000)

    def in_scene(seat: Seat, scene: SampleScene) -> SeatInScene:
        is_submitted = scene.in_consensus or (scene.revision > 0 and (scene.pk, seat.pk, scene.revision) in submitted)
        return SeatInScene(seat, sum(answered[scene.pk, seat.pk].values()), is_submitted)

    def progress(project: Project) -> ProjectProgress:
        team = [seat for seat in seats if seat.project_id == project.pk]
        by_scene = [
            SceneProgress(
                scene,
                len(pooled[scene.pk]),
                [in_scene(seat, scene) for seat in team if seat.pk in team_of[scene.pk]],
                revealed.get(scene),
            )
            for scene in scenes
            if scene.project_id == project.pk
        ]
        by_seat = [
            SeatProgress(
                seat,
                sum(scene.phrases for scene, _ in own),
                len(own),
                sum(row.answered for _, row in own),
                sum(row.is_submitted for _, row in own),
                median(times[seat.pk]) if times[seat.pk] else None,
            )
            for seat in team
            for own in [[(scene, row) for scene in by_scene for row in scene.seats if row.seat is seat]]
        ]
        return ProjectProgress(by_scene, by_seat)

    return list(map(progress, projects))


def next_open_scene(seat: Seat, after: int = 0) -> SampleScene | None:
    """The next scene that the seat has not submitted, wrapping around to the first."""
    submitted = set(seat.submissions.values_list("scene", "revision"))
    scenes = SampleScene.objects.filter(project=seat.project_id, revision__gt=0).exclude(SampleScene.IN_CONSENSUS)
    waiting = [scene for scene in scenes if (scene.pk, scene.revision) not in submitted]
    team_of = teams(waiting)
    own = (scene for scene in waiting if seat.pk in team_of[scene.pk])
    return min(own, key=lambda scene: scene.number <= after, default=None)


def next_unsettled_scene(project: Project, seat: Seat | None, after: int = 0) -> SampleScene | None:
    """The next scene with an entry that does not merely wait for someone else to confirm this seat's proposal."""
    waiting = [found.scene for found in read_revealed(project.scenes.all()) if found.waits_for(seat)]
    own = set(seat.submissions.values_list("scene", flat=True)) if seat else set()
    return min(waiting, key=lambda scene: (scene.pk not in own, scene.number <= after), default=None)
