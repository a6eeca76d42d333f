"""Divides a gold standard into train, dev and test, by debate and stratified by department."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from benchmark.releases.publication import SPLITS
from linkers.debate import count_words
from linkers.links import LinkedSpeech

Splits = Mapping[str, str]  # by debate


def debate_of(speech: LinkedSpeech) -> str:
    """In a public benchmark each document is a debate of its own."""
    return speech.debate or speech.scene or speech.id


def assign_splits(gold: Iterable[LinkedSpeech], percentages: Sequence[int], earlier: Splits) -> dict[str, str]:
    """Each debate's split. One in `earlier` stays where it is.

    The others go, the longest first, to the split that is furthest short of its share of the words, counted both in
    the debate's department and overall. No split with a share is left empty while a debate could fill it.
    """
    words, departments = Counter[str](), dict[str, str]()
    for speech in gold:
        words[debate_of(speech)] += max(count_words(speech.text), 1)
        departments.setdefault(debate_of(speech), speech.department)
    shares = {split: share / 100 for split, share in zip(SPLITS, percentages, strict=True) if share}
    assigned: dict[str, str] = {}
    overall, by_department = Counter[str](), defaultdict[str, Counter[str]](Counter)

    def put(debate: str, split: str) -> None:
        assigned[debate] = split
        overall[split] += words[debate]
        by_department[departments[debate]][split] += words[debate]

    def neediest(debate: str, splits: Iterable[str]) -> str:
        def shortfall(split: str) -> float:
            counts = overall, by_department[departments[debate]]
            return sum(shares[split] * (each.total() + words[debate]) - each[split] for each in counts)

        return max(splits, key=shortfall)

    for debate in words.keys() & earlier.keys():
        put(debate, earlier[debate])
    new = sorted(words.keys() - earlier.keys(), key=lambda debate: (-words[debate], _shuffled(debate)))
    for number, debate in enumerate(new):
        empty = [split for split in shares if not overall[split]]
        put(debate, neediest(debate, empty if len(empty) >= len(new) - number else shares))
    return dict(sorted(assigned.items()))


def _shuffled(debate: str) -> bytes:
    """Ids follow the calendar, which must not decide between debates of one length."""
    return hashlib.sha256(debate.encode()).digest()


def by_split(gold: Sequence[LinkedSpeech], splits: Splits) -> dict[str, list[LinkedSpeech]]:
    """The speeches of each split that has any. A gold that is not split is all test."""
    found = {name: [speech for speech in gold if splits.get(debate_of(speech), "test") == name] for name in SPLITS}
    return {name: speeches for name, speeches in found.items() if speeches}
