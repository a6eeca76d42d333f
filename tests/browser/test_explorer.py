"""From the demo's debates to a question in its debate, and from an edge to its lines."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.harness import Server, create_account
from tests.environment import FIXTURES


def test_link_the_corpus_and_drill_down(home, new_page, screenshot):
    def check(name):
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            found = Axe().run(page).response["violations"]
            assert not [each for each in found if each["impact"] in ("serious", "critical")], name
        screenshot(page, f"explorer-{name}")
        page.set_viewport_size({"width": 640, "height": 380})
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
        page.set_viewport_size({"width": 1280, "height": 760})

    def follow(link):
        with page.expect_navigation():
            link.first.click()

    with Server(home, "--no-demo") as server:
        server.command("load", FIXTURES / "demo/debates", FIXTURES / "demo/register.csv")
        page = new_page()
        create_account(page, server.link, "Nova")
        page.goto(f"{server.url}/explore/")
        page.get_by_role("button", name="Link the corpus").click()
        expect(page.locator(".card .tag")).to_have_text("Finished", timeout=120_000)
        expect(page.locator("[data-live]")).to_have_count(0)
        check("start")
        follow(page.locator(".card").get_by_role("link", name="Explore"))
        check("search")
        follow(page.get_by_role("link", name="Questions"))
        check("asked")
        follow(page.locator("tbody a"))
        check("questions")
        follow(page.locator(".drawing a"))
        expect(page.get_by_label("From")).not_to_have_value("")
        page.go_back()
        asked = page.locator(".tallies tbody td").first.inner_text()
        follow(page.locator(".tallies tbody a"))
        expect(page.locator(".lines li")).to_have_count(int(asked))
        wording = page.locator(".said mark").first.inner_text()
        follow(page.locator(".said"))
        expect(page.locator("#place")).to_have_text(wording)
        expect(page.locator("#place")).to_be_in_viewport()
        check("debate")

        page.go_back()
        follow(page.get_by_role("link", name="Who mentions whom"))
        check("graph")
        with page.expect_navigation():
            page.locator(".drawing a[href*='/mentions/']").last.press("Enter")
        expect(page.locator(".lines li").first).to_be_visible()
        check("concordance")
        follow(page.get_by_role("link", name="Interruptions"))
        check("interruptions")
    assert "Traceback" not in server.log.read_text()
