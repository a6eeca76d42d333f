"""`tellers kb lookup`, against a real MediaWiki with invented pages, and a stand-in for what only Wikimedia has."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from annotator.commands import kb as command
from annotator.commands.main import main
from linkers.errors import UserError
from linkers.generalist.kb import KnowledgeBase
from linkers.generalist.kb.build import build_kb
from linkers.generalist.kb.lookup import look_up_kb
from linkers.generalist.kb.wanted import Wanted
from linkers.generalist.spacy_models import find_model
from linkers.identity import WIKIDATA
from linkers.links import Entity
from linkers.remote import http, wikipedia_batches
from linkers.remote.wikipedia_batches import WikipediaBatches
from tests import mediawiki
from tests.environment import require
from tests.lookup_comparison import compare
from tests.stand_ins import Response, StandInWikimedia, Topic, serving

WIKI = "https://nl.wikipedia.org/wiki/"
PAGES = {
    "Zeewijk": "'''Zeewijk''' is een stad. Zij ligt bij [[Duindam (dorp)|Duindam]] en [[Nergens]].",
    "Seewyck": "#DOORVERWIJZING [[Zeewijk]]",
    "Duindam": "* [[Duindam (schip)]], uit [[Zeewijk]]\n* [[Duindam (dorp)]]\n* [[Duindam (lied)]]\n"
    "* [[Kustpartij#Leden|Piet Duindam]], uit [[Zeewijk]]\n{{dp}}",
    "Duindam (dorp)": "Duindam is een dorp.",
    "Duindam (schip)": "De Duindam is een schip.",
    "Kustpartij": "De Kustpartij is een partij.\n== Leden ==\nJan Lid en Piet Niemand.",
    "Jan Lid": "#DOORVERWIJZING [[Kustpartij#Leden]]",
    "Bureau voor Getijden": "Het '''Bureau voor Getijden''' (BVG) meet het [[Zeewijk|Zeewijkse]] water.",
    "Vuurtoren": "Het BVG beheert de [[Zeewijk|Zeewijkse]] toren.",
} | {f"Zeewijk {number}": "#DOORVERWIJZING [[Zeewijk]]" for number in range(3)}
SPEECH = "Wij waren in Seewyck en in Duindam. Daar zeiden Jan Lid en Piet Niemand dat het BVG het Zeewijkse water meet."


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    require(mediawiki.IS_INSTALLED, "MediaWiki")
    wiki = mediawiki.MediaWiki(tmp_path_factory.mktemp("wiki")).install("nl", PAGES)
    with wiki.serving() as wiki.url:
        yield wiki


@pytest.fixture
def server(monkeypatch, tmp_path):
    """A stand-in for both sites, until a test points Wikipedia elsewhere."""
    with serving(StandInWikimedia()) as server:
        monkeypatch.setenv("TELLERS_WIKIPEDIA_URL", server.url)
        monkeypatch.setenv("TELLERS_WIKIDATA_URL", server.url)
        monkeypatch.setattr(command, "CACHE", tmp_path / "cache")
        server.pauses = []
        monkeypatch.setattr(http, "sleep", server.pauses.append)
        yield server


@pytest.fixture
def look_up(server, tmp_path):
    def look_up(*names, entities=()):
        batches = WikipediaBatches("nl", contact="olga@example.org", cache=tmp_path / "cache")
        faults = look_up_kb(Wanted("nl", set(names), entities=set(entities)), batches, tmp_path / "nl.kb", print)
        return KnowledgeBase(tmp_path / "nl.kb"), list(faults)

    return look_up


def senses(kb, name):
    return [sense.entity.label for sense in mention.senses] if (mention := kb.mention(name)) else []


def test_the_command_makes_a_knowledge_base_for_all_generalists(wiki, server, link, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("TELLERS_WIKIPEDIA_URL", wiki.url)
    links = [
        {"start": SPEECH.index(text), "end": SPEECH.index(text) + len(text), "text": text, "uri": WIKI + title}
        for text, title in (("Seewyck", "Seewyck"), ("Duindam", "Duindam"), ("Piet Niemand", "Piet_Niemand"))
    ]
    (tmp_path / "gold.jsonl").write_text(json.dumps({"id": "s", "text": SPEECH, "links": links}))
    arguments = ["kb", "lookup", str(tmp_path / "gold.jsonl"), "--language", "nl", "--out", str(tmp_path / "nl.kb")]
    assert main(arguments) == 0
    messages = capsys.readouterr().err
    assert f"names to {wiki.url}" in messages
    for fault in "Seewyck now redirects to Zeewijk", "Duindam is a disambiguation page", "Piet_Niemand does not exist":
        assert f"Check: {WIKI}{fault}." in messages

    kb = KnowledgeBase(tmp_path / "nl.kb")
    assert senses(kb, "Duindam") == ["Duindam (dorp)", "Duindam (schip)"]
    assert kb.entity(WIKI + "Zeewijk_2").description == "Zeewijk is een stad"
    assert kb.entity(WIKI + "Nergens") is None
    assert dict(link("generalist", kb, SPEECH, language="nl")) == {
        "Seewyck": "Zeewijk",
        "Duindam": "Duindam (dorp)",
        "Jan Lid": "Jan Lid",
        "Piet Niemand": None,
        "BVG": "Bureau voor Getijden",
        "Zeewijkse": "Zeewijk",
    }
    for system in "prior", "context", "phrases":
        assert ("Duindam", "Duindam (dorp)") in link(system, kb, SPEECH, language="nl")
    assert main(arguments) == 0
    assert "That took 0 requests." in capsys.readouterr().err


def test_a_continued_reply_loses_nothing(wiki, look_up, monkeypatch):
    monkeypatch.setenv("TELLERS_WIKIPEDIA_URL", wiki.url)
    monkeypatch.setitem(wikipedia_batches._REDIRECTS, "rdlimit", "1")
    kb, _ = look_up("Zeewijk", "Kustpartij")
    assert {kb.titled(title).description for title in ("Seewyck", "Zeewijk 0", "Zeewijk 2")} == {"Zeewijk is een stad"}
    assert kb.titled("Jan Lid").description == "in Kustpartij, under Leden"


def test_in_a_true_dump_a_redirect_to_a_section_is_not_the_page(wiki, tmp_path):
    build_kb([wiki.dump()], "nl", tmp_path / "nl.kb")
    kb = KnowledgeBase(tmp_path / "nl.kb")
    assert kb.entity(WIKI + "Jan_Lid") == Entity(WIKI + "Jan_Lid", "Jan Lid", description="in Kustpartij, under Leden")
    assert kb.entity(WIKI + "Seewyck").label == "Zeewijk"


def test_on_articles_left_out_it_offers_nearly_as_much_as_a_dump(server, data, models, tmp_path, monkeypatch):
    require(mediawiki.IS_INSTALLED, "MediaWiki")
    articles = mediawiki.read_articles(data / "linking/wiki-links/nl-articles.jsonl.gz")[::5]
    kept, left_out = [article for at, article in enumerate(articles) if at % 10], articles[::10]
    wiki = mediawiki.MediaWiki(tmp_path / "wiki").install("nl", mediawiki.pages_of(kept, left_out))
    with wiki.serving() as url:
        monkeypatch.setenv("TELLERS_WIKIPEDIA_URL", url)
        counts = compare(wiki, WikipediaBatches("nl"), left_out, tmp_path)
    assert counts["dump"]["offered"] > 100
    assert counts["api"]["offered"] >= 0.9 * counts["dump"]["offered"]


def test_only_names_are_sent(server, models, tmp_path):
    (tmp_path / "run.jsonl").write_text(json.dumps({"id": "s", "text": SPEECH + " Zo is Zeewijk.", "links": []}))
    assert main(["kb", "lookup", str(tmp_path / "run.jsonl"), "--language", "nl", "--out", str(tmp_path / "a")]) == 0
    sent = " ".join(value for request in server.requests for value in request.query.values())
    assert "Piet Niemand" in sent
    assert not any(word in sent for word in ("waren", "zeiden", "water", "Wij "))


def test_the_pages_of_the_institutions_that_a_debate_mentions_are_checked(server, models, tmp_path, capsys):
    text = "Wij vragen het OM in Zeewijk naar de Wet veilige scheepvaartzaken."
    (tmp_path / "run.jsonl").write_text(json.dumps({"id": "s", "text": text, "links": []}))
    assert main(["kb", "lookup", str(tmp_path / "run.jsonl"), "--language", "nl", "--out", str(tmp_path / "a")]) == 0
    assert f"Check: {WIKI}Openbaar_Ministerie_(Nederland) does not exist." in capsys.readouterr().err
    assert any("Wet veilige scheepvaartzaken" in each.query.get("titles", "").split("|") for each in server.requests)


def test_wikidata_gives_ids_and_types_and_checks_those_in_use(server, look_up):
    claims = {"Q903": {"P1082": [{}], "P159": [{}]}, "Q905": {"P159": [{}]}}
    claims["Q906"] = {"P31": [{"mainsnak": {"datavalue": {"value": {"id": "Q5"}}}}], "P1477": [{"mainsnak": {}}]}
    sites = StandInWikimedia((*server.answer.topics, Topic("Q906", "Ada Visser")))

    def answer(request):
        if "Q999" in (ids := request.query.get("ids", "").split("|")):
            return {"error": {"code": "no-such-entity"}}
        if request.query.get("props") == "claims":
            return {"entities": {id: {"id": id, "claims": claims.get(id, [])} for id in ids}}
        return sites(request)

    server.answer = answer
    in_use = [Entity(WIKIDATA + id) for id in ("Q902", "Q904", "Q999")]
    kb, faults = look_up("Zeewijk", "KP", "Ada Visser", entities=[*in_use, Entity(WIKI + "Zeewijk", same_as=("Q902",))])
    assert [kb.entity(id).type for id in ("Q903", "Q905", "Q906")] == ["place", "organisation", "person"]
    assert [kb.entity(id).uri for id in ("Q902", "Q904")] == [WIKI + "Haven_van_Zeewijk", WIKIDATA + "Q904"]
    assert faults == [f"{WIKIDATA}Q999 does not exist.", f"{WIKI}Zeewijk is Q903 on Wikidata, not Q902."]


def test_it_waits_when_asked_keeps_its_pace_and_resumes(server, look_up, tmp_path):
    sites = server.answer
    lagging = Response({"error": {"code": "maxlag"}}, headers={"Retry-After": "5"})
    refusals = [lagging, Response("Too many", 429, {"Retry-After": "39"})]

    def answer(request):
        if request.query.get("gsrsearch") == '"Haven"':
            return Response(status=403)
        return refusals.pop() if refusals else sites(request)

    server.answer = answer
    with pytest.raises(UserError, match="403"):
        look_up("Zeewijk", "Haven")
    assert not (tmp_path / "nl.kb").exists()
    assert {5, 39} <= set(map(round, server.pauses))
    assert any(0 < pause <= 1 / 3 for pause in server.pauses)
    server.answer, server.requests[:] = sites, []
    kb, _ = look_up("Zeewijk", "Haven")
    assert senses(kb, "Haven") == ["Haven van Zeewijk"]
    assert not any("titles" in request.query for request in server.requests)


def test_wikimedia_itself_needs_a_contact_that_is_an_address(monkeypatch):
    monkeypatch.delenv("TELLERS_CONTACT", raising=False)
    for contact in "", "Olga", "olga@home":
        with pytest.raises(UserError, match="way to reach you"):
            http.contact_for("https://nl.wikipedia.org/w/api.php", contact)
    assert http.contact_for("http://127.0.0.1/api.php", "") == ""


@pytest.mark.parametrize(
    ("language", "typed", "page"),
    [
        ("ka", "თბილისი", "ka.wikipedia.org/wiki/თბილისი"),
        ("tr", "istanbul", "tr.wikipedia.org/wiki/İstanbul"),
        ("nb", "oslo", "no.wikipedia.org/wiki/Oslo"),
        *((code, "stad", f"{code}.wikipedia.org/wiki/Stad") for code in ("sh", "li", "vls", "zea")),
    ],
)
def test_any_wikipedia_builds_with_its_own_spelling_of_titles(tmp_path, language, typed, page):
    title = page.rpartition("/")[2]
    text = f"<page><title>{title}</title><ns>0</ns><revision><text>Zie [[{typed}|daar]].</text></revision></page>"
    (tmp_path / "dump.xml").write_text(f"<mediawiki>{text}</mediawiki>", encoding="utf-8")
    build_kb([tmp_path / "dump.xml"], language, tmp_path / "it's.kb")
    assert [sense.entity.uri for sense in KnowledgeBase(tmp_path / "it's.kb").mention("daar").senses] == [
        f"https://{page}"
    ]


def test_a_socks_proxy_is_taken_and_an_unknown_kind_is_named(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks5://127.0.0.1:1")
    monkeypatch.delenv("all_proxy", raising=False)
    assert http.Client().sent == 0
    monkeypatch.setenv("ALL_PROXY", "socks4://olga:secret@127.0.0.1:1")
    with pytest.raises(UserError, match="must start with"):
        http.Client()


def test_a_build_sorts_beside_its_output(build, tmp_path):
    def sorting_folder():
        with closing(sqlite3.connect(":memory:")) as database:
            return database.execute("PRAGMA temp_store_directory").fetchone()

    folders = []
    build("mention|entity|count\nPerth|Perth|1", tell=lambda message: folders.append(sorting_folder()))
    assert Path(*folders[0]).parent == tmp_path
    assert sorting_folder() is None


def test_a_model_that_the_channel_lacks_is_not_blamed_on_the_connection(tmp_path, monkeypatch):
    monkeypatch.setattr("spacy.util.is_package", lambda name: False)
    monkeypatch.delattr("linkers.generalist.spacy_models.fetch_model")
    with pytest.raises(UserError, match=r"not installed\. Run `python -m spacy download uk_core_news_md`"):
        find_model("uk", tmp_path, print)


def test_finding_only_a_disambiguation_page_is_finding_nothing(look_up):
    with pytest.raises(UserError, match="an article for none of the names"):
        look_up("Zeewijk (doorverwijspagina)")
