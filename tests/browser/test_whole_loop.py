"""An owner and two annotators go from real files to scores."""

import json

from playwright.sync_api import expect

from tests.browser.harness import Server, create_account, wait_for_phrases, work_through


def figures_on_every_page(page):
    """The table of all scores, by run and column."""
    cells = "cells => cells.map(cell => [cell.closest('tr').dataset.run, cell.dataset.figure, cell.textContent.trim()])"
    figures = {}
    while True:
        for run, column, text in page.locator("tr[data-run] [data-figure]").evaluate_all(cells):
            figures.setdefault(run, {}).setdefault(column, text)
        if not (following := page.locator("a[rel=next]")).count():
            return figures
        page.goto(following.evaluate("link => link.href"))


def test_from_real_debates_to_the_dashboard(data, home, tmp_path, new_page, screenshot):
    with Server(home, "--no-demo") as server:
        owner, ada, ben = new_page(), new_page(), new_page()
        create_account(owner, server.link, "Olga")

        owner.get_by_role("link", name="load your debates").click()
        uploads = [data / "proceedings/vlos/03686ab6.xml", data / "registers/nl-members.csv"]
        owner.locator("input[name=uploads]").set_input_files(uploads)
        owner.get_by_role("button", name="Load", exact=True).click()
        expect(owner.get_by_role("link", name="Start a project on these debates")).to_be_visible()
        owner.get_by_role("navigation", name="Site").get_by_role("link", name="Corpus").click()
        owner.locator("input[name=path]").fill(str(data / "proceedings/politicalmashup/nl/pm3.xml"))
        owner.get_by_role("button", name="Load", exact=True).click()
        expect(owner.get_by_role("link", name="Deelakkoord")).to_be_visible()
        owner.get_by_role("link", name="Start a project on these debates").click()

        owner.get_by_label("Name", exact=True).fill("Tweede Kamer")
        owner.get_by_label("Length in words").fill("3000")
        owner.get_by_role("button", name="Preview the sample").click()
        expect(owner.locator("#preview")).to_contain_text("Financiën")
        screenshot(owner, "new-project")
        owner.get_by_role("button", name="Create the project").click()
        expect(owner.locator("[data-live] progress")).to_be_visible()
        screenshot(owner, "linking")
        expect(owner.get_by_text("The independent round is open")).to_be_visible(timeout=180_000)
        expect(owner.locator(".tag", has_text="Finished")).to_have_count(4)
        expect(owner.get_by_text("This project has no knowledge base")).to_be_visible()

        invitations = owner.locator(".invitation").all_inner_texts()
        for page, name, invitation in zip((ada, ben), ("Ada", "Ben"), invitations, strict=True):
            create_account(page, invitation, name)
            page.get_by_role("link", name="Start annotating").click()
            wait_for_phrases(page)
        screenshot(ada, "workbench-dutch")

        typed = "https://nl.wikipedia.org/wiki/Alleen_van_Ada"
        ada.keyboard.press("/")
        ada.keyboard.type(typed)
        ada.keyboard.press("Enter")
        expect(ada.locator("mark.linked")).to_have_count(1)
        work_through(ada, lambda phrase, options: "1" if options else "n")
        expect(ada.get_by_text("You have submitted every scene")).to_be_visible()

        ben.reload()
        assert "Alleen_van" not in ben.content()
        work_through(ben, lambda phrase, options: "x" if len(phrase) % 7 == 0 else "1" if options else "n")

        wait_for_phrases(ben)
        expect(ben.locator("#options .side").first).to_contain_text("Alleen van Ada")
        screenshot(ben, "consensus-dutch")
        ben.keyboard.press("2")
        work_through(ben, lambda phrase, options: "1")
        expect(ben.get_by_text("Your proposals wait")).to_be_visible()
        ada.reload()
        ada.get_by_role("link", name="Settle disagreements").click()
        work_through(ada, lambda phrase, options: "Enter")
        expect(ada.get_by_text("Every phrase is settled")).to_be_visible()

        owner.get_by_role("link", name="Releases").click()
        owner.get_by_role("button", name="Make a release").click()
        screenshot(owner, "releases")
        files = [tmp_path / f"{name}.jsonl" for name in ("gold", "members", "parties", "generalist")]
        for file in files:
            with owner.expect_download() as download:
                owner.get_by_role("link", name=file.name).click()
            download.value.save_as(file)
        owner.get_by_role("navigation", name="Project").get_by_role("link", name="Dashboard").click()
        expect(owner.locator("main svg").first).to_be_visible()
        screenshot(owner, "dashboard-dutch")

        gold = [json.loads(line) for line in files[0].read_text().splitlines()]
        assert {speech["date"] for speech in gold} == {"2012-10-02", "2014-10-15"}
        first_link = next(link for speech in gold for link in speech["links"])
        assert first_link["uri"] != typed, "Ada confirmed Ben's answer"
        runs = json.loads(server.command("score", *files, "--orders", "--json"))["runs"]
        assert len(runs) == 15
        shown = figures_on_every_page(owner)
        for run in runs:
            assert run["tp"] > 0
            exact = [ratio for ratio in ("precision", "recall", "f1") if run[ratio] is not None]  # others are ranges
            printed = {ratio: f"{run[ratio]:.3f}" for ratio in exact}
            printed |= {count: str(run[count]) for count in ("tp", "fp", "fn", "unjudged")}
            assert {name: shown[run["name"]][name] for name in printed} == printed
    assert "Traceback" not in server.log.read_text()
