"""An upload in an unclear code page is asked about, and need not be chosen again."""

from playwright.sync_api import expect

from tests.browser.harness import Server, create_account


def test_gold_from_a_polish_excel(home, tmp_path, new_page, screenshot):
    (gold := tmp_path / "gold.csv").write_text("speech,start,end,uri,text\ns1,2,7,Q580,W Łodzi\n", "cp1250")
    with Server(home, "--no-demo") as server:
        page = new_page()
        create_account(page, server.link, "Olga")
        page.goto(server.url + "/import/")
        page.locator("input[name=gold]").set_input_files(gold)
        page.get_by_label("Name", exact=True).fill("Rada")
        page.get_by_role("button", name="Import").click()
        page.get_by_label("Łodzi (Central European)").check()
        screenshot(page, "upload-code-page")
        page.get_by_role("button", name="Go on").dblclick()
        expect(page.get_by_text("Rada is imported.")).to_be_visible()
