"""A double click on a form does what a single one does."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.browser.harness import PASSWORD, Server
from tests.environment import new_home
from tests.ferry_debate import REGISTER, write_debate


def double_click(button, pause):
    """With real mouse events, of which the second lands on whatever is there by then."""
    page = button.page
    button.hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        time.sleep(pause)


def sign_up(page, link, name, pause):
    page.goto(link)
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    double_click(page.locator("main form button").last, pause)


@pytest.mark.parametrize("pause", [0, 0.15])
def test_each_form_acts_once_and_shows_its_result(tmp_path, new_page, screenshot, pause):
    with Server(new_home(tmp_path), "--no-demo") as server:
        server.command("load", write_debate(server.home), REGISTER)
        owner = new_page()
        sign_up(owner, server.link, "Olga", pause)
        expect(owner.get_by_role("button", name="Log out")).to_be_visible()

        owner.goto(f"{server.url}/tokens/")
        owner.get_by_label("Name").fill("Notebook")
        double_click(owner.locator("main form button").last, pause)
        expect(owner.locator("main")).to_contain_text("tellers_")
        assert server.rows("SELECT count(*) FROM api_token") == [(1,)]

        server.command("project", "create", "Taken", "--shortest=0", "--system=members")
        owner.goto(f"{server.url}/projects/new/")
        owner.get_by_label("Name", exact=True).fill("Ferry")
        owner.get_by_text("Which scenes qualify").click()
        owner.get_by_label("Shortest scene").fill("0")
        owner.get_by_label("generalist:").uncheck()
        owner.get_by_role("button", name="Preview the sample").click()
        create = owner.get_by_role("button", name="Create the project")
        expect(create).to_be_visible()
        owner.get_by_label("Name", exact=True).fill("Taken")
        double_click(create, 0)
        expect(owner.get_by_text(re.compile("already a project"))).to_be_in_viewport()
        screenshot(owner, "name-in-use")
        owner.get_by_label("Name", exact=True).fill("Ferry")
        double_click(create, pause)
        expect(owner.get_by_text("The independent round is open")).to_be_visible()
        expect(owner.locator(".notice.error")).to_have_count(0)
        assert server.rows("SELECT name FROM rounds_project ORDER BY id") == [("Taken",), ("Ferry",)]

        annotator = new_page()
        sign_up(annotator, owner.locator(".invitation").first.inner_text(), "Anna", pause)
        expect(annotator.get_by_role("link", name="Start annotating")).to_be_visible()
    assert "Traceback" not in server.log.read_text()
