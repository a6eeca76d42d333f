import pytest

from linkers.errors import UserError
from linkers.generalist.build import build_kb
from linkers.generalist.kb import KnowledgeBase
from linkers.generalist.models import load_recogniser
from tests.environment import MODELS, require


@pytest.fixture
def build(tmp_path):
    """Build a knowledge base from tables written with "|" between their cells."""

    def build(*tables, language="en"):
        sources = [tmp_path / f"table-{number}.tsv" for number in range(len(tables))]
        for source, table in zip(sources, tables, strict=True):
            source.write_text(table.replace("|", "\t"), encoding="utf-8")
        build_kb(sources, language, tmp_path / "test.kb")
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
