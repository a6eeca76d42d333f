"""The generalist: finds a debate's names, and gives each the entity that it most probably means there."""

from functools import cache
from typing import NamedTuple

from linkers.debate import Debate
from linkers.generalist.candidates import find_candidates
from linkers.generalist.disambiguation import CONTENDERS, Choices, Option, Place, typed
from linkers.generalist.document import Document
from linkers.generalist.kb.fingerprints import LearnedText
from linkers.generalist.kb.store import KnowledgeBase, ModelName
from linkers.generalist.lexicon import Lexicon
from linkers.generalist.linear_model import Weights
from linkers.generalist.setting import language_of
from linkers.generalist.spacy_models import load_recogniser
from linkers.generalist.span_filter import SpanFilter
from linkers.generalist.spans import Name
from linkers.links import Link
from linkers.systems import Resources

SYSTEM = "generalist"


class Knowledge(NamedTuple):
    lexicon: Lexicon
    span_filter: Weights
    ranker: Weights


class Generalist:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._kb = KnowledgeBase(resources.kb) if resources.kb else None
        self._learned = LearnedText(self._kb, resources.tell) if self._kb else None
        self._knowledge_of = cache(self._gather)

    def link(self, debate: Debate) -> list[list[Link]]:
        language = language_of(debate, self._kb)
        nlp = load_recogniser(language, self._resources.models, self._resources.tell)
        lexicon, span_filter, ranker = self._knowledge_of(language)
        document = Document([speech.text for speech in debate.speeches], lexicon, nlp.Defaults.stop_words)
        names = SpanFilter(document, find_candidates(document, nlp)).select(span_filter)
        choices = Choices(document)
        links: list[list[Link]] = [[] for _ in debate.speeches]
        for place in choices.in_turn([Place(name.line.place.text, name.name) for name in names]):
            ranked = choices.ranked(place, ranker)
            choices.settle(place, ranked[0][0])
            links[place.text].append(_link(place.name, ranked))
        links = [sorted(found, key=lambda link: link.start) for found in links]
        is_used = self._kb and self._kb.language == language
        return self._learned.mark(debate, links) if self._learned and is_used else links

    def _gather(self, language: str) -> Knowledge:
        if self._kb and self._kb.language == language:
            return Knowledge(
                Lexicon(language, self._kb), self._kb.weights(ModelName.SPANS), self._kb.weights(ModelName.SENSES)
            )
        if self._kb:
            self._resources.tell(
                f"The knowledge base {self._kb.path.name} is for the language {self._kb.language!r}, "
                f"so debates in {language!r} are linked by title."
            )
        return Knowledge(Lexicon(language, None), {}, {})


def _link(name: Name, ranked: list[tuple[Option, float | None]]) -> Link:
    (best, probability), *others = ranked
    if not best.entity:  # with contenders it would abstain, and this is a claim of NIL
        return Link(name.start, name.end, None, SYSTEM, reason=best.reason)
    return Link(
        name.start,
        name.end,
        typed(best.entity, best.follows.type if best.follows else name.type),
        SYSTEM,
        score=probability and round(probability, 4),
        reason=best.reason,
        contenders=tuple(option.entity for option, _ in others if option.entity)[:CONTENDERS],
    )
