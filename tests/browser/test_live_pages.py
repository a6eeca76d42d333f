"""A page that follows a job does not get in its user's way."""

from playwright.sync_api import expect

from tests.environment import ROOT

PAGE = '<a href="/next">Next</a><p {}>{}</p><script type="module" src="/site.js"></script>'


def test_a_job_that_ends_does_not_cancel_a_click(new_page):
    page, clicked, polls = new_page(), [], []

    def answer(route):
        url = route.request.url
        if url.endswith("/site.js"):
            route.fulfill(path=ROOT / "static/site/site.js")
        elif url.endswith("/next"):
            clicked.append(route)  # a slow page
        else:
            polls.extend(clicked)
            body = PAGE.format("", "Finished") if clicked else PAGE.format("data-live", "Running")
            route.fulfill(body=body, content_type="text/html")

    page.route("**/*", answer)
    page.goto("http://tellers.test/")
    page.get_by_role("link").click(no_wait_after=True)
    while len(polls) < 2:  # another poll, or else the reload
        page.wait_for_timeout(50)
    clicked[0].fulfill(body="The next page", content_type="text/html")
    expect(page.locator("body")).to_have_text("The next page")
