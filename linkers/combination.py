"""A learned combination of systems: what it looks at in each proposed link, and which links it keeps.

`benchmark.scoring.learned` fits the weights. Applying them needs no gold and no scikit-learn.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from linkers.identity import Identity, spelling_key
from linkers.links import Link

LinkFeatures = dict[str, float]  # by a description, which the dashboard shows
LinksByRun = Sequence[Sequence[Link]]  # of one speech

MEMORY = "Seen before: "  # starts the features that name particular words or entities
ENTITY = f"{MEMORY}the entity "
_NIL = ""
_WORD_BEFORE, _WORD_AFTER = re.compile(r"(\w+)[ -]$"), re.compile(r"[ -](\w+)")
_SENTENCE_END = re.compile(r"(^|[.!?:\n])\W*$")
_NEAR = 30  # characters


class ProposedLink(NamedTuple):
    """A span with an entity, as one or more systems gave it."""

    run: int  # the first that gave it
    link: Link  # as that run has it
    features: LinkFeatures


class _Claim(NamedTuple):
    start: int
    end: int
    entity: str  # its key, or `_NIL`


def proposed_by(system: str) -> str:
    return f"{system} proposes it"


def proposals(
    systems: Sequence[str], speeches: Sequence[tuple[str, LinksByRun]], *, uses_same_as: bool = True
) -> list[list[ProposedLink]]:
    """The proposals in each speech of one debate, from its text and each system's links."""
    entities = (link.entity for _, runs in speeches for links in runs for link in links if link.entity)
    identity = Identity(entities if uses_same_as else ())
    claims = [_claims(runs, identity) for _, runs in speeches]
    debate = _DebateVotes([text for text, _ in speeches], claims, len(systems))
    found: list[list[ProposedLink]] = []
    for (text, _), given in zip(speeches, claims, strict=True):
        found.append([])
        for claim, others in _with_overlapping(given):
            voters = given[claim]
            form = dict.fromkeys(_form(text, claim), 1.0)
            features = form | _votes(systems, claim, others, given) | debate.features(text, claim)
            for run, link in voters.items():
                if link.entity:  # not by the claim's key, which changes with the other URIs that a debate has
                    features[ENTITY + spelling_key(link.entity.uri)] = 1
                if link.score is not None and math.isfinite(link.score):
                    # Systems score on any scale; this keeps 0 to 1 nearly as it is, and bounds the rest.
                    features[f"The score that {systems[run]} gives it"] = math.tanh(math.asinh(link.score))
                if link.reason:
                    features[f"{MEMORY}{systems[run]} gives the reason “{link.reason}”"] = 1
                for shape in form.keys() & _TELLING:
                    features[f"{shape}, and {systems[run]} proposes it"] = 1
            found[-1].append(ProposedLink(min(voters), voters[min(voters)], features))
    return found


def _claims(runs: LinksByRun, identity: Identity) -> dict[_Claim, dict[int, Link]]:
    """Each claim with its voters, in the order of the text."""
    claims: defaultdict[_Claim, dict[int, Link]] = defaultdict(dict)
    for run, links in enumerate(runs):
        for link in links:
            if not link.abstains:
                claims[_Claim(link.start, link.end, identity.key(link.entity.uri) if link.entity else _NIL)][run] = link
    return dict(sorted(claims.items()))


def _with_overlapping(claims: Iterable[_Claim]) -> Iterable[tuple[_Claim, list[_Claim]]]:
    overlapping: dict[_Claim, list[_Claim]] = {}
    unfinished: list[_Claim] = []
    for claim in claims:
        overlapping[claim] = [other for other in unfinished if other.end > claim.start]
        for other in overlapping[claim]:
            overlapping[other].append(claim)
        unfinished = [*overlapping[claim], claim]
    return overlapping.items()


def _votes(
    systems: Sequence[str], claim: _Claim, others: Sequence[_Claim], given: dict[_Claim, dict[int, Link]]
) -> LinkFeatures:
    features: LinkFeatures = {proposed_by(systems[run]): 1 for run in given[claim]}
    agreeing, rivals = set(given[claim]), Counter[str]()
    for other in others:
        is_longer = other.end - other.start > claim.end - claim.start
        place = "the same" if other[:2] == claim[:2] else "more" if is_longer else "fewer"
        entity = "this entity" if other.entity == claim.entity else "another entity" if other.entity else "NIL"
        share = f"Share of the systems that link {place} words to {entity}"
        features[share] = features.get(share, 0) + 2 * len(given[other]) / len(systems)
        if other.entity == claim.entity:
            agreeing.update(given[other])
        else:
            rivals[other.entity] += len(given[other])
        words = "the same words" if other[:2] == claim[:2] else "overlapping words"
        features |= {f"{systems[run]} links {words} to {entity}": 1 for run in given[other]}
    features["Share of the systems that agree on the entity"] = 2 * len(agreeing) / len(systems)
    if len(agreeing) == 1:
        features["Only one system has this entity here"] = 1
    if not rivals:
        features["No system contradicts it"] = 1
    elif max(rivals.values()) > len(agreeing):
        features["Another entity has more votes"] = 1
    if claim.entity == _NIL:
        features["It is a NIL"] = 1
    return features


