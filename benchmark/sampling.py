"""A stratified sample of scenes, drawn as in section 4.1 of Olieman et al. 2015."""

import datetime
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

from linkers.debate import Role, Speaker, Speech, count_words
from linkers.wording import counted

NO_DEPARTMENT = "Without department"
NO_PARTY = "Without party"

T = TypeVar("T")


class Strata(StrEnum):
    """What a sample is stratified by."""

    DEPARTMENT = "department"
    YEAR = "year"
    PARTY = "party"


class SpeechOutline(NamedTuple):
    speaker: Speaker
    words: int


@dataclass(frozen=True, slots=True)
class SceneOutline:
    """What sampling needs to know of a scene, or of a piece of one.

    `id` and `debate` are the caller's own numbers for the scene and its debate. `words` is the scene's length.
    """

    id: int
    debate: int
    date: datetime.date
    words: int
    department: str = NO_DEPARTMENT  # of its debate
    party: str = ""  # of whoever says most in it
    is_procedure: bool = False  # only the chair speaks
    speaker: str = ""  # the name of whoever says most in it
    speeches: tuple[SpeechOutline, ...] = ()  # of the whole scene; without them it cannot be cut
    piece: tuple[int, int] | None = None  # for a piece: its range in `speeches`, end exclusive

    def select(self, speeches: Sequence[T]) -> Sequence[T]:
        """Take the whole scene's speeches, in order, and return those that this outline covers."""
        return speeches[slice(*self.piece)] if self.piece else speeches

    def overlaps(self, other: "SceneOutline") -> bool:
        if self.piece and other.piece and self.id == other.id:
            return self.piece[0] < other.piece[1] and other.piece[0] < self.piece[1]
        return self.id == other.id

    def stratum(self, strata: Strata) -> str:
        if strata == Strata.YEAR:
            return str(self.date.year)
        return self.department if strata == Strata.DEPARTMENT else self.party or NO_PARTY


