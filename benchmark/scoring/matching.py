"""Links and phrases matched one to one: the rules of every measure but `elevant`."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import or_

from benchmark.measures import Measure, Placing
from benchmark.scoring.shapes import Claim, Marks, Target, bits


def match(targets: Sequence[Target], claims: Sequence[Claim], measure: Measure) -> Marks:
    counting = [index for index, claim in enumerate(claims) if claim.counts]
    scored = [index for index, target in enumerate(targets) if target.counts]
    if measure.compares_sets:
        counting = _distinct(claims, counting, measure)
        required = _distinct(targets, [index for index in scored if not targets[index].is_part], measure)
        forgiving = []
    else:
        required = [index for index in scored if not targets[index].optional and not targets[index].is_part]
        forgiving = [index for index in scored if targets[index].optional or targets[index].is_part]

    fitting = _fitting(targets, [claims[index] for index in counting], measure)
    required_bits, forgiving_bits = (sum(1 << index for index in some) for some in (required, forgiving))
    by_claim = [fitted & required_bits for fitted in fitting]
    by_target = [0] * len(targets)
    for position, fitted in enumerate(by_claim):
        for index in bits(fitted):
            by_target[index] |= 1 << position
    # Some one maximum matching covers both of these sets (Mendelsohn and Dulmage), so they can be found apart.
    right, found = _matched(by_claim), _matched(by_target)
    return Marks(
        found=[index for index in required if index in found],
        missed=[index for index in required if index not in found],
        wrong=[index for at, index in enumerate(counting) if at not in right and not fitting[at] & forgiving_bits],
    )


def overlapped(targets: Sequence[Target], claims: Sequence[Claim]) -> list[int]:
    """For each claim, as bits, the targets that it overlaps."""
    covering: defaultdict[int, int] = defaultdict(int)
    for index, target in enumerate(targets):
        for offset in range(target.start, target.end):
            covering[offset] |= 1 << index
    return [reduce(or_, map(covering.__getitem__, range(claim.start, claim.end))) for claim in claims]


def _distinct(items: Sequence[Target | Claim], indexes: list[int], measure: Measure) -> list[int]:
    """The first of those that the measure cannot tell apart."""
    firsts: dict[object, int] = {}
    for index in indexes:
        item = items[index]
        firsts.setdefault((_place(item, measure), measure.needs_entity and item.entity), index)
    return list(firsts.values())


def _place(item: Target | Claim, measure: Measure) -> object:
    return measure.placing is Placing.SPEECH or (item.start, item.end, measure.needs_tag and item.tag)


def _fitting(targets: Sequence[Target], claims: Sequence[Claim], measure: Measure) -> list[int]:
    """For each claim, as bits, the targets that it could be credited with."""
    if measure.placing is Placing.OVERLAP:
        placed = overlapped(targets, claims)
    else:
        at: defaultdict[object, int] = defaultdict(int)
        for index, target in enumerate(targets):
            at[_place(target, measure)] |= 1 << index
        placed = [at[_place(claim, measure)] for claim in claims]
    return [there & claim.names for there, claim in zip(placed, claims, strict=True)]


def _matched(options: Sequence[int]) -> dict[int, int]:
    """Who gets which partner in the maximum matching that favours the earliest. Partners are bits."""
    holders: dict[int, int] = {}  # a partner's bit, and who has it
    held: dict[int, int] = {}
    taken = 0
    for newcomer in range(len(options)):
        # Look for a chain of holders who can each move over, ending at a free partner.
        queue, seen = [newcomer], 0
        wanted_by: dict[int, int] = {}
        for seeker in queue:
            if free := options[seeker] & ~taken:
                partner = free & -free
                taken |= partner
                while partner:
                    holders[partner] = seeker
                    held[seeker], partner = partner, held.get(seeker, 0)
                    seeker = wanted_by.get(partner, newcomer)
                break
            for index in bits(options[seeker] & ~seen):
                wanted_by[1 << index] = seeker
                queue.append(holders[1 << index])
            seen |= options[seeker]
    return held
