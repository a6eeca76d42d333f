"""The workbench in Chromium, on the six real debates of the Dutch reference."""

import statistics
import sys
import time

from playwright.sync_api import Error

from tests.browser.harness import Server, chromium, create_account, wait_for_phrases, wait_until_saved
from tests.environment import new_home
from tests.speed import keys
from tests.speed._annotators import Crowd
from tests.speed._keys import make_project

ANNOTATORS = 50
KILLS = 20

# The moment after the first frame in which a candidate can be chosen.
USABLE = """window.usable = new Promise((resolve) => {
  const observer = new MutationObserver(() => {
    if (!document.querySelector("#options li")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
  });
  observer.observe(document, { childList: true, subtree: true });
}); performance.setResourceTimingBufferSize(5000);"""
RESOURCES = "(ending) => performance.getEntriesByType('resource').filter(({ name }) => name.endsWith(ending))"


def p95(times):
    return round(statistics.quantiles(times, n=20)[-1], 1)


def measure(folder):
    """The keys are counted in a project of their own, since they take two of the fifty seats that one can have."""
    (own := folder / "keys").mkdir()
    return keys.measure(own) | timings(folder)


def timings(folder):
    with Server(new_home(folder), "--no-demo") as server, chromium() as browser:
        owner = browser.new_page()
        create_account(owner, server.link, "Owner")
        print("Linking the debates", file=sys.stderr)
        invitations = make_project(server, ANNOTATORS)

        page = browser.new_context().new_page()
        page.add_init_script(USABLE)
        create_account(page, server.url + invitations.pop(), "In the browser")
        scenes = scenes_by_size(server)
        figures = {}
        for suffix, (scene, words, phrases) in (("", scenes[len(scenes) // 2]), ("_largest", scenes[-1])):
            url = f"{server.url}/projects/1/scenes/{scene}/"
            found = {"debate_words": words, "scene_phrases": phrases, **opening(browser, page, url)}
            figures |= {name + suffix: figure for name, figure in found.items()}
        figures |= saving(page, url)

        print("Fifty annotators, during a linking job", file=sys.stderr)
        crowd = Crowd(server, invitations)
        owner.goto(f"{server.url}/projects/1/")
        token = owner.locator("[name=csrfmiddlewaretoken]").first.input_value()
        for system in ("titles", "prior", "context"):
            owner.request.post(
                f"{server.url}/projects/1/systems/",
                form={"system": system, "only_score": "", "csrfmiddlewaretoken": token},
                max_redirects=0,
            )
        owner.close()
        with crowd:
            while server.rows("SELECT is_linking FROM rounds_project") == [(1,)]:
                time.sleep(0.5)
        figures |= {
            "crowd_save_p95_ms": p95(crowd.times),
            "crowd_answers": len(crowd.times),
            "crowd_errors": crowd.errors,
        }
        return figures | killing(server, crowd, page, url)


def scenes_by_size(server):
    """Those of the long debates, each with the words of its debate and its number of phrases."""
    return server.rows(
        """SELECT s.number, d.words, count(*) FROM rounds_samplescene s JOIN corpus_scene c ON c.id = s.scene_id
        JOIN corpus_debate d ON d.id = c.debate_id JOIN rounds_phrase p ON p.scene_id = s.id
        WHERE d.words >= 30000 GROUP BY s.id ORDER BY count(*)"""
    )


def opening(browser, page, url):
    times = []
    for _ in range(9):
        with browser.new_context(storage_state=page.context.storage_state()) as context:  # with nothing in its cache
            fresh = context.new_page()
            fresh.add_init_script(USABLE)
            fresh.goto(url)
            times.append(fresh.evaluate("usable"))
            scripts = fresh.evaluate(f"({RESOURCES})('.js').map((entry) => entry.decodedBodySize)")
    return {"usable_ms": round(statistics.median(times)), "javascript_kb": round(sum(scripts) / 1000, 1)}


def answer_once_more(page):
    """One answer, also when the scene has no open phrase left."""
    if page.locator("#finish").is_visible():
        page.locator(".in-scene mark").first.click()
    page.keyboard.press("x")


def saving(page, url, answers=500):
    page.goto(url)
    wait_for_phrases(page)
    for _ in range(answers):
        answer_once_more(page)
        time.sleep(0.05)
    wait_until_saved(page)
    times = page.evaluate(f"({RESOURCES})('/answers/').map((entry) => entry.duration)")
    return {
        "save_p95_ms": p95(times),
        "save_p50_ms_first_100": round(statistics.median(times[:100]), 1),
        "save_p50_ms_last_100": round(statistics.median(times[-100:]), 1),
    }


def killing(server, crowd, page, url):
    print(f"Killing the server {KILLS} times", file=sys.stderr)
    mine = """SELECT count(*) FROM rounds_answer JOIN site_user u ON u.id = author_id
        WHERE refusal = '' AND username = 'In the browser'"""
    [(before,)] = server.rows(mine)
    pressed = 0
    with crowd:
        for _ in range(KILLS):
            for moment in range(6):
                if moment == 3:
                    server.kill()
                answer_once_more(page)
                pressed += 1
            try:
                page.reload()
            except Error:
                page.wait_for_load_state()  # the browser's own page for a dead server
            server.start()
            page.goto(url)
            wait_for_phrases(page)
            time.sleep(1)
        wait_until_saved(page)
    [(after,)] = server.rows(mine)
    stored = {key for (key,) in server.rows("SELECT key FROM rounds_answer WHERE refusal = ''")}
    return {
        "answers_under_kills": pressed + len(crowd.given),
        "lost_answers": len(crowd.given - stored) + max(0, pressed - (after - before)),
        "doubled_answers": max(0, after - before - pressed),
    }
