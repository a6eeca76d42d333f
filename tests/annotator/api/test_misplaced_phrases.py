"""Going on without a gold's misplaced phrases, through the API, on the page and by the command."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotator.results.models import Release
from tests.benchmark.formats.test_public_gold import flawed, written

GOLD, RUN = ("gold.ttl", flawed("nif")), ("run.jsonl", written("jsonl"))
STATED = "without 2 misplaced phrases"


def test_the_api(owner):
    refusal = owner.upload("/imports", gold=GOLD, runs=[RUN]).json()["detail"]
    assert all(word in refusal for word in ("BODØ", "NORWAY", "skip_misplaced"))
    project = owner.upload("/imports", gold=GOLD, runs=[RUN], skip_misplaced="true").json()["release"]["project_id"]
    assert owner("GET", f"/projects/{project}/releases/1/scores")["misplaced_phrases"] == 2


def test_the_page(owner, client):
    client.force_login(owner.user)

    def post(**more):
        return client.post(
            reverse("import-benchmark"), {"gold": SimpleUploadedFile(*GOLD), "runs": SimpleUploadedFile(*RUN), **more}
        )

    page = post().text
    assert all(word in page for word in ("BODØ", "NORWAY", "choose it again and tick"))
    assert not Release.objects.exists()
    post(skip_misplaced="on")
    assert STATED in client.get(f"/projects/{Release.objects.get().project_id}/releases/1/dashboard", follow=True).text


def test_the_command(tellers, tmp_path):
    for name, content in (GOLD, RUN):
        (tmp_path / name).write_bytes(content)
    files = tmp_path / GOLD[0], tmp_path / RUN[0]
    heading, *flaws = tellers("score", *files, status=1).stderr.splitlines()
    assert "--skip-misplaced" in heading and len(flaws) == 2
    assert STATED in tellers("score", *files, "--skip-misplaced").stdout
