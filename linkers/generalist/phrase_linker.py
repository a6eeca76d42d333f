"""The system `phrases`: Frog with the Semanticizer, rebuilt on spaCy's parts of speech."""

import re
from collections import defaultdict
from collections.abc import Sequence

from linkers.debate import Debate
from linkers.generalist.anchors import Proposal, describe, propose
from linkers.generalist.bayes import softmax
from linkers.generalist.disambiguation import CONTENDERS
from linkers.generalist.kb.fingerprints import LearnedText
from linkers.generalist.kb.store import ModelName
from linkers.generalist.lexicon import Lexicon
from linkers.generalist.linear_model import score
from linkers.generalist.setting import check_language, required_kb
from linkers.generalist.spacy_models import load_tagger
from linkers.generalist.spans import analyse, paragraphs
from linkers.generalist.words import plain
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
        self._kb = required_kb(resources, SYSTEM)
        self._lexicon = Lexicon(self._kb.language, self._kb)
        self._re_ranker = self._kb.weights(ModelName.PHRASES)
        self._learned = LearnedText(self._kb, resources.tell)

    def link(self, debate: Debate) -> list[list[Link]]:
        check_language(debate, self._kb)
        texts = [plain(speech.text) for speech in debate.speeches]
        proposals = propose(texts, self._lexicon)
        if self._re_ranker:
            chances = [softmax([score(self._re_ranker, example), 0])[0] for example in describe(texts, proposals)]
        else:
            chances = [proposal.sense_probability for proposal in proposals]
        phrases = self._noun_phrases(texts)
        by_span: dict[tuple[int, int, int], list[tuple[Proposal, float]]] = defaultdict(list)
        for proposal, chance in sorted(zip(proposals, chances, strict=True), key=_best_first):
            at, start, end = proposal[:3]
            if (at, start) in phrases and phrases[at, start] == phrases.get((at, end - 1)):
                by_span[at, start, end].append((proposal, chance))
        links: list[list[Link]] = [[] for _ in texts]
        taken: list[set[int]] = [set() for _ in texts]
        for (at, start, end), ranked in by_span.items():
            if ranked[0][1] >= THRESHOLD and taken[at].isdisjoint(range(start, end)):
                taken[at].update(range(start, end))
                links[at].append(_link(ranked))
        return self._learned.mark(debate, [sorted(found, key=lambda link: link.start) for found in links])

    def _noun_phrases(self, texts: Sequence[str]) -> dict[tuple[int, int], int]:
        """By text and offset, a number for the phrase whose nouns and adjectives hold that character."""
        nlp = load_tagger(self._kb.language, self._resources.models, self._resources.tell)
        phrases: dict[tuple[int, int], int] = {}
        for doc, (at, offset, _) in analyse(nlp, texts, paragraphs(texts)):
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
    return -scored[1], scored[0].start - scored[0].end


def _link(ranked: Sequence[tuple[Proposal, float]]) -> Link:
    (best, chance), *others = ranked
    reason = f"commonness {best.commonness:.0%}"
    if best.mention.link_probability is not None:
        reason += f", link probability {best.link_probability:.0%}"
    contenders = tuple(proposal.sense.entity for proposal, _ in others[:CONTENDERS])
    return Link(best.start, best.end, best.sense.entity, SYSTEM, round(chance, 4), reason, contenders)
