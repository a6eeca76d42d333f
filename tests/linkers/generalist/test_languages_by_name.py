import pytest

from linkers.errors import UserError
from linkers.generalist.kb.store import KnowledgeBase
from linkers.generalist.languages import language_code


@pytest.mark.parametrize(
    ("typed", "code"),
    [("English", "en"), (" nederlands", "nl"), ("eng", "en"), ("en-GB", "en"), ("nb", "no"), ("als", "als")],
)
def test_a_language_is_given_by_name_or_code(typed, code):
    assert language_code(typed) == code


@pytest.mark.parametrize("typed", ["", "Elvish", "en.example.org"])
def test_anything_else_is_refused(typed):
    with pytest.raises(UserError, match="not a language's name or code"):
        language_code(typed)


def test_a_knowledge_base_stores_the_code(tellers, tmp_path):
    (anchors := tmp_path / "anchors.tsv").write_text("mention\tentity\tcount\nOxmoor\tOxmoor\t3\n")
    tellers("kb", "build", anchors, "--language", "English", "--out", tmp_path / "small.kb")
    assert KnowledgeBase(tmp_path / "small.kb").language == "en"
