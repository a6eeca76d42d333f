import csv
import html
import io
import re
from xml.etree import ElementTree

import networkx
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django_tasks_db.models import DBTaskResult

from annotator.corpus.models import Run
from annotator.explore.downloads import FILES
from annotator.explore.linking import link_and_index
from annotator.explore.models import Index
from annotator.results.applying import Accuracy
from annotator.rounds.blindness import Blind
from annotator.rounds.models import Project
from benchmark.formats.jsonl import parse_jsonl
from tests.annotator.explore.sittings import DEMIRANT, MARCH, NOVEMBER
from tests.ferry_debate import PENHALLOW, TIDEWELL

PAGES = ["", "entity/", "questions/", "mentions/", "interruptions/", "graph/"]
EVERYTHING = [*PAGES, *(f"files/{name}" for name in FILES)]


@pytest.fixture
def get(admin, explorer):
    return lambda page, /, **query: admin.get(f"/explore/{explorer.run.pk}/{page}", {"entity": PENHALLOW} | query)


def work():
    for task in DBTaskResult.objects.all():
        link_and_index.call(*task.args_kwargs["args"])
        task.delete()


def test_link_cancel_resume_and_link_what_is_new(admin, load):
    assert "no debates to link" in admin.post(reverse("link-corpus"), follow=True).text
    load("march", "2011-03-15", MARCH)
    assert "data-live" in admin.post(reverse("link-corpus"), follow=True).text
    run = Run.objects.get()
    job, search = (reverse(name, args=[run.pk]) for name in ("explore-job", "explore-search"))
    admin.post(job, {"cancel": ""})
    work()
    page = admin.get(reverse("explore")).text
    assert "Resume" in page and "data-live" not in page and not run.links.exists()
    assert [admin.get(search + page).status_code for page in ("", "graph/", "files/timeline.svg")] == [200] * 3

    admin.post(job)
    work()
    assert "Rufus Penhallow" in admin.get(search).text
    load("november", "2011-11-22", NOVEMBER)
    assert "Link what is new" in admin.get(reverse("explore")).text
    assert "This run covers 1 debate," in admin.get(search).text
    admin.post(job)
    work()
    assert Run.objects.get().done == 2 and "This run covers" not in admin.get(search).text


@pytest.mark.parametrize("posted", [{"kb": "other.kb"}, {"register": "x"}, {"system": "dictionary=names.csv"}])
def test_only_what_the_installation_has_can_be_chosen(admin, load, posted):
    load("march", "2011-03-15", MARCH)
    assert "There is no" in admin.post(reverse("link-corpus"), posted, follow=True).text
    assert not Run.objects.exists()


def test_every_view_says_where_its_links_come_from(get, monkeypatch):
    accuracy = Accuracy(0.9876, None, "release 2 of Ferries", "/scores/")
    monkeypatch.setattr("annotator.explore.explorer.accuracy_of", lambda *_: accuracy)
    for page in PAGES:
        text = get(page).text
        assert all(part in text for part in ("<b>specialist</b>", "Precision 0.988, recall undefined", "release 2"))
    for name in ("timeline.svg", "graph.svg", "graph.gexf"):
        assert b"Precision 0.988" in get(f"files/{name}").getvalue()


def test_someone_who_still_annotates_sees_nothing(get, monkeypatch):
    def refuse(user, run):
        raise Blind(Project(name="Ferries"))

    monkeypatch.setattr("annotator.explore.explorer.admit_to_run", refuse)
    for page in EVERYTHING:
        response = get(page)
        assert response.status_code == 403
        assert "still annotating Ferries" in response.text and "Penhallow" not in response.text


def test_it_is_for_administrators(get, admin, django_user_model):
    admin.force_login(django_user_model.objects.create(username="bo"))
    responses = [*map(get, EVERYTHING), admin.get(reverse("explore")), admin.post(reverse("link-corpus"))]
    assert {response.status_code for response in responses} == {404}


@pytest.mark.parametrize("query", [{"house": "upper"}, {"party": "\0", "q": "\0?"}, {"page": "-1"}, {"by": "party"}])
def test_an_empty_or_odd_selection_is_shown(get, query):
    for page in EVERYTHING:
        response = get(page, **query)
        assert response.status_code == 200 and response.getvalue() is not None


def test_a_mistake_is_explained_before_a_download_starts(get):
    for page in ("entity/", "files/mentions.csv"):
        assert "is not a date" in get(page, start="soon").text
        assert get(page, entity="urn:nobody").status_code == 404


def test_a_line_opens_at_its_place_and_text_stays_text(get, admin):
    page = get("mentions/").text
    assert "&lt;b&gt;café" in page
    path = html.unescape(re.findall(r'class="said[^>]*href="([^"]+)', page)[1])
    assert path.endswith("#place")
    assert '&lt;/b&gt; costs? The <mark id="place">Minister</mark> is silent' in admin.get(path).text
    assert "<mark" not in admin.get(path.replace("speech=", "speech=99")).text


def test_files_are_read_back(get, explorer):
    rows = list(csv.DictReader(io.StringIO(get("files/mentions.csv").getvalue().decode("utf-8-sig"))))
    assert [row["mention"] for row in rows] == ["Minister"] * 3 + ["Mr Penhallow", "Minister"]
    assert rows[2]["before"].startswith("'=Does") and rows[2]["system"] == "specialist"
    network = networkx.read_gexf(io.BytesIO(get("files/graph.gexf", entity="").getvalue()))
    assert network[DEMIRANT][TIDEWELL]["interruptions"] == 1 and network.nodes[PENHALLOW]["party"] == "Government"
    assert get("files/graph.pdf").getvalue().startswith(b"%PDF")
    speeches = parse_jsonl(get("files/links.jsonl", entity="").getvalue().splitlines(), "links.jsonl")
    assert (len(speeches), sum(len(each.links) for each in speeches)) == (9, explorer.run.links.count())
    assert get("files/links.conll", entity="", start="2011-11").getvalue().count(b"-DOCSTART-") == 3
    assert len(get("files/links.jsonl").getvalue().splitlines()) == 4


def test_more_debates_cost_no_more_queries(get, load, link):
    def queries_by_page():
        for page in ("", *PAGES):  # the first look also notes what was seen
            get(page)
        for page in PAGES:
            with CaptureQueriesContext(connection) as made:
                get(page)
            yield len(made)

    before = list(queries_by_page())
    load("again", "2012-03-15", MARCH)
    link()
    assert list(queries_by_page()) == before


def test_a_pasted_control_character_leaves_a_figure_readable(get):
    figure = ElementTree.fromstring(get("files/timeline.svg", wording="<b>Mini\x02ster").getvalue())
    assert "worded “<b>Mini ster”" in "".join(figure.itertext())


@pytest.mark.parametrize(
    ("name", "query", "caption"),
    [
        ("graph.svg", {"by": "party"}, "Who mentions whom, by party; about Rufus Penhallow."),
        ("timeline.svg", {"by": "person"}, "Mentions of Rufus Penhallow; as in the graph by person."),
        ("timeline.svg", {"entity": "", "about": "Daylight"}, "Mentions of members of Daylight."),
    ],
)
def test_a_figures_caption_names_each_filter_once(get, name, query, caption):
    assert caption in "".join(ElementTree.fromstring(get(f"files/{name}", **query).getvalue()).itertext())


def test_an_identifier_with_the_separator_in_it_opens_its_page(get, explorer):
    explorer.run.entities.filter(uri=PENHALLOW).update(same_as=["urn:list:7|b"])
    Index.objects.update(rules=0)
    assert "5 mentions" in get("entity/", entity="urn:list:7|b").text
