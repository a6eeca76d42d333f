from playwright.sync_api import expect

from tests.browser.harness import Server, create_account


def test_an_owner_extends_and_corrects_a_sample(new_page, home, screenshot):
    with Server(home) as server:
        create_account(page := new_page(), server.link, "ada")
        server.command("project", "create", "Pilot", "--words", "400", "--system", "parties", "--annotators", "3")
        page.goto(server.url)
        page.get_by_role("link", name="Pilot", exact=True).click()
        page.get_by_role("button", name="Annotate myself").first.click()
        page.get_by_role("button", name="Give each scene to two").click()
        tabs = page.get_by_role("navigation", name="Project")
        tabs.get_by_role("link", name="Sample").click()
        page.get_by_label("Length in words").fill("1200")
        page.get_by_role("button", name="Preview").click()
        screenshot(page, "sample-preview")
        page.get_by_role("button", name="Extend the sample").click()
        page.get_by_label("Scene to drop").select_option("1")
        page.get_by_label("Why it is dropped").fill("It is a vote")
        page.get_by_role("button", name="Drop the scene").click()
        page.locator("a[href^='?debate=']").first.click()
        page.get_by_label("Scene to add").select_option(index=1)
        page.get_by_label("Why it is added").fill("It has two namesakes")
        screenshot(page, "sample-add")
        page.get_by_role("button", name="Add the scene").click()
        history = page.locator("main ul").first.get_by_role("listitem")
        expect(history).to_contain_text(["was extended", "It is a vote", "added by hand"])

        (guidelines := home / "new.md").write_text(server.command("project", "guidelines", "Pilot") + "- Skip titles.")
        server.command("project", "guidelines", "Pilot", guidelines)
        server.command("run", "Pilot")
        tabs.get_by_role("link", name="Overview").click()
        screenshot(page, "overview-in-pairs")
        page.get_by_role("link", name="See what is new").click()
        expect(page.locator("ins")).to_have_text("- Skip titles.")
        screenshot(page, "guidelines-changed")
