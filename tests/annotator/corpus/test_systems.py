import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotator.corpus import definitions, models
from annotator.corpus.debates import store_debates
from annotator.corpus.loading import create_load
from annotator.corpus.runs import create_run, perform_run, run_links
from annotator.corpus.systems import choose
from annotator.site.home import UPLOADS
from linkers.debate import Debate, Speaker, Speech
from linkers.errors import UserError
from linkers.links import Entity, Link, LinkedSpeech
from linkers.readers.nif import write_nif
from tests import stand_ins
from tests.stand_ins import Response, serving

THANKS = "Dank u, minister."
TEXTS = {"a": ["De veerboot naar Zeewijk vaart al drie weken niet meer.", THANKS], "b": ["Over Duinen.", THANKS]}


@pytest.fixture(autouse=True)
def debates(db):
    load = create_load([], "test")
    for id, texts in TEXTS.items():
        speeches = tuple(Speech(f"{id}{number}", id, Speaker(), text) for number, text in enumerate(texts, 1))
        store_debates([Debate(id, speeches, date=load.created.date(), language="nl")], load, "file", None)


@pytest.fixture
def admin(client, django_user_model):
    client.force_login(django_user_model.objects.create(username="ada", is_superuser=True))
    return client


@pytest.fixture
def output(tmp_path):
    def define(content):
        (tmp_path / "tool.out").write_text(content)
        definitions.define_system(definitions.NewSystem("tool", "output", tmp_path / "tool.out"))

    return define


def line(id, text, *links):
    spans = [{"start": start, "end": end, "uri": uri} for start, end, uri in links]
    return json.dumps({"id": id, "text": text, "links": spans}) + "\n"


def performed(system, debates="ab"):
    run = create_run(system, models.Debate.objects.filter(key__in=debates).order_by("pk"), [], "")
    perform_run(run)
    return run


def found(run):
    speeches = models.Speech.objects.in_bulk()
    return {
        speeches[id].key: [(speeches[id].text[link.start : link.end], link.entity.uri) for link in links]
        for id, links in run_links(run, speeches).items()
        if links
    }


def test_a_service_that_fails_makes_a_failed_run_that_resumes():
    def failing(request):
        return Response(status=403) if "Duinen" in request.form["text"] else stand_ins.spotlight(request)

    with serving(failing) as server:
        definitions.define_system(
            definitions.NewSystem("Our Spotlight", "spotlight", f"{server.url}/rest?confidence=0.4")
        )
        assert choose("our-spotlight")[0].sends_to == f"{server.url}/rest" and not server.requests
        run = performed("our-spotlight")
        assert (run.status, run.done) == ("failed", 1) and "403 Forbidden (speech b1)" in run.message
        server.answer, server.requests = stand_ins.spotlight, []
        perform_run(run)
    assert (run.status, len(server.requests)) == ("finished", 1)
    assert ("Duinen", "http://nl.dbpedia.org/resource/Duinen") in found(run)["b1"]
    assert set(run.links.values_list("system", flat=True)) == {"our-spotlight"}
    definitions.remove_system("our-spotlight")
    with pytest.raises(UserError, match="or its runs"):
        definitions.define_system(definitions.NewSystem("our-spotlight", "rel", server.url))


def test_forgetting_makes_the_next_run_ask_again():
    with serving(stand_ins.rel) as server:
        definitions.define_system(definitions.NewSystem("rel", "rel", server.url))
        performed("rel")
        server.answer = lambda request: []
        assert found(performed("rel"))
        definitions.forget_replies("rel")
        assert performed("rel").message == "It found no links."


@pytest.mark.parametrize("written", ["nif=http://127.0.0.1:1", "dictionary=names.csv"])
def test_a_run_takes_only_what_an_administrator_defined(written):
    with pytest.raises(UserError, match="define one"):
        create_run(written, [], [], "")


@pytest.mark.parametrize("name", ["members", "a,b", "../a", "", "a" * 41])
def test_a_name_is_free_and_safe(name):
    with pytest.raises(UserError, match="name"):
        definitions.define_system(definitions.NewSystem(name, "nif", "http://127.0.0.1:1"))


def test_an_uploaded_table_links_in_a_preference_order(admin):
    table = SimpleUploadedFile("Towns.CSV", b"name;uri\nZeewijk;urn:z\nDuinen;urn:d1\nDuinen;urn:d2\n")
    page = admin.post(reverse("systems"), {"form": "table", "table-file": table}, follow=True)
    assert "The names in Towns.CSV" in page.text and "names 2 entities" in page.text
    run = performed("members, towns", "a")
    assert (run.system, found(run)) == ("members-then-towns", {"a1": [("Zeewijk", "urn:z")]})


