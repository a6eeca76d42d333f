import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkers.debate import Debate, Speaker, Speech
from linkers.errors import UserError
from linkers.identity import canonical
from linkers.systems import Resources, build_linker
from tests import stand_ins
from tests.stand_ins import Response, in_turn, serving

NIF = """
@prefix nif: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#> .
@prefix itsrdf: <http://www.w3.org/2005/11/its/rdf#> .
<urn:d#char=0,12> a nif:Context; nif:isString "Naar Zeewijk" .
<urn:d#char=5,12> nif:referenceContext <urn:d#char=0,12>; nif:beginIndex 5; nif:endIndex 12; nif:anchorOf "Zeewijk";
    itsrdf:taIdentRef <http://dbpedia.org/resource/Zeewijk_(stad)>, <http://www.wikidata.org/entity/Q903> .
"""


def link(system, *texts, cache=None):
    speeches = tuple(Speech(f"s{number}", "scene", Speaker(), text) for number, text in enumerate(texts))
    return build_linker(system, Resources(cache=cache)).link(Debate("d", speeches, language="nl"))


@pytest.fixture(scope="module", params=["spotlight", "rel"])
def system(request):
    with serving(getattr(stand_ins, request.param)) as server:
        yield f"{request.param}={server.url}"


@given(words=st.lists(st.sampled_from(["Zeewijk", "😀", "&amp;", "&", "é", "+%20", "\n", "𝒜x", "in"]), max_size=12))
def test_offsets_become_code_points_of_our_text(system, words):
    text = " ".join(words)
    [links] = link(system, text)
    assert [text[each.start : each.end] for each in links] == ["Zeewijk"] * words.count("Zeewijk")
    assert all((each.entity.label, each.entity.type) == ("Zeewijk", "place") and each.score >= 0.9 for each in links)


@pytest.mark.parametrize(
    ("written", "path"),
    [("", "/rest/annotate"), ("/rest/", "/rest/annotate"), ("/nl", "/nl/annotate"), ("/nl/annotate", "/nl/annotate")],
)
def test_spotlight_is_asked_once_for_each_text_with_the_parameters_of_its_address(written, path):
    with serving(stand_ins.spotlight) as server:
        links = link(f"spotlight={server.url}{written}?confidence=0.35", "in Zeewijk", " ", "in Zeewijk")
    [request] = server.requests
    assert (request.path, request.form) == (path, {"confidence": "0.35", "text": "in Zeewijk"})
    assert request.headers["Accept"] == "application/json"
    assert list(map(len, links)) == [1, 0, 1]


def test_spotlights_candidates_come_in_any_shape_and_order():
    spots = [
        {"name": "Café", "offset": 11, "resource": {"uri": "Caf%C3%A9", "finalScore": 0.5}},
        {"@name": "en", "@offset": "8"},
        {
            "@name": "Zeewijk",
            "@offset": "0",
            "resource": [{"@uri": "Zeewijk_(schip)", "@finalScore": "1.2E-4"}, {"@uri": "Zeewijk", "@finalScore": "1"}],
        },
    ]
    with serving(in_turn({"annotation": {"@text": "", "surfaceForm": spots}}, {"annotation": {}})) as server:
        [[town, cafe]] = link(f"spotlight={server.url}/rest/candidates", "Zeewijk en Café")
        assert link(f"spotlight={server.url}/rest/candidates", "niets") == [[]]
    assert (town.entity.uri, town.contenders[0].label) == ("http://nl.dbpedia.org/resource/Zeewijk", "Zeewijk (schip)")
    assert canonical(cafe.entity.uri) == "https://nl.wikipedia.org/wiki/Café"


def test_spotlights_candidates_are_in_the_language_of_its_address():
    spot = {"name": "Zeewijk", "offset": 0, "resource": {"uri": "Zeewijk", "finalScore": 1}}
    with serving(in_turn({"annotation": {"@text": "", "surfaceForm": [spot]}})) as server:
        [[town]] = link(f"spotlight={server.url}/en/candidates", "Zeewijk")
    assert town.entity.uri == "http://dbpedia.org/resource/Zeewijk"


def test_a_nif_service_is_asked_as_gerbil_asks():
    with serving(in_turn(NIF)) as server:
        [[found]] = link(f"nif={server.url}/annotate", "Naar Zeewijk")
    [request] = server.requests
    assert request.headers["Content-Type"] == "text/turtle;charset=UTF-8"
    assert b'nif:isString "Naar Zeewijk"' in request.body
    assert (found.start, found.end, found.entity.label) == (5, 12, "Zeewijk (stad)")
    assert found.entity.same_as == ("http://www.wikidata.org/entity/Q903",)


@pytest.mark.parametrize(
    ("kind", "reply", "cause"),
    [
        ("spotlight", {"error": "overloaded"}, "not Spotlight's"),
        ("spotlight", "<html>Welcome</html>", "expected JSON, found '<html>"),
        ("spotlight", {"Resources": [{"@URI": "x", "@surfaceForm": "Zeewijk"}]}, "Resources.0.offset"),
        ("spotlight", {"Resources": [{"@URI": "x", "@surfaceForm": "Zeewijk", "@offset": 4}]}, "selects ' Zeewij'"),
        ("spotlight", {"Resources": [{"@URI": "x", "@surfaceForm": "Zeewijk", "@offset": 40}]}, "has 12 characters"),
        ("rel", "", "expected JSON"),
        ("rel", {"error": 1}, "top level"),
        ("rel", [[0, 7, "Zeewijk", "Zeewijk", 1, 1, "LOC"]], "selects 'Naar Ze'"),
        ("rel", [[0, 7, "", "Zeewijk", 1, 1, "LOC"]], "at least 1 character"),
        ("nif", "", "no nif:Context"),
        ("nif", "<html>", "expected NIF"),
        ("nif", b"\xff", "utf-8"),
        ("nif", NIF.replace("Naar", "Door"), "not the text that was sent"),
        ("nif", NIF.replace("beginIndex 5", "beginIndex 3"), "should select 'Zeewijk'"),
    ],
)
def test_a_bad_reply_is_a_failure_that_names_the_speech(kind, reply, cause, tmp_path):
    with serving(in_turn(reply)) as server, pytest.raises(UserError, match=rf"{cause}.*\(speech s0\)$"):
        link(f"{kind}={server.url}", "Naar Zeewijk", cache=tmp_path)
    assert not list(tmp_path.iterdir())


def test_after_a_failure_only_the_unanswered_speeches_are_sent(tmp_path):
    def failing(request):
        return Response(status=400) if "Duinen" in request.form["text"] else stand_ins.spotlight(request)

    with serving(failing) as server:
        with pytest.raises(UserError, match="speech s1"):
            link(f"spotlight={server.url}", "Zeewijk", "Duinen", cache=tmp_path)
        server.answer, server.requests = stand_ins.spotlight, []
        assert all(link(f"spotlight={server.url}", "Zeewijk", "Duinen", cache=tmp_path))
    assert [request.form["text"] for request in server.requests] == ["Duinen"]
