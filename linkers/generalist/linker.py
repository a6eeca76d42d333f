"""The generalist: finds a debate's names, and gives each the entity that it most probably means there."""

from functools import cache
from typing import NamedTuple

from spacy.language import Language as Pipeline

from linkers.debate import Debate
from linkers.generalist.candidates import find_candidates
from linkers.generalist.disambiguation import (
    MAX_CONTENDERS,
    UNCHECKED,
    Disambiguator,
    EntityOption,
    Occurrence,
    with_type,
)
from linkers.generalist.document import Document
from linkers.generalist.doubtful_names import DoubtfulNames
from linkers.generalist.kb.fingerprints import LearnedText
from linkers.generalist.kb.store import KnowledgeBase, ModelName
from linkers.generalist.languages import language_of
from linkers.generalist.lexicon import Lexicon
from linkers.generalist.linear_model import Weights
from linkers.generalist.spacy_models import load_recogniser
from linkers.generalist.span_filter import SpanFilter
from linkers.generalist.spans import NameSpan
from linkers.links import Link
from linkers.systems import Resources

SYSTEM = "generalist"


class LanguageModels(NamedTuple):
    nlp: Pipeline
    lexicon: Lexicon
    span_filter: Weights
    ranker: Weights


class Generalist:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._kb = KnowledgeBase(resources.kb) if resources.kb else None
        self._learned = LearnedText(self._kb, resources.tell) if self._kb else None
        self._models_of = cache(self._load_models)

    def link(self, debate: Debate) -> list[list[Link]]:
        language = language_of(debate, self._kb.language if self._kb else None)
        nlp, lexicon, span_filter, ranker = self._models_of(language)
        document = Document([speech.text for speech in debate.speeches], lexicon, nlp.Defaults.stop_words)
        candidates = find_candidates(document, nlp)
        doubts = DoubtfulNames(debate, document, candidates)
        if not span_filter:  # a learned filter has seen such spans in gold
            candidates = doubts.without_junk(candidates)
        names = SpanFilter(document, candidates).select(span_filter)
        disambiguator = Disambiguator(document)
        links: list[list[Link]] = [[] for _ in debate.speeches]
        by_occurrence = {Occurrence(name.paragraph.excerpt.text_index, name.name): name for name in names}
        for occurrence in disambiguator.longest_first(by_occurrence):
            ranked = disambiguator.ranked(occurrence, ranker)
            if ranked[0][0].reason == UNCHECKED and doubts.has_no_page(by_occurrence[occurrence]):
                ranked = [(EntityOption(None, "such a name is seldom the title of a page"), None)]
            disambiguator.record(occurrence, ranked[0][0])
            links[occurrence.text_index].append(_link(occurrence.name, ranked))
        links = [sorted(found, key=lambda link: link.start) for found in links]
        uses_kb = self._kb and self._kb.language == language
        return self._learned.mark(debate, links) if self._learned and uses_kb else links

    def _load_models(self, language: str) -> LanguageModels:
        nlp = load_recogniser(language, self._resources.models, self._resources.tell)
        if self._kb and self._kb.language == language:
            span_filter, ranker = self._kb.weights(ModelName.SPANS), self._kb.weights(ModelName.SENSES)
            return LanguageModels(nlp, Lexicon(language, self._kb), span_filter, ranker)
        if self._kb:
            self._resources.tell(
                f"The knowledge base {self._kb.path.name} is for the language {self._kb.language!r}, "
                f"so debates in {language!r} are linked by title."
            )
        return LanguageModels(nlp, Lexicon(language, None), {}, {})


def _link(name: NameSpan, ranked: list[tuple[EntityOption, float | None]]) -> Link:
    (best, probability), *others = ranked
    if not best.entity:  # a NIL link has no contenders, or it would count as an abstention
        return Link(name.start, name.end, None, SYSTEM, reason=best.reason)
    return Link(
        name.start,
        name.end,
        with_type(best.entity, best.short_for.type if best.short_for else name.type),
        SYSTEM,
        score=probability and round(probability, 4),
        reason=best.reason,
        contenders=tuple(option.entity for option, _ in others if option.entity)[:MAX_CONTENDERS],
    )
