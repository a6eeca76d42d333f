import json

from tests.environment import FIXTURES

LAB = "sentence_id\tsentence\tbeg\tend\tlabel\n1-0\tWe left Perth to see Zorbia .\t2\t3\tPerth,_Scotland\n"


def test_gold_is_built_from_and_linked_in_the_language_of_the_knowledge_base(tellers, models, tmp_path):
    gold, kb = tmp_path / "gold.tsv", tmp_path / "gold.kb"
    gold.write_text(LAB)
    tellers("kb", "build", gold, gold, "--language", "en", "--out", kb)
    speech = json.loads(tellers("link", gold, "--system", "generalist", "--kb", kb).stdout)
    assert (speech["id"], speech["text"], speech["language"]) == ("1-0", "We left Perth to see Zorbia .", "en")
    assert [link["uri"] for link in speech["links"]] == [
        f"https://en.wikipedia.org/wiki/{title}" for title in ("Perth,_Scotland", "Zorbia")
    ]
    assert speech["links"][0]["reason"] == "1 of its 1 in gold"


def test_gold_without_text_is_refused(tellers, tmp_path):
    gold = tmp_path / "gold.tsv"
    gold.write_text("d\t0\t4\tQ55\t1.0\tLOC\n")
    assert "no text to link" in tellers("link", gold, status=1).stderr
    assert (
        "nothing to learn"
        in tellers("kb", "build", gold, "--language", "en", "--out", tmp_path / "kb", status=1).stderr
    )


def test_link_reads_the_profiles_that_are_named_or_installed(tellers, home, tmp_path):
    debate = min((FIXTURES / "demo" / "debates").iterdir())
    (profile := tmp_path / "mine.toml").write_text("not a profile")
    assert "mine.toml" in tellers("link", debate, "--profile", profile, status=1).stderr
    (home / "profiles").mkdir()
    profile.rename(home / "profiles" / profile.name)
    assert "mine.toml" in tellers("link", debate, status=1).stderr
