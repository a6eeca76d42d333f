import csv
import re
from dataclasses import replace
from itertools import permutations
from urllib.parse import parse_qs, urlsplit

import pytest
from django.urls import reverse
from lxml import html

from annotator.results.imports import ImportedFile, import_benchmark
from annotator.results.releases import make_release
from annotator.results.urls import dashboard_urls
from annotator.site.models import User
from benchmark.measures import MEASURES
from linkers.links import Entity, Link
from tests.annotator.results.conftest import COAST, NAMESAKE, OXMOOR, SMIT, SPEECH
from tests.annotator.results.test_pages import open_a_scene, seat_annotator, words

ODD = "<b>x & y"
STRAY = Link(14, 19, Entity("javascript:alert(1)", "<i>Letter</i>"))
OFFICE = replace(SMIT, end=8)


def debates(*links_by_debate):
    """Twelve, in two departments."""
    return [
        replace(SPEECH, id=f"s{n}", debate=f"d{n}", department=("Finance", "R&D")[n % 2], links=tuple(links))
        for n, links in enumerate(links_by_debate * 4)
    ]


@pytest.fixture
def get(client, owner, project, settle):
    settle(
        speeches=debates([SMIT, COAST, OXMOOR], [OFFICE, COAST, replace(OXMOOR, entity=None)], [SMIT, COAST]),
        runs={
            "members": debates([SMIT], [OFFICE], [SMIT]),
            "generalist": debates([NAMESAKE, COAST], [COAST, OXMOOR], [STRAY, COAST]),
            ODD: debates([], [replace(COAST, end=32)], [NAMESAKE]),
        },
        independent={},
    )
    make_release(project, None)
    client.force_login(owner)
    base = reverse("release-dashboard", args=(project.pk, 1))
    return lambda address="": client.get(address if address.startswith("/") else base + address)


def tree(response):
    assert response.status_code == 200
    return html.fromstring(response.text)


def test_the_pages_list_every_order_once_and_any_can_be_compared(client, owner, project, settle):
    links = [SMIT, COAST, OXMOOR, STRAY, NAMESAKE]
    runs = {f"s{n}": debates([link], [links[n - 1]], [link]) for n, link in enumerate(links)}
    settle(speeches=debates([SMIT, COAST], [OXMOOR], [SMIT]), runs=runs, independent={})
    make_release(project, None)
    client.force_login(owner)
    base = reverse("release-dashboard", args=(project.pk, 1))
    listed, query = [], ["?sort=name"]
    while query:
        page = tree(client.get(base + query[0].removesuffix("#scores")))
        listed += [name for name in page.xpath("//tr/@data-run") if "," in name]
        query = page.xpath("//a[@rel='next']/@href")
    assert listed == sorted(",".join(order) for length in range(2, 6) for order in permutations(runs, length))
    page = tree(client.get(reverse("dashboard-compare", args=(project.pk, 1)), {"run": "s4,s3"}))
    assert page.xpath("//select[@id='run']//option[@selected]/@value") == ["s4,s3"]
    assert len(page.xpath("//select[@id='run']/optgroup[@label='The best orders']/option")) == 101


def test_it_opens_on_the_answer(get):
    page = words(get())
    assert "Best: members → generalist Its F1 is 0.200 above the best single system, members" in page
    assert re.search(r"The difference is significant \(p = 0\.0\d\d, corrected for \d+ comparisons\)", page)
    assert "cross-validated F1 of 0.800" in page


@pytest.mark.parametrize("query", ["", "?measure=exact&nil=require&system=members&system=generalist"])
@pytest.mark.parametrize("view", ["", "breakdown/", "compare/", "pool/"])
def test_every_count_opens_as_many_phrases_and_every_link_works(get, view, query):
    page = tree(get(view + query))
    assert not page.xpath("//main//b[not(ancestor::nav)] | //main//a[starts-with(@href, 'javascript')]")
    assert page.xpath("//td/*[not(@href)]/@data-figure") == ["significant"] * len(
        page.xpath("//*[@data-table='tests']/tbody/tr")
    )
    for link in page.xpath(
        "//main//a[contains(@href, '/releases/1/dashboard/')][not(ancestor::tr[contains(@data-run, ',')])]"
    ):
        address = link.get("href")
        assert parse_qs(query[1:]).items() <= parse_qs(urlsplit(address).query).items()
        response = get(address)
        assert response.status_code == 200, address
        if link.get("data-figure") and link.text.isdigit():
            assert tree(response).get_element_by_id("total").text == link.text, address


