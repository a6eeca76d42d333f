"""A researcher reads the dashboard of a public benchmark with five systems, by mouse and by keyboard."""

import csv
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.harness import Server, create_account


def test_from_the_answer_to_its_phrases(data, home, new_page, screenshot):
    folder = data / "linking/elevant/kore50"
    with Server(home, "--no-demo") as server:
        page = new_page()
        create_account(page, server.link, "Olga")
        server.command("import", folder / "kore50.benchmark.jsonl", *sorted(folder.glob("*.linked_articles.jsonl")))
        page.goto(f"{server.url}/projects/1/dashboard/?order=baseline")

        table = page.request.get(page.get_by_label("All scores as CSV").evaluate("link => link.href")).text()
        f1s = {row["System"]: float(row["F1"]) for row in csv.DictReader(table.lstrip("\ufeff").splitlines())}

        def expect_order(*names):
            f1 = page.locator("#tried dd a").last
            expect(f1).to_have_attribute("href", re.compile(f"run={','.join(names)}$"))
            assert float(f1.text_content()) == pytest.approx(f1s[",".join(names)], abs=0.001)

        page.locator("#order .name", has_text="rel__2014_").drag_to(
            page.locator("#order li").first, target_position={"x": 90, "y": 3}
        )
        expect_order("rel__2014_", "baseline")
        page.get_by_label("Include genre__yago_").focus()
        page.keyboard.press("Space")
        page.keyboard.press("ArrowUp")
        page.keyboard.press("ArrowUp")
        expect_order("rel__2014_", "genre__yago_", "baseline")
        page.get_by_label("Move rel__2014_ down").press("Enter")
        expect(page.get_by_label("Move rel__2014_ down")).to_be_focused()
        expect_order("genre__yago_", "rel__2014_", "baseline")
        pointed = page.locator("#pointer").get_attribute("transform")
        page.reload()
        expect_order("genre__yago_", "rel__2014_", "baseline")
        expect(page.locator("#pointer")).to_have_attribute("transform", pointed)

        expect(page.locator("tr[data-run]")).to_have_count(5 + 3 + 20)
        page.get_by_role("link", name="Next").click()
        expect(page.get_by_text("orders 21 to 40 of 320")).to_be_visible()

        page.locator("summary", has_text="Measure overlap").click()
        screenshot(page, "dashboard-settings")
        page.get_by_label("Measure", exact=True).select_option("elevant")
        page.get_by_role("button", name="Score", exact=True).click()
        expect(page.locator(".answer")).to_contain_text("Best:")
        expect(page.locator("tr[data-run='refined__aida_'] [data-figure=f1]")).to_have_text("0.687")

        mark = page.locator(".plot a.system[data-system='2']")
        mark.hover()
        expect(page.locator(".tip")).to_contain_text("dbpedia_spotlight")
        expect(page.locator(".tip")).to_contain_text("F1 0.406")
        screenshot(page, "dashboard-hover")
        mark.click()
        page.get_by_role("link", name="Wrong entity").click()
        expect(page.locator(".excerpts li").first).to_contain_text("Wrong entity")
        screenshot(page, "dashboard-phrases")

        for view in ("Breakdown", "Compare", "Pool bias"):
            page.get_by_role("link", name=view, exact=True).click()
            expect(page.locator(".settings summary")).to_contain_text("elevant")
            screenshot(page, f"dashboard-{view.split()[0].lower()}")
        with page.expect_download() as download:
            page.get_by_label("Unjudged links as LaTeX").click()
        assert download.value.suggested_filename == "kore50-release-1-elevant-unjudged.tex"
    assert "Traceback" not in server.log.read_text()


def test_the_best_order_stays_in_sight_among_eight_systems(data, home, new_page, screenshot, tmp_path):
    folder = data / "linking/elevant/kore50"
    runs = sorted(folder.glob("*.linked_articles.jsonl"))
    copies = [shutil.copy(run, tmp_path / f"a_second_try_of_{run.name}") for run in runs[:3]]
    with Server(home, "--no-demo") as server:
        page = new_page()
        create_account(page, server.link, "Olga")
        server.command("import", folder / "kore50.benchmark.jsonl", *runs, *copies)
        page.goto(f"{server.url}/projects/1/releases/1/dashboard/breakdown/")
        screenshot(page, "dashboard-eight-systems")
        table = page.locator(".by-system").first
        assert table.evaluate("table => table.parentNode.scrollWidth <= table.parentNode.clientWidth")
        page.set_viewport_size({"width": 640, "height": 760})
        expect(table.locator("thead th").last).to_contain_text("→")
        expect(table.locator("thead th").last).to_be_in_viewport(ratio=0.99)


def test_six_systems_make_small_pages_that_fit_a_phone(data, home, new_page, screenshot):
    folder = data / "linking/elevant/kore50"
    runs = sorted(folder.glob("*.linked_articles.jsonl"))
    with Server(home, "--no-demo") as server:
        page = new_page()
        create_account(page, server.link, "Olga")
        sixth = shutil.copy(runs[0], home / f"a_second_try_of_{runs[0].name}")
        server.command("import", folder / "kore50.benchmark.jsonl", *runs, sixth)
        assert len(page.goto(f"{server.url}/projects/1/dashboard/").body()) < 500_000
        screenshot(page, "dashboard-six")
        page.set_viewport_size({"width": 360, "height": 740})
        for view in ("Scores", "Breakdown", "Compare", "Pool bias"):
            address = page.get_by_role("link", name=view, exact=True).evaluate("link => link.href")
            assert len(page.goto(address).body()) < 500_000
            screenshot(page, f"dashboard-phone-{view.split()[0].lower()}")
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, view
