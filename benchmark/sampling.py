"""A stratified sample of scenes, drawn as in section 4.1 of Olieman et al. 2015."""

import datetime
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

NO_DEPARTMENT = "Without department"
NO_PARTY = "Without party"


class Strata(StrEnum):
    DEPARTMENT = "department"
    YEAR = "year"
    PARTY = "party"


@dataclass(frozen=True, slots=True)
class SceneOutline:
    """As much of a scene as sampling needs."""

    id: int
    debate: int
    date: datetime.date
    words: int
    department: str = NO_DEPARTMENT  # of its debate
    party: str = ""  # of whoever says most in it
    is_procedure: bool = False  # only the chair speaks

    def stratum(self, strata: Strata) -> str:
        if strata == Strata.YEAR:
            return str(self.date.year)
        return self.department if strata == Strata.DEPARTMENT else self.party or NO_PARTY


@dataclass(frozen=True)
class Plan:
    words: int = 25_000  # about a debate of three hours
    seed: int = 1
    strata: Strata = Strata.DEPARTMENT
    whole_debates: bool = False
    shortest: int = 50
    longest: int | None = None

    @property
    def longest_scene(self) -> int:
        """By default a tenth of the sample, which is about one department's quota."""
        return self.longest or max(1_000, self.words // 10)


@dataclass
class Stratum:
    name: str
    debates: int
    quota: float
    scenes: list[SceneOutline] = field(default_factory=list)
    words: int = 0

    @property
    def sampled_debates(self) -> int:
        return len({scene.debate for scene in self.scenes})


@dataclass(frozen=True)
class Sample:
    plan: Plan
    strata: Sequence[Stratum]
    procedure: int  # scenes left out, by cause
    too_short: int
    too_long: int

    @property
    def scenes(self) -> list[SceneOutline]:
        """In the order in which they were spoken, so that annotators stay within one debate as long as they can."""
        drawn = (scene for stratum in self.strata for scene in stratum.scenes)
        return sorted(drawn, key=lambda scene: (scene.date, scene.debate, scene.id))

    @property
    def words(self) -> int:
        return sum(stratum.words for stratum in self.strata)

    @property
    def notes(self) -> list[str]:
        """Whatever a researcher should know before accepting it."""
        plan, notes = self.plan, []
        if not plan.whole_debates:
            notes.append(
                f"Scenes left out: {self.procedure:,} with only the chair speaking, {self.too_short:,} under "
                f"{plan.shortest:,} words and {self.too_long:,} over {plan.longest_scene:,} words."
            )
            if any(stratum.sampled_debates < len(stratum.scenes) for stratum in self.strata):
                notes.append("There are too few debates for one scene from each, so some debates give several.")
        if self.words < plan.words:
            notes.append(f"These debates have only {self.words:,} words to sample, not {plan.words:,}.")
        if missed := [stratum.name for stratum in self.strata if not stratum.scenes]:
            notes.append(f"Nothing was drawn from: {', '.join(missed)}.")
        return notes


def draw_sample(scenes: Sequence[SceneOutline], plan: Plan) -> Sample:
    """The same scenes, in the same order, and the same plan always give the same sample."""
    strata_of = Strata.DEPARTMENT if plan.whole_debates and plan.strata == Strata.PARTY else plan.strata
    fitting: dict[str, dict[int, list[SceneOutline]]] = defaultdict(dict)
    procedure = too_short = too_long = 0
    for scene in scenes:
        if scene.is_procedure and not plan.whole_debates:
            procedure += 1
            continue
        # A debate counts towards its stratum's quota even if none of its scenes has a fitting length.
        of_debate = fitting[scene.stratum(strata_of)].setdefault(scene.debate, [])
        if plan.whole_debates or plan.shortest <= scene.words <= plan.longest_scene:
            of_debate.append(scene)
        else:
            too_short += scene.words < plan.shortest
            too_long += scene.words >= plan.shortest

    total = sum(map(len, fitting.values()))
    strata = [Stratum(name, len(debates), plan.words * len(debates) / total) for name, debates in fitting.items()]
    strata.sort(key=lambda stratum: (-stratum.debates, stratum.name))
    chance = random.Random(plan.seed)
    draws = {stratum.name: _draws(fitting[stratum.name].values(), plan.whole_debates, chance) for stratum in strata}
    _fill(strata, draws, plan.words)
    return Sample(plan, strata, procedure, too_short, too_long)


def _draws(debates: Iterable[list[SceneOutline]], whole: bool, chance: random.Random) -> list[list[SceneOutline]]:
    """What a stratum gives at each turn, last first. A debate gives again only when all others have given."""
    turns: dict[int, list[list[SceneOutline]]] = defaultdict(list)
    for scenes in debates:
        draws = [scenes] if whole else [[scene] for scene in chance.sample(scenes, len(scenes))]
        for turn, draw in enumerate(draws):
            turns[turn].append(draw)
    return [draw for turn in sorted(turns, reverse=True) for draw in chance.sample(turns[turn], len(turns[turn]))]


def _fill(strata: Sequence[Stratum], draws: dict[str, list[list[SceneOutline]]], words: int) -> None:
    while left := [stratum for stratum in strata if draws[stratum.name]]:
        # When some strata run dry, the one that is least over its quota makes up for them.
        takers = [stratum for stratum in left if stratum.words < stratum.quota]
        for stratum in takers or [min(left, key=lambda stratum: stratum.words / stratum.quota)]:
            if words <= 0:
                return
            draw = draws[stratum.name].pop()
            length = sum(scene.words for scene in draw)
            stratum.scenes += draw
            stratum.words += length
            words -= length
