import bz2
import gzip
import lzma

import pytest

from linkers.errors import BadFile, UserError
from linkers.generalist.kb.build import build_kb
from linkers.generalist.kb.store import KnowledgeBase

CLEAN = "mention\tentity\tcount\nPerth\tPerth\t3\nPerth\tPerth, Scotland\t1\n"
PRIORS = {"Perth": 0.75, "Perth, Scotland": 0.25}


def priors(kb, mention):
    found = kb.mention(mention)
    return {sense.entity.label: sense.links / found.links for sense in found.senses}


@pytest.mark.parametrize(
    "table",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Anchors of May\n\n" + CLEAN + "||\n\n",
        "Count| Page |MENTION|note\n3|perth|Perth \n1.0|Perth,_Scotland#History|Perth|a town",
        'mention|entity|count\nPerth|Perth|2\nPerth|"Perth, Scotland"|1\nPerth|Perth|1\nPerth|Perth, Ontario|0',
        "mention|entity|count\nPerth|Perth|3e+05\nPerth|Perth, Scotland|100000",
        'mention,entity,count\nPerth,Perth,3\nPerth,"Perth, Scotland",1',
        "mention;entity;prob\nPerth;Perth;0,75\nPerth;Perth, Scotland;2.5e-1",
        CLEAN.replace("Perth, Scotland", "https://en.wikipedia.org/wiki/Perth%2C_Scotland"),
        'mention|entity|count\n" and|Fife|1\n' + CLEAN.partition("\n")[2],
    ],
)
def test_tables_are_read_as_people_save_them(build, table):
    assert priors(build(table), "Perth") == PRIORS


@pytest.mark.parametrize(("suffix", "codec"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_tables_are_read_if_they_are_whole(tmp_path, suffix, codec):
    source, out = tmp_path / f"anchors.tsv.{suffix}", tmp_path / "test.kb"
    source.write_bytes(codec.compress(CLEAN.encode()))
    build_kb([source], "en", out)
    assert priors(KnowledgeBase(out), "Perth") == PRIORS
    source.write_bytes(source.read_bytes()[:-9])
    with pytest.raises(BadFile, match="cannot be unpacked"):
        build_kb([source], "en", out)


def test_counts_add_up_across_tables_and_redirects(build):
    more = "mention|entity|count\nPerth|St John's Toun|8"
    redirects = "redirect|entity\nSt John's Toun|Perth, Scotland\nA|B\nB|A"
    assert priors(build(redirects, CLEAN, more), "Perth") == {"Perth, Scotland": 0.75, "Perth": 0.25}


def test_curly_and_straight_apostrophes_spell_one_mention(build):
    kb = build("mention|entity|count\nSt Mary’s|A|3\nSt Mary's|B|1")
    assert priors(kb, "St Mary's") == priors(kb, "St Mary’s") == {"A": 0.75, "B": 0.25}


def test_a_disputed_wikidata_id_is_left_to_the_table_of_entities(build):
    anchors = "mention|entity|count|wikidata\na|A|1|Q1\nb|A|1|Q2\nc|C|1|Q3\nd|C|1|"
    kb = build(anchors)
    assert (kb.titled("A").same_as, kb.entity("Q3").label) == ((), "C")
    assert build("entity|description|type|wikidata\nA|||Q2", anchors).entity("Q2").label == "A"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "no header"),
        ("name|uri\na|b", "no header"),
        ("mention|entity|page|count\na|b|c|1", "line 1: the header has two columns for the entity"),
        (CLEAN + "a|A|1,25", "line 4: the count '1,25'"),
        (CLEAN + "a|A|-1", "line 4: the count"),
        (CLEAN + "a|A", "line 4: the count ''"),
        (CLEAN + "a|A|1|2", "line 4: the row has 4 cells"),
        (CLEAN + "a|https://nl.wikipedia.org/wiki/A|1", "line 4: .* 'en' Wikipedia"),
        pytest.param(CLEAN + "a" * 100_001, "line 4: .* more than 100,000", id="long line"),
        ('mention,entity,count\n"a,A,1\nb,B,1', "line 2: a quoted cell"),
        ("mention|entity|prob\na|A|nan", "line 2: the prob"),
        ("mention|entity|prob\na|A|75", "line 2: the prob"),
        ("mention|entity|count|wikidata\na|A|1|55", "line 2: '55' is not a Wikidata id"),
        ("mention|entity|context\na|A|write to a@example.org", "line 2: the context needs an @"),
        ("entity|description|type\nA|a river|water", "line 2: the type 'water'"),
        ('entity|description|type\nA|"two\nlines"|place', "line 2: the row has 2 cells"),
        ("mention|entity|count\n", "name no entity"),
    ],
)
def test_a_bad_table_is_named_and_the_old_knowledge_base_stays(build, tmp_path, table, message):
    old = build(CLEAN).path.read_bytes()
    with pytest.raises(UserError, match=message):
        build(table)
    assert (tmp_path / "test.kb").read_bytes() == old
    assert {path.name for path in tmp_path.iterdir()} == {"table-0.tsv", "test.kb"}


def test_the_command_builds_and_says_what_it_left_out(tellers, tmp_path):
    source, out = tmp_path / "anchors.tsv", tmp_path / "new" / "en.kb"
    source.write_text(CLEAN + "\tFife\t1\n")
    result = tellers("kb", "build", source, "--language", "EN-GB", "--out", out)
    assert result.stdout == ""
    assert "empty mention or entity: 1, the first on line 4" in result.stderr
    assert "2 entities" in result.stderr
    assert KnowledgeBase(out).language == "en"


def test_the_command_replaces_no_other_kind_of_file(tellers, tmp_path):
    source = tmp_path / "anchors.tsv"
    source.write_text(CLEAN)
    assert "not replaced" in tellers("kb", "build", source, "--language", "en", "--out", source, status=1).stderr
    assert source.read_text() == CLEAN
