from playwright.sync_api import expect

from tests.browser.harness import Server, create_account
from tests.ferry_debate import REGISTER, write_debate


def test_an_administrator_reads_the_coverage_and_tries_a_profile(new_page, home, screenshot, tmp_path, tellers):
    (profile := tmp_path / "mine.toml").write_text('language = "en"\n[addresses]\nmale = ["Mr"]\nfemail = ["Ms"]\n')
    tellers("load", write_debate(tmp_path), REGISTER)
    with Server(home, "--no-demo") as server:
        create_account(page := new_page(), server.link, "ada")
        page.goto(f"{server.url}/systems/")
        page.get_by_role("link", name="see how well they cover yours").click()
        expect(page.get_by_role("row", name="Links to people")).to_be_visible()
        page.get_by_role("link", name="Try or install a profile").click()
        page.get_by_label("A TOML file").set_input_files(profile)
        page.get_by_role("button", name="Try it").click()
        expect(page.get_by_role("alert")).to_contain_text("did you mean female?")
        text = page.get_by_label("Or its text")
        text.fill(text.input_value().replace('femail = ["Ms"]', ""))
        page.get_by_role("button", name="Try it").click()
        expect(page.get_by_role("columnheader", name="Without it")).to_be_visible()
        screenshot(page, "profile-tried")
        page.get_by_role("button", name="Install it").click()
        expect(page.get_by_role("status")).to_contain_text("Installed the profile en")
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Remove en").click()
        expect(page.get_by_role("status")).to_contain_text("Removed the profile en")
