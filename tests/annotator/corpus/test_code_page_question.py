"""Pages that read an upload at once ask for its code page."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotator.corpus.models import Definition
from annotator.corpus.systems import SYSTEM_FILES
from annotator.results.models import Release
from annotator.site.home import UPLOADS
from linkers.readers.name_table import read_name_table

GOLD = "speech,start,end,uri,text\ns1,2,7,Q580,W Łodzi\n"


def saved(name, text):
    return SimpleUploadedFile(name, text.encode("cp1250"))


def answer(client, asked):
    assert "Łodzi (Central European)" in asked.text
    fields = dict(asked.context["fields"]) | {"asked": asked.context["asked"], "encoding": "cp1250"}
    return client.post(asked.request["PATH_INFO"], fields)


def names():
    return (SYSTEM_FILES / Definition.objects.get().argument).read_text("utf-8")


@pytest.fixture
def admin(client, django_user_model):
    client.force_login(django_user_model.objects.create(username="ada", is_superuser=True))
    return client


def test_a_table_of_names_is_kept_so_that_a_run_can_read_it(admin):
    table = saved("towns.csv", "name,uri\nŁodzi,Q580\n")
    asked = admin.post(reverse("systems"), {"form": "table", "table-name": "mine", "table-file": table})
    assert not Definition.objects.exists()
    assert answer(admin, asked).status_code == 302
    assert (Definition.objects.get().name, names()) == ("mine", "name,uri\nŁodzi,Q580\n")
    assert len(read_name_table(SYSTEM_FILES / Definition.objects.get().argument)) == 1
    assert list(UPLOADS.iterdir()) == []
    assert answer(admin, asked).url == reverse("home")  # the question is closed


def test_gold_and_runs(admin):
    files = {"gold": saved("gold.csv", GOLD), "runs": [saved("a.csv", GOLD), saved("b.csv", GOLD)]}
    answer(admin, admin.post("/import/", files))
    project = Release.objects.get().project_id
    answer(admin, admin.post(reverse("new-runs", args=[project]), {"runs": saved("c.csv", GOLD)}))
    answer(admin, admin.post(reverse("own-output", args=[project]), {"file": saved("d.csv", GOLD)}))
    assert sorted(Release.objects.get(number=3).systems) == ["a", "b", "c", "d"]
    assert "W Łodzi" in admin.get(reverse("release-gold", args=[project, 3])).getvalue().decode()


def test_a_profile(admin):
    profile = saved("mine.toml", 'parliament = "XX"\nlanguage = "pl"\n# Łodzi\n')
    assert "# Łodzi" in answer(admin, admin.post(reverse("profiles"), {"file": profile, "try": ""})).text


def test_the_sources_of_a_knowledge_base_reach_the_worker_as_unicode(admin):
    fields = {"form": "kb", "kb-language": "pl", "kb-uploads": saved("names.csv", "name,title\nŁodzi,Lodz\n")}
    answer(admin, admin.post(reverse("systems"), fields))
    assert [file.read_text("utf-8") for file in UPLOADS.glob("*/*")] == ["name,title\nŁodzi,Lodz\n"]
