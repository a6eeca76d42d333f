import csv
import io
import zipfile
from dataclasses import replace

import pytest
from django.urls import reverse
from lxml import html

from annotator.results.releases import files_of, make_release
from annotator.site.models import User
from benchmark.formats.writing import FORMATS
from linkers.links import EntityType, Link
from tests.annotator.results.conftest import COAST, NAMESAKE, OXMOOR, SMIT, SPEECH, speeches

KAPPA = {"period": "First answers", "grouping": "", "group": "All", "name": "Cohen's kappa", "n": 3}


@pytest.fixture
def get(client, owner, project):
    client.force_login(owner)
    return lambda name, *args, **query: client.get(reverse(name, args=(project.pk, *args)), query)


def words(response):
    return " ".join(html.fromstring(response.text).find(".//main").text_content().split())


def test_the_card_has_a_methods_paragraph_and_table_1(project, settle, get):
    tides = replace(SPEECH, id="d2.1", debate="d2", links=(SMIT, Link(45, 51, None)), department="=Sea | <b>*air*</b>")
    settle(
        speeches=[*speeches(SMIT, COAST, replace(OXMOOR, entity=None, rejected=True)), tides],
        agreement=[{**KAPPA, "value": 0.5, "interval": (0.25, 0.75)}],
        left_out=["Scene 3 ([Tides](x)): still open"],
    )
    files = files_of(make_release(project, None))
    page = words(get("release-card", 1))
    for expected in (
        "stratified by department (seed 1)",
        "2 scenes (18 words) from 2 debates held on 2012-10-02",
        "The links of 1 system (members) were pooled",
        "2 were judged independently by 2 annotators",
        "Cohen's kappa 0.500 (95% CI 0.250 to 0.750, n = 3 phrases)",
        "Of its 5 phrases, 3 are linked to an entity (2 to a person, 1 to an organisation)",
        "=Sea | <b>*air*</b> 1 9 2 1 1 0 1 0",
        "Scene 3 ([Tides](x)): still open",
    ):
        assert expected in page
    assert list(csv.reader(io.StringIO(files["sample.csv"].decode())))[1:] == [
        ["Without department", "1", "9", "3", "2", "1", "1", "0", "1"],
        ["'=Sea | <b>*air*</b>", "1", "9", "2", "1", "1", "0", "1", "0"],
        ["Total", "2", "18", "5", "3", "2", "1", "1", "1"],
    ]
    assert b"Cohen's kappa,3,0.5,0.25,0.75" in files["agreement.csv"]


def test_a_models_answers_are_not_called_annotators_work(project, settle):
    settle(model_labelled=True)
    files = files_of(make_release(project, None))
    methods = files["CARD.md"].decode().split("##")[1]
    assert "model-labelled" in methods and "annotator" not in methods
    assert b'"system":"model-labelled"' in files["answers/annotator-1.jsonl"]


def test_a_release_says_how_it_differs_from_the_one_before(project, settle, get):
    make_release(project, None)
    same_coast = replace(COAST, entity=replace(COAST.entity, uri="urn:other", same_as=("urn:coast",)))
    retyped = replace(OXMOOR, entity=replace(OXMOOR.entity, type=EntityType.ORGANISATION))
    gold = speeches(replace(SMIT, entity=NAMESAKE.entity), Link(14, 19, None), same_coast, retyped)
    new_scene = replace(SPEECH, id="d1.2.1", scene="d1.2", links=(SMIT,))
    settle(speeches=[*gold, new_scene], runs={"members": speeches(SMIT, COAST)}, guidelines="Link all.")
    assert make_release(project, None).changes == [
        "1 scene added, with 1 phrase",
        "1 phrase answered differently",
        "1 phrase added",
        "1 phrase given another type",
        "1 entity with identifiers added, taken away or ruled out",
        "The run members changed in 1 link",
        "The run generalist removed",
        "The guidelines revised",
    ]
    assert "Since release 1: 1 scene added" in words(get("releases"))
    page = words(get("release-changes", 2))
    assert "Joost Smit person urn:smit Piet Smit person urn:namesake" in page
    assert "no phrase not in a knowledge base" in page
    assert get("release-changes", 1).status_code == 404


def test_a_change_in_details_is_named_too(project, settle):
    make_release(project, None)
    settle(speeches=speeches(replace(SMIT, entity=replace(SMIT.entity, label="J. Smit")), COAST, OXMOOR))
    assert make_release(project, None).changes == ["Only details differ, in gold.jsonl"]


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_says_what_it_lacks_and_downloads(project, get, name):
    make_release(project, None)
    page = words(get("release-export", 1, format=name))
    archive = zipfile.ZipFile(io.BytesIO(get("release-export", 1, format=name, download="").getvalue()))
    files = {path.partition("/")[2]: archive.read(path) for path in archive.namelist()}
    stems = ["sample"] if FORMATS[name].is_pooled else ["gold", "runs/members", "runs/generalist"]
    assert all(files[stem + FORMATS[name].suffix] for stem in stems)
    lost = files["README.txt"].decode().splitlines()[-1].partition(": ")[2]
    assert lost.lower() in page.lower()


def test_the_new_pages_are_for_the_project_alone(client, project, settle, get):
    make_release(project, None)
    settle(speeches=speeches(SMIT))
    make_release(project, None)
    for status in (200, 404):
        pages = [get(name, 2, format="nif") for name in ("release-card", "release-changes", "release-export")]
        assert {page.status_code for page in pages} == {status}
        client.force_login(User.objects.create(username=f"stranger {status}"))
    assert client.post(reverse("new-runs", args=[project.pk])).status_code == 404
