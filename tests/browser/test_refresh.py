from playwright.sync_api import expect

from tests.browser.harness import Server, create_account


def test_an_owner_corrects_a_term_and_refreshes_the_project(new_page, home, screenshot):
    with Server(home) as server:
        create_account(page := new_page(), server.link, "ada")
        page.goto(f"{server.url}/register/?q=Tidewell")
        page.get_by_role("link", name="Nora Tidewell").click()
        page.get_by_role("link", name="Correct").first.click()
        page.get_by_label("Other URIs").fill("https://example.org/tidewell")
        screenshot(page, "register-term")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("link", name="https://example.org/tidewell")).to_be_visible()

        page.goto(f"{server.url}/projects/1/")
        page.get_by_role("link", name="Refresh").click()
        expect(page.get_by_label("Nora Tidewell, corrected by ada")).to_be_checked()
        screenshot(page, "refresh")
        page.get_by_role("button", name="Preview").click()
        expect(page.get_by_text("It reopens nothing.")).to_be_visible(timeout=120_000)
        screenshot(page, "refresh-preview")
        page.get_by_role("button", name="Apply").click()
        expect(page.get_by_text("The change is made.")).to_be_visible()
        screenshot(page, "refresh-done")
        page.get_by_role("link", name="parties", exact=True).click()
        expect(page.get_by_text("This removes the run parties")).to_be_visible()
        screenshot(page, "project-run")
