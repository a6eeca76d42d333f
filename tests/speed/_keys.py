"""Counts the keys of an annotator who knows the Dutch reference, in the real workbench. See docs/figures.md."""

import json
import re
import runpy
from bisect import bisect_left
from collections import Counter, defaultdict
from typing import NamedTuple

from playwright.sync_api import expect

from tests.browser.harness import wait_for_phrases, wait_until_read, wait_until_saved
from tests.environment import SHARED

DATA = SHARED / "data"
SCORER = runpy.run_path(str(SHARED / "tools/score_links.py"))
WORD = re.compile(r"[^\W_]+")
OPTIONS = """() => Array.from(document.querySelectorAll("#options [data-option]"), (row) => ({
  uri: row.dataset.option, label: row.querySelector(".name").textContent, isChosen: row.matches(".chosen"),
}))"""
TWINS = """() => Array.from(document.querySelectorAll("#twins input"), (box) => [box.dataset.twin, box.checked])"""
CONTEXT = 40


class Place(NamedTuple):
    speech: int
    start: int
    end: int

    def __str__(self):
        return ":".join(map(str, self))


class Mention(NamedTuple):
    scene: int
    place: Place
    phrase: Place | None  # the first pooled phrase that it overlaps
    record: dict  # as the reference has it


def reference_passages():
    return [json.loads(line) for line in (DATA / "reference/nl.jsonl").read_text(encoding="utf-8").splitlines()]


def make_project(server, annotators):
    """The reference's debates, linked by the default systems without a knowledge base. Returns the invitations."""
    people = DATA / "proceedings/parlamint/ParlaMint-NL-v4/ParlaMint-NL-listPerson.xml"
    server.command("load", DATA / "registers/nl-members.csv", people)
    server.command("load", *dict.fromkeys(DATA / "proceedings" / passage["file"] for passage in reference_passages()))
    plan = ["--whole-debates", "--words=1000000", f"--annotators={annotators}"]
    invitations = re.findall(r"/join/\S+", server.command("project", "create", "Bench", *plan))
    server.command("run", "Bench")
    return invitations


def count_keys(server, page, other_page):
    """Each page is logged in to a seat without answers, so that neither count gains from the other's choices."""
    mentions = reference_mentions(server)
    easy = [mention for mention in mentions if mention.record["kind"] in ("person", "party")]
    firsts = {mention.phrase: mention for mention in reversed(easy) if mention.phrase}
    pooled = Annotator(server, page, [each._replace(place=each.phrase) for each in reversed(firsts.values())])
    everything = Annotator(server, other_page, mentions)
    pooled.work()
    everything.work()
    positions = pooled.positions
    return {
        "reference_phrases": len(positions),
        "mentions_outside_the_pool": sum(not mention.phrase for mention in easy),
        "keys_per_phrase": round(pooled.keys.total() / len(positions), 3),
        "right_first": round(positions.count(1) / len(positions), 3),
        "right_in_first_five": round(sum(bool(at and at <= 5) for at in positions) / len(positions), 3),
        "reference_mentions": len(mentions),
        "keys_per_phrase_all": round(everything.keys.total() / len(mentions), 3),
        "unused_lists": pooled.unused_lists,
        "unused_lists_all": everything.unused_lists,
        **{f"keys_to_{purpose}": count for purpose, count in sorted(everything.keys.items())},
    }


