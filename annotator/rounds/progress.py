"""How far each seat and each scene has come. It counts pooled phrases only, which tells nobody what anyone answered."""

from collections import defaultdict
from dataclasses import dataclass

from annotator.rounds.merging import count_unsettled, entries_by_scene
from annotator.rounds.models import Answer, Phrase, Project, SampleScene, Seat, Submission
from annotator.rounds.records import pooled_by_scene
from benchmark.answers import Place, Step
from benchmark.consensus import Entry


@dataclass(frozen=True)
class SeatInScene:
    seat: Seat
    answered: int
    is_submitted: bool


@dataclass(frozen=True)
class SceneProgress:
    scene: SampleScene
    phrases: int
    seats: list[SeatInScene]
    entries: list[Entry] | None  # None until its consensus opens

    @property
    def unsettled(self) -> int | None:
        return None if self.entries is None else count_unsettled(self.entries)


@dataclass(frozen=True)
class SeatProgress:
    seat: Seat
    answered: int
    submitted: int


@dataclass(frozen=True)
class Progress:
    scenes: list[SceneProgress]
    seats: list[SeatProgress]

    @property
    def phrases(self) -> int:
        return sum(scene.phrases for scene in self.scenes)

    @property
    def unsettled(self) -> int:
        return sum(scene.unsettled or 0 for scene in self.scenes)

    @property
    def in_consensus(self) -> int:
        return sum(scene.unsettled is not None for scene in self.scenes)

    @property
    def settled(self) -> int:
        return sum(scene.unsettled == 0 for scene in self.scenes)

    @property
    def is_finished(self) -> bool:
        return self.settled == len(self.scenes)

    @property
    def has_model(self) -> bool:
        return any(progress.seat.user and progress.seat.user.is_model for progress in self.seats)

    def waits_for(self, seat: Seat | None) -> bool:
        return any(entry.waits_for(seat.pk if seat else None) for scene in self.scenes for entry in scene.entries or ())

    def of(self, seat: Seat | None) -> SeatProgress | None:
        return next((progress for progress in self.seats if progress.seat == seat), None)


def measure_progress(project: Project) -> Progress:
    scenes = list(project.scenes.select_related("scene__debate", "scene__speaker"))
    seats = list(project.seats.filter(is_active=True).select_related("user", "invitation"))
    pooled = pooled_by_scene(Phrase.objects.filter(scene__project=project))
    submissions = set(Submission.objects.filter(scene__project=project).values_list("scene", "seat", "revision"))
    entries = entries_by_scene(project.pk, scenes)

    answered: dict[tuple[int, int], dict[Place, bool]] = defaultdict(dict)
    rows = Answer.objects.filter(scene__project=project, step=Step.INDEPENDENT, refusal="").order_by("pk")
    for scene_id, seat_id, speech, start, end, verdict, revision in rows.values_list(
        "scene", "seat", "speech", "start", "end", "verdict", "revision"
    ):
        if (place := Place(speech, start, end)) in pooled[scene_id]:
            answered[scene_id, seat_id][place] = bool(verdict) and revision >= pooled[scene_id][place]

    by_scene = [
        SceneProgress(
            scene,
            len(pooled[scene.pk]),
            [
                SeatInScene(
                    seat,
                    sum(answered[scene.pk, seat.pk].values()),
                    scene.in_consensus or (scene.revision > 0 and (scene.pk, seat.pk, scene.revision) in submissions),
                )
                for seat in seats
            ],
            entries.get(scene.pk),
        )
        for scene in scenes
    ]
    by_seat = [
        SeatProgress(
            seat,
            sum(scene.seats[column].answered for scene in by_scene),
            sum(scene.seats[column].is_submitted for scene in by_scene),
        )
        for column, seat in enumerate(seats)
    ]
    return Progress(by_scene, by_seat)


def next_open_scene(seat: Seat, after: int = 0) -> SampleScene | None:
    """The next scene that the seat has not submitted, going round to the start if need be."""
    submitted = set(seat.submissions.values_list("scene", "revision"))
    scenes = SampleScene.objects.filter(project=seat.project_id, revision__gt=0).exclude(SampleScene.IN_CONSENSUS)
    waiting = [scene for scene in scenes if (scene.pk, scene.revision) not in submitted]
    return min(waiting, key=lambda scene: scene.number <= after, default=None)


def next_unsettled_scene(project: Project, seat: Seat | None, after: int = 0) -> SampleScene | None:
    """The next scene with an entry that does not merely wait for someone else to confirm this seat's proposal."""
    scenes = list(project.scenes.filter(SampleScene.IN_CONSENSUS))
    entries = entries_by_scene(project.pk, scenes)
    mine = seat.pk if seat else None
    waiting = [scene for scene in scenes if any(entry.waits_for(mine) for entry in entries[scene.pk])]
    return min(waiting, key=lambda scene: scene.number <= after, default=None)
