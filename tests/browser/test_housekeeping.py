"""An administrator takes on a project from version 0.1.0, tidies it, deletes it and undoes its load."""

from playwright.sync_api import expect

from tests.browser.harness import Server, create_account
from tests.environment import FIXTURES


def test_a_stored_project_from_renaming_to_deletion(home, tellers, new_page, screenshot):
    tellers("restore", FIXTURES / "stored/backup.zip")
    tellers("django", "shell", "-c", "from annotator.site.models import User; User.objects.update(is_superuser=False)")
    with Server(home, "--no-demo") as server:
        page = new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        create_account(page, server.link, "Adam")
        page.goto(server.url)
        page.get_by_role("link", name="All projects").click()
        page.get_by_label("A new owner of Ferry").fill("Adam")
        page.get_by_role("button", name="Add as an owner").click()
        expect(page.get_by_text("Ferry is owned by Adam")).to_be_visible()
        screenshot(page, "all-projects")

        page.goto(server.url + "/corpus/loads/1/")
        page.get_by_role("link", name="Undo this load").click()
        expect(page.get_by_text("Ferry: scene 1, 2")).to_be_visible()

        page.goto(server.url + "/projects/1/")
        page.get_by_role("link", name="Settings").click()
        page.get_by_label("The project's name").fill("Night boat")
        page.get_by_role("button", name="Rename").click()
        expect(page.get_by_text("Ferry is now called Night boat.")).to_be_visible()
        page.get_by_role("button", name="Remove").last.click()
        expect(page.get_by_text("Night boat is owned by Adam.")).to_be_visible()
        page.get_by_label("The new owner's account").fill("Olga")
        page.get_by_role("button", name="Add as a co-owner").click()
        expect(page.get_by_text("Night boat is owned by Adam, Olga.")).to_be_visible()
        page.get_by_role("button", name="Archive this project").click()
        expect(page.get_by_text("This deletes Night boat for good, with 18 answers, 1 release")).to_be_visible()
        screenshot(page, "project-settings")
        page.goto(server.url)
        page.get_by_text("1 archived project").click()
        page.get_by_role("link", name="Night boat").click()
        page.get_by_role("link", name="Settings").click()
        page.get_by_label("Type the name to confirm").fill("Night boat")
        page.get_by_role("button", name="Delete this project").click()
        expect(page.get_by_text("Night boat is deleted.")).to_be_visible()

        page.goto(server.url + "/corpus/loads/1/undo/")
        screenshot(page, "undo-load")
        page.get_by_role("button", name="Undo this load").click()
        expect(page.get_by_text("There are no debates yet.")).to_be_visible()
