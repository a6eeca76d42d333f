from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import Debate, Load
from annotator.corpus.questions import loads_with_questions
from annotator.corpus.tasks import load_files
from annotator.site.home import UPLOADS
from tests.samples import VLOS


@pytest.fixture
def page(client, django_user_model):
    """The page of a load with two undated interviews and one sound file."""
    client.force_login(django_user_model.objects.create(username="ada", is_superuser=True))
    files = {"a.txt": b"Ada: Yes.\nBen: No.", "b.txt": b"Ada: Why?\nBen: So.", "c.xml": VLOS.read_bytes()}
    client.post(reverse("corpus"), {"uploads": [SimpleUploadedFile(*file) for file in files.items()]})
    load_files.call(Load.objects.get().pk)
    url = reverse("load", args=[Load.objects.get().pk])
    yield url
    client.post(url, {"drop": ""})


def answer(client, page, answers):
    assert client.post(page, answers).status_code == 302
    load_files.call(Load.objects.get().pk)


def interviews():
    current = Debate.objects.filter(is_current=True, file__endswith=".txt")
    return list(current.order_by("file").values_list("date", "language"))


def test_each_file_gets_its_own_date_without_another_upload(client, page):
    assert "Fill it in" in client.get(reverse("corpus")).text
    answer(client, page, {"0-date": "2020-01-01", "language": "en"})
    assert interviews() == [(date(2020, 1, 1), "en")]
    assert "1 file leaves something open" in client.get(page).text
    answer(client, page, {"1-date": "2020-02-02"})
    assert interviews() == [(date(2020, 1, 1), "en"), (date(2020, 2, 2), "en")]
    assert (Load.objects.get().message, Load.objects.get().files.count()) == ("Added 3 debates.", 3)
    assert "Fill it in" not in client.get(reverse("corpus")).text
    assert list(UPLOADS.iterdir()) == []


def test_a_language_can_follow_the_date(client, page):
    answer(client, page, {"date": "2020-01-01"})
    assert interviews() == [(date(2020, 1, 1), "")] * 2
    answer(client, page, {"0-language": "NL", "language": "en"})
    assert interviews() == [(date(2020, 1, 1), "nl"), (date(2020, 1, 1), "en")]


@pytest.mark.parametrize(("answers", "message"), [({}, "at least one file"), ({"0-date": "soon"}, "valid date")])
def test_a_mistake_keeps_the_question_open(client, page, answers, message):
    assert message in client.post(page, answers).text
    assert Load.objects.get().status == Load.Status.FINISHED


def test_leaving_the_files_out_removes_the_upload(client, page):
    assert "something open" not in client.post(page, {"drop": ""}, follow=True).text
    assert (interviews(), list(UPLOADS.iterdir())) == ([], [])
    assert Load.objects.get().message == "Added 1 debate. 2 files skipped."


def test_loading_the_same_path_with_a_date_settles_the_question(db, tmp_path):
    (tmp_path / "a.txt").write_text("Some words.")
    perform_load(first := create_load([tmp_path], "first"))
    assert list(loads_with_questions()) == [first]
    perform_load(create_load([tmp_path], "second", date=date(2020, 1, 1), language="en"))
    assert not loads_with_questions()


def test_next_months_table_is_offered_the_columns_chosen_before(client, django_user_model):
    client.force_login(django_user_model.objects.create(username="ada", is_superuser=True))

    def offered(text):
        client.post(reverse("corpus"), {"uploads": [SimpleUploadedFile("minutes.csv", text)], "language": "en"})
        load_files.call((load := Load.objects.latest("pk")).pk)
        [(_, form)] = client.get(url := reverse("load", args=[load.pk])).context["questions"]
        client.post(url, {"0-column0": "date", "0-column1": "name", "0-column2": "text"})
        load_files.call(load.pk)
        return [field.value() for _, field, _ in form.columns()]

    assert offered(b"Held,Who,What\n2024-01-16,Ann,Yes.\n") == ["ignore"] * 3
    assert offered(b"Held,Who,What\n2024-02-16,Bob,No.\n") == ["date", "name", "text"]
    assert offered(b"Held,Who,Minute\n2024-03-16,Cy,So.\n") == ["ignore"] * 3
