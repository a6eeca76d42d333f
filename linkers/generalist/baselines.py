"""Three baselines that link spaCy's names: by title, by the commonest sense, and by the sense that fits the context."""

from functools import lru_cache

from linkers.debate import Debate
from linkers.generalist.context_model import ContextModel, context_words
from linkers.generalist.disambiguation import MAX_CONTENDERS, UNCHECKED, UNKNOWN, by_title, with_type
from linkers.generalist.kb.fingerprints import LearnedText
from linkers.generalist.kb.store import KnowledgeBase, required_kb
from linkers.generalist.languages import LANGUAGES, language_of
from linkers.generalist.spacy_models import load_recogniser
from linkers.generalist.spans import NameSpan, recognise, split_paragraphs, trim
from linkers.generalist.words import straighten
from linkers.links import Link
from linkers.systems import Resources


class ByTitle:
    system = "titles"

    def __init__(self, resources: Resources) -> None:
        self._resources = resources

    def link(self, debate: Debate) -> list[list[Link]]:
        language = self._language_of(debate)
        nlp = load_recogniser(language, self._resources.models, self._resources.tell)
        texts = [straighten(speech.text) for speech in debate.speeches]
        links = []
        for text, names in zip(texts, recognise(nlp, texts, split_paragraphs(texts)), strict=True):
            trimmed = filter(None, (trim(text, name, LANGUAGES[language], self._is_title) for name in names))
            links.append([self.link_name(text, name, language) for name in trimmed])
        return links

    def link_name(self, text: str, name: NameSpan, language: str) -> Link:
        entity = with_type(by_title(text[name.start : name.end], language), name.type)
        return Link(name.start, name.end, entity, self.system, reason=UNCHECKED)

    def _language_of(self, debate: Debate) -> str:
        return language_of(debate, KnowledgeBase(self._resources.kb).language if self._resources.kb else None)

    def _is_title(self, words: str) -> bool:
        return False


class ByPrior(ByTitle):
    system = "prior"

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._kb = required_kb(resources.kb, self.system)
        self._mention = lru_cache(1 << 14)(self._kb.mention)
        self._learned = LearnedText(self._kb, resources.tell)

    def link(self, debate: Debate) -> list[list[Link]]:
        links = super().link(debate)
        marked = self._learned.mark(debate, links)
        return [
            [
                new if self._draws_on_gold(speech.text[old.start : old.end]) else old
                for old, new in zip(*both, strict=True)
            ]
            for speech, *both in zip(debate.speeches, links, marked, strict=True)
        ]

    def link_name(self, text: str, name: NameSpan, language: str) -> Link:
        mention = self._mention(text[name.start : name.end])
        senses = {sense.id: sense for sense in mention.senses} if mention else {}
        counts = {id: sense.links if self._kb.has_anchors else sense.gold for id, sense in senses.items()}
        total = sum(counts.values())
        if not (mention and total):
            return Link(name.start, name.end, None, self.system, reason=UNKNOWN)
        priors = {id: count / total for id, count in counts.items() if count}
        probabilities = self._probabilities(mention.id, priors, context_words(text, name.start, name.end))
        best, *others = sorted(probabilities, key=lambda id: -probabilities[id])
        commonest = next(iter(priors))
        share = f"{priors[commonest]:.0%} of this name's links"
        reason = share if best == commonest else f"its context outweighs {senses[commonest].entity.label} ({share})"
        entity = with_type(senses[best].entity, name.type)
        contenders = tuple(senses[id].entity for id in others[:MAX_CONTENDERS])
        return Link(name.start, name.end, entity, self.system, round(probabilities[best], 4), reason, contenders)

    def _draws_on_gold(self, name: str) -> bool:
        """Whether gold can affect the link. If there are anchors, it only breaks a tie for the commonest sense."""
        if not self._kb.has_anchors:
            return True
        mention = self._mention(straighten(name))
        senses = mention.senses if mention else []
        return len(senses) > 1 and senses[0].links == senses[1].links and senses[0].gold > 0

    def _probabilities(self, mention: int, priors: dict[int, float], words: list[str]) -> dict[int, float]:
        return priors

    def _language_of(self, debate: Debate) -> str:
        self._kb.check_language(debate)
        return self._kb.language

    def _is_title(self, words: str) -> bool:
        return self._kb.is_title(words)


class ByContext(ByPrior):
    system = "context"

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._model = lru_cache(1 << 11)(lambda mention: ContextModel(self._kb.word_counts(mention)))

    def _probabilities(self, mention: int, priors: dict[int, float], words: list[str]) -> dict[int, float]:
        return dict(zip(priors, self._model(mention).probabilities(priors, words), strict=True))
