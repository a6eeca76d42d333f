"""Three baselines on spaCy's names, each one step better informed than the one before."""

from dataclasses import replace
from functools import lru_cache

from linkers.debate import Debate
from linkers.generalist.bayes import ContextModel, features
from linkers.generalist.disambiguation import CONTENDERS, UNCHECKED, UNKNOWN, by_title, typed
from linkers.generalist.kb.fingerprints import LearnedText
from linkers.generalist.kb.store import KnowledgeBase
from linkers.generalist.languages import LANGUAGES
from linkers.generalist.setting import check_language, language_of, required_kb
from linkers.generalist.spacy_models import load_recogniser
from linkers.generalist.spans import Name, paragraphs, recognise, trim
from linkers.generalist.words import page_title, plain
from linkers.links import Link
from linkers.systems import Resources


class ByTitle:
    system = "titles"

    def __init__(self, resources: Resources) -> None:
        self._resources = resources

    def link(self, debate: Debate) -> list[list[Link]]:
        language = self._language_of(debate)
        nlp = load_recogniser(language, self._resources.models, self._resources.tell)
        texts = [plain(speech.text) for speech in debate.speeches]
        links = []
        for text, names in zip(texts, recognise(nlp, texts, paragraphs(texts)), strict=True):
            trimmed = filter(None, (trim(text, name, LANGUAGES[language], self._is_title) for name in names))
            links.append([self.link_name(text, name, language) for name in trimmed])
        return links

    def link_name(self, text: str, name: Name, language: str) -> Link:
        entity = typed(by_title(text[name.start : name.end], language), name.type)
        return Link(name.start, name.end, entity, self.system, reason=UNCHECKED)

    def _language_of(self, debate: Debate) -> str:
        return language_of(debate, KnowledgeBase(self._resources.kb) if self._resources.kb else None)

    def _is_title(self, words: str) -> bool:
        return False


class ByPrior(ByTitle):
    system = "prior"

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._kb = required_kb(resources, self.system)
        self._mention = lru_cache(1 << 14)(self._kb.mention)
        self._learned = LearnedText(self._kb, resources.tell)

    def link(self, debate: Debate) -> list[list[Link]]:
        links = super().link(debate)
        return [
            [
                marked if self._draws_on_gold(speech.text[link.start : link.end]) else link
                for link, marked in zip(as_found, as_marked, strict=True)
            ]
            for speech, as_found, as_marked in zip(
                debate.speeches, links, self._learned.mark(debate, links), strict=True
            )
        ]

    def link_name(self, text: str, name: Name, language: str) -> Link:
        mention = self._mention(text[name.start : name.end])
        senses = {sense.id: sense for sense in mention.senses} if mention else {}
        counts = {id: sense.links if self._kb.has_anchors else sense.gold for id, sense in senses.items()}
        total = sum(counts.values())
        if not (mention and total):
            return Link(name.start, name.end, None, self.system, reason=UNKNOWN)
        priors = {id: count / total for id, count in counts.items() if count}
        chances = self._probabilities(mention.id, priors, features(text, name.start, name.end))
        best, *others = sorted(chances, key=lambda id: -chances[id])
        commonest = next(iter(priors))
        share = f"{priors[commonest]:.0%} of this name's links"
        link = Link(name.start, name.end, typed(senses[best].entity, name.type), self.system, round(chances[best], 4))
        return replace(
            link,
            reason=share if best == commonest else f"its context outweighs {senses[commonest].entity.label} ({share})",
            contenders=tuple(senses[id].entity for id in others[:CONTENDERS]),
        )

    def _draws_on_gold(self, name: str) -> bool:
        """Beside anchors, gold only settles a tie between the commonest senses."""
        if not self._kb.has_anchors:
            return True
        mention = self._mention(plain(name))
        senses = mention.senses if mention else []
        return len(senses) > 1 and senses[0].links == senses[1].links and senses[0].gold > 0

    def _probabilities(self, mention: int, priors: dict[int, float], words: list[str]) -> dict[int, float]:
        return priors

    def _language_of(self, debate: Debate) -> str:
        check_language(debate, self._kb)
        return self._kb.language

    def _is_title(self, words: str) -> bool:
        entity = self._kb.titled(words)
        return entity is not None and entity.label == page_title(words)


class ByContext(ByPrior):
    system = "context"

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._model = lru_cache(1 << 11)(lambda mention: ContextModel(self._kb.word_counts(mention)))

    def _probabilities(self, mention: int, priors: dict[int, float], words: list[str]) -> dict[int, float]:
        return dict(zip(priors, self._model(mention).probabilities(priors, words), strict=True))
