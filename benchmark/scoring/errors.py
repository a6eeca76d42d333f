"""Each TP, FP and FN of a cluster, with errors sorted into named kinds."""

from collections.abc import Sequence
from typing import NamedTuple

from benchmark.measures import Measure, Nil, Placing
from benchmark.parts import has_type
from benchmark.scoring import elevant_rules
from benchmark.scoring.counts import Error
from benchmark.scoring.matching import match, overlapped
from benchmark.scoring.shapes import Claim, Target, bits


class Judgement(NamedTuple):
    """One right link or one error. A wrong link on a phrase that it should have found is one error: an FP and an FN."""

    error: Error | None
    target: int | None  # the phrase that is a TP, or with an error an FN
    claim: int | None = None  # the link that is an FP
    unjudged: bool = False
    claim_group: int = 0  # in `parts.GROUPS`: where the FP counts


def judge(targets: Sequence[Target], claims: Sequence[Claim], measure: Measure, nil: Nil) -> list[Judgement]:
    if measure.placing is Placing.WORDS:
        marks = elevant_rules.mark(targets, claims, nil is Nil.REQUIRE)
    else:
        marks = match(targets, claims, measure)
    findings = [Judgement(None, target) for target in marks.found]
    missed = sum(1 << target for target in marks.missed)
    if marks.wrong:
        nils = sum(1 << index for index, target in enumerate(targets) if not target.has_entity and not target.rejected)
        touching = overlapped(targets, claims)
        # A link with the right entity has the first claim to be the cause of a miss.
        for index in sorted(marks.wrong, key=lambda index: not claims[index].names & touching[index] & missed):
            claim, touched = claims[index], touching[index]
            target = next(bits(touched & missed & claim.names or touched & missed), None)
            group = _group_of_wrong_link(claim, [targets[at] for at in (target, *bits(touched)) if at is not None])
            if target is not None:
                missed ^= 1 << target
                error = _mismatch(targets[target], claim, claim.names >> target & 1)
            else:
                error = Error.LINKED_NIL if claim.has_entity and touched & nils else Error.SPURIOUS
            findings.append(Judgement(error, target, index, not touched, group))
    return findings + [Judgement(Error.MISSED, target) for target in bits(missed)]


def _group_of_wrong_link(claim: Claim, overlapped: Sequence[Target]) -> int:
    """Its own or, if it has no type, that of the first overlapped phrase that has one."""
    return next(filter(has_type, [claim.group, *(target.group for target in overlapped)]), claim.group)


def _mismatch(target: Target, claim: Claim, names_it: int) -> Error:
    if names_it and (claim.start, claim.end) != (target.start, target.end):
        return Error.WRONG_SPAN
    return Error.LINKED_NIL if claim.has_entity and not target.has_entity else Error.WRONG_ENTITY
