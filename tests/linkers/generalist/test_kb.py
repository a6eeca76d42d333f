import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from linkers.errors import BadFile
from linkers.generalist.kb.store import KnowledgeBase
from linkers.links import Entity, EntityType
from tests.environment import ROOT

ANCHORS = """mention|entity|count
Lincoln|Lincoln,_England|30
Lincoln|Lincoln City F.C.|20
LINCOLN|Lincoln City F.C.|15
Lincoln|Lindum|2
the Imps|Lincoln City F.C.|1
Lincs|Lincolnshire|90
the cathedral|Lincoln Cathedral|5
Zürich|Zürich|3
"""
ENTITIES = """entity|description|type|wikidata
Lincoln, England|cathedral city|place|Q180057
100% Design|trade fair|other
"""
REDIRECTS = """redirect|entity
Lindum|Lindum Colonia
Lindum Colonia|Lincoln, England
"""
LINCOLN = Entity(
    "https://en.wikipedia.org/wiki/Lincoln,_England",
    "Lincoln, England",
    EntityType.PLACE,
    ("http://www.wikidata.org/entity/Q180057",),
    "cathedral city",
)


@pytest.fixture
def kb(build):
    return build(ANCHORS, ENTITIES, REDIRECTS)


def labels(entities):
    return [entity.label for entity in entities]


@pytest.mark.parametrize(
    "uri",
    [
        LINCOLN.uri,
        "https://en.m.wikipedia.org/wiki/lincoln%2C_England#History",
        "http://dbpedia.org/resource/Lincoln,_England",
        "https://en.wikipedia.org/wiki/Lindum",
        "https://www.wikidata.org/wiki/Q180057",
    ],
)
def test_an_entity_is_found_by_any_of_its_uris(kb, uri):
    assert kb.entity(uri) == LINCOLN


@pytest.mark.parametrize(
    "uri", ["https://en.wikipedia.org/wiki/Leeds", "https://nl.wikipedia.org/wiki/Lincolnshire", "Q1", "urn:x:y", ""]
)
def test_other_uris_are_unknown(kb, uri):
    assert kb.entity(uri) is None


def test_search_gives_names_by_commonness_and_then_titles_that_start_alike(kb):
    ranking = ["Lincoln City F.C.", "Lincoln, England", "Lincolnshire", "Lincoln Cathedral"]
    for limit in range(6):
        assert labels(kb.search(" lincoln ", limit)) == ranking[:limit]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("ZU\u0308RICH", ["Zürich"]),
        ("lincoln_cathedral", ["Lincoln Cathedral"]),
        ("Lindum Colonia", ["Lincoln, England"]),
        ("100%", ["100% Design"]),
        ("%", []),
        ("O'Neill", []),
        (" ", []),
    ],
)
def test_search_takes_text_as_people_type_it(kb, text, found):
    entities = kb.search(text)
    assert labels(entities) == found
    assert [kb.entity(entity.uri) for entity in entities] == entities


def test_threads_share_one_knowledge_base(kb):
    texts = ["lincoln", "the imps", "z"] * 100
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(kb.search, texts)) == list(map(kb.search, texts))


def test_an_open_knowledge_base_outlives_a_rebuild(kb, build):
    assert build("mention|entity|count\nLeeds|Leeds|1").entity(LINCOLN.uri) is None
    assert kb.entity(LINCOLN.uri) == LINCOLN


def test_a_file_that_is_no_whole_knowledge_base_is_refused(kb, tmp_path):
    path = tmp_path / "other #1?.kb"
    with pytest.raises(BadFile, match="No such file"):
        KnowledgeBase(path)
    path.write_text(ANCHORS)
    with pytest.raises(BadFile, match="not a knowledge base"):
        KnowledgeBase(path)
    path.write_bytes(kb.path.read_bytes()[:-4096])
    with pytest.raises(BadFile, match="damaged"):
        KnowledgeBase(path)
    path.write_bytes(kb.path.read_bytes())
    assert KnowledgeBase(path).language == "en"


def test_another_format_version_is_refused(kb):
    with closing(sqlite3.connect(kb.path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(BadFile, match=r"format 99.*Build it again"):
        KnowledgeBase(kb.path)


def test_opening_and_building_load_no_heavy_library():
    code = "import sys, linkers.generalist.kb.build; print({'spacy', 'numpy', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"
