"""Every number that links to a page is the number of lines on that page, and in its file."""

import csv
import io
import re
from urllib.parse import urljoin

import pytest
from lxml import html

from annotator.explore.explorer import open_explorer
from annotator.explore.views.pages import ROWS_PER_PAGE
from tests.annotator.explore.sittings import MARCH, NORA, NOVEMBER, YUSUF
from tests.ferry_debate import DAYLIGHT, PENHALLOW


def number(text):
    return int(re.search(r"\d[\d,]*", text)[0].replace(",", ""))


def linked_numbers(page):
    """Each with the address that it opens."""
    for row in page.xpath("//tbody/tr[th/a]"):
        yield number(row.find_class("number")[0].text), row.find("th/a").get("href")
    for link in page.xpath("//td[@class='number']/a | //a[contains(., 'in the concordance')]"):
        yield number(link.text), link.get("href")
    for link in page.xpath("//svg/a"):
        if stated := re.search(r": ([\d,]+) in | ([\d,]+) times| (once)\b", link.get("aria-label")):
            yield 1 if stated[3] else number(stated[0]), link.get("href")


def file_rows(client, page, name):
    [address] = page.xpath(f"//a[contains(@href, '/{name}?')]/@href")
    return list(csv.DictReader(io.StringIO(client.get(address).getvalue().decode("utf-8-sig"))))


def wrong_numbers(client, address):
    checked, wrong = 0, []
    for stated, link in linked_numbers(html.fromstring(client.get(address).text)):
        target = urljoin(address, link)
        page = html.fromstring(client.get(target).text)
        shown = {number(page.xpath("//main//h2")[0].text)}
        if kind := re.search("/(mentions|interruptions)/", target):
            shown.add(len(file_rows(client, page, f"{kind[1]}.csv")))
            assert len(page.xpath("//ol[@class='lines']/li")) == min(*shown, ROWS_PER_PAGE)
        else:
            shown.add(sum(int(row["count"]) for row in file_rows(client, page, "timeline.csv")))
        checked += 1
        wrong += [(stated, shown, target)] if shown != {stated} else []
    assert checked, address
    return wrong


@pytest.fixture
def root(load, link):
    load("early", "2011-03-01", MARCH)
    load("march", "2011-03-15", MARCH)
    load("november", "2011-11-22", NOVEMBER)
    load(
        "late", "2011-11-29", [[(NORA, "Mr Penhallow, Mr Demirant and Daylight agree. Mr Penhallow met Mr Demirant.")]]
    )
    return f"/explore/{link().run.pk}/"


@pytest.mark.parametrize(
    "page",
    [
        "",
        "?q=minister",
        "questions/?start=2011-03-10",
        f"questions/?entity={PENHALLOW}&start=2011-03-10",
        f"entity/?entity={PENHALLOW}",
        f"entity/?entity={PENHALLOW}&start=2011-03-10&end=2011-11-25",
        f"entity/?entity={PENHALLOW}&together={DAYLIGHT}",
        f"entity/?entity={PENHALLOW}&party=Daylight&near=Daylight",
        "graph/",
        "graph/?by=party&start=2011-03-10",
    ],
)
def test_a_number_opens_that_many_lines(admin, root, page):
    assert wrong_numbers(admin, root + page) == []


def test_the_file_of_a_search_has_what_was_found(admin, root):
    page = html.fromstring(admin.get(root, {"q": "demirant"}).text)
    assert [(row["entity"], row["count"]) for row in file_rows(admin, page, "entities.csv")] == [(YUSUF, "6")]


def test_a_replaced_debate_leaves_the_counts_with_a_notice(admin, explorer, load):
    address = f"/explore/{explorer.run.pk}/mentions/?entity={PENHALLOW}"
    assert "5 mentions" in admin.get(address).text
    load("march", "2011-03-15", [[(NORA, "Daylight has nothing to say.")]])
    page = admin.get(address).text
    assert "1 mention<" in page and "leaves out 1 that is new, replaced" in page
    assert len(file_rows(admin, html.fromstring(page), "mentions.csv")) == 1
    assert len(admin.get(f"/explore/{explorer.run.pk}/files/links.jsonl").getvalue().splitlines()) == 3
    assert "They cover 1 of 2 debates." in open_explorer(None).credit
