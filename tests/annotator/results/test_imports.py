import io
import zipfile
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import QueryDict
from django.urls import reverse

from annotator.results.dashboard import DashboardQuery
from annotator.results.exports import whole_release
from annotator.results.imports import ImportedFile, add_runs, import_benchmark
from annotator.results.releases import files_of, freeze, make_release, open_release
from annotator.rounds.models import Project
from benchmark.formats import read_links
from benchmark.measures import MEASURES
from benchmark.releases.archive import as_zip
from benchmark.releases.contents import Provenance, ReleaseContents, ReleasedSystem
from benchmark.scoring.report import LinkSet, score_runs
from linkers.errors import UserError
from linkers.links import Entity, Link
from tests.annotator.results.conftest import COAST, OXMOOR, SMIT, SPEECH, speeches
from tests.benchmark.formats.examples import READ_BACK, written

GOLD = ImportedFile("coast.jsonl", written("jsonl", speeches(SMIT, COAST, OXMOOR)))


def take_in(gold, *runs, name=""):
    return import_benchmark(gold, runs, name, None, print)


def run(file, links, format="jsonl"):
    return ImportedFile(file, written(format, links, gold=False))


def counts(gold, runs, measure="overlap"):
    report = score_runs(LinkSet("", "", gold), [LinkSet(*name_twice) for name_twice in runs], MEASURES[measure])
    return {score.name: score.overall[:3] for score in report.scores}


def figures(release, measure="overlap"):
    opened = open_release(release)
    return counts(opened.gold, [(name, name, run) for name, run in opened.runs.items()], measure)


def test_a_release_comes_back_byte_for_byte_and_scores_the_same(project, settle):
    make_release(project, None)
    settle(model_labelled=True, left_out=["Scene 2 (Tides): still open"], runs={"nif:http://a/b": speeches(SMIT)})
    original = make_release(project, None)
    copy = take_in(ImportedFile("release.zip", as_zip(whole_release(original), "any")))
    copy.refresh_from_db()
    assert (copy.project.name, copy.project.is_imported) == (f"{project.name} (imported)", True)
    for field in ("number", "created", "checksum", "left_out", "model_labelled", "systems", "changes", "scenes"):
        assert getattr(copy, field) == getattr(original, field)
    assert files_of(copy) == files_of(original)
    assert figures(copy) == figures(original) == {"nif:http://a/b": (1, 0, 2)}


def test_further_runs_are_not_taken_for_pooled(project):
    archive = ImportedFile("release.zip", as_zip(whole_release(make_release(project, None)), "any"))
    release = take_in(archive, run("new.tsv", speeches(COAST), "neleval"))
    opened = open_release(release)
    assert (release.number, release.changes) == (2, ["The run new added"])
    assert (list(opened.runs), opened.pooled) == (["members", "generalist", "new"], {"members"})
    assert opened.runs["new"][0].text == SPEECH.text
    assert "answers/annotator-2.jsonl" in files_of(release)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"gold.jsonl": GOLD.content + b"\n"}, "gold.jsonl: it was changed after the release was frozen"),
        ({"runs/members.jsonl": None}, "runs/members.jsonl: this file is missing"),
        ({"runs/mine.jsonl": b""}, "runs/mine.jsonl: this run is not part of the release"),
        ({"SHA256SUMS": None}, "not a whole release"),
        ({"SHA256SUMS": b""}, "SHA256SUMS: it was changed"),
        ({"SHA256SUMS": b"0" * 64 + b"  ../gold.jsonl\n"}, "line 1: expected a SHA-256 and the path"),
        ({"release.json": b"{}"}, "release.json: name Field required"),
    ],
)
def test_a_release_that_was_changed_is_refused(project, change, cause):
    files = {**whole_release(make_release(project, None)), **change}
    with pytest.raises(UserError, match=cause):
        take_in(
            ImportedFile("release.zip", as_zip({path: file for path, file in files.items() if file is not None}, "any"))
        )
    assert Project.objects.count() == 1


def test_a_zip_that_is_cut_off_is_refused(project):
    with pytest.raises(UserError, match="damaged, cut off"):
        take_in(ImportedFile("release.zip", as_zip(whole_release(make_release(project, None)), "any")[:900]))


@pytest.mark.parametrize("format", READ_BACK)
def test_gold_and_runs_come_in_any_format(db, format):
    gold = ImportedFile("coast", written(format, speeches(SMIT, COAST, OXMOOR)))
    release = take_in(gold, run("same", speeches(SMIT), format), run("ours.jsonl", speeches(SMIT, COAST)))
    assert figures(release) == {"same": (1, 0, 2), "ours": (2, 0, 1)}


@pytest.mark.parametrize(
    ("gold", "runs", "cause"),
    [
        (GOLD, [run("a.jsonl", [replace(SPEECH, text="Minister Smid")])], "row 1 .* expected 't wrote.* found 'd'"),
        (GOLD, [ImportedFile("a.tsv", b"d1.1.1\t50\t60\tQ1\n")], "a.tsv: .* 52 characters but found 61"),
        (GOLD, [ImportedFile("a.tsv", b"other\t0\t2\tQ1\n")], "expected an id such as 'd1.1.1' but found 'other'"),
        (GOLD, [run("a.jsonl", speeches()), run("a.csv", speeches(), "csv")], "would be called 'a', as a.jsonl is"),
        (run("gold.jsonl", speeches(Link(0, 13, None))), [], "nothing to score"),
    ],
)
def test_what_does_not_fit_leaves_nothing_behind(db, gold, runs, cause):
    with pytest.raises(UserError, match=cause):
        take_in(gold, *runs)
    assert not Project.objects.exists()


