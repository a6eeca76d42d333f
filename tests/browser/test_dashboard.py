"""A researcher reads the dashboard of a public benchmark with five systems, by mouse and by keyboard."""

import shutil

from playwright.sync_api import expect

from tests.browser.harness import Server, create_account


def test_from_the_answer_to_its_phrases(data, home, new_page, screenshot):
    folder = data / "linking/elevant/kore50"
    with Server(home, "--no-demo") as server:
        page = new_page()
        create_account(page, server.link, "Olga")
        server.command("import", folder / "kore50.benchmark.jsonl", *sorted(folder.glob("*.linked_articles.jsonl")))
        page.goto(f"{server.url}/projects/1/dashboard/?order=baseline")

        def expect_order(*names):
            f1 = page.locator(f"tr[data-run='{','.join(names)}'] [data-figure=f1]")
            expect(page.locator("#tried dd a").last).to_have_attribute("href", f1.get_attribute("href"))
            expect(page.locator("#tried dd a").last).to_have_text(f1.text_content())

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

        expect(page.locator("tr[data-run]:visible")).to_have_count(5 + 3 + 12)
        page.get_by_label("Show all 320").check()
        expect(page.locator("tr[data-run]:visible")).to_have_count(5 + 3 + 320)
        page.get_by_label("Show all 320").uncheck()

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
