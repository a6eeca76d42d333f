import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django_tasks_db.models import DBTaskResult

from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import Debate, Load
from annotator.corpus.tasks import load_files
from annotator.corpus.views import debates
from annotator.site.home import UPLOADS
from tests.samples import DEBATE, PARLAMINT, SAMPLES, SITTING, VLOS, edited


@pytest.fixture
def admin(client, django_user_model):
    client.force_login(django_user_model.objects.create(username="ada", is_superuser=True))
    return client


def work():
    load_files.call(*DBTaskResult.objects.get().args_kwargs["args"])


def test_an_upload_is_loaded_by_the_worker_and_then_removed(admin):
    files = [SimpleUploadedFile(path.name, path.read_bytes()) for path in (SITTING, *PARLAMINT.glob("*list*"))]
    files += [SimpleUploadedFile("same.xml", content) for content in (VLOS.read_bytes(), b"<root>")]
    assert "data-live" in admin.post(reverse("corpus"), {"uploads": files}, follow=True).text
    work()
    page = admin.get(reverse("corpus")).text
    assert "data-live" not in page
    assert "Added 2 debates and 1 register file. 1 file damaged." in page
    assert reverse("new-project") in page
    assert Debate.objects.get(title="Eilandscholen").speakers.filter(name="Eva Sluisman").exists()
    assert list(UPLOADS.iterdir()) == []


def test_a_server_path_is_loaded_with_the_date_given_and_left_in_place(admin, tmp_path):
    path = edited(DEBATE, tmp_path, {"2012-10-02": ""})
    admin.post(reverse("corpus"), {"path": f'"{tmp_path}"', "date": "2001-02-03"})
    work()
    assert str(Debate.objects.get().date) == "2001-02-03"
    assert path.exists()


@pytest.mark.parametrize(
    ("given", "message"),
    [({}, "Choose files"), ({"path": "/no/such"}, "no file or folder"), ({"language": "Elvish"}, "name or code")],
)
def test_a_mistake_is_explained(admin, given, message):
    assert message in admin.post(reverse("corpus"), given).text
    assert not Load.objects.exists()


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("dijk", ["Dijkbewaking"]),
        ("duinhof 2012-10", ["Veerdiensten naar de Wadden"]),
        ("2021", ["Eilandscholen"]),
        ("%", []),
    ],
)
def test_search(admin, query, titles):
    perform_load(create_load([SAMPLES], "samples"))
    assert [debate.title for debate in admin.get(reverse("corpus"), {"q": query}).context["page"]] == titles


def test_paging_keeps_the_search(admin, monkeypatch):
    monkeypatch.setattr(debates, "ROWS_PER_PAGE", 1)
    perform_load(create_load([SAMPLES], "samples"))
    assert "?q=duinhof&amp;page=2" in admin.get(reverse("corpus"), {"q": "duinhof"}).text


def test_more_debates_take_no_more_queries(admin):
    queries = []
    for path in (DEBATE, SAMPLES):
        perform_load(create_load([path], "samples"))
        with CaptureQueriesContext(connection) as captured:
            admin.get(reverse("corpus"))
        queries.append(len(captured))
    assert queries[0] == queries[1]


def test_a_speech_stays_text(admin, tmp_path):
    perform_load(create_load([edited(DEBATE, tmp_path, {"Brussel": "&lt;b&gt;Brussel"})], "test"))
    assert "met &lt;b&gt;Brussel heeft" in admin.get(reverse("debate", args=[Debate.objects.get().pk])).text


def test_only_administrators_come_in(admin, django_user_model):
    perform_load(load := create_load([DEBATE], "test"))
    urls = [reverse("corpus"), reverse("load", args=[load.pk]), reverse("debate", args=[load.debates.get().pk])]
    assert [admin.get(url).status_code for url in urls] == [200] * 3
    django_user_model.objects.update(is_superuser=False)
    assert [admin.get(url).status_code for url in urls] == [404] * 3
    assert admin.post(urls[0], {"path": str(VLOS)}).status_code == 404


def test_every_load_is_listed(admin):
    loads = [create_load([SAMPLES], f"load {number}") for number in range(5)]
    page = admin.get(reverse("corpus")).text
    assert all(reverse("load", args=[load.pk]) in page for load in loads)
