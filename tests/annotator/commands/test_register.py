"""`tellers register fetch`, against a loopback service that runs the real queries on an invented Wikidata."""

import csv

import pytest
from pyoxigraph import QueryResultsFormat, RdfFormat, Store

from annotator.commands import register
from annotator.commands.main import main
from linkers.readers.registers import wikidata as reader
from linkers.sources import read_register
from tests.stand_ins import Response, serving

PREFIXES = {
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "p": "http://www.wikidata.org/prop/",
    "ps": "http://www.wikidata.org/prop/statement/",
    "pq": "http://www.wikidata.org/prop/qualifier/",
    "pqv": "http://www.wikidata.org/prop/qualifier/value/",
    "wikibase": "http://wikiba.se/ontology#",
    "schema": "http://schema.org/",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
SEAT = "ps:P39 wd:Q18887908"
UNKNOWN = "<http://www.wikidata.org/.well-known/genid/0f3a>"


def dated(start="", end=""):
    """As in Wikidata, a year or a month is its first day, with a precision beside it."""
    precisions = {4: 9, 7: 10, 10: 11}
    return "".join(
        f'; pq:{name} "{(day + "-01-01")[:10]}T00:00:00Z"^^xsd:dateTime'
        f"; pqv:{name} [ wikibase:timePrecision {precisions[len(day)]} ]"
        for name, day in (("P580", start), ("P582", end))
        if day
    )


WIKIDATA = f"""
wd:Q901 wdt:P31 wd:Q5; rdfs:label "Ada Visser"@nl, "Ada Fisher"@en;
  p:P39 [ {SEAT} {dated("2010", "2014")} ], [ {SEAT} {dated("1980", "1984")}; wikibase:rank wikibase:DeprecatedRank ];
  p:P102 [ ps:P102 wd:Q950 {dated(end="2012-05")} ], [ ps:P102 wd:Q951 {dated("2012-06-01")} ] .
<https://nl.wikipedia.org/wiki/Ada_Visser> schema:about wd:Q901; schema:isPartOf <https://nl.wikipedia.org/> .
wd:Q902 wdt:P31 wd:Q5; rdfs:label "Joost Smit"@mul; p:P102 [ ps:P102 wd:Q950 ];
  p:P39 [ ps:P39 wd:Q960 {dated("2003-01-01")} ], [ ps:P39 wd:Q3058109 {dated("2010-10-14")} ] .
wd:Q903 wdt:P31 wd:Q5; rdfs:label "Noor Eik"@nl; p:P102 [ ps:P102 wd:Q950 ];
  p:P39 [ ps:P39 wd:Q19305384 {dated("1999-06-08")}; pq:P582 {UNKNOWN}; pq:P4100 wd:Q951 ],
        [ ps:P39 wd:Q960 {dated("2007-02-22", "2010-02-23")} ] .
wd:Q904 wdt:P31 wd:Q5; rdfs:label "=Cor Dekker"@nl; p:P39 [ ps:P39 wd:Q960; pq:P580 {UNKNOWN} ] .
wd:Q905 wdt:P31 wd:Q5; p:P39 [ {SEAT} {dated("2010")} ] .
wd:Q906 wdt:P31 wd:Q5; rdfs:label "Bram Oud"@nl; wdt:P570 "1931-03-04T00:00:00Z"^^xsd:dateTime;
  p:P39 [ ps:P39 wd:Q961; pq:P2937 wd:Q970; pq:P768 wd:Q980 ] .
wd:Q950 rdfs:label "Kustpartij"@nl; wdt:P1813 "KP"@nl .
wd:Q951 rdfs:label "Duinbelang"@nl .
wd:Q960 rdfs:label "minister van Financiën van Nederland"@nl; wdt:P279 wd:Q83307; wdt:P1001 wd:Q55 .
wd:Q3058109 wdt:P279 wd:Q83307; wdt:P1001 wd:Q55 .
wd:Q961 wdt:P279 wd:Q18887908 .
wd:Q970 wdt:P580 "1929-09-17T00:00:00Z"^^xsd:dateTime .
wd:Q980 rdfs:label "Zeewijk"@nl .
wd:Q55 rdfs:label "Nederland"@nl .
"""
GRAPH = Store()
GRAPH.load("".join(f"@prefix {name}: <{uri}> .\n" for name, uri in PREFIXES.items()) + WIKIDATA, RdfFormat.TURTLE)


def wikidata(request):
    assert request.headers["Accept"] == "application/sparql-results+json"
    return GRAPH.query(request.query["query"]).serialize(format=QueryResultsFormat.JSON)  # it knows no prefixes


@pytest.fixture
def service():
    with serving(wikidata) as server:
        yield server


def fetch(service, *args):
    return main(["register", "fetch", "--endpoint", service.url, *map(str, args)])


def test_members_posts_and_parties_come_with_their_dates(service, tmp_path, capsys):
    assert fetch(service, "nl", "--out", tmp_path / "nl.csv") == 0
    columns = ("name", "role", "house", "party", "portfolio", "constituency", "start", "end")
    rows = csv.DictReader((tmp_path / "nl.csv").read_text(encoding="utf-8").splitlines())
    assert sorted(",".join(map(row.get, columns)) for row in rows) == [
        "Ada Visser,member,lower,,,,2010-01-01,2014-12-31",
        "Ada Visser,member,lower,Duinbelang,,,2012-06-01,2014-12-31",
        "Ada Visser,member,lower,KP,,,2010-01-01,2012-05-31",
        "Bram Oud,member,lower,,,Zeewijk,1929-09-17,1931-03-04",
        "Cor Dekker,,,,,,,",
        "Duinbelang,party,,,,,,",
        "Joost Smit,minister,,KP,Financiën,,2003-01-01,2007-02-22",
        "Joost Smit,prime minister,,KP,,,2010-10-14,",
        "Kustpartij,party,,KP,,,,",
        "Noor Eik,member,upper,Duinbelang,,,1999-06-08,1999-12-31",
        "Noor Eik,minister,,KP,Financiën,,2007-02-22,2010-02-23",
    ]
    messages = capsys.readouterr().err
    assert messages.startswith(f"Fetching from {service.url}")
    assert "Left out 1 who" in messages
    fetched = read_register([tmp_path / "nl.csv"])
    assert fetched.entity("https://nl.wikipedia.org/wiki/Ada_Visser").uri == PREFIXES["wd"] + "Q901"


def test_any_parliament_by_its_items_after_a_429(service, capsys):
    refusals = [Response("<html>Too many requests</html>", 429, {"Retry-After": "0.01"})]
    service.answer = lambda request: refusals.pop() if refusals else wikidata(request)
    assert (
        fetch(service, "--lower", "Q18887908", "--language", "English", "--since", "2000", "--contact", "a@example.org")
        == 0
    )
    table, messages = capsys.readouterr()
    assert {row["name"] for row in csv.DictReader(table.splitlines())} == {"Ada Fisher"}
    assert "429" in messages
    assert "a@example.org" in service.requests[-1].headers["User-Agent"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ('{"results": {"bindings": [ java.util.concurrent.TimeoutException', "took too long"),
        ({"error": "no"}, "not the result of a SPARQL query"),
        ({"results": {"bindings": []}}, "nobody in these positions"),
        (Response("no", 403), "403"),
    ],
)
def test_a_failure_leaves_the_earlier_file(service, tmp_path, capsys, reply, cause):
    service.answer = lambda request: reply
    (tmp_path / "nl.csv").write_text("earlier")
    assert fetch(service, "NL", "--out", tmp_path / "nl.csv") == 1
    assert cause in capsys.readouterr().err.splitlines()[-1]
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_nothing_is_asked_before_the_options_make_sense(service, tmp_path):
    assert fetch(service, "--lower", "Q1") == fetch(service, "NL", "--out", tmp_path / "no/nl.csv") == 1
    assert fetch(service, "NL", "--contact", "me") == 1
    with pytest.raises(SystemExit):
        fetch(service, "NL", "--lower", "Q1 } {")
    assert service.requests == []


def test_small_pages_give_the_same_register(service, capsys, monkeypatch):
    fetch(service, "NL")
    whole, requests = capsys.readouterr().out, len(service.requests)
    monkeypatch.setattr(reader, "ROWS_PER_PAGE", 1)
    monkeypatch.setattr(reader, "_ITEMS_PER_QUERY", 2)
    fetch(service, "NL")
    assert capsys.readouterr().out == whole
    assert len(service.requests) > 3 * requests


def test_the_older_service_is_asked_if_its_successor_refuses(service, capsys, monkeypatch):
    service.answer = lambda request: Response("no", 403) if request.path == "/next" else wikidata(request)
    monkeypatch.setattr(register, "ENDPOINTS", (service.url + "/next", service.url + "/old"))
    assert main(["register", "fetch", "NL"]) == 0
    table, messages = capsys.readouterr()
    assert "Ada Visser" in table
    assert f"Fetching from {service.url}/old" in messages
