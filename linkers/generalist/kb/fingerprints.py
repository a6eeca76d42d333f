"""Fingerprints of the text that a knowledge base learned from, and the mark on links that stand in such text.

A fingerprint is a hash of a few successive words. So it holds whatever the file's format and ids, its letter case,
accents, punctuation and spacing, and however the text is divided into speeches.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import blake2b
from itertools import accumulate, chain, pairwise

from linkers.debate import Debate
from linkers.generalist.kb.store import KnowledgeBase
from linkers.links import Learned, Link
from linkers.register.names import folded

WINDOW = 5  # words in one fingerprint. Stored knowledge bases depend on it, and on how words are cut and hashed
MAX_GAP = 3  # unknown words inside a known stretch, as where one file has "don't" and the other "do n't"
MIN_STRETCH = 60  # words. Shorter stretches recur by themselves: the chair's formulas, the opening of a motion
MIN_KNOWN_SHARE = 0.8  # of the words of a debate or a speech. If so many are known, all count as learned
MIN_SPEECH = 30  # words, for a speech to count by itself

_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")


def fingerprints(texts: Iterable[str]) -> Iterator[int]:
    """The fingerprints of one document, given its texts in order."""
    return (fingerprint for fingerprint, _ in _windows(list(map(_WORD.findall, texts))))


class LearnedText:
    """Recognises the text that a knowledge base learned from."""

    def __init__(self, kb: KnowledgeBase, tell: Callable[[str], None]) -> None:
        self._kb = kb
        self._is_unrecorded = not kb.records_texts and kb.has_gold()
        if self._is_unrecorded:
            tell(
                f"The knowledge base {kb.path.name} learned from gold but does not record from which, so every score "
                "will say that it may have learned from its text. Build it again with `tellers kb build`."
            )

    def mark(self, debate: Debate, links: list[list[Link]]) -> list[list[Link]]:
        """The links of each speech, with `learned` set on those that stand in such text."""
        if self._is_unrecorded:
            return [[replace(link, learned=Learned.MAYBE) for link in found] for found in links]
        if not self._kb.has_texts:
            return links
        if not (known := self._learned_words([_WORD.findall(speech.text) for speech in debate.speeches])):
            return links
        words = [list(_WORD.finditer(speech.text)) for speech in debate.speeches]
        marked, first = [], 0
        for speech, found in zip(words, links, strict=True):
            ends = [word.end() for word in speech[:-1]]  # a link after the last word goes by that word
            places = (first + bisect_right(ends, link.start) for link in found)
            marked.append(
                [
                    replace(link, learned=Learned.YES) if place in known else link
                    for link, place in zip(found, places, strict=True)
                ]
            )
            first += len(speech)
        return marked

    def _learned_words(self, speeches: Sequence[Sequence[str]]) -> set[int]:
        """The indexes of the words that count as learned, numbered through the whole debate."""
        windows = list(_windows(speeches))
        stored = self._kb.known_fingerprints([fingerprint for fingerprint, _ in windows])
        stretches: list[range] = []
        for places in sorted((places for each, places in windows if each in stored), key=lambda places: places.start):
            if stretches and places.start <= stretches[-1].stop + MAX_GAP:
                stretches[-1] = range(stretches[-1].start, max(stretches[-1].stop, places.stop))
            else:
                stretches.append(places)
        seen = set(chain.from_iterable(stretches))
        units = [range(sum(map(len, speeches))), *(each for each in _word_ranges(speeches) if len(each) >= MIN_SPEECH)]
        return set().union(
            *(stretch for stretch in stretches if len(stretch) >= MIN_STRETCH),
            *(unit for unit in units if len(seen.intersection(unit)) >= MIN_KNOWN_SHARE * len(unit)),
        )


def _word_ranges(texts: Sequence[Sequence[str]]) -> list[range]:
    return [range(*ends) for ends in pairwise(accumulate(map(len, texts), initial=0))]


def _windows(texts: Sequence[Sequence[str]]) -> Iterator[tuple[int, range]]:
    """Each fingerprint with the indexes of its words. A text that is shorter than a window also gets its own."""
    words = list(map(folded, chain.from_iterable(texts)))
    sliding = (range(at, at + WINDOW) for at in range(len(words) - WINDOW + 1))
    for places in chain(sliding, (places for places in _word_ranges(texts) if 0 < len(places) < WINDOW)):
        digest = blake2b(" ".join(words[places.start : places.stop]).encode(), digest_size=8).digest()
        yield int.from_bytes(digest, signed=True), places
