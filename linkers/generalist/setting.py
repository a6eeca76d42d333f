"""What the linkers of this package need for a debate: its language, and a knowledge base in that language."""

from linkers.debate import Debate
from linkers.errors import UserError
from linkers.generalist.kb.store import KnowledgeBase
from linkers.generalist.languages import language_code
from linkers.systems import Resources


def language_of(debate: Debate, kb: KnowledgeBase | None) -> str:
    if debate.language:
        return language_code(debate.language)
    if kb:
        return kb.language
    raise UserError(f"The language of debate {debate.id} is not known. Give it with --language.")


def required_kb(resources: Resources, system: str) -> KnowledgeBase:
    if not resources.kb:
        raise UserError(f"The system {system} needs a knowledge base. Make one with `tellers kb build`.")
    return KnowledgeBase(resources.kb)


def check_language(debate: Debate, kb: KnowledgeBase) -> None:
    if (language := language_of(debate, kb)) != kb.language:
        raise UserError(
            f"The knowledge base {kb.path.name} is for the language {kb.language!r}, "
            f"but debate {debate.id} is in {language!r}."
        )
