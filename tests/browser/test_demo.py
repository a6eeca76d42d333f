"""A newcomer's first five minutes."""

from playwright.sync_api import expect

from tests.browser.harness import Server, create_account, go_on, wait_for_phrases, wait_until_saved, work_through
from tests.installation import wait_for


def test_a_newcomer_answers_after_three_steps_and_reaches_scores(home, new_page, screenshot):
    with Server(home) as server:
        page = new_page()
        create_account(page, server.link, "Nova")
        wait_for_phrases(page)
        for _ in range(3):
            page.keyboard.press("1")
        wait_until_saved(page)
        screenshot(page, "workbench")
        assert server.rows(
            "SELECT count(*) FROM rounds_answer JOIN site_user u ON u.id = author_id WHERE username = 'Nova'"
        ) == [(3,)]

        work_through(page, lambda phrase, options: "1" if options else "n")
        wait_for_phrases(page)
        assert page.url.endswith("/consensus/")
        expect(page.locator("#options .side")).to_contain_text(["A language model", "Nova"])
        screenshot(page, "consensus")
        while page.url.endswith("/consensus/"):
            wait_for_phrases(page)
            while page.locator("#finish").is_hidden():
                page.keyboard.press("1")
                wait_until_saved(page)
            go_on(page)
        expect(page.get_by_text("Every phrase is settled")).to_be_visible()
        screenshot(page, "project")

        wait_for(lambda: server.rows("SELECT id FROM results_release"))  # the demo makes it in the background
        page.get_by_role("link", name="Projects").click()
        finished = page.locator(".card", has_text="a finished benchmark")
        expect(finished).to_contain_text("Model-labelled")
        screenshot(page, "home")
        finished.get_by_role("link", name="See the scores").click()
        expect(page.locator("tr[data-run='members,parties,generalist']")).to_be_visible()
        expect(page.locator("main")).to_contain_text("odel-labelled")
        screenshot(page, "dashboard")

        assert new_page().goto(server.link).status == 404
    assert "Traceback" not in server.log.read_text()
