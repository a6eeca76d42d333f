"""Every page that a link leads to passes axe-core, in light and dark, and fits a phone."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.harness import Server, create_account, wait_for_phrases, work_through
from tests.installation import wait_for

DOWNLOAD = re.compile(r"\.\w{2,6}$|/resume/")
RULES = {"light": {}, "dark": {"runOnly": ["color-contrast", "link-in-text-block"]}}  # only colours differ in the dark
# What scrolls inside the page may hold figures, but no button.
BEYOND_THE_EDGE = """() => [document.documentElement, ...document.querySelectorAll("button, .button")]
  .filter((each) => each.checkVisibility() && each.getBoundingClientRect().left + each.scrollWidth > innerWidth)
  .map((each) => (each.parentElement ? each.textContent.trim() : "the page"))"""
VIOLATIONS = "async (rules) => (await axe.run({ ...rules, resultTypes: ['violations'] })).violations"


def kind_of(url):
    """Pages that differ only in a number or a query are drawn by one template."""
    path = re.split("[?#]", url)[0]
    return re.sub(r"(?<=/)\d+(?=/)|(?<=/systems/)[\w-]+", "N", path)


def invitation(server):
    printed = server.command("project", "add-seat", "2")
    return server.url + re.search(r"/join/\S+", printed)[0]


def test_no_page_has_a_serious_fault(home, new_page, screenshot):
    faults, seen = [], set()

    def check(page, name=""):
        name = name or kind_of(page.url).removeprefix(server.url)
        for scheme, rules in RULES.items():
            page.emulate_media(color_scheme=scheme)
            for found in page.evaluate(VIOLATIONS, rules):
                if found["impact"] in ("serious", "critical"):
                    faults.append((name, scheme, found["id"], [node["html"][:120] for node in found["nodes"][:2]]))
        screenshot(page, "page" + re.sub(r"\W+", "-", name).rstrip("-"))
        page.set_viewport_size({"width": 360, "height": 740})
        if beyond := page.evaluate(BEYOND_THE_EDGE):
            faults.append((name, "beyond a phone's edge", beyond))
        page.set_viewport_size({"width": 1280, "height": 760})

    with Server(home) as server:
        page = new_page()
        page.add_init_script(Axe().axe_script)
        for url in (f"{server.url}/login/", server.link, f"{server.url}/welcome/used/"):
            page.goto(url)
            check(page, page.title().partition(" ·")[0])
        create_account(page, server.link, "Nova")
        wait_for_phrases(page)
        page.keyboard.press("1")
        check(page)
        page.keyboard.press("?")
        check(page, "help")
        page.keyboard.press("Escape")
        work_through(page, lambda phrase, options: "x")
        wait_for(lambda: server.rows("SELECT id FROM results_release"))  # the demo makes it in the background
        page.goto(server.url)
        expect(page.get_by_role("link", name="See the scores")).to_be_visible()

        page.goto(f"{server.url}/projects/new/")
        page.get_by_label("Name", exact=True).fill("Study")
        page.get_by_role("button", name="Preview the sample").click()
        expect(page.locator("#preview")).to_be_visible()
        check(page, "preview")
        create_account(new_page(), invitation(server), "Bartholomeus")  # so that People has all its buttons

        entity = re.search(r"https://\S+", server.command("entities", "list", "1"))[0]
        server.command("entities", "replace", "1", entity, "https://en.wikipedia.org/wiki/Doggerney_Bank")
        server.command("release", "1")  # so that there is a page of changes

        waiting = [f"{server.url}/", f"{server.url}/projects/1/dashboard/"]
        while waiting:
            url = waiting.pop()
            if kind_of(url) in seen or DOWNLOAD.search(url.partition("?")[0]):
                continue
            seen.add(kind_of(url))
            assert page.goto(url).ok, url
            check(page)
            links = page.locator("a[href]:not([download])").evaluate_all(
                "(links) => links.map((link) => link.href.baseVal ?? link.href)"
            )
            waiting += [link for link in links if link.startswith(server.url)]
    assert len(seen) > 15
    assert f"{server.url}/projects/N/releases/N/changes/" in seen
    assert not faults, "\n".join(map(str, faults))
