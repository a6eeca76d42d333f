import re

from playwright.sync_api import expect

from tests.browser.harness import Server, create_account
from tests.ferry_debate import REGISTER, write_debate
from tests.stand_ins import StandInWikimedia, Topic, serving

CHOICE = "Or look up just this sample’s names"


def test_an_owner_has_the_names_looked_up_for_a_new_project_and_a_refresh(new_page, home, screenshot, tmp_path):
    with serving(StandInWikimedia((Topic("Q1", "Rotterdam", "port city"),), "enwiki")) as sites:
        addresses = dict.fromkeys(["TELLERS_WIKIPEDIA_URL", "TELLERS_WIKIDATA_URL"], sites.url)
        with Server(home, "--no-demo", environment=addresses) as server:
            create_account(page := new_page(), server.link, "ada")
            server.command("load", write_debate(tmp_path), REGISTER)
            page.goto(f"{server.url}/projects/new/")
            page.get_by_label("Name", exact=True).fill("Ferry")
            page.locator("[name=shortest]").evaluate("field => field.value = 0")
            expect(page.get_by_label(CHOICE)).to_have_accessible_description(re.compile(sites.url))
            page.get_by_label(CHOICE).fill("ada at home")
            page.get_by_role("button", name="Preview").click()
            expect(page.get_by_text("a way to reach you")).to_be_visible()
            page.get_by_label(CHOICE).fill("ada@example.org")
            page.get_by_role("button", name="Preview").click()
            screenshot(page, "look-up-new-project")
            assert not sites.requests
            page.get_by_role("button", name="Create").click()
            row = page.get_by_role("row", name="Names looked up")
            expect(row).to_contain_text("Finished", timeout=60_000)
            expect(page.get_by_role("row", name="generalist")).to_contain_text("Finished", timeout=60_000)
            row.get_by_text("to check").click()
            expect(row).to_contain_text("Plaid_Cymru does not exist")
            screenshot(page, "look-up-overview")

            page.get_by_role("link", name="Refresh").click()
            page.get_by_label(CHOICE).fill("ada@example.org")
            screenshot(page, "look-up-refresh")
            page.get_by_role("button", name="Preview").click()
            expect(page.get_by_text("Nothing is new.")).to_be_visible(timeout=60_000)
