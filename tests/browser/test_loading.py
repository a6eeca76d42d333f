"""An administrator uploads an archive, and is asked for what its files do not state."""

import shutil

from playwright.sync_api import expect

from tests.browser.harness import Server, create_account
from tests.environment import FIXTURES
from tests.installation import Installation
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


def test_a_councils_minutes_go_from_upload_to_linked_members(home, tmp_path, new_page, screenshot):
    (guests := tmp_path / "guests.csv").write_text("Wie;Club;Beëdigd\nNoor Riet;Groen Veen;30-03-2022\n", "cp1252")
    with Server(home, "--no-demo") as server:
        page = new_page()
        create_account(page, server.link, "Olga")
        page.goto(server.url + "/corpus/")
        uploads = [FIXTURES / "messy/minutes.csv", FIXTURES / "messy/minutes-members.csv", guests]
        page.locator("input[name=uploads]").set_input_files(uploads)
        page.get_by_role("button", name="Load", exact=True).click()
        page.get_by_role("link", name="Fill it in").click()
        page.get_by_label("11-1-2024 is").select_option(label="11 January 2024")
        page.get_by_label("Language", exact=True).fill("Dutch")
        expect(page.get_by_text("Noor Riet")).to_be_visible()
        for header, meaning in {"Wie": "Name", "Club": "Party", "Beëdigd": "Start of the term"}.items():
            page.get_by_label(f"The column {header}").select_option(label=meaning)
        screenshot(page, "load-columns")
        page.get_by_role("button", name="Load them").click()
        expect(page.get_by_text("Added 2 debates and 2 register files.")).to_be_visible()
        page.get_by_role("link", name="← Corpus").click()
        screenshot(page, "corpus-minutes")
        page.get_by_role("link", name="Start a project on these debates").click()
        page.get_by_label("Name", exact=True).fill("Zuiderveen")
        page.get_by_role("button", name="Preview the sample").click()
        page.get_by_role("button", name="Create the project").click()
        expect(page.get_by_text("The independent round is open")).to_be_visible(timeout=120_000)
    query = "Link.objects.filter(system='members').values_list('entity__uri', flat=True)"
    uris = Installation(home).python(f"from annotator.corpus.models import Link; print(*sorted({query}))")
    people = ["ayla-celik", "marit-jansen", "pieter-van-den-broek", "pieter-van-den-broek"]
    assert uris.split() == [f"urn:tellers:member:{person}" for person in people]


def test_polish_minutes_from_excel_with_a_wrong_column_first(home, tmp_path, new_page, screenshot):
    rows = "Dzień;Mówca;Wypowiedź\n25.01.2024;Łukasz Żółć;Dziękuję, panie przewodniczący.\n"
    (minutes := tmp_path / "sesja.csv").write_text(rows, "cp1250")
    with Server(home, "--no-demo") as server:
        page = new_page()
        create_account(page, server.link, "Olga")
        page.goto(server.url + "/corpus/")
        page.locator("input[name=uploads]").set_input_files(minutes)
        page.get_by_role("button", name="Load", exact=True).dblclick()
        page.get_by_role("link", name="Fill it in").click()
        screenshot(page, "load-code-page")
        page.get_by_label("(Cyrillic)").check()
        page.get_by_role("button", name="Load it").dblclick()
        expect(page.get_by_label("The column Mуwca")).to_be_visible()
        screenshot(page, "load-wrong-code-page")
        page.get_by_label("(Central European)").check()
        page.get_by_role("button", name="Load it").click()
        expect(page.get_by_text("Łukasz Żółć")).to_be_visible()
        for header, meaning in {"Dzień": "Name", "Mówca": "Date of the debate", "Wypowiedź": "What was said"}.items():
            page.get_by_label(f"The column {header}").select_option(label=meaning)
        page.get_by_role("button", name="Load it").click()
        expect(page.get_by_text("is not a date").first).to_be_visible()
        screenshot(page, "load-wrong-column")
        for header, meaning in {"Dzień": "Date of the debate", "Mówca": "Name"}.items():
            page.get_by_label(f"The column {header}").select_option(label=meaning)
        page.get_by_role("button", name="Load it").click()
        page.get_by_label("Language", exact=True).fill("polski")
        page.get_by_role("button", name="Load it").click()
        expect(page.get_by_text("Added 1 debate.", exact=True)).to_be_visible()
        page.get_by_role("link", name="← Corpus").click()
        page.get_by_role("link", name="sesja", exact=True).click()
        expect(page.get_by_text("Dziękuję, panie przewodniczący.")).to_be_visible()
