"""A user's own linker, a plug-in and a language model, from their definition to the dashboard."""

# ruff: noqa: F811

import json
import re
import shutil
import zipfile

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotator.api.tokens import make_token
from annotator.commands.main import main
from annotator.corpus import definitions
from annotator.corpus.definitions import NewSystem
from annotator.corpus.models import Definition
from annotator.corpus.sampled_runs import usage_of
from annotator.explore.linking import LinkingRequest, start_linking
from annotator.results.imports import ImportedFile, import_benchmark
from annotator.results.releases import files_of, make_release
from annotator.rounds import sample_changes
from annotator.rounds.models import Phrase
from annotator.rounds.pools import add_systems, link_project
from annotator.rounds.projects import create_project
from annotator.site.home import CACHE, HOME, KEYS
from benchmark import open_project
from linkers.errors import UserError
from tests.cast import ada, ben, owner, project, systems  # noqa: F401
from tests.chat_stand_in import completion, mentions, texts_of
from tests.ferry_debate import DAYLIGHT, SCENES
from tests.linkers.test_own_linkers import tuned  # noqa: F401
from tests.ollama import MODEL, ollama
from tests.stand_ins import Response, in_turn, serving

KEY = "sk-never-shown"
ROTTERDAM = "https://en.wikipedia.org/wiki/Rotterdam"


@pytest.fixture
def settled(project, ada, ben):
    for person in (ada, ben):
        person.finish()
    return project


@pytest.fixture
def model(db):
    with serving(in_turn(completion(mentions(("Daylight", "Daylight", "organisation"))))) as server:
        yield server


def finder(words, uri):
    return lambda text: [(*hit.span(), uri) for hit in re.finditer(words, text)]


def output(person, words="Daylight", uri=DAYLIGHT):
    """The text that the dashboard offers, with links filled in."""
    rows = [json.loads(line) for line in person.get("sample-text").content.splitlines()]
    for row in rows:
        row["links"] = [{"start": start, "end": end, "uri": uri} for start, end, _ in finder(words, uri)(row["text"])]
    return "\n".join(map(json.dumps, rows)).encode()


def upload(person, content, name=""):
    fields = {"file": SimpleUploadedFile("Mine.jsonl", content), "name": name}
    return person.client.post(person.url("own-output"), fields, follow=True)


def released(project, system):
    return [link for speech in project.releases.first().files.get(system=system).speeches() for link in speech.links]


def run(project, *names):
    add_systems(project, names)
    link_project(project)
    return project.runs.get(system=names[0])


def test_an_upload_is_scored_and_a_second_replaces_it(settled, owner):
    owner.user.is_superuser = False
    owner.user.save()
    assert "Score your own linker" in owner.get("dashboard").text
    phrases = list(Phrase.objects.order_by("pk").values("pk", "candidates", "revision"))
    page = upload(owner, output(owner))
    assert "Added mine: 4 links in 3 speeches, from Mine.jsonl. Release 1 scores it." in page.text
    assert "lacks" not in page.text and len(released(settled, "mine")) == 4
    assert "Release 2 scores it" in upload(owner, output(owner, "Rotterdam", ROTTERDAM)).text
    assert {link.entity.uri for link in released(settled, "mine")} == {ROTTERDAM}
    assert "Release 2 scores it" in upload(owner, output(owner, "Rotterdam", ROTTERDAM)).text
    assert settled.runs.filter(system="mine").count() == 1 and not settled.releases.first().systems["mine"]["pooled"]
    assert list(Phrase.objects.order_by("pk").values("pk", "candidates", "revision")) == phrases


def test_files_that_differ_in_a_version_number_are_two_systems(settled, owner):
    for name in ("Mine v1.2.jsonl", "Mine v1.3.jsonl"):
        owner.client.post(owner.url("own-output"), {"file": SimpleUploadedFile(name, output(owner))})
    assert {"mine-v1-2", "mine-v1-3"} < settled.releases.first().systems.keys()