@pytest.mark.parametrize("measure", MEASURES)
def test_every_measure_has_a_dashboard(get, measure):
    for address in ("?", "compare/?", "pool/?", "phrases/?show=f1&run=members,generalist&"):
        assert f"Measure {measure} " in words(get(f"{address}measure={measure}"))


def publish(settle, project, gold, runs):
    settle(speeches=gold, runs=runs, independent={}, systems={})
    return reverse("release-dashboard", args=(project.pk, make_release(project, None).number))


def test_seven_systems_have_a_best_order_and_any_order_can_be_tried(get, settle, project):
    runs = {f"s{n}": debates(*[links] * 3) for n, links in enumerate([[NAMESAKE]] * 4 + [[SMIT], [COAST], [OXMOOR]])}
    base = publish(settle, project, debates(*[[SMIT, COAST, OXMOOR]] * 3), runs)
    page = words(get(base))
    assert "Best: s4 → s5 → s6 Its F1 is 0.500 above" in page
    assert "All 13,692 preference orders were tried." in page
    assert "cross-validated F1 of 1.000" in page
    tried = tree(get(base + "order/?order=s0,s4,s5"))
    assert tried.xpath("//dd/a/text()") == ["0.500", "0.333", "0.400"]
    assert {get(address).status_code for address in tried.xpath("//a/@href")} == {200}
    assert [get(f"{base}?order={order}").status_code for order in ("s0,s0", "s0,x")] == [404, 404]


def test_a_ratio_that_unknown_types_could_move_is_a_range_everywhere(get, settle, project):
    base = publish(settle, project, debates(*[[SMIT]] * 3), {"bare": debates(*[[SMIT, STRAY]] * 3)})
    row = tree(get(base + "?part=type:person&sort=-precision")).xpath("//tr[@data-run]")[0]
    assert [cell.text_content() for cell in row.findall("td")[:3]] == ["0.500–1.000", "1.0001.000–1.000", "0.667–1.000"]
    assert "the least and the most" in words(get(base + "breakdown/"))
    assert tree(get(base)).xpath("//a[contains(@class, 'person')]/@aria-label") == [
        "bare: persons\nP 0.500–1.000, R 1.000, F1 0.667–1.000"
    ]
    persons = next(csv.DictReader(get(base + "tables/type.csv?ratio=precision").content.decode().splitlines()))
    assert [persons[key] for key in ("bare", "bare at least", "bare at most")] == ["", "0.5", "1.0"]
    assert "Persons & 12 & 0.667--1.000" in get(base + "tables/type.tex").content.decode()
    assert b"Range, from its mark upwards" in get(base + "figure.svg").content


def test_the_header_counts_the_phrases_that_it_opens(get, settle, project):
    gold = debates(*[[SMIT, COAST, replace(OXMOOR, optional=True)]] * 3)
    page = get(publish(settle, project, gold, {"members": debates(*[[SMIT]] * 3)}))
    assert "24 linked phrases to find, and 12 optional, in" in words(page)
    (address,) = tree(page).xpath("//a[contains(., 'linked phrases')]/@href")
    assert tree(get(address)).get_element_by_id("total").text == "24"


def test_each_link_to_a_comparison_opens_the_pair_that_its_sentence_names(get):
    def opened(link):
        return tree(get(link.get("href"))).xpath("//form[contains(@class, 'picker')]//option[@selected]/text()")

    two, equal = tree(get()).xpath("//*[@class='answer']//a[contains(@href, 'compare/')]")
    assert "above the best single system, members" in two.getparent().text_content()
    assert opened(two) == ["members → generalist", "members"]
    assert "the same F1" in equal.tail
    assert opened(equal) == ["members → generalist", equal.text]


