"""A service that never answers holds up no load, and its run can be cancelled and resumed."""

import threading

from playwright.sync_api import expect

from tests.browser.harness import Server, create_account
from tests.installation import wait_for
from tests.samples import DEBATE, VLOS
from tests.stand_ins import Response, serving


def test_a_silent_service(home, new_page, screenshot):
    is_over = threading.Event()
    with (
        serving(lambda request: is_over.wait() and Response(status=400)) as service,
        Server(home, "--no-demo") as server,
    ):
        try:
            page = new_page()
            create_account(page, server.link, "Nova")
            server.command("load", DEBATE)
            server.command("system", "add", "silent", "--nif", service.url)
            server.command("project", "create", "Study", "--whole-debates", "--system=silent", "--system=parties")
            server.command("jobs", "resume", "run-1")
            wait_for(lambda: service.requests)

            page.goto(server.url + "/corpus/")
            page.locator("input[type=file]").first.set_input_files(VLOS)
            page.get_by_role("button", name="Load", exact=True).click()
            expect(page.get_by_text("Added 1 debate")).to_have_count(2, timeout=120_000)

            page.get_by_role("link", name="Jobs", exact=True).click()
            expect(page.get_by_role("row", name="run-1").get_by_role("progressbar")).to_be_visible()
            screenshot(page, "jobs")
            page.get_by_role("button", name="Cancel run-1").click()
            expect(page.get_by_role("row", name="run-1")).to_contain_text("Cancelled")
            expect(page.get_by_role("row", name="run-2")).to_have_count(0, timeout=120_000)  # it has finished

            asked = len(service.requests)
            page.get_by_role("button", name="Resume run-1").click()
            wait_for(lambda: len(service.requests) > asked)
        finally:
            is_over.set()
