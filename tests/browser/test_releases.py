import zipfile

from playwright.sync_api import expect

from tests.benchmark.formats.examples import RUN, written
from tests.browser.harness import Server, create_account


def test_an_administrator_imports_a_benchmark_adds_a_run_and_exports_it(new_page, home, screenshot, tmp_path):
    (gold := tmp_path / "coast.ttl").write_bytes(written("nif"))
    (run := tmp_path / "parties.tsv").write_bytes(written("neleval", RUN, gold=False))
    (misfit := tmp_path / "misfit.jsonl").write_bytes(written("jsonl", RUN).replace(b"vraagt", b"vroeg "))
    with Server(home, "--no-demo") as server:
        create_account(page := new_page(), server.link, "ada")
        page.goto(f"{server.url}/import/")
        page.get_by_label("Gold standard").set_input_files(gold)
        page.get_by_label("Runs").set_input_files(misfit)
        page.get_by_role("button", name="Import").click()
        expect(page.get_by_role("alert")).to_contain_text("misfit.jsonl: the text of speech 'd1.1.1' in row 1")
        screenshot(page, "import-refused")
        page.get_by_label("Gold standard").set_input_files(gold)
        page.get_by_role("button", name="Import").click()

        page.get_by_label("More runs").set_input_files(run)
        page.get_by_role("button", name="Add the runs").click()
        release = page.locator("#release-2")
        expect(release).to_contain_text("The run parties added")
        screenshot(page, "releases-imported")

        release.get_by_label("another format").select_option("webanno")
        release.get_by_role("button", name="Export").click()
        expect(page.get_by_role("row", name="gold.tsv")).to_contain_text("further URIs of an entity (1)")
        screenshot(page, "release-export")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the zip").click()
        assert "coast-release-2-webanno/runs/parties.tsv" in zipfile.ZipFile(download.value.path()).namelist()

        page.get_by_role("navigation", name="Project").get_by_role("link", name="Dashboard").click()
        expect(page.locator("main")).to_contain_text("parties")
