"""An administrator looks someone up, and takes out a wrong list."""

from playwright.sync_api import expect

from tests.browser.harness import Server, create_account
from tests.samples import VLOS


def test_searching_the_register_and_removing_a_file(home, tmp_path, new_page, screenshot):
    (tmp_path / "old.csv").write_text(
        "uri,name,role,house,party,portfolio,start,end,same_as\n"
        "urn:example:wadloper,Ida Wadloper,member,lower,Kustpartij,,1998,2006,https://example.org/wadloper\n"
        "urn:example:wadloper,Ida Wadloper,minister,,,Veerdiensten,2007-02-22,,\n"
    )
    (tmp_path / "new.csv").write_text("uri,name,role,portfolio,start\nurn:b:1,Bo Zeilstra,minister,Veerdiensten,2011")
    with Server(home) as server:
        server.command("load", tmp_path / "old.csv", tmp_path / "new.csv")
        server.command("load", VLOS)
        page = new_page()
        create_account(page, server.link, "Nova")
        page.goto(server.url + "/register/")
        page.get_by_role("searchbox").fill("mevrouw wadl")
        page.keyboard.press("Enter")
        expect(page.get_by_text("1 found")).to_be_visible()
        screenshot(page, "register")
        page.get_by_role("link", name="Ida Wadloper").click()
        expect(page.get_by_role("row", name="Veerdiensten")).to_contain_text("at the latest 31 Dec 2010")
        expect(page.get_by_role("row", name="Kustpartij")).to_contain_text("old.csv")
        screenshot(page, "register-entry")

        page.go_back()
        page.get_by_role("link", name="Remove old.csv").click()
        screenshot(page, "register-remove")
        page.get_by_role("button", name="Remove").click()
        expect(page.get_by_text("Removed old.csv")).to_be_visible()
        expect(page.get_by_role("link", name="Ida Wadloper")).to_have_count(0)
