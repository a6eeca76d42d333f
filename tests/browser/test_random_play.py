"""Two people play random keys, double clicks, reloads and network cuts. The release holds what was called saved."""

import json
import os
import random
import re
from contextlib import suppress
from itertools import product

import pytest
from playwright.sync_api import Error, expect

from benchmark.formats.jsonl import read_jsonl
from tests.browser.harness import Server, create_account, go_on, wait_for_phrases, wait_until_read
from tests.environment import new_home
from tests.ferry_debate import REGISTER, write_debate

SEEDS = range(int(os.environ.get("TELLERS_PLAYS", "1")))
STEPS = 90 if "TELLERS_PLAYS" in os.environ else 40  # in each round, for the two together
ARROWS = [f"Shift+Arrow{side}" for side in ("Left", "Right", "Up", "Down")]
KEYS = [*"1111122xxnnaamsuuor ", *ARROWS, "ArrowLeft", "ArrowLeft", "ArrowRight", "Backspace", "Escape", *["Enter"] * 3]
WORDS = ["Rotterdam", "Norway", "the gale", "family", "Daylight", "Tidewell"]

# Reports each mention on the screen whenever the page says "Saved", and the key of each answer that it took.
WATCH = """
window.mentions = () => Array.from(document.querySelectorAll("mark.linked, mark.nil"), (mark) => {
  const [speech, before] = [mark.closest("[data-speech]"), new Range()];
  before.setStart(speech, 0);
  before.setEndBefore(mark);
  return [speech.textContent, Array.from(before.toString()).length, mark.textContent, mark.title];
});
new MutationObserver(() => {
  if (document.querySelector("#count")?.textContent && document.querySelector("#saving").textContent === "Saved") {
    console.debug("saved", location.pathname, JSON.stringify(mentions()));
  }
}).observe(document, { childList: true, subtree: true, attributes: true });
const { setItem } = Storage.prototype;
Storage.prototype.setItem = function (name, value) {
  if (name.startsWith("tellers:")) for (const { key } of JSON.parse(value).answers) console.debug("took", key);
  setItem.call(this, name, value);
};
"""
OUTBOX_IS_EMPTY = """() => dispatchEvent(new Event("online")) &&
  Object.entries(localStorage).every(([name, value]) => !name.startsWith("tellers:") || JSON.parse(value).refused)"""
# In one step, since a poll may take the element away.
POINT_AT = """(all, share) => {
  const boxes = all.map((target) => target.getClientRects()[0]).filter(Boolean);
  const box = boxes[Math.floor(share * boxes.length)];
  return box && [box.x + box.width / 2, box.y + box.height / 2];
}"""


