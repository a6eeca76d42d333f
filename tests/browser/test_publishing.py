"""A researcher splits a public benchmark, cites it, and reads what the learned combination learned."""

from playwright.sync_api import expect

from tests.browser.harness import Server, create_account


def test_from_publishing_to_the_learned_combination(data, home, new_page, screenshot):
    folder = data / "linking/elevant/kore50"
    with Server(home, "--no-demo") as server:
        page = new_page()
        create_account(page, server.link, "Olga")
        server.command("import", folder / "kore50.benchmark.jsonl", *sorted(folder.glob("*.linked_articles.jsonl")))
        page.goto(f"{server.url}/projects/1/releases/")
        page.get_by_role("link", name="Set the title").click()
        page.get_by_label("Authors").fill("Vos, Ada")
        page.get_by_label("Split").fill("40/20/40")
        screenshot(page, "publication")
        page.get_by_role("button", name="Save").click()
        page.get_by_role("button", name="Make a release").click()
        page.get_by_role("link", name="Dataset card").first.click()
        expect(page.locator("pre")).to_contain_text("author = {Vos, Ada}")
        screenshot(page, "published-card")

        page.goto(f"{server.url}/projects/1/dashboard/")
        page.locator(".settings summary").click()
        page.get_by_label("Split", exact=True).select_option("test")
        page.get_by_role("button", name="Score", exact=True).click()
        page.get_by_role("link", name="Learned combination").click()
        expect(page.locator(".source")).to_contain_text("test split")
        expect(page.locator("[data-table=weights]")).to_contain_text("proposes it")
        screenshot(page, "dashboard-learned")
        page.get_by_role("link", name="Compare the two").first.click()
        expect(page.locator(".lead")).to_contain_text("learned combination")
