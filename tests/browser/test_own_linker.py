import json
import re

from playwright.sync_api import expect

from tests.browser.harness import Server, create_account
from tests.installation import wait_for


def test_an_owner_scores_an_output_and_adds_a_language_model(new_page, home, tmp_path, screenshot):
    with Server(home) as server:
        create_account(page := new_page(), server.link, "ada")
        wait_for(lambda: server.rows("SELECT 1 FROM results_release"))
        page.goto(f"{server.url}/projects/1/dashboard/")
        page.get_by_text("Score your own linker").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the text").click()
        rows = [json.loads(line) for line in download.value.path().read_bytes().splitlines()]
        for row in rows:
            hits = re.finditer("Daylight", row["text"])
            row["links"] = [{"start": at.start(), "end": at.end(), "uri": "urn:tellers:demo:daylight"} for at in hits]
        (file := tmp_path / "mine.jsonl").write_text("\n".join(map(json.dumps, rows)))
        page.get_by_label("Output", exact=True).set_input_files(file)
        screenshot(page, "own-output")
        page.get_by_role("button", name="Upload and score").click(timeout=120_000)
        expect(page.get_by_text(re.compile(r"Added mine: .* Release \d scores it"))).to_be_visible()

        page.goto(f"{server.url}/systems/")
        form = page.locator("details", has_text="Add a language model")
        form.locator("summary").click()
        for label, value in {"Name": "chat", "Address": "http://127.0.0.1:1", "Model": "tiny"}.items():
            form.get_by_label(label, exact=True).fill(value)
        screenshot(page, "language-model")
        form.get_by_role("button", name="Add the model").click()
        page.goto(f"{server.url}/projects/1/")
        page.get_by_text("Add a system").click()
        expect(page.get_by_text(re.compile(r"Sends [\d,]+ words of debate.* to tiny at"))).to_be_visible()
        screenshot(page, "language-model-amount")
