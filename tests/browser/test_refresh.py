from playwright.sync_api import expect

from tests.browser.harness import Server, create_account, wait_for_phrases, work_through
from tests.ferry_debate import REGISTER, write_debate

RIGHT_EDGES = "controls => controls.map((each) => each.getBoundingClientRect().right)"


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
        expect(page.locator("main")).to_contain_text("does not use Nora Tidewell, corrected by ada yet")
        page.get_by_role("link", name="Refresh").click()
        expect(page.get_by_label("Nora Tidewell, corrected by ada")).to_be_checked()
        screenshot(page, "refresh")
        page.get_by_role("button", name="Preview").click()
        expect(page.get_by_text("It reopens nothing.")).to_be_visible(timeout=120_000)
        screenshot(page, "refresh-preview")
        page.get_by_role("link", name="Overview").click()
        page.get_by_role("link", name="Apply or discard them").click()
        page.get_by_role("button", name="Apply").click()
        expect(page.get_by_text("The change is made.")).to_be_visible()
        screenshot(page, "refresh-done")
        expect(page.locator("main")).not_to_contain_text("does not use")

        page.set_viewport_size({"width": 360, "height": 740})
        edges = page.locator("main :is(a, button):visible").evaluate_all(RIGHT_EDGES)
        assert 0 < max(edges) <= 360
        page.get_by_role("link", name="Replace or remove parties").click()
        expect(page.get_by_text("This removes the run parties")).to_be_visible()
        screenshot(page, "project-run")


def test_an_owner_who_annotates_answers_what_a_refresh_reopens(new_page, home, screenshot):
    with Server(home, "--no-demo") as server:
        create_account(page := new_page(), server.link, "ada")
        server.command("load", write_debate(home), REGISTER)
        server.command("project", "create", "Ferry", "--system", "members", "--system", "parties", "--annotators", "1")
        server.command("run", "Ferry")
        page.goto(f"{server.url}/projects/1/")
        page.get_by_role("button", name="Annotate myself").click()
        page.get_by_role("link", name="Start annotating").click()
        work_through(page, lambda words, options: "1")
        expect(page.locator("main")).to_contain_text("Every phrase is settled")

        (more := home / "more.csv").write_text("uri,name,role\nurn:test:norway,Norway,party\n")
        server.command("load", more)
        page.reload()
        page.get_by_role("link", name="See what that would change").click()
        page.get_by_role("button", name="Preview").click()
        expect(page.get_by_text("It reopens 1 phrase in 1 scene.")).to_be_visible(timeout=120_000)
        expect(page.get_by_text("You annotate in this project.")).to_be_visible()
        screenshot(page, "refresh-reopens")
        page.get_by_role("button", name="Apply").click()
        screenshot(page, "refresh-reopened")
        page.get_by_role("link", name="Resume").click()
        wait_for_phrases(page)
        screenshot(page, "refresh-workbench")
        asked = []
        work_through(page, lambda words, options: asked.append(words) or "1")
        assert asked == ["Norway"]
        expect(page.locator("main")).to_contain_text("Every phrase is settled")