def test_each_filter_of_a_part_opens_as_many_phrases(get, settle, project):
    run = debates(*[[replace(COAST, entity=SMIT.entity)]] * 3)
    base = publish(settle, project, debates(*[[SMIT, COAST]] * 3), {"a": run})
    page = tree(get(base + "phrases/?show=f1&run=a&part=type:person"))
    assert page.xpath("//a[@aria-current='true']/b/text()") == [page.get_element_by_id("total").text] == ["24"]


def test_a_gold_without_text_shows_offsets(client, owner):
    gold, run = ImportedFile("gold.tsv", b"d\t3\t6\tQ1\n"), ImportedFile("run.tsv", b"d\t4\t6\tQ2\n")
    release = import_benchmark(gold, [run], "", owner, print)
    client.force_login(owner)
    page = client.get(reverse("dashboard-phrases", args=(release.project_id, 1)), {"show": "fp", "run": "run"})
    assert "characters 3–7 GoldQ1 run“4–7”: Q2 Wrong entity" in words(page)


def test_a_phrase_is_shown_in_context_with_both_sides(get):
    first = tree(get("phrases/?show=first&run=members&other=generalist")).xpath("//ol[@class='excerpts']/li")[0]
    assert first.xpath(".//mark/text()") == ["Minister Smit"]
    assert " ".join(" ".join(first.find("dl").itertext()).split()) == (
        "Gold Joost Smit members Joost Smit Right generalist “Smit”: Piet Smit Wrong entity"
    )
    assert "<i>Letter</i> Spurious Unjudged" in words(get("phrases/?show=unjudged&run=generalist"))


def test_the_table_sorts_and_its_download_is_the_same(get):
    page = tree(get("?sort=-fp&part=department:R%26D"))
    assert page.xpath("//tbody[1]/tr/@data-run") == ["generalist", ODD, "members"]
    download = get(page.xpath("//a[@aria-label='All scores as CSV']/@href")[0])
    rows = list(csv.DictReader(download.content.decode("utf-8-sig").splitlines()))
    assert [(row["System"], row["FP"]) for row in rows] == [
        (row.get("data-run"), row.findtext(".//*[@data-figure='fp']")) for row in page.xpath("//tr[@data-run]")
    ]
    assert tree(get(page.xpath("//th[@aria-sort]/a/@href")[0])).xpath("//tbody[1]/tr/@data-run")[0] == "members"


def test_only_the_owner_can_send_an_unpooled_systems_links(client, project, get):
    def offered():
        return tree(get("pool/")).xpath(f"//form[@action='{reverse('run-systems', args=(project.pk,))}']/button/@value")

    assert offered() == ["generalist"]
    assert "4 unjudged links count as wrong, so its F1 of 0.462 could be as high as 0.571" in words(get())
    seat_annotator(project, client)
    assert offered() == []


def test_an_imported_benchmark_has_no_annotators_to_send_to(project, get):
    project.is_imported = True
    project.save()
    assert "Send them" not in words(get("pool/"))


@pytest.mark.parametrize(
    "address",
    [
        "?measure=x",
        "?nil=only",
        "?system=x",
        "?sort=x",
        "?part=x",
        "?order=x",
        "breakdown/?ratio=x",
        "compare/?run=x",
        "phrases/",
        "phrases/?show=tp",
        "phrases/?show=left_out_tp&run=generalist",
        "tables/x.csv",
    ],
)
def test_an_address_of_nothing_is_not_found(get, address):
    assert get(address).status_code == 404


def test_every_address_is_closed_to_strangers_and_to_those_who_still_annotate(client, project, owner, get):
    addresses = [
        "",
        "order/",
        "breakdown/",
        "compare/",
        "learned/",
        "pool/",
        "phrases/?show=gold",
        "tables/scores.csv",
        "figure.svg",
    ]
    assert len(addresses) == len(dashboard_urls)
    assert {get(address).status_code for address in addresses} == {200}
    project.seats.create(number=1, user=owner)
    open_a_scene(project)
    for response in map(get, addresses):
        assert (response.status_code, "members" in response.text) == (403, False)
    client.force_login(User.objects.create(username="stranger"))
    assert {get(address).status_code for address in addresses} == {404}
