"""Loading, debates, the register and systems, and what all endpoints do with bad input."""

import pytest

from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import KnowledgeBaseBuild
from annotator.demo.setup import DEMO
from annotator.site.home import KNOWLEDGE_BASES
from tests.ferry_debate import PENHALLOW

DEBATES = len(list((DEMO / "debates").iterdir()))
UNDATED = "talk.csv", b"speaker,text\nAda Visser,Good morning to you all.\n"


def test_a_path_on_the_server_is_loaded_by_the_worker(owner, work):
    load = owner.upload("/loads", path=f'"{DEMO / "debates"}"').json()
    assert (load["status"], load["is_active"]) == ("waiting", True)
    work()
    assert owner("GET", f"/loads/{load['id']}")["message"] == f"Added {DEBATES} debates."
    assert {file["outcome"] for file in owner.items(f"/loads/{load['id']}/files")} == {"Stored"}

    everything = owner.items("/debates")
    assert owner("GET", "/debates", limit=3, offset=6) == {"items": everything[6:9], "count": DEBATES}
    assert owner.items(f"/debates/{everything[-1]['id']}/speeches")[0]["id"].startswith(everything[-1]["key"])


def test_an_upload_is_asked_for_what_it_lacks(owner, work):
    load = f"/loads/{owner.upload('/loads', uploads=[UNDATED, ('broken.xml', b'<root><proc')]).json()['id']}"
    assert "under way" in owner.refusal("POST", f"{load}/questions", {"date": "2020-01-02"})
    work()
    assert owner.items(f"{load}/files")[0]["outcome"] == "Without a date"
    assert "No file lacks" in owner.refusal("POST", f"{load}/questions", {"date": "2020-01-02", "position": 9})
    owner("POST", f"{load}/questions", {"date": "2020-01-02", "language": "EN"})
    work()
    assert [(debate["date"], debate["language"]) for debate in owner.items("/debates")] == [("2020-01-02", "en")]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "Choose files"),
        ({"uploads": [UNDATED], "lang": "nl"}, "no parameter 'lang'"),
        ({"path": "/no/such/folder"}, "has no file or folder"),
        ({"uploads": [UNDATED], "date": "soon"}, "date: "),
        ({"uploads": [UNDATED], "language": "12345"}, "language: "),
    ],
)
def test_a_bad_load_does_not_start(owner, fields, cause):
    response = owner.upload("/loads", **fields)
    assert (response.status_code, cause in response.json()["detail"]) == (400, True), response.content
    assert owner.items("/loads") == []


def test_the_register_is_searched_by_day(owner, corpus):
    [found] = owner.items("/register", q="penhallow", day="2011-03-15")
    assert (found["uri"], "Transport" in found["description"]) == (PENHALLOW, True)
    assert "minister" in {term["role"] for term in owner("GET", "/register/entry", uri=PENHALLOW)["terms"]}
    for file in owner.items("/register/files"):
        owner("DELETE", f"/register/files/{file['id']}")
    assert owner.items("/register") == []


def test_systems_are_defined_and_removed(owner):
    owner("POST", "/services", {"name": "Spot", "kind": "spotlight", "address": "https://spotlight.example/rest"})
    table = "names.csv", b"name,uri\nRotterdam,https://en.wikipedia.org/wiki/Rotterdam\n"
    assert owner.upload("/dictionaries", name="ports", file=table).json() == {"messages": ["Added ports."]}
    assert "belongs to another" in owner.upload("/dictionaries", name="ports", file=table).json()["detail"]
    assert owner.upload("/outputs", name="x", file=("run.jsonl", b"{")).json()["detail"].startswith("run.jsonl")
    owner("DELETE", "/systems/ports")
    defined = {system["name"]: system["sends_to"] for system in owner.items("/systems") if system["kind"]}
    assert defined == {"spot": "https://spotlight.example/rest"}


def test_a_knowledge_base_is_built_from_uploads(owner, work):
    sources = [(file.name, file.read_bytes()) for file in (DEMO / "kb").iterdir()]
    assert owner.upload("/knowledge-bases", name="island", language="en", uploads=sources).status_code == 202
    [build] = owner.items("/knowledge-bases/builds")
    KnowledgeBaseBuild.objects.update(status="failed")
    owner("POST", f"/knowledge-bases/builds/{build['id']}/resume")
    assert owner.items("/knowledge-bases/builds")[0]["is_active"]
    work()
    found = owner.items("/knowledge-bases")
    (KNOWLEDGE_BASES / "island.kb").unlink()
    assert {"path": str(KNOWLEDGE_BASES / "island.kb"), "language": "en"} in found


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"limit": 1001}, "limit: "),
        ({"offset": 10**30}, "offset: "),
        ({"query": "ferry"}, "This endpoint has no parameter 'query'"),
        ({"q": "a\0b"}, "q: "),
    ],
)
def test_a_bad_query_is_named(owner, query, cause):
    assert owner.refusal("GET", "/debates", **query).startswith(cause)


