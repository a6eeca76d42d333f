"""A researcher makes a token, and tries it on the reference page."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.harness import Server, create_account


def test_a_new_token_works_on_the_reference_page(home, new_page, screenshot):
    with Server(home, "--no-demo") as server:
        page, requested = new_page(), []
        page.on("request", lambda request: requested.append(request.url))
        create_account(page, server.link, "Rhea")
        page.goto(f"{server.url}/tokens/")
        page.get_by_label("Name").fill("Notebook")
        page.keyboard.press("Enter")
        secret = page.locator("#secret").inner_text()
        screenshot(page, "api-tokens")

        page.get_by_role("link", name="API reference").click()
        expect(page.get_by_text("Who Am I")).to_be_visible()
        assert [found["id"] for found in Axe().run(page).response["violations"] if found["impact"] != "moderate"] == []
        page.get_by_role("button", name="Authorize", exact=True).click()
        page.locator(".auth-container input").fill(secret)
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Close", exact=True).last.click()
        page.get_by_text("Who Am I").click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        reply = page.locator(".live-responses-table")
        expect(reply).to_contain_text('"Rhea"')
        screenshot(page, "api-reference")

        tokens = page.context.new_page()
        tokens.goto(f"{server.url}/tokens/")
        tokens.get_by_role("button", name="Revoke").click()
        expect(tokens.get_by_role("status")).to_have_text("Revoked Notebook.")
        page.get_by_role("button", name="Execute").click()
        expect(reply).to_contain_text("Send a valid token")
    assert [url for url in requested if not url.startswith((server.url, "data:"))] == []