def test_runs_are_added_and_replaced_in_new_releases(db, project):
    imported = take_in(GOLD, run("a.jsonl", speeches(SMIT))).project
    assert add_runs(imported, [run("a.jsonl", speeches(SMIT))], None, print).number == 1
    release = add_runs(imported, [run("a.jsonl", speeches(SMIT, COAST)), run("b.jsonl", speeches())], None, print)
    assert (release.number, release.changes) == (2, ["The run a changed in 1 link", "The run b added"])
    assert figures(imported.releases.get(number=1)) == {"a": (1, 0, 2)}
    with pytest.raises(UserError, match="was imported"):
        make_release(imported, None)
    with pytest.raises(UserError, match="was not imported"):
        add_runs(project, [run("a.jsonl", speeches())], None, print)


@pytest.mark.parametrize(
    ("gold", "system", "measure"),
    [
        ("elevant/news-fair-no-coref/news-fair-no-coref.benchmark.jsonl", "rel*.linked_articles.jsonl", "elevant"),
        ("neleval/reuters-128/gold.tsv", "rel.tsv", "strong_all_match"),
        ("nif/voxel-en-gold.ttl", "*spotlight.ttl", "overlap"),
    ],
)
def test_a_public_benchmark_scores_as_its_files_do(db, data, gold, system, measure):
    files = [gold := data / "linking" / gold, next(gold.parent.glob(system))]
    release = take_in(*(ImportedFile(str(file), file.read_bytes()) for file in files))
    direct = counts(read_links(gold, gold=True), [("", "", read_links(files[1]))], measure)
    assert list(figures(release, measure).values()) == list(direct.values())
    assert direct[""][0] > 100


def test_only_administrators_import(client, owner):
    def post(*runs):
        gold, *runs = (SimpleUploadedFile(*given) for given in (GOLD, *runs))
        return client.post(reverse("import-benchmark"), {"gold": gold, "runs": runs}, follow=True)

    client.force_login(owner)
    assert post().status_code == client.get(reverse("import-benchmark")).status_code == 404
    owner.is_superuser = True
    owner.save()
    assert "none of the gold" in post(ImportedFile("a.tsv", b"other\t0\t2\tQ1\n")).text
    assert "coast is imported" in post(run("a.jsonl", speeches(SMIT))).text
    project = owner.owned_projects.get()
    assert "Choose the files" in client.post(reverse("new-runs", args=[project.pk]), follow=True).text
    download = client.get(reverse("release-zip", args=[project.pk, 1])).getvalue()
    assert "coast-release-1/runs/a.jsonl" in zipfile.ZipFile(io.BytesIO(download)).namelist()


def test_the_page_translates_with_a_chosen_knowledge_base(db, admin_client, tmp_path, monkeypatch, tellers):
    (tmp_path / "anchors.csv").write_text("mention,entity,count,wikidata\nSmit,Joost Smit,3,Q1\n")
    tellers("kb", "build", tmp_path / "anchors.csv", "--language", "en", "--out", tmp_path / "en.kb")
    monkeypatch.setattr("annotator.corpus.systems.KNOWLEDGE_BASES", tmp_path)

    def post(kb):
        gold = SimpleUploadedFile("gold.tsv", b"s\t0\t3\tQ1\n")
        runs = [SimpleUploadedFile("tool.tsv", b"s\t0\t3\tJoost_Smit\n")]
        return admin_client.post(reverse("import-benchmark"), {"gold": gold, "runs": runs, "kb": kb})

    assert "cannot be judged" in post("").text
    post("en")
    assert figures(Project.objects.get().releases.get()) == {"tool": (1, 0, 0)}


LOCAL = speeches(replace(SMIT, entity=Entity("urn:member:1")))
PAGES = speeches(replace(SMIT, entity=Entity("https://en.wikipedia.org/wiki/Joost_Smit")))


def released(project, system):
    provenance = Provenance(systems={"local": ReleasedSystem(imported_from="local.jsonl"), "pages": system})
    return freeze(project, ReleaseContents(LOCAL, {"local": LOCAL, "pages": PAGES}, provenance), None)


def test_a_stored_run_that_an_import_would_refuse_gets_no_number(client, owner, project):
    release = released(project, ReleasedSystem(imported_from="pages.jsonl"))
    client.force_login(owner)
    address = reverse("release-dashboard", args=(project.pk, 1))
    for view in ("", "breakdown/", "compare/", "pool/"):
        page = client.get(address + view).text
        assert "No score for runs/pages.jsonl" in page and 'data-run="pages"' not in page
    assert "cannot be judged" in client.get(address + "?system=pages").text
    assert [score.name for score in DashboardQuery(release, QueryDict()).report.scores] == ["local"]
    assert len(DashboardQuery(release, QueryDict("measure=strong_mention_match")).report.singles) == 2


@pytest.mark.parametrize(
    "system", [ReleasedSystem(pooled=True), ReleasedSystem(imported_from="pages.jsonl", translated=True)]
)
def test_a_releases_own_runs_are_scored_on_the_dashboard_and_in_the_download(tellers, tmp_path, project, system):
    release = released(project, system)
    assert DashboardQuery(release, QueryDict()).report.singles[1].overall[:3] == (0, 1, 1)
    for path, content in files_of(release).items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_bytes(content)
    files = tmp_path / "gold.jsonl", tmp_path / "runs/pages.jsonl"
    assert "0.000" in tellers("score", *files).stdout
    (tmp_path / "provenance.json").unlink()
    assert "cannot be judged" in tellers("score", *files, status=1).stderr
