"""The system `phrases`: Frog with the Semanticizer, rebuilt on spaCy's parts of speech."""

import re
from collections import defaultdict
from collections.abc import Sequence

from linkers.debate import Debate
from linkers.generalist.anchors import Proposal, proposal_features, propose
from linkers.generalist.disambiguation import MAX_CONTENDERS
from linkers.generalist.kb.fingerprints import LearnedText
from linkers.generalist.kb.store import ModelName, required_kb
from linkers.generalist.lexicon import Lexicon
from linkers.generalist.linear_model import score, softmax
from linkers.generalist.spacy_models import load_tagger
from linkers.generalist.spans import run_spacy, split_paragraphs
from linkers.generalist.words import straighten
from linkers.links import Link
from linkers.systems import Resources

SYSTEM = "phrases"
THRESHOLD = 0.3  # on the probability that the phrase links to the entity

# spaCy's own Dutch noun chunks skip proper nouns, so phrases are matched on one letter for each part of speech.
_LETTERS = dict.fromkeys(("NOUN", "PROPN", "NUM", "X", "SYM"), "N") | {"ADJ": "A", "ADP": "P", "DET": "D", "CCONJ": "P"}
_NOUN_PHRASE = re.compile(r"[AN]*N(?:P?D?[AN]*N)*")


class Phrases:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._kb = required_kb(resources.kb, SYSTEM)
        self._lexicon = Lexicon(self._kb.language, self._kb)
        self._re_ranker = self._kb.weights(ModelName.PHRASES)
        self._learned = LearnedText(self._kb, resources.tell)

    def link(self, debate: Debate) -> list[list[Link]]:
        self._kb.check_language(debate)
        texts = [straighten(speech.text) for speech in debate.speeches]
        proposals = propose(texts, self._lexicon)
        if self._re_ranker:
            scores = [
                softmax([score(self._re_ranker, example), 0])[0] for example in proposal_features(texts, proposals)
            ]
        else:
            scores = [proposal.sense_probability for proposal in proposals]
        phrases = self._noun_phrases(texts)
        by_span: dict[tuple[int, int, int], list[tuple[Proposal, float]]] = defaultdict(list)
        for proposal, probability in sorted(zip(proposals, scores, strict=True), key=_best_first):
            at, start, end = proposal.span
            if (at, start) in phrases and phrases[at, start] == phrases.get((at, end - 1)):
                by_span[at, start, end].append((proposal, probability))
        links: list[list[Link]] = [[] for _ in texts]
        taken: list[set[int]] = [set() for _ in texts]
        for (at, start, end), ranked in by_span.items():
            if ranked[0][1] >= THRESHOLD and taken[at].isdisjoint(range(start, end)):
                taken[at].update(range(start, end))
                links[at].append(_link(ranked))
        return self._learned.mark(debate, [sorted(found, key=lambda link: link.start) for found in links])

    def _noun_phrases(self, texts: Sequence[str]) -> dict[tuple[int, int], int]:
        """The number of the noun phrase, by text index and offset, for each character of its nouns and adjectives."""
        nlp = load_tagger(self._kb.language, self._resources.models, self._resources.tell)
        phrases: dict[tuple[int, int], int] = {}
        for doc, (at, offset, _) in run_spacy(nlp, texts, split_paragraphs(texts)):
            letters = "".join(
                "N" if token.text == "-" or (token.is_title and not token.is_stop) else _LETTERS.get(token.pos_, " ")
                for token in doc
            )
            for phrase in _NOUN_PHRASE.finditer(letters):
                number = len(phrases)
                for token in doc[phrase.start() : phrase.end()]:
                    if letters[token.i] in "AN" or token.is_title:
                        start = offset + token.idx
                        phrases |= {(at, character): number for character in range(start, start + len(token))}
        return phrases


def _best_first(scored: tuple[Proposal, float]) -> tuple[float, int]:
    proposal, probability = scored
    return -probability, proposal.start - proposal.end


def _link(ranked: Sequence[tuple[Proposal, float]]) -> Link:
    (best, probability), *others = ranked
    reason = f"commonness {best.commonness:.0%}"
    if best.mention.link_probability is not None:
        reason += f", link probability {best.link_probability:.0%}"
    contenders = tuple(proposal.sense.entity for proposal, _ in others[:MAX_CONTENDERS])
    return Link(best.start, best.end, best.sense.entity, SYSTEM, round(probability, 4), reason, contenders)
