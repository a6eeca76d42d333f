"""The keys that the workbench takes, without its timings."""

from tests.browser.harness import HEADLESS_SHELL, Server, chromium, create_account
from tests.environment import new_home
from tests.speed._keys import count_keys, make_project


def measure(folder):
    with Server(new_home(folder), "--no-demo") as server, chromium(HEADLESS_SHELL) as browser:
        pages = []
        for number, invitation in enumerate(make_project(server, annotators=2)):
            pages.append(browser.new_context().new_page())
            create_account(pages[-1], server.url + invitation, f"Annotator {number}")
        return count_keys(server, *pages)
