"""How ELEVANT counts optional and nested labels: "ELEVANT" in docs/measures.md. A label is a gold phrase."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmark.formats.elevant import NUMERIC
from benchmark.scoring.matching import Marks
from benchmark.scoring.scored_links import ScoredLink


def mark(phrases: Sequence[ScoredLink], links: Sequence[ScoredLink], require_nil: bool) -> Marks:
    """An outer label gives at most one TP or FN. Each wrong link on a label, and each that fits none, is an FP."""
    labels = _Labels(phrases, links, require_nil)
    marks = Marks(found=[], missed=[], wrong=[])
    for root, phrase in enumerate(phrases):
        if not phrase.is_part and not phrase.rejected:
            results = {label: labels.result(label) for label in labels.deciding(root)}
            marks.wrong.extend(labels.link_on[label] for label, result in results.items() if result.fp)
            any_tp, any_fp, any_fn = map(any, zip(*results.values(), strict=True))
            if any_fn:
                marks.missed.append(root)
            elif any_tp and not any_fp:
                marks.found.append(root)
    labelled = {span for phrase in phrases if not phrase.rejected for span in (*_spans(phrase), phrase.name)}
    marks.wrong.extend(index for index, link in enumerate(links) if link.counts and labelled.isdisjoint(_spans(link)))
    return marks


def _spans(link: ScoredLink) -> list[tuple[int, int] | None]:
    """Its own span, and then the widened one."""
    return [(link.start, link.end), link.words]


class _LabelResult(NamedTuple):
    tp: bool = False
    fp: bool = False
    fn: bool = False


class _Labels:
    """The gold's labels with the link that each one takes. `label` is always an index of `phrases`."""

    def __init__(self, phrases: Sequence[ScoredLink], links: Sequence[ScoredLink], require_nil: bool) -> None:
        self._phrases, self._links, self._require_nil = phrases, links, require_nil
        made = [(index, link) for index, link in enumerate(links) if not link.abstains]
        at = {(link.start, link.end): index for index, link in made} | {link.words: index for index, link in made}
        self.link_on = {
            label: at[span] for label, phrase in enumerate(phrases) for span in reversed(_spans(phrase)) if span in at
        }
        for label, phrase in enumerate(phrases):  # as if the name were the label's only nested one
            if phrase.name and phrase.name in at and not self._is_right(label):
                self.link_on[label] = at[phrase.name]
        # A label that two others list as a part belongs to the first, which is the one that holds it.
        self._parents = {part: phrase for phrase in reversed(phrases) for part in phrase.parts}

    def deciding(self, label: int) -> list[int]:
        """The labels at or under this one by which the outer label is judged."""
        phrase = self._phrases[label]
        if self._is_right(label):
            return [label]
        if below := [inner for part in phrase.parts for inner in self.deciding(part)]:
            return below
        if not phrase.is_part:
            return [label]
        if label in self.link_on:
            return [label] if self._is_detected(label) else []
        return [label] if any(map(self._is_detected, self._parents[label].parts)) else []

    def result(self, label: int) -> _LabelResult:
        phrase = self._phrases[label]
        is_numeric = phrase.tag in NUMERIC
        is_scored = self._require_nil or (bool(phrase.entity) and not is_numeric)
        if label not in self.link_on:
            missed = [phrase] if phrase.is_part else self._tree(label)
            return _LabelResult(fn=is_scored and not all(each.optional for each in missed))
        if self._is_right(label) and (phrase.entity or not is_numeric):
            return _LabelResult(tp=is_scored and not phrase.optional)
        is_false = self._require_nil or bool(self._links[self.link_on[label]].entity)
        return _LabelResult(fp=is_false, fn=is_scored and not phrase.optional)

    def _is_right(self, label: int) -> bool:
        return label in self.link_on and self._links[self.link_on[label]].names(self._phrases[label])

    def _is_detected(self, label: int) -> bool:
        """Whether it, or a label under it, took a link that is not just its parent's."""
        phrase = self._phrases[label]
        has_own_link = label in self.link_on and phrase.words != self._parents[label].words
        return has_own_link or self._is_right(label) or any(map(self._is_detected, phrase.parts))

    def _tree(self, label: int) -> Iterator[ScoredLink]:
        yield self._phrases[label]
        for part in self._phrases[label].parts:
            yield from self._tree(part)