def test_a_bad_upload_changes_nothing(settled, owner):
    upload(owner, good := output(owner))

    def stored():
        return [list(rows.order_by("pk").values()) for rows in (Definition.objects, settled.runs)]

    before = stored()
    for content, name, cause in [
        (good.replace(b"gale", b"wind"), "", "differs from the stored speech"),
        (owner.get("sample-text").content, "", "holds no links"),
        (b"{", "", "Mine.jsonl"),
        (good, "members", "belongs to another system"),
        (good, "a/b", "will not do as a name"),
    ]:
        page = upload(owner, content, name).text
        assert cause in page and str(HOME) not in page
    assert stored() == before and settled.releases.count() == 1


def test_an_owner_cannot_replace_the_output_of_another_project(settled, owner):
    upload(owner, output(owner))
    create_project("Other", owners=[], scenes=[], plan=None, register_files=[], systems=["mine"])
    assert "outside this project" in upload(owner, output(owner, "Rotterdam", ROTTERDAM)).text


def test_replacing_a_pooled_output_shows_first_what_it_reopens(settled, owner):
    upload(owner, output(owner))
    run(settled, "mine")
    page = upload(owner, output(owner, "Rotterdam", ROTTERDAM))
    assert page.redirect_chain[-1][0] == owner.url("refresh") and "It reopens 2 phrases" in page.text
    assert settled.runs.get(system="mine").links.count() == 4


def test_an_output_is_compared_with_the_sample_and_not_with_its_debates(project, owner):
    sample_changes.drop_scene(project, 1, "A test", None)
    assert "The next release will score it" in upload(owner, output(owner)).text
    assert project.runs.get(system="mine").message == ""
    sample_changes.add_scene(project, project.scenes.model.with_dropped.get(number=1).key, "Back", None)
    link_project(project)
    assert "lacks 2 of the 3 speeches in the sample" in project.runs.get(system="mine").message


def test_an_imported_benchmark_takes_a_function_too(live_server, owner):
    link = {"start": 3, "end": 12, "uri": ROTTERDAM}
    gold = ImportedFile("gold.jsonl", json.dumps({"id": "d", "text": "To Rotterdam", "links": [link]}).encode())
    import_benchmark(gold, [], "Ports", owner.user, print)
    notebook = open_project(live_server.url, "ports", token_of(owner))
    assert [speech.links for speech in notebook.text()] == [()]
    for words, f1 in (("To", "0.000"), ("Rotterdam", "1.000")):
        [row] = notebook.score(finder(words, ROTTERDAM), "mine").rows()
        assert (row["system"], row["f1"]) == ("mine", f1)


def test_an_imported_benchmark_takes_an_upload_under_the_name_given(owner):
    def file(name, start):
        record = {"id": "d", "text": "To Rotterdam", "links": [{"start": start, "end": 12, "uri": ROTTERDAM}]}
        return ImportedFile(name, json.dumps(record).encode())

    ports = import_benchmark(file("gold.jsonl", 3), [file("Their v1.2.jsonl", 3)], "Ports", owner.user, print).project
    for name, start in (("mine", 3), ("mine", 0), ("Their v1.2", 0)):
        fields = {"file": SimpleUploadedFile(*file(f"out.v{start}.jsonl", start)[:2]), "name": name}
        owner.client.post(reverse("own-output", args=[ports.pk]), fields)
        assert [link.start for link in released(ports, name)] == [start]
    assert ports.releases.first().systems.keys() == {"Their v1.2", "mine"}


def test_a_project_named_as_a_number_does_not_hide_the_project_of_that_number(live_server, owner):
    def imported(name, text):
        record = {"id": "d", "text": text, "links": [{"start": 3, "end": 12, "uri": ROTTERDAM}]}
        import_benchmark(ImportedFile("gold.jsonl", json.dumps(record).encode()), [], name, owner.user, print)
        return apps.get_model("rounds.Project").objects.get(name=name)

    early, middle = imported("Early", "In Rotterdam"), imported("Middle", "To Rotterdam")
    late, token = imported("Late", "At Rotterdam"), token_of(owner)
    for namesake in (early, late):
        type(namesake).objects.filter(name=str(middle.pk)).update(name="Other")
        type(namesake).objects.filter(pk=namesake.pk).update(name=str(middle.pk))
        assert [speech.text for speech in open_project(live_server.url, middle.pk, token).text()] == ["To Rotterdam"]


