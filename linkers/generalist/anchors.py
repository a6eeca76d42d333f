"""The Semanticizer's method: anchors looked up in a text, each sense scored by commonness and link probability."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log, log1p
from typing import NamedTuple

from linkers.generalist.kb.store import MentionCounts, Sense
from linkers.generalist.lexicon import Lexicon
from linkers.generalist.linear_model import Features, magnitude, tenth
from linkers.generalist.words import WORD, name_key

MAX_SENSES = 5  # of one anchor
MIN_SENSE_PROBABILITY = 0.002  # commonness times link probability


class Proposal(NamedTuple):
    text_index: int
    start: int
    end: int
    mention: MentionCounts
    sense: Sense
    commonness: float

    @property
    def span(self) -> tuple[int, int, int]:
        return self.text_index, self.start, self.end

    @property
    def link_probability(self) -> float:
        """An anchor that is known only from a table has none, and counts as always linked."""
        return 1 if self.mention.link_probability is None else self.mention.link_probability

    @property
    def sense_probability(self) -> float:
        return self.commonness * self.link_probability


def propose(texts: Sequence[str], lexicon: Lexicon) -> list[Proposal]:
    """The commonest senses of every anchor in the texts. Their spans may overlap."""
    proposals: list[Proposal] = []
    for at, text in enumerate(texts):
        found = list(WORD.finditer(text))
        words = [word[0] for word in found]
        for first, word in enumerate(found):
            for last in lexicon.possible_ends(words, first):
                start, end = word.start(), found[last].end()
                mention = lexicon.look_up(" ".join(words[first : last + 1]))
                if mention:
                    total = mention.links + mention.gold
                    senses = sorted(mention.senses, key=_links, reverse=True)[:MAX_SENSES]
                    each = (Proposal(at, start, end, mention, sense, _links(sense) / total) for sense in senses)
                    proposals += (proposal for proposal in each if proposal.sense_probability >= MIN_SENSE_PROBABILITY)
    return proposals


def proposal_features(texts: Sequence[str], proposals: Sequence[Proposal]) -> Iterator[Features]:
    """The re-ranker's features for each of a document's proposals. Training and prediction both use this."""
    vocabulary = {word for text in texts for word in WORD.findall(text.casefold())}
    anchors_of: dict[int, set[str]] = defaultdict(set)
    spans: dict[tuple[int, int], set[tuple[int, int]]] = defaultdict(set)  # by the start of each of their words
    for proposal in proposals:
        anchors_of[proposal.sense.id].add(proposal.mention.text)
        for word in WORD.finditer(texts[proposal.text_index], proposal.start, proposal.end):
            spans[proposal.text_index, word.start()].add((proposal.start, proposal.end))
    repeats = Counter((proposal.mention.text, proposal.sense.id) for proposal in proposals)
    for proposal in proposals:
        at, start, end, mention, sense, commonness = proposal
        anchor, title = name_key(mention.text), name_key(sense.entity.label)
        before = texts[at][max(0, start - 20) : start].split()[-1:] or [""]
        after = texts[at][end : end + 20].split()[:1] or [""]
        case = f"{mention.text[0].isupper()} {mention.text[0].isdecimal()}"
        is_nested = any(
            first <= start and end <= last and last - first > end - start for first, last in spans[at, start]
        )
        indicators = [
            "bias",
            f"link probability {tenth(proposal.link_probability)} {magnitude(mention.occurrences)}",
            f"words {min(anchor.count(' '), 3)} {case}",
            f"title {anchor == title} {anchor in title} {title in anchor}",
            f"title in text {vocabulary.issuperset(title.split())}",
            f"nested {is_nested}",
            f"other anchors {min(len(anchors_of[sense.id]), 3)}",
            f"repeats {magnitude(repeats[mention.text, sense.id])}",
            f"sides {case} {before[0][:1].isupper()} {after[0][:1].isupper()}",
            f"before {before[0].lower()}",
            f"after {after[0].lower()}",
        ]
        yield dict.fromkeys(indicators, 1.0) | {
            "commonness": commonness,
            "log commonness": log(commonness),
            "log link probability": log(proposal.link_probability),
            "sense probability": proposal.sense_probability,
            "links": log1p(_links(sense)),
        }


def _links(sense: Sense) -> float:
    return sense.links + sense.gold