@dataclass(frozen=True)
class Plan:
    """The settings of a sample. All lengths are in words; `as_used` fills in the limits that are None."""

    words: int = 25_000  # about a debate of three hours
    seed: int = 1
    strata: Strata = Strata.DEPARTMENT
    whole_debates: bool = False
    shortest: int = 50
    longest: int | None = None  # longer scenes are cut
    longest_speech: int | None = None  # a speech cannot be cut, so a longer one is left out

    def as_used(self) -> "Plan":
        """The plan with the limits and the strata that the draw actually uses."""
        if self.whole_debates:
            strata = Strata.DEPARTMENT if self.strata == Strata.PARTY else self.strata
            return replace(self, strata=strata, shortest=0, longest=None, longest_speech=None)
        # A tenth of the sample is about one department's quota. Opening speeches are often longer, and can hold half
        # of a debate's words, so they are left out only if one would swamp the sample, or the user set a limit.
        longest = self.longest or max(1_000, self.words // 10)
        longest_speech = self.longest_speech or self.longest or max(longest, self.words // 3)
        return replace(self, longest=longest, longest_speech=longest_speech)


@dataclass
class DrawableWords:
    """How many words the debates have, and how many of those cannot be drawn, by cause."""

    words: int = 0
    procedure: int = 0
    too_short: int = 0
    long_speeches: int = 0
    uncut: int = 0  # in long scenes whose outlines have no speeches
    cut_scenes: int = 0  # the number of scenes that were cut into pieces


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
    coverage: DrawableWords

    @property
    def scenes(self) -> list[SceneOutline]:
        """The drawn scenes in the order spoken, so that annotators stay within one debate as long as possible."""
        drawn = (scene for stratum in self.strata for scene in stratum.scenes)
        return sorted(drawn, key=lambda scene: (scene.date, scene.debate, scene.id, scene.piece))

    @property
    def words(self) -> int:
        return sum(stratum.words for stratum in self.strata)

    @property
    def notes(self) -> list[str]:
        """Sentences on what could not be drawn, and on where the sample falls short of its plan."""
        plan, notes = self.plan, []
        if not plan.whole_debates:
            notes.append(" ".join(_describe_coverage(plan, self.coverage)))
            if any(stratum.sampled_debates < len(stratum.scenes) for stratum in self.strata):
                notes.append("There are too few debates for one scene from each, so some debates give several.")
        if self.words < plan.words:
            notes.append(f"These debates have only {counted(self.words, 'word')} to sample, not {plan.words:,}.")
        if missed := [stratum.name for stratum in self.strata if not stratum.scenes]:
            notes.append(f"Nothing was drawn from: {', '.join(missed)}.")
        return notes


def outline_speeches(speeches: Iterable[Speech]) -> tuple[SpeechOutline, ...]:
    """Take the speeches of a scene, and return the speaker and length of each, for `SceneOutline.speeches`."""
    return tuple(SpeechOutline(speech.speaker, count_words(speech.text)) for speech in speeches)


def draw_sample(
    scenes: Sequence[SceneOutline], plan: Plan, kept: Sequence[SceneOutline] = (), barred: Sequence[SceneOutline] = ()
) -> Sample:
    """Draw from the outlines by the plan, and return the `Sample`. The same input always gives the same sample.

    To extend a sample, give its scenes as `kept`: they stay, and count towards the quotas. No `barred` one is drawn.
    """
    plan, coverage = plan.as_used(), DrawableWords()
    taken = defaultdict(list)
    for scene in (*kept, *barred):
        taken[scene.id].append(scene)
    eligible: dict[str, dict[int, list[SceneOutline]]] = defaultdict(dict)
    for whole in scenes:
        pieces = cut_scene(whole, plan.longest) if plan.longest else [whole]
        coverage.words += whole.words
        coverage.cut_scenes += len(pieces) > 1
        for scene in pieces:
            if scene.is_procedure and not plan.whole_debates:
                coverage.procedure += scene.words
                continue
            # A debate counts towards its stratum's quota even if none of its scenes has a fitting length.
            of_debate = eligible[scene.stratum(plan.strata)].setdefault(scene.debate, [])
            if scene.words < plan.shortest:
                coverage.too_short += scene.words
            elif plan.longest and scene.words > plan.longest and not scene.speeches:
                coverage.uncut += scene.words
            elif plan.longest_speech and any(s.words > plan.longest_speech for s in scene.select(scene.speeches)):
                coverage.long_speeches += scene.words
            elif not any(map(scene.overlaps, taken.get(scene.id, ()))):
                of_debate.append(scene)
    for scene in kept:
        eligible[scene.stratum(plan.strata)].setdefault(scene.debate, [])

    total = sum(map(len, eligible.values()))
    strata = [Stratum(name, len(debates), plan.words * len(debates) / total) for name, debates in eligible.items()]
    strata.sort(key=lambda stratum: (-stratum.debates, stratum.name))
    rng = random.Random(plan.seed)
    draws = {}
    for stratum in strata:
        stratum.scenes = [scene for scene in kept if scene.stratum(plan.strata) == stratum.name]
        stratum.words = sum(scene.words for scene in stratum.scenes)
        given = Counter(scene.debate for scene in stratum.scenes)
        draws[stratum.name] = _draws(eligible[stratum.name], given, plan.whole_debates, rng)
    _fill(strata, draws, plan.words - sum(scene.words for scene in kept))
    return Sample(plan, strata, coverage)


def cut_scene(scene: SceneOutline, longest: int) -> list[SceneOutline]:
    """Halve the scene between speeches, repeatedly, until each piece fits or is a single speech."""
    if scene.words <= longest or len(scene.speeches) < 2:
        return [scene]
    before = [0, *accumulate(speech.words for speech in scene.speeches)]  # the words before each speech
    pieces, waiting = [], [(0, len(scene.speeches))]
    while waiting:
        start, end = waiting.pop()
        if before[end] - before[start] <= longest or end - start == 1:
            pieces.append(piece_of(scene, start, end))
        else:
            middle = (before[start] + before[end]) / 2
            _, cut = min((abs(before[at] - middle), at) for at in range(start + 1, end))
            waiting += [(cut, end), (start, cut)]
    return pieces


def sampling_record(plan: Plan, coverage: DrawableWords | None) -> dict[str, Any]:
    """The plan and the coverage as JSON, to store with a project and its releases."""
    return asdict(plan.as_used()) | ({"coverage": asdict(coverage)} if coverage else {})


def plan_of(record: Mapping[str, Any]) -> Plan:
    """The plan in a `sampling_record`, with defaults for what it lacks."""
    plan = Plan(**{name: record[name] for name in asdict(Plan()) if name in record})
    return replace(plan, strata=Strata(plan.strata)).as_used()


def describe_sampling(record: Mapping[str, Any]) -> Iterator[str]:
    """A `sampling_record` and its `changes` in sentences. Scenes that were not drawn at random have no record."""
    if {"strata", "seed"} <= record.keys():
        yield from _describe_draw(record)
    yield from map(describe_change, record.get("changes", ()))


def describe_change(change: Mapping[str, Any]) -> str:
    """An extension of a sample, or a scene that was added or dropped by hand, in sentences."""
    if change["action"] == "extend":
        plan = plan_of(change["plan"])
        sentences = [
            f"The sample was extended from {change['before']:,} to {change['before'] + change['words']:,} words, with "
            f"{counted(change['scenes'], 'scene')} drawn at random from {change['frame']}, stratified by {plan.strata} "
            f"(seed {plan.seed})."
        ]
        if "coverage" in change["plan"]:
            sentences += _describe_coverage(plan, DrawableWords(**change["plan"]["coverage"]))
        if change["seen"]:
            sentences.append(
                f"The draw passed over {counted(change['seen'], 'scene')} on which an annotator had seen links."
            )
        return " ".join(sentences)
    done = {"add": "added by hand, not at random", "restore": "put back", "drop": f"dropped {change.get('stage')}"}
    scene = f"Scene {change['number']} ({change['key']}, {counted(change['words'], 'word')})"
    return f"{scene} was {done[change['action']]}, for this reason: “{change['reason'].rstrip('.')}”."


def _describe_draw(record: Mapping[str, Any]) -> Iterator[str]:
    plan = plan_of(record)
    unit = "Whole debates" if plan.whole_debates else "Scenes"
    yield f"{unit} were sampled at random, stratified by {plan.strata} (seed {plan.seed})."
    if plan.whole_debates:
        return
    if "coverage" in record:
        yield from _describe_coverage(plan, DrawableWords(**record["coverage"]))
    else:  # version 0.1.0 neither cut scenes nor counted words
        short = f", scenes under {counted(plan.shortest, 'word')}" if plan.shortest else ""
        yield (
            f"Scenes over {plan.longest:,} words{short} and those in which only the chair speaks could not be drawn. "
            "Their share of the debates' words was not recorded."
        )


def _describe_coverage(plan: Plan, coverage: DrawableWords) -> Iterator[str]:
    if cut := coverage.cut_scenes:
        scenes, were = (f"{cut:,} scenes", "were") if cut > 1 else ("One scene", "was")
        yield f"{scenes} over {plan.longest:,} words {were} cut between speeches, into pieces that count as scenes."
    causes = {
        f"in single speeches over {plan.longest_speech:,} words": coverage.long_speeches,
        f"in uncut scenes over {plan.longest:,} words": coverage.uncut,
        f"in scenes under {counted(plan.shortest, 'word')}": coverage.too_short,
        "in scenes where only the chair speaks": coverage.procedure,
    }
    if not (left_out := sum(causes.values())):
        yield f"All {coverage.words:,} words of the debates could be drawn."
        return
    drawable = coverage.words - left_out
    yield f"Of the debates' {coverage.words:,} words, {_share(drawable, coverage.words)} could be drawn."
    shares = (f"{_share(words, coverage.words)} {cause}" for cause, words in causes.items() if words)
    yield f"Left out were {'; '.join(shares)}."


def _share(words: int, total: int) -> str:
    return f"{words:,} ({words / total:.1%})"


def piece_of(scene: SceneOutline, start: int, end: int) -> SceneOutline:
    """The outline of these speeches of the scene, end exclusive."""
    said: Counter[Speaker] = Counter()
    for speech in scene.speeches[start:end]:
        said[speech.speaker] += speech.words
    lead = max(said, key=lambda speaker: (speaker.role != Role.CHAIR, said[speaker]))
    return replace(
        scene,
        words=said.total(),
        party=lead.party,
        is_procedure=lead.role == Role.CHAIR,
        speaker=lead.name,
        piece=(start, end),
    )


def _draws(
    debates: Mapping[int, list[SceneOutline]], given: Counter[int], whole: bool, rng: random.Random
) -> list[list[SceneOutline]]:
    """A stratum's draws in reverse order, to pop. No debate is drawn from twice before all are drawn from once."""
    turns: dict[int, list[list[SceneOutline]]] = defaultdict(list)
    for debate, scenes in debates.items():
        draws = [scenes] if whole and scenes else [[scene] for scene in rng.sample(scenes, len(scenes))]
        for turn, draw in enumerate(draws, given[debate]):
            turns[turn].append(draw)
    return [draw for turn in sorted(turns, reverse=True) for draw in rng.sample(turns[turn], len(turns[turn]))]


def _fill(strata: Sequence[Stratum], draws: dict[str, list[list[SceneOutline]]], words: int) -> None:
    while left := [stratum for stratum in strata if draws[stratum.name]]:
        # When some strata run out of scenes, the one that is least over its quota makes up for them.
        under_quota = [stratum for stratum in left if stratum.words < stratum.quota]
        for stratum in under_quota or [min(left, key=lambda stratum: stratum.words / stratum.quota)]:
            if words <= 0:
                return
            draw = draws[stratum.name].pop()
            length = sum(scene.words for scene in draw)
            stratum.scenes += draw
            stratum.words += length
            words -= length
