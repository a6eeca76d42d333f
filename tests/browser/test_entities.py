"""The Entities page, on the demo's finished benchmark."""

from playwright.sync_api import expect

from tests.browser.harness import Server, create_account
from tests.installation import wait_for

PAGE = "https://en.wikipedia.org/wiki/Nora_Tidewell"


def test_an_owner_adds_an_id_and_undoes_it(home, new_page, screenshot):
    with Server(home) as server:
        create_account(page := new_page(), server.link, "Nova")
        wait_for(lambda: server.rows("SELECT id FROM results_release"))
        page.goto(server.url)
        page.locator(".card", has_text="a finished benchmark").get_by_role("link", name="See the scores").click()
        tabs = page.get_by_role("navigation", name="Project", exact=True)
        tabs.get_by_role("link", name="Entities").click()
        screenshot(page, "entities")

        page.get_by_role("link", name="Nora Tidewell").last.click()
        page.get_by_label("Name, address or Wikidata id").fill(PAGE)
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="Same entity")).to_be_visible()
        screenshot(page, "entity")
        page.get_by_role("button", name="Same entity").click()
        expect(page.locator("main")).to_contain_text("No phrase goes back to the annotators")
        screenshot(page, "entity-preview")
        page.get_by_role("button", name="Confirm").click()
        expect(page.locator("main")).to_contain_text(f"is the same as Nora Tidewell ({PAGE})")

        expect(page.get_by_role("button", name="Undo").first).to_be_in_viewport()
        page.get_by_role("button", name="Undo").first.click()
        page.get_by_role("button", name="Confirm").click()
        expect(page.get_by_text("Undone")).to_be_visible()
        screenshot(page, "entities-corrected")
        tabs.get_by_role("link", name="Releases").click()
        expect(page.locator("#release-1")).to_contain_text("no public id")
        screenshot(page, "releases-identity")
    assert "Traceback" not in server.log.read_text()


def test_an_owner_replaces_an_entity_in_one_of_its_mentions(home, new_page, screenshot):
    with Server(home) as server:
        create_account(page := new_page(), server.link, "Nova")
        wait_for(lambda: server.rows("SELECT id FROM results_release"))
        page.goto(f"{server.url}/projects/1/entities/")
        page.get_by_role("link", name="Nora Tidewell").last.click()
        address, mentions = page.url, page.locator("tr", has=page.locator("mark"))
        page.get_by_label("Name, address or Wikidata id").fill("urn:test:namesake")
        page.get_by_role("button", name="Find").click()
        mentions.nth(1).get_by_role("checkbox").check()
        first, ticked, *others = mentions.all_inner_texts()
        screenshot(page, "entity-ticked")
        page.get_by_role("button", name="Replace with this").click()
        expect(page.locator("main")).to_contain_text("The identifiers of 1 phrase in the gold change.")
        screenshot(page, "entity-replace")
        page.get_by_role("button", name="Confirm").click()
        screenshot(page, "entities-replaced")
        page.get_by_role("link", name="urn:test:namesake").last.click()
        expect(mentions).to_have_text([ticked], use_inner_text=True)
        page.goto(address)
        expect(mentions).to_have_text([first, *others], use_inner_text=True)