def test_the_command_prints_the_scores(settled, owner, tmp_path, capsys):
    (file := tmp_path / "run.jsonl").write_bytes(output(owner))
    assert main(["upload", "Ferry", str(file), "--name", "mine"]) == 0
    assert re.search(r"^mine +1\.000", capsys.readouterr().out, re.MULTILINE)


def test_a_plug_in_with_settings_is_a_system_whose_contenders_are_pooled(project, owner, tuned):
    fields = {"form": "plugin", "plugin-name": "short"}
    assert "no setting" in owner.client.post(reverse("systems"), fields | {"plugin-settings": "tuned?x=1"}).text
    owner.client.post(reverse("systems"), fields | {"plugin-settings": "tuned?end=1"})
    assert set(run(project, "short").links.values_list("end", flat=True)) == {1}
    candidates = Phrase.objects.filter(start=0, end=1).first().candidates
    assert {each["uri"]: each["same_as"] for each in candidates} == {"urn:first": [], "urn:second": []}


def test_a_model_gets_only_the_sample_and_then_only_what_that_gains(project, owner, model):
    definitions.define_system(NewSystem("chat", "llm", f"{model.url}?model=m"))
    sample_changes.drop_scene(project, 1, "A test", None)
    link_project(project)
    assert "Sends 13 words of debate" in owner.get("project").text and model.requests == []
    assert run(project, "chat").links.count() == 1
    assert [texts_of(request) for request in model.requests] == [[SCENES[1][0][1]]]
    shutil.rmtree(CACHE)
    sample_changes.add_scene(project, project.scenes.model.with_dropped.get(number=1).key, "Back", None)
    chat = run(project, "chat")
    assert (chat.status, chat.done, chat.links.count(), len(model.requests)) == ("finished", 1, 4, 2)
    assert usage_of(chat) == {"answered": 2, "requests": 2, "tokens_in": 200, "tokens_out": 20}


def test_the_amount_is_shown_for_a_new_project_and_for_the_corpus(project, owner, model, capsys):
    definitions.define_system(NewSystem("chat", "llm", f"{model.url}?model=m"))
    amount = f"Sends {sum(scene.words for scene in project.scenes.all())} words of debate"
    form = owner.client.get(reverse("new-project")).context["form"]
    fields = {field.name: field.value() for field in form if field.value() is not None}
    fields |= {"name": "New", "shortest": 0, "strata": "year"}
    seen = owner.client.post(reverse("new-project"), fields).context["previewed"]
    preview = owner.client.post(reverse("new-project"), fields | {"systems": ["chat"], "create": seen})
    assert amount in preview.text and amount in owner.client.get(reverse("explore")).text
    assert main(["system", "estimate", "chat", "--project", "Ferry"]) == 0
    assert amount in capsys.readouterr().out and model.requests == []


def test_the_amount_that_is_left_is_shown_beside_resume(project, owner, model):
    model.answer = in_turn(Response("", 401))
    definitions.define_system(NewSystem("chat", "llm", f"{model.url}?model=m"))
    sample_changes.drop_scene(project, 1, "A test", None)
    assert run(project, "chat").status == "failed"
    assert all("Sends 13 words" in page.text for page in (owner.get("project"), owner.client.get(reverse("jobs"))))

    def on_its_card():
        return re.findall(r"Sends \d+ words", owner.client.get(reverse("explore")).text.partition("<h2>Link with")[0])

    start_linking(LinkingRequest("chat"), print)
    assert len(on_its_card()) == 1
    model.answer = in_turn(completion(mentions()))
    start_linking(LinkingRequest("chat"), print)
    assert on_its_card() == []
    definitions.change_system("chat", "", {"prompt": "Link parties."})
    assert on_its_card() == []  # there is no button, since the run lacks nothing


def test_a_model_that_never_answers_gets_no_score(project, model):
    model.answer = in_turn(completion(None, refusal="No."))
    definitions.define_system(NewSystem("chat", "llm", f"{model.url}?model=m"))
    chat = run(project, "chat")
    assert chat.status == "failed" and "because the model refused: 2" in chat.message


