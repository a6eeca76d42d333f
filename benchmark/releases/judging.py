"""Who judged what in a release, counted from its independent answers."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from benchmark.releases.changes import answer_of, identity_of
from benchmark.releases.contents import ReleaseContents, scene_of
from linkers.links import Link, overlaps


@dataclass
class Judging:
    scenes: dict[str, int]  # by pseudonym: how many of the gold's scenes the seat submitted
    phrases: Counter[int] = field(default_factory=Counter)  # by the number of seats that answered them
    disputed: int = 0  # phrases that seats answered differently, or that one marked and another passed over
    overruled: int = 0  # phrases whose gold is none of their independent answers


def count_judging(contents: ReleaseContents) -> Judging:
    """A seat has answered a phrase if it has an answer on any of its words: seats may choose different spans."""
    answered = contents.independent
    judging = Judging({seat: len(set(map(scene_of, speeches))) for seat, speeches in sorted(answered.items())})
    readings: dict[str, list[tuple[Link, ...]]] = defaultdict(list)
    for speeches in answered.values():
        for speech in speeches:
            readings[speech.id].append(speech.links)
    identity = identity_of(speech for speeches in (contents.gold, *answered.values()) for speech in speeches)
    for speech in contents.gold:
        for phrase in speech.links:
            by_seat = [
                frozenset(answer_of(link, identity) for link in links if overlaps(link, phrase))
                for links in readings[speech.id]
            ]
            judging.phrases[sum(map(bool, by_seat))] += 1
            judging.disputed += len(set(by_seat)) > 1
            judging.overruled += any(by_seat) and not any(answer_of(phrase, identity) in given for given in by_seat)
    return judging
