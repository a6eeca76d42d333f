"""An administrator uploads an archive, and is asked for what its files do not state."""

import shutil

from playwright.sync_api import expect

from tests.browser.harness import Server, create_account
from tests.samples import SAMPLES


def test_an_archive_with_undated_interviews(home, tmp_path, new_page, screenshot):
    folder = shutil.copytree(SAMPLES / "handelingen", tmp_path / "download")
    (folder / "keeper.txt").write_text("Interviewer: When did you come?\nEdwin Tidewell: In winter.")
    (folder / "pilot.txt").write_text("Interviewer: Which boat?\nNora Saltmarsh: The red one.")
    (folder / "cut.xml").write_text("<publicwhip><speech>")
    with Server(home, "--no-demo") as server:
        page = new_page()
        create_account(page, server.link, "Olga")
        page.goto(server.url + "/corpus/")
        page.locator("input[name=uploads]").set_input_files(shutil.make_archive(folder, "zip", folder))
        page.get_by_role("button", name="Load", exact=True).click()
        expect(page.get_by_role("link", name="Fill it in")).to_be_visible()
        screenshot(page, "corpus-asking")
        page.get_by_role("link", name="Fill it in").click()
        page.get_by_role("group", name="keeper.txt").get_by_label("Date").fill("2020-04-07")
        page.get_by_role("group", name="pilot.txt").get_by_label("Date").fill("2020-04-08")
        page.get_by_role("group", name="Wherever").get_by_label("Language").fill("en")
        screenshot(page, "load-questions")
        page.get_by_role("button", name="Load them").click()
        expect(page.get_by_text("Added 3 debates. 1 file damaged.")).to_be_visible()
        page.get_by_role("link", name="← Corpus").click()
        page.get_by_role("link", name="keeper", exact=True).click()
        expect(page.get_by_text("7 Apr 2020")).to_be_visible()
        expect(page.get_by_text("In winter.")).to_be_visible()
