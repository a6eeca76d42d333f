"""How ELEVANT counts: spans widened to whole words, optional labels, and nested labels as alternatives."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmark.scoring.shapes import Claim, Marks, Target

_NUMERIC = ("QUANTITY", "DATETIME")


def widen(text: str, start: int, end: int) -> tuple[int, int]:
    """As in ELEVANT, a span never grows onto the text's last character."""
    if end > len(text):  # a format without text
        return start, end
    while start > 0 and _is_in_word(text[start - 1]):
        start -= 1
    while end < len(text) - 1 and _is_in_word(text[end]):
        end += 1
    opens_a_quotation = text[start] == '"' and '"' not in text[start + 1 : end]
    return start + opens_a_quotation, end


def _is_in_word(character: str) -> bool:
    return character.isalnum() or character in "'\"_"


def mark(targets: Sequence[Target], claims: Sequence[Claim], require_nil: bool) -> Marks:
    labels = _Labels(targets, claims, require_nil)
    marks = Marks([], [], [])
    for root, target in enumerate(targets):
        if not target.is_part and not target.rejected:
            verdicts = {label: labels.verdict(label) for label in labels.active(root)}
            marks.wrong.extend(labels.claim_on[label] for label, verdict in verdicts.items() if verdict.fp)
            any_tp, any_fp, any_fn = map(any, zip(*verdicts.values(), strict=True))
            if any_fn:
                marks.missed.append(root)
            elif any_tp and not any_fp:
                marks.found.append(root)
    labelled = {span for target in targets if not target.rejected for span in _spans(target)}
    marks.wrong.extend(
        index for index, claim in enumerate(claims) if claim.counts and labelled.isdisjoint(_spans(claim))
    )
    return marks


def _spans(item: Target | Claim) -> tuple[tuple[int, int], tuple[int, int]]:
    return (item.start, item.end), item.words


class _Verdict(NamedTuple):
    tp: bool = False
    fp: bool = False
    fn: bool = False


class _Labels:
    """The gold's labels with the claim that each one takes. Labels and claims are indexes."""

    def __init__(self, targets: Sequence[Target], claims: Sequence[Claim], require_nil: bool) -> None:
        self._targets, self._claims, self._require_nil = targets, claims, require_nil
        made = [(index, claim) for index, claim in enumerate(claims) if not claim.abstains]
        at = {(claim.start, claim.end): index for index, claim in made} | {claim.words: index for index, claim in made}
        self.claim_on = {
            label: at[span] for label, target in enumerate(targets) for span in reversed(_spans(target)) if span in at
        }
        # A label that two others list as a part belongs to the first, which is the one that holds it.
        self._parents = {part: target for target in reversed(targets) for part in target.parts}

    def active(self, label: int) -> list[int]:
        """The labels at or under this one by which its root is judged."""
        target = self._targets[label]
        if self._is_right(label):
            return [label]
        if below := [active for part in target.parts for active in self.active(part)]:
            return below
        if not target.is_part:
            return [label]
        if label in self.claim_on:
            return [label] if self._is_detected(label) else []
        return [label] if any(map(self._is_detected, self._parents[label].parts)) else []

    def verdict(self, label: int) -> _Verdict:
        target = self._targets[label]
        is_numeric = target.tag in _NUMERIC
        is_due = self._require_nil or (target.has_entity and not is_numeric)
        if label not in self.claim_on:
            deciding = [target] if target.is_part else self._tree(label)
            return _Verdict(fn=is_due and not all(each.optional for each in deciding))
        if self._is_right(label) and not (is_numeric and not target.has_entity):
            return _Verdict(tp=is_due and not target.optional)
        is_false = self._require_nil or self._claims[self.claim_on[label]].has_entity
        return _Verdict(fp=is_false, fn=is_due and not target.optional)

    def _is_right(self, label: int) -> bool:
        return label in self.claim_on and bool(self._claims[self.claim_on[label]].names >> label & 1)

    def _is_detected(self, label: int) -> bool:
        """It, or a label under it, took a claim that is not just its parent's."""
        target = self._targets[label]
        has_own_claim = label in self.claim_on and target.words != self._parents[label].words
        return has_own_claim or self._is_right(label) or any(map(self._is_detected, target.parts))

    def _tree(self, label: int) -> Iterator[Target]:
        yield self._targets[label]
        for part in self._targets[label].parts:
            yield from self._tree(part)