class Player:
    def __init__(self, page, server, invitation, name, random):
        self.page, self.random, self.project = page, random, f"{server.url}/projects/1/"
        self.saved, self.taken, self.replies_to_lose, self.is_offline = {}, set(), 0, False
        page.add_init_script(WATCH)
        page.on("console", self.hear)
        page.route("**/answers/", self.deliver)
        create_account(page, server.url + invitation, name)
        page.get_by_role("link", name="Start annotating").click()
        wait_for_phrases(page)

    def hear(self, line):
        match line.text.split(" ", 2):
            case ["saved", path, mentions]:
                self.saved[path.removeprefix("/projects/1/")] = sorted(map(tuple, json.loads(mentions)))
            case ["took", key]:
                self.taken.add(key)

    def deliver(self, route):
        with suppress(Error):  # the page has gone meanwhile
            if self.is_offline:
                route.abort()
            elif self.replies_to_lose:
                self.replies_to_lose -= 1
                route.fetch()  # the server stores it, and the page never hears
                route.abort()
            else:
                route.continue_()

    def play(self, ending):
        if not self.page.url.endswith(("/scenes/1/" + ending, "/scenes/2/" + ending)):
            self.open(f"scenes/{self.random.choice('112')}/{ending}")
        deeds = {self.key: 20, self.double_click: 3, self.click_a_phrase: 3, self.type: 4, self.cut: 3, self.reload: 2}
        deeds[self.move_an_edge] = 5
        [deed] = self.random.choices(list(deeds), list(deeds.values()))
        deed()

    def key(self):
        key = self.random.choice(KEYS)
        if key != "Enter" or not self.page.is_visible("#finish"):
            self.page.keyboard.press(key)
        elif self.page.url.endswith("/consensus/") or self.random.random() < 0.5:
            self.open(self.page.url.removeprefix(self.project).translate({ord("1"): "2", ord("2"): "1"}))
        else:
            self.submit_offline_and_correct()

    def submit_offline_and_correct(self):
        self.page.keyboard.press("Escape")
        self.set_offline(True)
        wait_until_read(self.page)
        if not self.page.is_visible("#finish"):  # a late reply has opened a phrase
            return
        self.page.keyboard.press("Enter")
        expect(self.page.locator("#saving")).to_contain_text("not saved")
        for key in ("ArrowLeft", "n"):
            wait_until_read(self.page)
            self.page.keyboard.press(key)

    def move_an_edge(self):
        """Single keys seldom get this far, since the next one mostly leaves the phrase."""
        self.click_a_phrase()
        for key in (self.random.choice(["Shift+ArrowUp", "Shift+ArrowRight"]), self.random.choice("1n")):
            wait_until_read(self.page)
            self.page.keyboard.press(key)

    def double_click(self):
        self.click("#options .choose, #ways button, #undo, #confirm, #notices button", 2)

    def click_a_phrase(self):
        self.click(".in-scene mark", 1)

    def click(self, selector, times):
        if point := self.page.locator(selector).evaluate_all(POINT_AT, self.random.random()):
            self.page.mouse.click(*point, click_count=times)

    def type(self):
        """Adds a mention, searches, or writes a note."""
        key, words = self.random.choice("ee/f"), self.random.choice(WORDS)
        self.page.keyboard.press(key)
        if self.page.evaluate("document.activeElement.matches('input:not([type=checkbox]), textarea')"):
            self.page.keyboard.insert_text(words)
            wait_until_read(self.page)
            self.page.keyboard.press("Enter")
            self.page.evaluate("document.activeElement.blur()")
        else:
            self.page.keyboard.press("Escape")

    def cut(self):
        if self.random.random() < 0.3:
            self.replies_to_lose += 1
        else:
            self.set_offline(not self.is_offline)

    def set_offline(self, is_offline):
        self.is_offline = is_offline
        self.page.context.set_offline(is_offline)

    def reload(self):
        """Whatever had an answer on the screen still has it, whether or not the server had heard of it."""
        for _ in range(3):
            self.page.keyboard.press("Escape")
        url, before = self.page.url, self.page.evaluate("mentions()")
        self.open(url.removeprefix(self.project))
        if not url.endswith("/consensus/"):  # there the other person changes things too
            self.wait_until_sent()
            assert self.page.evaluate("mentions()") == before

    def open(self, path):
        self.set_offline(False)
        self.page.goto(self.project + path)
        wait_for_phrases(self.page)

    def wait_until_sent(self):
        self.replies_to_lose = 0
        self.page.wait_for_function(
            "() => dispatchEvent(new Event('online')) && !/Saving|not saved/.test(saving.textContent)", polling=100
        )

    def settle(self, path, key):
        """Answers whatever waits for this person, and returns how many phrases that was."""
        self.set_offline(False)
        self.replies_to_lose = 0
        self.page.wait_for_function(OUTBOX_IS_EMPTY, polling=100)
        self.open(path)
        while (leave := self.page.get_by_role("button", name="Leave it")).count():
            leave.first.evaluate("(button) => button.click()")
        count = 0
        while wait_until_read(self.page) or not self.page.is_visible("#finish"):
            self.page.keyboard.press("Enter" if self.page.is_visible("#confirm") else key())
            self.wait_until_sent()
            count += 1
            assert count < 100
        return count


def released(file):
    """The mentions as the page describes them."""
    return sorted(
        (
            speech.text,
            link.start,
            speech.text[link.start : link.end],
            " or ".join(each.label for each in link.entities) or "Not in a knowledge base",
        )
        for speech in read_jsonl(file)
        for link in speech.links
        if not link.rejected
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_what_the_page_called_saved_is_what_the_release_holds(tmp_path, new_page, seed):
    chance = random.Random(seed)
    with Server(new_home(tmp_path), "--no-demo") as server:
        server.command("load", write_debate(server.home), REGISTER)
        created = server.command("project", "create", "Ferry", "--shortest=0", "--system=members", "--system=parties")
        server.command("run", "Ferry")
        invitations = zip(re.findall(r"/join/\S+", created), ("Anna", "Bram"), strict=True)
        players = [Player(new_page(), server, *invitation, chance) for invitation in invitations]
        scenes = ["scenes/1/", "scenes/2/"]

        for _ in range(STEPS):
            chance.choice(players).play("")
        for player, scene in product(players, scenes):
            player.settle(scene, lambda: chance.choice("11nx"))
            expect(player.page.locator("#saving")).to_have_text("Saved")
            go_on(player.page)
        independent = [sorted(each for scene in scenes for each in player.saved[scene]) for player in players]

        for _ in range(STEPS):
            chance.choice(players).play("consensus/")
        for _ in range(12):
            turns = product(players, scenes)
            if not sum([player.settle(f"{scene}consensus/", lambda: chance.choice("12x")) for player, scene in turns]):
                break

        server.command("release", "Ferry")
        server.command("export", "Ferry", "--out", folder := tmp_path / "release")
        stored = {key for (key,) in server.rows("SELECT key FROM rounds_answer")}
        for seat, player in enumerate(players, 1):
            assert len(player.taken) >= 8
            assert player.taken <= stored
            assert independent[seat - 1] == released(folder / f"answers/annotator-{seat}.jsonl")
            gold = sorted(each for scene in scenes for each in player.saved[f"{scene}consensus/"])
            assert gold == released(folder / "gold.jsonl") != []
    assert "Traceback" not in server.log.read_text()
