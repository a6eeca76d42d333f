from playwright.sync_api import expect

from tests import stand_ins
from tests.browser.harness import Server, create_account
from tests.stand_ins import Response, in_turn, serving


def open_form(page, title):
    form = page.locator("details", has_text=title)
    form.locator("summary").click()
    return form


def test_an_administrator_adds_a_service_and_downloads_wikipedia(new_page, home, screenshot):
    with (
        serving(stand_ins.spotlight) as spotlight,
        serving(in_turn(Response(status=403))) as dumps,
        Server(home, "--no-demo", environment={"TELLERS_DUMPS_URL": dumps.url}) as server,
    ):
        create_account(page := new_page(), server.link, "ada")
        page.goto(f"{server.url}/systems/")
        form = open_form(page, "Add an outside service")
        form.get_by_label("Name").fill("members")
        form.get_by_label("Address").fill(spotlight.url)
        form.get_by_role("button").click()
        expect(page.get_by_role("alert")).to_be_focused()
        screenshot(page, "systems-refused")
        form.get_by_label("Name").fill("Spotlight")
        form.get_by_role("button").click()
        expect(page.get_by_role("row", name="spotlight")).to_contain_text(f"Sent to {spotlight.url}")
        assert not spotlight.requests
        page.get_by_role("button", name="Try spotlight").click()
        expect(page.get_by_role("status")).to_contain_text("Berlin is http://nl.dbpedia.org/resource/Berlin")

        form = open_form(page, "Download Wikipedia")
        expect(form).to_contain_text(dumps.url)
        form.get_by_label("Language").fill("nl")
        form.get_by_label("Your e-mail address").fill("ada@example.org")
        form.get_by_role("button").click()
        row = page.get_by_role("row", name="nlwiki")
        expect(row).to_contain_text("403 Forbidden")
        assert "ada@example.org" in dumps.requests[0].headers["User-Agent"]
        screenshot(page, "systems-failed")
        dumps.answer = stand_ins.files(stand_ins.DUMP_FILES)
        row.get_by_role("button", name="Resume").click()
        expect(row).to_contain_text("Ready")
