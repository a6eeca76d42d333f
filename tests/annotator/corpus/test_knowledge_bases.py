import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotator.corpus import knowledge_bases, systems
from annotator.corpus.models import KnowledgeBaseBuild
from annotator.corpus.views import systems as system_views
from annotator.site.home import UPLOADS

ANCHORS = b"mention\tentity\tcount\nde stad\tZeewijk\t3\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for module in (knowledge_bases, system_views, systems):
        monkeypatch.setattr(module, "KNOWLEDGE_BASES", tmp_path)
    return tmp_path


@pytest.fixture
def upload(admin_client):
    def post(name, content, language=""):
        fields = {"kb-name": name, "kb-language": language, "kb-uploads": SimpleUploadedFile("mine.tsv", content)}
        page = admin_client.post(reverse("systems"), {"form": "kb", **fields}, follow=True)
        for build in KnowledgeBaseBuild.objects.filter(status="waiting"):
            knowledge_bases.build_task.call(build.pk)
        return page.text

    return post


def test_one_is_built_from_uploaded_sources_and_can_be_uploaded_whole(upload, folder):
    before = set(UPLOADS.glob("*"))
    assert "Give the language" in upload("towns", ANCHORS)
    assert "data-live" in upload("towns", ANCHORS, "NL")
    upload("Copy.kb", (folder / "towns.kb").read_bytes())
    assert "already" in upload("towns", ANCHORS, "nl")
    assert [(kb.path.name, kb.search("de stad")[0].label) for kb in systems.knowledge_bases()] == [
        ("copy.kb", "Zeewijk"),
        ("towns.kb", "Zeewijk"),
    ]
    assert len(list(folder.iterdir())) == 2 and set(UPLOADS.glob("*")) == before


def test_a_failed_build_says_why_and_can_be_discarded(upload, folder, admin_client):
    upload("towns", b"no table at all", "nl")
    build = KnowledgeBaseBuild.objects.get(status="failed")
    assert build.message.startswith("mine.tsv") and not systems.knowledge_bases()
    admin_client.post(reverse("kb-build", args=[build.pk]), {"action": "discard"})
    assert not KnowledgeBaseBuild.objects.exists() and not list(folder.iterdir())


def test_a_damaged_file_is_shown_but_not_offered(folder, admin_client):
    (folder / "old.kb").write_bytes(b"damaged")
    assert not systems.knowledge_bases()
    assert "Unreadable" in admin_client.get(reverse("systems")).text
