"""Whether a system learned from the text that it is scored on, which makes its score no measure of it."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from linkers.links import Learned, LinkedSpeech

HARMLESS_SHARE = 0.02  # of a run's links. Debates repeat their formulas, and so few cannot move a ratio by much more


class Learning(NamedTuple):
    share: float  # of a run's links, those that stand in text that it learned from
    is_certain: bool  # or else its knowledge base does not record which gold it learned from

    @property
    def is_harmless(self) -> bool:
        return self.share <= HARMLESS_SHARE

    @property
    def remark(self) -> str:
        if not self.is_certain:
            return "may have learned from this text"
        if self.share > 1 - HARMLESS_SHARE:
            return "learned from this text"
        return f"learned from {f'{self.share:.0%}' if self.share >= 0.01 else 'under 1%'} of this text"


def learning_of(run: Iterable[LinkedSpeech]) -> Learning | None:
    marks = Counter(link.learned for speech in run for link in speech.links)
    if not (marked := marks.total() - marks[Learned.NO]):
        return None
    return Learning(marked / marks.total(), is_certain=marks[Learned.YES] >= marks[Learned.MAYBE])


def worst(learnings: Iterable[Learning | None]) -> Learning | None:
    """A combination counts as having learned as much as the worst of its runs."""
    return max(
        filter(None, learnings), key=lambda each: (not each.is_harmless, each.is_certain, each.share), default=None
    )
