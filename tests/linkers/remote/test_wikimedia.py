import json

import pytest

from linkers.errors import UserError
from linkers.identity import WIKIDATA
from linkers.links import Entity
from linkers.remote.wikimedia import WikimediaClient
from tests.stand_ins import Response, StandInWikimedia, in_turn, serving

WIKI = "https://nl.wikipedia.org/wiki/"


@pytest.fixture
def server():
    with serving(StandInWikimedia()) as server:
        yield server


@pytest.fixture
def recording(data):
    return lambda name: json.loads((data / "services" / f"{name}.json").read_text())


def client(server, language="nl", cache=None):
    return WikimediaClient(
        language, contact="ops@example.org", cache=cache, wikipedia_url=server.url, wikidata_url=server.url
    )


def test_search_merges_both_sites_without_disambiguation_pages(server):
    assert client(server).search("zeewijk") == [
        Entity(WIKI + "Zeewijk", "Zeewijk", same_as=(WIKIDATA + "Q903",), description="stad aan de kust"),
        Entity(WIKI + "Haven_van_Zeewijk", "Haven van Zeewijk", same_as=(WIKIDATA + "Q902",), description="zeehaven"),
        Entity(WIKIDATA + "Q904", "Zeewijkse Courant", description="dagblad"),
    ]
    assert {(each.path, each.headers["User-Agent"]) for each in server.requests} == {
        ("/w/api.php", "Tellers/1.0 (ops@example.org)")
    }


def test_an_abbreviation_is_found_by_its_redirect_and_then_in_the_cache(server, tmp_path):
    assert [entity.label for entity in client(server, cache=tmp_path).search("KP")] == ["Kustpartij"]
    server.answer = in_turn(Response(status=404))
    assert client(server, cache=tmp_path).search("KP")[0].label == "Kustpartij"


def test_typed_text_is_no_search_operator_or_list_of_titles(server):
    assert client(server).search('insource:"a" -b|Zeewijk') == client(server).search(" ?* ") == []
    asked = {key: value for request in server.requests for key, value in request.query.items()}
    assert asked["gsrsearch"] == "insource a b|Zeewijk" and "titles" not in asked


def test_search_needs_wikipedia_but_not_wikidata(server):
    def without(action):
        refusal = {"error": {"code": "ratelimited", "info": "Slow down."}}
        return lambda request: refusal if request.query["action"] == action else StandInWikimedia()(request)

    server.answer = without("wbsearchentities")
    assert [entity.label for entity in client(server).search("Zeewijk")] == ["Zeewijk", "Haven van Zeewijk"]
    server.answer = without("query")
    with pytest.raises(UserError, match="ratelimited: Slow down"):
        client(server).search("Zeewijk")


@pytest.mark.parametrize(
    "uri", [WIKI + "Seewyck", "nl.m.wikipedia.org/wiki/seewyck#Haven", "http://nl.dbpedia.org/resource/Seewyck"]
)
def test_resolve_follows_a_redirect_and_keeps_the_old_title(server, uri):
    assert client(server).resolve(uri).uris == (WIKI + "Zeewijk", WIKIDATA + "Q903", WIKI + "Seewyck")


def test_an_item_resolves_to_its_article_if_it_has_one(server):
    assert client(server).resolve("https://www.wikidata.org/wiki/Q903").uris == (WIKI + "Zeewijk", WIKIDATA + "Q903")
    assert client(server).resolve("Q904").uris == (WIKIDATA + "Q904",)


@pytest.mark.parametrize(
    "uri", [WIKI + "Nergens", WIKI + "Zeewijk_(doorverwijspagina)", WIKI + "A|Zeewijk", "Q901", "Q9", "urn:example:a"]
)
def test_what_is_no_entity_resolves_to_nothing(server, uri):
    assert client(server).resolve(uri) is None


def test_a_chain_of_redirects_is_followed_but_a_section_is_not_the_same(server):
    redirects = [{"from": "A", "to": "B"}, {"from": "B", "to": "C"}, {"from": "D", "to": "C", "tofragment": "Part"}]
    server.answer = in_turn({"query": {"redirects": redirects, "pages": [{"ns": 0, "title": "C"}]}})
    assert client(server).resolve(WIKI + "A").uris == (WIKI + "C", WIKI + "B", WIKI + "A")
    assert WIKI + "D" not in client(server).resolve(WIKI + "D").uris


def test_a_revision_overrides_a_page_number_and_a_title(server):
    server.answer = in_turn({"query": {"pages": [{"ns": 0, "title": "Zeewijk"}]}})
    assert client(server).resolve("https://nl.wikipedia.org/w/index.php?title=X&curid=7&oldid=9").label == "Zeewijk"
    assert server.requests[0].query["revids"] == "9"


def test_the_environment_gives_the_addresses(server, monkeypatch):
    monkeypatch.setenv("TELLERS_WIKIPEDIA_URL", server.url + "/{language}/api.php")
    monkeypatch.setenv("TELLERS_WIKIDATA_URL", server.url)
    wikimedia = WikimediaClient("nl", contact="", cache=None)
    assert (wikimedia.wikipedia_url, wikimedia.wikidata_url) == (f"{server.url}/nl/api.php", f"{server.url}/w/api.php")


def test_recorded_search_results_are_put_in_order(server, recording):
    hits, nothing = recording("mediawiki_prefixsearch"), recording("mediawiki_search_no_hits")
    server.answer = lambda request: hits if request.query.get("gsrsearch") == "aba" else nothing
    found = client(server, "en").search("aba")
    assert [entity.label for entity in found[:3]] == ["Narthecium", "Amitriptyline", "Abama Open de Canarias"]
    assert (len(found), found[0].same_as) == (10, ("https://en.wikipedia.org/wiki/Abama",))
    assert client(server, "en").search("other") == []


def test_recorded_pages_and_items_resolve(server, recording):
    def resolve(uri, reply, language="en"):
        server.answer = in_turn(reply, {"batchcomplete": True})
        return client(server, language).resolve(uri)

    english = "https://en.wikipedia.org/wiki/"
    assert resolve(english + "Joe_Biden", recording("mediawiki_page_descriptions")).description.startswith("47th Vice")
    assert resolve(english + "NonExistentPage_WikiAPI_Test_12345", recording("mediawiki_missing_v1")) is None
    assert resolve("Q123", recording("wikidata_wbgetentities")) == Entity(WIKIDATA + "Q123", "September")
    assert resolve("Q123", recording("wikidata_error")) is None
    abroad = resolve(english + "Sinclair_X-1", {"entities": {"Q7522065": recording("wikidata_entity_sitelinks")}}, "nl")
    assert abroad.uris == (WIKIDATA + "Q7522065", english + "Sinclair_X-1")
    assert server.requests[-1].query["sites"] == "enwiki"