@pytest.mark.parametrize(
    "body", [b"", b"{", b"[]", b"7", b"\xff", b'{"name": "\\ud800"}', b"[" * 10**5, b" " * 10**7], ids=len
)
def test_a_bad_body_gets_one_line(owner, corpus, body):
    response = owner.client.post("/api/projects", body, content_type="application/json")
    assert response.status_code == 400
    assert len(response.json()["detail"].splitlines()) == 1


def test_an_unknown_address_is_answered_in_json(owner):
    assert "no such endpoint" in owner.send("GET", "/debate").json()["detail"]


def test_the_schema_names_the_fields_that_replies_have(owner, client):
    schema = client.get("/api/openapi.json").json()
    assert "/api/me" in schema["paths"]
    assert schema["components"]["schemas"]["MeOut"]["properties"].keys() == owner("GET", "/me").keys()


def test_the_demo_makes_way_for_real_files_as_on_the_pages(owner, work):
    perform_load(create_load([DEMO / "debates", DEMO / "register.csv"], "demo", is_demo=True))
    assert len(owner.items("/debates")) == DEBATES
    members = "members.csv", b"uri,name,role\nhttps://example.org/visser,Ada Visser,member\n"
    owner.upload("/loads", uploads=[UNDATED, members], date="2020-01-02", language="en")
    work()
    assert [debate["file"] for debate in owner.items("/debates")] == ["talk.csv"]
    assert [file["name"] for file in owner.items("/register/files") if not file["is_from_debates"]] == ["members.csv"]


def test_empty_fields_of_a_load_count_as_not_given(owner):
    assert owner.upload("/loads", uploads=[UNDATED], path="", date="", language="").status_code == 202


def test_dataclasses_that_are_replies_keep_their_documented_keys(client):
    schemas = client.get("/api/openapi.json").json()["components"]["schemas"]
    for name, keys in {
        "Entity": "uri label type same_as description",
        "GoldEntity": "entity mentions is_confirmed has_public_id unchecked_ids",
        "AgreementRow": "period grouping group figures",
        "AgreementFigure": "name n value interval observed expected why_undefined",
    }.items():
        assert list(schemas[name]["properties"]) == keys.split()


def test_a_path_with_a_null_character_is_refused(owner):
    response = owner.upload("/loads", path="~no\0body")
    assert (response.status_code, response.json()["detail"][:5]) == (400, "path:")


def test_columns_and_the_order_of_a_date_are_asked_for_or_given_at_once(owner, work):
    table = ("raad.csv", b"Dag;Wie;Bijdrage\n3-4-2012;Ada Lee;Ja.\n")
    load = f"/loads/{owner.upload('/loads', uploads=[table], language='Dutch').json()['id']}"
    work()
    assert owner.items(f"{load}/files")[0]["table"]["rows"] == [["3-4-2012", "Ada Lee", "Ja."]]
    assert "cannot be" in owner.refusal("POST", f"{load}/questions", {"columns": {"Wie": "who"}})
    owner("POST", f"{load}/questions", {"columns": {"Dag": "date", "Wie": "speaker", "Bijdrage": "text"}})
    work()
    assert owner.items(f"{load}/files")[0]["unclear_date"] == "3-4-2012"
    owner("POST", f"{load}/questions", {"day_first": False})
    work()
    owner.upload("/loads", uploads=[table], day_first="true", column=["Dag=date", "Wie=name", "Bijdrage=text"])
    work()
    assert [debate["date"] for debate in owner.items("/debates")] == ["2012-04-03"]  # in place of the first reading


def test_a_code_page_is_asked_for_or_given_at_once(owner, work):
    def table(name):
        return ("rada.csv", f"date;speaker;text;title\n2024-01-25;Ada;Tak.;{name}\n".encode("cp1250"))

    load = f"/loads/{owner.upload('/loads', uploads=[table('Łódź')]).json()['id']}"
    work()
    assert owner.items(f"{load}/files")[0]["readings"]["cp1250"] == "Łódź"
    assert "code pages" in owner.refusal("POST", f"{load}/questions", {"encoding": "rot13"})
    owner("POST", f"{load}/questions", {"encoding": "Windows-1250"})
    work()
    assert [debate["title"] for debate in owner.items("/debates")] == ["Łódź"]
    owner.upload("/loads", uploads=[table("Gdańsk")], encoding="cp1250")
    work()
    assert "Gdańsk" in [debate["title"] for debate in owner.items("/debates")]