def test_a_run_keeps_its_prompt_and_a_key_stays_with_its_address(project, owner, model):
    definitions.define_system(NewSystem("chat", "llm", model.url, {"model": "m", "key": KEY, "prompt": "Link all."}))
    version = run(project, "chat").version
    change = reverse("change-system", args=["chat"])
    assert "Link all." in owner.client.get(change).text
    owner.client.post(change, {"address": model.url, "prompt": "Link parties."})
    assert "Link all." in owner.get("project-run", "chat").text
    assert definitions.choose("chat")[0].version != version
    definitions.try_service("chat")
    assert model.requests[-1].headers["Authorization"] == f"Bearer {KEY}"
    definitions.change_system("chat", f"{model.url}/other")
    definitions.try_service("chat")
    assert "Authorization" not in model.requests[-1].headers and not any(KEYS.iterdir())
    assert json.loads(model.requests[-1].body)["messages"][0]["content"].startswith("Link parties.")


def test_the_key_is_in_no_page_log_row_or_release(settled, owner, model, caplog):
    caplog.set_level("DEBUG", "httpx")
    fields = {"form": "llm", "llm-address": f"{model.url}?model=m&key={KEY}", "llm-key": KEY}
    forms = [fields | {"llm-name": name} for name in ("not/a/name", "chat")]
    pages = [owner.client.post(reverse("systems"), form, follow=True) for form in forms]
    run(settled, "chat")
    assert {request.headers["Authorization"] for request in model.requests} == {f"Bearer {KEY}"}
    release = make_release(settled, None)
    pages += [owner.client.get(reverse("change-system", args=["chat"])), owner.get("project-run", "chat")]
    pages.append(owner.client.get("/api/systems", headers={"Authorization": f"Bearer {token_of(owner)}"}))
    assert {page.status_code for page in pages} == {200}
    kept = [repr(list(table._base_manager.values())).encode() for table in apps.get_models()]
    assert any(b"model=m" in content for content in kept)
    for content in [*(page.content for page in pages), *files_of(release).values(), *kept, caplog.text.encode()]:
        assert KEY.encode() not in content
    [file] = KEYS.iterdir()
    assert file.stat().st_mode & 0o077 == 0
    definitions.remove_system("chat")
    assert not file.exists()


def test_the_key_is_in_no_backup(tellers, home, tmp_path):
    printed = tellers("system", "add", "chat", "--llm", f"http://127.0.0.1:1?model=tiny&key={KEY}")
    tellers("backup", tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        content = b"".join(map(backup.read, backup.namelist()))
    assert b"model=tiny" in content and KEY.encode() not in content and KEY not in printed.stdout + printed.stderr
    assert [file.read_text() for file in (home / "keys").iterdir()] == [KEY]


def token_of(person):
    return make_token(person.user, "notebook")


def test_a_notebook_and_a_real_model_go_through_pooling_release_and_dashboard(
    live_server, project, owner, ada, ben, tmp_path
):
    sample_changes.drop_scene(project, 1, "One short speech is enough for the model", None)
    token = token_of(owner)
    with pytest.raises(UserError, match="Yours: Ferry"):
        open_project(live_server.url, "Fery", token)
    notebook = open_project(live_server.url, "Ferry", token)
    assert notebook.score(finder("Rotterdam", ROTTERDAM), "ports") == []

    (folder := tmp_path / "ollama").mkdir()
    with ollama(folder) as address:
        settings = {"prompt": "List the parties."}
        definitions.define_system(NewSystem("tiny", "llm", f"{address}?model={MODEL}&max_tokens=24", settings))
        tiny = run(project, "tiny", "ports")
    assert tiny.status == "finished", tiny.message
    for person in (ada, ben):
        person.finish(2)

    scores = {each["name"]: each for each in notebook.score(finder("Rotterdam", ROTTERDAM), "ports")}
    assert scores.keys() == {"members", "parties", "ports", "tiny"}
    assert (scores["ports"]["tp"], scores["ports"]["fp"]) == (1, 0)  # only pooling could have put it in the gold
    release = project.releases.get()
    kept = release.systems["tiny"]
    [model] = kept["language_models"]
    assert kept["pooled"] and model["model"] == MODEL and model["prompt"].startswith("List the parties.")
    assert kept["usage"]["tokens_in"] > 100 and 0 < kept["usage"]["tokens_out"] <= 24 * kept["usage"]["requests"]
    assert f"asked the model {MODEL}" in owner.get("release-card", 1).text
    assert all(f">{name}<" in owner.get("dashboard").text for name in ("ports", "tiny"))
