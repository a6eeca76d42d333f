import bz2
import gzip
from xml.sax.saxutils import escape

import pytest

from linkers.errors import BadFile
from linkers.generalist.kb import dump
from linkers.generalist.kb.build import build_kb
from linkers.generalist.kb.store import KnowledgeBase
from linkers.generalist.kb.wikitext import describe, read_article

HEAD = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo><dbname>nlwiki</dbname>
<namespaces><namespace key="14" case="first-letter">Categorie</namespace></namespaces></siteinfo>
"""
PAGES = {
    "Zeedam (stad)": "{{Infobox|a=[[Kustland]]}}'''Zeedam''' (Fries: Seedam) is een stad in [[Kustland]]. Ze is oud.",
    "Zeedam (schip)": "Een schip uit [[Zeedam (stad)|Zeedam]].",
    "Zeedam": "{{dp}}\n* [[Zeedam (stad)|Zeedam]]\n* [[Zeedam (schip)|Zeedam]]",
    "Kustland": "De haven van [[Seedam|Zeedam]]. De [[Zeedam (schip)|Zeedam]] zonk bij [[Zeedam]], niet bij Zeedam.",
    "Seedam": "#REDIRECT Zeedam (stad)",
    "Zeedammen": "#REDIRECT Zeedam",
    "Categorie:Steden": "[[Kustland]]",
}


def page(id, title, text):
    target = text.removeprefix("#REDIRECT ")
    redirect = f'<redirect title="{target}" />' if target != text else ""
    namespace = 14 if title.startswith("Categorie:") else 0
    revision = f"<revision><id>9{id}</id><text>{escape(text)}</text></revision>"
    return f"<page><title>{title}</title><ns>{namespace}</ns><id>{id}</id>{redirect}{revision}</page>\n"


def xml(pages):
    return (HEAD + "".join(page(id, *each) for id, each in enumerate(pages, 1)) + "</mediawiki>\n").encode()


@pytest.fixture
def from_files(tmp_path):
    def from_files(*contents, language="nl"):
        files = [tmp_path / f"source-{number}" for number in range(len(contents))]
        for file, content in zip(files, contents, strict=True):
            file.write_bytes(content)
        build_kb(files, language, tmp_path / "nl.kb")
        return KnowledgeBase(tmp_path / "nl.kb")

    return from_files


def senses(kb, text):
    return {sense.entity.label: sense.links for sense in kb.mention(text).senses}


@pytest.mark.parametrize(
    "files",
    [
        [xml(PAGES.items())],
        [gzip.compress(xml(PAGES.items()))],
        [bz2.compress(xml(PAGES.items())[:500]) + bz2.compress(xml(PAGES.items())[500:])],
        [bz2.compress(xml([each])) for each in PAGES.items()],
    ],
    ids=["plain", "gzip", "multistream", "parts on all cores"],
)
def test_a_dump_gives_priors_link_probabilities_contexts_redirects_and_descriptions(from_files, files):
    kb = from_files(*files)
    mention = kb.mention("Zeedam")
    assert senses(kb, "Zeedam") == {"Zeedam (stad)": 2, "Zeedam (schip)": 1}
    assert (mention.linked, mention.occurrences) == (4, 6)
    town, ship = (kb.word_counts(mention.id)[sense.id] for sense in mention.senses)
    assert (town["@"], town["haven"], ship["@"], ship["zonk"]) == (2, 1, 1, 1)
    assert kb.titled("Seedam").description == "Zeedam is een stad in Kustland"
    assert senses(kb, "Kustland") == {"Kustland": 1}
    assert [kb.titled(title) for title in ("Zeedam", "Zeedammen", "Categorie:Steden")] == [None] * 3


def test_pages_are_whole_wherever_the_dump_is_cut(from_files, monkeypatch):
    monkeypatch.setattr(dump, "CHUNK_BYTES", 97)
    assert senses(from_files(xml(PAGES.items())), "Zeedam") == {"Zeedam (stad)": 2, "Zeedam (schip)": 1}


def test_page_properties_give_wikidata_ids_and_more_disambiguation_pages(from_files):
    properties = (
        b"-- Database: nlwiki\nINSERT INTO `page_props` VALUES (1,'wikibase_item','Q77',NULL),"
        b"(2,'disambiguation','',NULL),(2,'wikibase_item','Q78',NULL),(4,'defaultsort','Q5',NULL);\n"
    )
    kb = from_files(gzip.compress(properties), xml(PAGES.items()))
    assert kb.entity("Q77").label == "Zeedam (stad)"
    assert (kb.entity("Q78"), kb.titled("Kustland").same_as) == (None, ())


def test_red_links_are_no_entities_unless_the_dump_is_only_a_sample(from_files):
    assert from_files(xml([("A", "[[A]] " * 20 + "[[B]]")])).titled("B") is None
    assert from_files(xml([("A", "[[A]] [[B]]")])).titled("B")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (xml(PAGES.items())[:-30], "cut off"),
        (bz2.compress(xml(PAGES.items()))[:-30], "cannot be unpacked"),
        (bz2.compress(xml([("A", "a " * 20_000)])[:-12]) + bz2.compress(b"</mediawiki>")[:-9], "cut off"),
        (xml(PAGES.items()).replace(b"</title>", b"", 1), "the XML is damaged"),
        (xml(PAGES.items()).replace(b"nlwiki", b"dewiki"), "a dump of the 'de' Wikipedia"),
    ],
    ids=["short", "short bzip2", "short second stream", "damaged", "foreign"],
)
def test_a_bad_dump_is_named_and_leaves_nothing(from_files, tmp_path, content, message):
    with pytest.raises(BadFile, match=f"source-3: .*{message}"):
        from_files(*[xml(PAGES.items())] * 3, content)
    assert all(path.name.startswith("source-") for path in tmp_path.iterdir())


@pytest.mark.parametrize(
    ("source", "text", "links"),
    [
        ("[[dijk]]en en [[Zee#Kust|de ''zee'']]", "dijken en de zee", {"dijken": "Dijk", "de zee": "Zee"}),
        ("a{{x|{{y|[[B]]}}}}<ref name=c/>b<ref>[[C]]</ref><!-- [[D]] -->", "ab", {}),
        ("a[[Bestand:x.jpg|thumb|de [[Zee]]]][[Categorie:Z]][[en:Sea]]", "a", {}),
        ("[[Kustpartij#Leden|Jan Lid]] en [[Zee#|water]]", "Jan Lid en water", {"water": "Zee"}),
        ("[[Zee: de film]] [[#Kust|hier]]", "Zee: de film hier", {"Zee: de film": "Zee: de film"}),
        ("a\n{| class=x\n| [[B]]\n|}\n== Kop ==\n* [https://example.org b]&nbsp;c", "a b c", {}),
    ],
)
def test_only_running_text_and_its_links_are_read(source, text, links):
    article = read_article(source, {"categorie"})
    assert " ".join(article.text.split()) == text
    assert {article.text[start:end]: title for start, end, title in article.links} == links


def test_a_short_description_goes_before_the_first_sentence():
    assert describe("{{Short description|Town in Fife}}", "A town.") == "Town in Fife"
    assert describe("", "St. Orla (b. 1900) is a town near J. Smith's farm. It is old.").endswith("farm")


def test_real_dumps_are_read(data, tmp_path):
    build_kb(list((data / "linking" / "wiki-dumps").glob("nlwiki*")), "nl", tmp_path / "nl.kb")
    kb = KnowledgeBase(tmp_path / "nl.kb")
    assert "rivier" in kb.titled("Amstel (rivier)").description
    assert kb.mention("Amsterdam").senses[0].entity.label == "Amsterdam"
    assert 0 < kb.mention("Amsterdam").link_probability < 0.5