def test_output_is_matched_by_id_and_says_what_it_lacks(output):
    output(line("a2", THANKS, (8, 16, "urn:smit")) + line("b1", TEXTS["b"][0]))
    run = performed("tool")
    assert (run.status, found(run)) == ("finished", {"a2": [("minister", "urn:smit")]})
    assert "lacks 2 of the 4 speeches" in run.message
    elsewhere = performed("tool", "b")
    assert elsewhere.status == "failed" and "no links in these debates" in elsewhere.message


def test_output_with_ids_of_its_own_is_matched_by_text_and_by_what_went_before(output):
    def thanks(id, uri):
        return LinkedSpeech(id, THANKS, (Link(8, 16, Entity(uri)),))

    first, second = (LinkedSpeech(f"doc{number}", TEXTS[id][0]) for number, id in enumerate("ba"))
    output(write_nif([first, thanks("x", "urn:bos"), second, thanks("y", "urn:smit")]))
    assert found(performed("tool")) == {"a2": [("minister", "urn:smit")], "b2": [("minister", "urn:bos")]}


def test_a_common_text_is_not_linked_in_debates_that_the_tool_never_saw(output):
    output(line("1", THANKS, (8, 16, "urn:smit")) + line("2", TEXTS["a"][0]))
    assert found(performed("tool")) == {"a2": [("minister", "urn:smit")]}


def test_output_without_text_goes_by_id(output):
    output("b1\t5\t10\turn:duinen\t1.0\tLOC\n")
    assert found(performed("tool")) == {"b1": [("Duinen", "urn:duinen")]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            line("b1", "Over  Duinen.", (6, 12, "urn:d")),
            r"speech 1 \('b1'\).* 5: expected 'Over Duinen.', found 'Over  D",
        ),
        (line("7", TEXTS["a"][0][:-1], (17, 24, "urn:z")), "differs from the stored speech 'a1' at character 54"),
        (line("7", "Iets anders", (0, 4, "urn:z")), "fits no stored speech"),
        (line("b1", "Over Duinen.", (5, 40, "urn:d")), "line 1: .*5-40"),
        (line("1", THANKS, (8, 16, "urn:a")) + line("2", THANKS, (8, 16, "urn:b")), "Give it its stored id"),
        (line("b1", "Over Duinen."), "no links"),
        ("", "no links"),
        ("b1\t5\t40\turn:d\n", "5-41 .* the text's 12 characters"),
        ("c1\t5\t10\turn:d\n", "no stored speech has its id"),
    ],
)
def test_output_that_does_not_fit_is_refused(output, content, cause):
    with pytest.raises(UserError, match=cause):
        output(content)
    assert not models.Definition.objects.exists()


def test_a_refused_upload_is_named_as_its_owner_knows_it_and_leaves_nothing(admin):
    before = set(UPLOADS.glob("*"))
    file = SimpleUploadedFile("mine.jsonl", line("7", "Iets anders", (0, 4, "urn:z")).encode())
    page = admin.post(reverse("systems"), {"form": "output", "output-name": "tool", "output-file": file}).text
    assert ">mine.jsonl: speech 1" in page and 'value="tool"' in page
    assert set(UPLOADS.glob("*")) == before


def test_only_administrators_come_here(client, django_user_model):
    client.force_login(django_user_model.objects.create(username="eve"))
    assert client.get(reverse("systems")).status_code == 404
    for address in (reverse("systems"), reverse("system", args=["a"]), reverse("kb-build", args=[1])):
        assert client.post(address, {"action": "remove"}).status_code == 404


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("speech,start,end,phrase,uri\na1,20,27,Zeewijk,urn:z\n", "expected 'Zeewijk' but the text has 'wijk va'"),
        ("a1\t6\t13\turn:v\na1\t20\t26\turn:z\nb1\t5\t10\turn:d\n", "2 of its 3 links begin or end inside a word"),
        (line("a1", TEXTS["a"][0], (6, 14, "urn:v"), (20, 27, "urn:z")), "2 of its 2 links begin or end inside"),
    ],
)
def test_an_output_with_shifted_offsets_is_refused(output, content, cause):
    with pytest.raises(UserError, match=cause):
        output(content)


def test_links_inside_words_are_taken_with_their_phrases(output):
    output("speech,start,end,phrase,uri\na1,3,7,veer,urn:v\na1,17,20,Zee,urn:z\n")
    assert found(performed("tool")) == {"a1": [("veer", "urn:v"), ("Zee", "urn:z")]}
