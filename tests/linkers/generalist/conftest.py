import pytest

from linkers.debate import Debate, Speaker, Speech
from linkers.errors import UserError
from linkers.generalist.kb.build import build_kb
from linkers.generalist.kb.store import KnowledgeBase
from linkers.generalist.spacy_models import load_recogniser
from linkers.systems import Resources, build_linker
from tests.environment import MODELS, require


@pytest.fixture
def build(tmp_path):
    """Build a knowledge base from tables written with "|" between their cells, and from gold."""

    def build(*tables, language="en", gold=(), tell=print):
        sources = [tmp_path / f"table-{number}.tsv" for number in range(len(tables))]
        for source, table in zip(sources, tables, strict=True):
            source.write_text(table.replace("|", "\t"), encoding="utf-8")
        build_kb([*sources, gold] if gold else sources, language, tmp_path / "test.kb", tell, MODELS)
        return KnowledgeBase(tmp_path / "test.kb")

    return build


@pytest.fixture(scope="session")
def models():
    """The folder that has the English and Dutch models."""
    for language in "en", "nl":
        try:
            load_recogniser(language, MODELS, print)
        except UserError as error:
            require(False, f"spaCy's model: {error}")
    return MODELS


@pytest.fixture
def link(models):
    """Link the speeches of one debate, and give each link as its words and its entity's name."""

    def link(system, kb, *texts, language="en"):
        speeches = tuple(Speech(f"d.{at}", "d", Speaker(), text) for at, text in enumerate(texts))
        linker = build_linker(system, Resources(kb=kb and kb.path, models=models))
        return [
            (text[link.start : link.end], link.entity and link.entity.label)
            for text, links in zip(texts, linker.link(Debate("d", speeches, language=language)), strict=True)
            for link in links
        ]

    return link