_LOWER_CASE, _SEVERAL_WORDS = "It has no capital", "It has several words"
_TELLING = {_LOWER_CASE, _SEVERAL_WORDS}  # systems differ most in how they do on these


def _form(text: str, claim: _Claim) -> Iterator[str]:
    if not (words := (phrase := text[claim.start : claim.end]).split()):
        return
    before = text[max(0, claim.start - _NEAR) : claim.start]
    neighbours = _WORD_BEFORE.search(before), _WORD_AFTER.match(text, claim.end)
    has = {
        _LOWER_CASE: phrase.islower(),
        _SEVERAL_WORDS: len(words) > 1,
        "It has more than three words": len(words) > 3,
        "It is all in capitals": phrase.isupper(),
        "It has a digit": any(map(str.isdigit, phrase)),
        "It has three characters or fewer": len(phrase) <= 3,
        "Only some of its words have a capital": len({word[0].isupper() for word in (words[0], words[-1])}) > 1,
        "It starts a sentence": _SENTENCE_END.search(before),
        "It starts or ends within a word": before[-1:].isalnum() or text[claim.end : claim.end + 1].isalnum(),
        "The word before it has a capital": neighbours[0] and neighbours[0][1][0].isupper(),
        "The word after it has a capital": neighbours[1] and neighbours[1][1][0].isupper(),
    }
    yield from (description for description, holds in has.items() if holds)
    if any(map(str.isalpha, phrase)):
        yield f"{MEMORY}the words “{' '.join(words).casefold()}”"
        yield f"{MEMORY}words that end in “{phrase[-3:].casefold()}”"


class _DebateVotes:
    """How the systems vote in the rest of a debate."""

    def __init__(self, texts: Sequence[str], claims: Sequence[dict[_Claim, dict[int, Link]]], systems: int) -> None:
        self._systems = systems
        self._voters: defaultdict[str, set[int]] = defaultdict(set)
        self._mentions, self._by_words, self._by_pair = Counter[str](), Counter[str](), Counter[tuple[str, str]]()
        for text, given in zip(texts, claims, strict=True):
            for (start, end, entity), voters in given.items():
                self._voters[entity].update(voters)
                self._mentions[entity] += 1
                self._by_words[text[start:end]] += len(voters)
                self._by_pair[text[start:end], entity] += len(voters)

    def features(self, text: str, claim: _Claim) -> LinkFeatures:
        if not claim.entity:
            return {}
        finders = len(self._voters[claim.entity])
        features = {
            "Share of the systems that find this entity in the debate": 2 * finders / self._systems,
            "How often the entity is proposed in the debate": math.log(self._mentions[claim.entity]) / 2,
        }
        if words := text[claim.start : claim.end]:
            share = self._by_pair[words, claim.entity] / self._by_words[words]
            features["Share of the debate's votes on these words that go to this entity"] = share
        return features


@dataclass(frozen=True)
class Combination:
    """A logistic regression over the features of proposals."""

    weights: LinkFeatures
    intercept: float
    threshold: float  # the least probability at which a link is kept
    keeps_nils: bool = False

    def probability(self, proposal: ProposedLink) -> float:
        weighted = sum(self.weights.get(name, 0) * value for name, value in proposal.features.items())
        return (1 + math.tanh((self.intercept + weighted) / 2)) / 2

    def kept(self, proposed: Iterable[ProposedLink]) -> list[tuple[ProposedLink, float]]:
        """One speech's likely proposals, with their probabilities. Of two that overlap, the likelier is kept."""
        rated = [(each, self.probability(each)) for each in proposed if each.link.entity or self.keeps_nils]
        kept, taken = [], set[int]()
        for proposal, probability in sorted(rated, key=lambda pair: -pair[1]):
            offsets = range(proposal.link.start, proposal.link.end)
            if probability >= self.threshold and taken.isdisjoint(offsets):
                kept.append((proposal, probability))
                taken.update(offsets)
        return sorted(kept, key=lambda pair: pair[0].link.start)