class Annotator:
    """The reference covers parts of scenes. Getting to its next phrase is free, as it is when one answers them all."""

    def __init__(self, server, page, mentions):
        self.server, self.page, self.mentions = server, page, mentions
        self.keys, self.positions, self.unused_lists = Counter(), [], 0
        self.texts = dict(server.rows("SELECT id, text FROM corpus_speech"))
        pools = (json.loads(row) for (row,) in server.rows("SELECT candidates FROM rounds_phrase"))
        self.known = {candidate["uri"]: candidate for pool in pools for candidate in pool}
        self.under = defaultdict(list)
        for mention in mentions:
            self.under[str(mention.phrase)].append(mention)
        self.requests = set()
        page.on("request", lambda request: self.requests.add(request))
        for event in ("requestfinished", "requestfailed"):
            page.on(event, lambda request: self.requests.discard(request))

    def work(self):
        for scene in dict.fromkeys(mention.scene for mention in self.mentions):
            self.requests.clear()
            self.page.goto(f"{self.server.url}/projects/1/scenes/{scene}/")
            wait_for_phrases(self.page)
            self.wait()
            self.keys["submit"] += 1
            parts = {}
            for mention in (mention for mention in self.mentions if mention.scene == scene):
                if mention.phrase and len(together := self.under[str(mention.phrase)]) > 1 and mention == together[0]:
                    parts |= self.split(together)
                self.answer(mention, parts.get(mention.place, mention.phrase))
            wait_until_saved(self.page)

    def press(self, purpose, *keys):
        for key in keys:
            wait_until_read(self.page)
            self.page.keyboard.press(key)
        self.keys[purpose] += len(keys)

    def type(self, purpose, text):
        self.page.keyboard.insert_text(text)
        self.keys[purpose] += len(text)

    def wait(self):
        """Until the page has what it asked the server for."""
        self.page.wait_for_timeout(30)
        while self.requests:
            self.page.wait_for_timeout(30)
        self.page.wait_for_timeout(30)
        wait_until_read(self.page)

    def go_to(self, phrase):
        """Returns whether it is still open."""
        script = "(mark) => { const isOpen = mark.matches('.open'); mark.click(); return isOpen; }"
        return self.page.locator(f"[data-place='{phrase}']").evaluate(script)

    def right_options(self, mention):
        """Those that the panel shows, by their number."""
        options = enumerate(self.page.evaluate(OPTIONS), 1)
        return {
            at: each for at, each in options if SCORER["is_right"](self.known.get(each["uri"], each), mention.record)
        }

    def answer(self, mention, phrase):
        is_open = self.go_to(phrase) if phrase else self.add(mention.place)
        if is_open and phrase != mention.phrase:
            self.wait()
        if is_open and phrase and phrase != mention.place:
            self.mend(phrase, mention.place)
        speech, start, end = mention.place
        assert self.page.text_content("#phrase") == f"“{self.texts[speech][start:end]}”", mention
        right = self.right_options(mention)
        self.positions.append(at := min(right, default=None))
        if not is_open:
            assert any(option["isChosen"] for option in right.values()), mention
            return
        if mention.place == mention.phrase:
            self.list_same_words(mention)
        if at and at <= 9:
            self.press("choose", str(at))
        else:
            self.search(mention)

    def list_same_words(self, mention):
        """Opens the list if it has two more reference phrases, whatever they mean, and unticks the exceptions."""
        if not self.page.is_visible("#all"):
            return
        self.page.keyboard.press("a")
        rows = self.page.evaluate(TWINS)
        ticked = {at: self.under[id] for at, (id, is_ticked) in enumerate(rows) if is_ticked and self.under.get(id)}
        if len(ticked) < 2:  # the list would save nothing, which its button tells where one answers every phrase
            self.page.keyboard.press("Escape")
            self.unused_lists += 1
            return
        self.keys["list"] += 1
        presses, cursor, alike = [], 0, 0
        for at, [other, *more] in ticked.items():
            if not more and other.place == other.phrase and other.record["names"] == mention.record["names"]:
                alike += 1
            else:
                presses += [*min(["ArrowDown"] * (at - cursor), ["ArrowUp"] * (len(rows) - at + cursor), key=len), " "]
                cursor = at
        self.press("list", *(presses if len(presses) <= alike else ["Escape"]))

    def search(self, mention):
        """Types the entity's whole name, even if fewer letters would find it."""
        self.press("search", "/")
        self.type("search", mention.record["names"][0])
        expect(self.page.locator("#panel")).to_have_attribute("data-mode", "search")
        self.wait()
        self.press("search", *["ArrowDown"] * (min(self.right_options(mention)) - 1), "Enter")
        expect(self.page.locator("#panel")).to_have_attribute("data-mode", "choose")

    def add(self, place):
        text = self.texts[place.speech]
        self.press("add", "e")
        self.type("add", text[place.start : place.end])
        context = f"…{text[max(0, place.start - CONTEXT) : place.end + CONTEXT]}…"
        at = next(at for at, row in enumerate(self.page.locator("#options li").all_text_contents()) if context in row)
        self.press("add", *["ArrowDown"] * at, "Enter")
        expect(self.page.locator("#panel")).to_have_attribute("data-mode", "choose")
        return True

    def mend(self, phrase, place):
        words = list(WORD.finditer(self.texts[place.speech]))
        start = sum(phrase.start <= word.start() for word in words) - sum(place.start <= word.start() for word in words)
        end = sum(word.end() <= place.end for word in words) - sum(word.end() <= phrase.end for word in words)
        wider = ["Shift+ArrowUp"] * -start + ["Shift+ArrowRight"] * end
        self.press("mend", *wider, *["Shift+ArrowDown"] * start, *["Shift+ArrowLeft"] * -end)
        self.wait()

    def split(self, mentions):
        """Cuts a phrase after each of its mentions. Returns each mention's part."""
        speech, start, end = phrase = mentions[0].phrase
        words = list(WORD.finditer(self.texts[speech], start, end))
        gaps = [sum(word.end() <= mention.place.end for word in words) for mention in mentions[:-1]]
        self.go_to(phrase)
        self.press("mend", "s", *(map(str, gaps) if len(gaps) == 1 else ["m", *map(str, gaps), "Enter"]))
        starts, ends = [start, *(words[gap].start() for gap in gaps)], [*(words[gap - 1].end() for gap in gaps), end]
        return {each.place: Place(speech, *part) for each, *part in zip(mentions, starts, ends, strict=True)}


def reference_mentions(server):
    """Every mention that is not optional, in the reference's order, at its place in the loaded speeches."""
    query = """SELECT p.id, s.number, p.text FROM corpus_speech p
        JOIN rounds_samplescene s ON s.scene_id = p.scene_id ORDER BY p.id"""
    speeches = [(id, scene, *SCORER["squeeze"](text)) for id, scene, text in server.rows(query)]
    pooled = defaultdict(list)
    for row in server.rows('SELECT speech_id, start, "end" FROM rounds_phrase ORDER BY start'):
        pooled[row[0]].append(Place(*row))
    mentions = []
    for passage in reference_passages():
        cursor = 0
        for paragraph in passage["paragraphs"]:
            if not (records := [record for record in paragraph["mentions"] if record["kind"] != "optional"]):
                continue
            wanted, at = SCORER["squeeze"](paragraph["text"])
            cursor = next(n for n in range(cursor, len(speeches)) if wanted in speeches[n][2])
            speech, scene, letters, offsets = speeches[cursor]
            base = letters.index(wanted)
            for record in records:
                start = bisect_left(offsets, base + at[record["start"]] + 1) - 1
                end = bisect_left(offsets, base + at[record["end"]])
                phrase = next((each for each in pooled[speech] if each.start < end and start < each.end), None)
                mentions.append(Mention(scene, Place(speech, start, end), phrase, record))
    return mentions
