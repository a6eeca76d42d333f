import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import RegisterFile, Term
from annotator.corpus.registers import open_register, store_speakers, whole_register
from annotator.corpus.runs import create_run
from annotator.rounds.models import Project
from linkers.sources import read_register
from tests.samples import DEBATE, REGISTER, VLOS

pytestmark = pytest.mark.django_db


@pytest.fixture
def admin(client, django_user_model):
    client.force_login(django_user_model.objects.create(username="ada", is_superuser=True))
    return client


def loaded(*paths):
    perform_load(load := create_load(list(paths), "a load"))
    return load


def test_a_load_stores_its_speakers_once():
    load = loaded(VLOS, DEBATE)
    file, count = RegisterFile.objects.get(), Term.objects.count()
    assert store_speakers(load) == file
    assert store_speakers(loaded(VLOS)) is None
    assert (RegisterFile.objects.count(), Term.objects.count()) == (1, count)


def test_the_stored_register_is_that_of_the_files():
    loaded(VLOS, DEBATE)
    loaded(REGISTER)
    stored = open_register(RegisterFile.objects.values_list("pk", flat=True))
    direct = read_register([REGISTER, DEBATE, VLOS])
    assert {record.on(None) for record in stored.records} == {record.on(None) for record in direct.records}


def members(folder, name, *, first="urn:smit", start=2010, surnames=("Smit", "Bos", "Dijk", "Kok", "Vos")):
    uris = [first, *(f"urn:{surname}" for surname in surnames[1:])]
    rows = [f"{uri},Joost {surname},member,{start}" for uri, surname in zip(uris, surnames, strict=True)]
    (folder / name).write_text("\n".join(["uri,name,role,start", *rows]))
    return loaded(folder / name)


def smit():
    return [(term.uri, term.start.year) for record in whole_register().find("Smit", None) for term in record.terms]


@pytest.mark.parametrize(
    ("name", "later", "expected"),
    [
        ("list.csv", {"first": "urn:right"}, {("urn:right", 2010)}),
        ("list (corrected).csv", {"first": "urn:right"}, {("urn:right", 2010)}),
        ("list.csv", {"start": 2014}, {("urn:smit", 2010), ("urn:smit", 2014)}),
        ("list.csv", {"first": "urn:gale", "surnames": ["Gale"]}, {("urn:smit", 2010)}),
        ("extract.csv", {"first": "urn:Bos", "surnames": ["Bos", "Dijk", "Kok"]}, {("urn:smit", 2010)}),
    ],
    ids=["corrected", "corrected and renamed", "next parliament", "other people", "an extract"],
)
def test_only_a_corrected_file_replaces_the_earlier(tmp_path, name, later, expected):
    members(tmp_path, "list.csv")
    members(tmp_path, name, **later)
    assert set(smit()) == expected


def test_a_replacement_can_be_taken_back(admin, tmp_path):
    first = members(tmp_path, "list.csv").register_files.get()
    second = members(tmp_path, "list.csv", first="urn:right").register_files.get()
    members(tmp_path, "list.csv")
    assert smit() == [("urn:smit", 2010)]
    admin.post(reverse("remove-register-file", args=[second.pk]), {"put_back": ""})
    admin.post(reverse("remove-register-file", args=[first.pk]), {"by": second.pk})
    assert smit() == [("urn:right", 2010)]


def test_a_term_is_added_corrected_and_removed_on_the_page(admin, tmp_path):
    def post(query, **fields):
        fields = {"uri": "urn:smit", "name": "Joost Smit", "role": "member"} | fields
        return admin.post(f"{reverse('register-term')}?{query}", fields, follow=True).text

    def links(uri):
        return re.findall(r"term=\w+", admin.get(reverse("register-entry"), {"uri": uri}).text)

    members(tmp_path, "list.csv")
    assert "ends before it starts" in post("", start="2015", end="2014")
    assert "cannot be read" in post("", start="soon")
    post("", role="minister", start="2015")
    post(links("urn:smit")[1], uri="urn:right", start="2011")
    assert sorted(smit()) == [("urn:right", 2011), ("urn:right", 2015)]
    members(tmp_path, "list.csv", surnames=("Smit", "Bos", "Dijk", "Kok", "Vos", "Mol"))
    post(links("urn:right")[0], remove="")
    assert smit() == [("urn:right", 2011)]
    post("", uri="urn:right", role="minister", start="2015")
    assert len(smit()) == 2
    assert "Joost Smit, corrected by ada" in admin.get(reverse("register")).text


def test_a_registers_text_stays_text(admin, tmp_path):
    (tmp_path / "list.csv").write_text("uri,name,role,start\njavascript:alert(1),<b>Ada</b> Visser,member,2010")
    loaded(tmp_path / "list.csv")
    found = admin.get(reverse("register"), {"q": "viss", "day": "soon"}).text
    entry = admin.get(reverse("register-entry"), {"uri": "javascript:alert(1)"}).text
    assert "is not a day" in found
    for page in (found, entry):
        assert "&lt;b&gt;Ada" in page
        assert 'href="javascript' not in page
    assert "Visser" not in admin.get(reverse("register"), {"day": "2009-01-01"}).text
    assert admin.get(reverse("register-entry"), {"uri": "urn:nobody"}).status_code == 404


def test_more_files_take_no_more_queries(admin):
    counts = []
    for path in (REGISTER, VLOS):
        loaded(path)
        admin.get(reverse("register"))  # reads the terms, once
        with CaptureQueriesContext(connection) as queries:
            admin.get(reverse("register"))
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("user", ["run", "project", None])
def test_a_file_can_be_removed_only_if_nothing_uses_it(admin, user):
    file = loaded(REGISTER).register_files.get()
    if user == "run":
        create_run("specialist", [], [file], "")
    if user == "project":
        Project.objects.create(name="Ferries", sampling={}).register_files.add(file)
    page = admin.post(reverse("remove-register-file", args=[file.pk]), follow=True).text
    assert ("a project or a run uses it" if user else "Removed register.csv") in page
    assert Term.objects.exists() == bool(user)


def test_the_pages_are_for_administrators(client, django_user_model):
    file = loaded(REGISTER).register_files.get()
    client.force_login(django_user_model.objects.create(username="bram"))
    assert client.get(reverse("register")).status_code == 404
    assert client.get(reverse("register-entry"), {"uri": file.terms.first().uri}).status_code == 404
    assert client.post(reverse("remove-register-file", args=[file.pk])).status_code == 404
    assert RegisterFile.objects.exists()


def test_a_person_is_added_without_a_uri_as_in_a_list(admin):
    person = {"name": "Zoë Hart", "role": "member", "start": "2023"}
    assert admin.post(reverse("register-term"), person).status_code == 302
    assert [record.entity.uri for record in whole_register().records] == ["urn:tellers:member:zoe-hart"]
    assert "already" in admin.post(reverse("register-term"), person).text
    refusal = admin.post(reverse("register-term"), person | {"start": "04/05/2023"}).text
    assert "which the month; write YYYY-MM-DD" in refusal
