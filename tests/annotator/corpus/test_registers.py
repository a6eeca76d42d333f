import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import RegisterFile, Term
from annotator.corpus.registers import open_register, store_speakers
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


def test_a_new_version_of_a_list_ends_the_open_terms_of_the_old(tmp_path):
    for end in ("", "2012"):
        (tmp_path / "list.csv").write_text(f"uri,name,role,start,end\nurn:smit,Joost Smit,minister,2010,{end}")
        loaded(tmp_path / "list.csv")
    terms = open_register(RegisterFile.objects.values_list("pk", flat=True)).terms("urn:smit")
    assert [(term.source, term.end.year) for term in terms] == [("list.csv", 2012), ("list.csv (2)", 2012)]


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
