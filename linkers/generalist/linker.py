"""The generalist: spaCy's names, each linked by its prior and the words around it."""

from dataclasses import replace

from linkers.debate import Debate
from linkers.errors import UserError
from linkers.generalist.context import features, rank_senses
from linkers.generalist.kb import KnowledgeBase, Mention, page_title, plain
from linkers.generalist.languages import LANGUAGES, language_code
from linkers.generalist.models import load_recogniser
from linkers.generalist.spans import Name, recognise, trim
from linkers.identity import wikipedia_uri
from linkers.links import Entity, Link
from linkers.systems import Resources

SYSTEM = "generalist"
CONTENDERS = 4


class Generalist:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._kb = KnowledgeBase(resources.kb) if resources.kb else None
        self._other_languages: set[str] = set()

    def link(self, debate: Debate) -> list[list[Link]]:
        if not debate.language:
            raise UserError(f"The generalist needs the language of debate {debate.id}. Give it with --language.")
        language = language_code(debate.language)
        nlp = load_recogniser(language, self._resources.models, self._resources.tell)
        kb = self._kb_for(language)
        texts = [speech.text for speech in debate.speeches]
        return [
            _link_names(plain(text), names, language, kb)
            for text, names in zip(texts, recognise(nlp, texts), strict=True)
        ]

    def _kb_for(self, language: str) -> KnowledgeBase | None:
        if not self._kb or self._kb.language == language:
            return self._kb
        if language not in self._other_languages:
            self._other_languages.add(language)
            self._resources.tell(
                f"The knowledge base {self._kb.path.name} is for the language {self._kb.language!r}, "
                f"so debates in {language!r} are linked by title."
            )
        return None


def _link_names(text: str, names: list[Name], language: str, kb: KnowledgeBase | None) -> list[Link]:
    def is_title(words: str) -> bool:
        entity = kb.titled(words) if kb else None
        return entity is not None and entity.label == page_title(words)

    trimmed = filter(None, (trim(text, name, LANGUAGES[language], is_title) for name in names))
    return [_by_kb(text, name, kb) if kb else _by_title(text, name, language) for name in trimmed]


def _by_title(text: str, name: Name, language: str) -> Link:
    title = text[name.start : name.end]
    entity = Entity(wikipedia_uri(language, title), page_title(title))
    return _link(name, entity, "the name taken as a title, unchecked: there is no knowledge base for this language")


def _by_kb(text: str, name: Name, kb: KnowledgeBase) -> Link:
    words = text[name.start : name.end]
    if mention := kb.mention(words):
        return _by_anchor(text, name, kb, mention)
    if entity := kb.titled(words):
        return _link(name, entity, "a title of this page")
    return Link(name.start, name.end, None, SYSTEM, reason="the knowledge base does not have this name")


def _by_anchor(text: str, name: Name, kb: KnowledgeBase, mention: Mention) -> Link:
    (best, probability), *others = rank_senses(kb, mention, features(text, name.start, name.end))
    commonest = mention.senses[0]
    if not others:
        reason = "the only entity that this name links to"
    elif best == commonest:
        reason = f"the commonest meaning of this name ({best.prior:.0%} of its links)"
    else:
        reason = f"the words around it outweigh {commonest.entity.label} ({commonest.prior:.0%} of this name's links)"
    contenders = tuple(sense.entity for sense, _ in others[:CONTENDERS])
    return replace(_link(name, best.entity, reason), score=round(probability, 4), contenders=contenders)


def _link(name: Name, entity: Entity, reason: str) -> Link:
    return Link(name.start, name.end, replace(entity, type=entity.type or name.type), SYSTEM, reason=reason)
