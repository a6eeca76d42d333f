"""Counts the keys of an annotator who knows the members and parties of the reference, in the real workbench."""

import json
import runpy
from collections import defaultdict

from playwright.sync_api import expect

from tests.browser.harness import wait_for_phrases, wait_until_read, wait_until_saved
from tests.environment import SHARED

SCORER = runpy.run_path(str(SHARED / "tools/score_links.py"))
LISTED = "() => Array.from(document.querySelectorAll('#options .name'), (name) => name.textContent)"
OPEN_TWINS = """(words) => Array.from(document.querySelectorAll("mark.open"))
  .filter((mark) => mark.textContent.toLowerCase() === words.toLowerCase()).map((mark) => mark.dataset.place)"""


def count_keys(server, page, passages):
    """The reference covers parts of scenes. Getting to its next phrase is free, as it is when one answers them all."""
    known = {}
    for (candidates,) in server.rows("SELECT candidates FROM rounds_phrase"):
        known |= {candidate["label"]: candidate for candidate in json.loads(candidates)}

    def position(mention):
        labels = page.evaluate(LISTED)
        links = [known.get(label, {"uri": label, "label": label}) for label in labels]
        return next((at for at, link in enumerate(links, 1) if SCORER["is_right"](link, mention)), None)

    keys, positions = 0, []
    by_scene, unpooled = _phrases(server, passages)
    for scene, mentions in by_scene.items():
        page.goto(f"{server.url}/projects/1/scenes/{scene}/")
        wait_for_phrases(page)
        keys += 1  # to submit the scene
        for place, mention in mentions.items():
            mark = page.locator(f"[data-place='{place}']")
            was_answered = "open" not in mark.get_attribute("class")
            mark.dispatch_event("click")
            positions.append(at := position(mention))
            if was_answered:
                continue
            twins = page.evaluate(OPEN_TWINS, mark.text_content())
            if not mark.text_content().islower():  # outside the reference a name means the same; an office may not
                twins = [twin for twin in twins if twin in mentions]
            are_alike = len(twins) > 2 and all(
                mentions.get(twin, {}).get("names") == mention["names"] for twin in twins
            )
            presses = ["a"] if are_alike else []
            if at and at <= 9:
                presses.append(str(at))
                for key in presses:
                    page.keyboard.press(key)
                keys += len(presses)
            else:
                keys += _search(page, presses, mention, position)
        wait_until_saved(page)
    return {
        "reference_phrases": len(positions),
        "mentions_outside_the_pool": unpooled,
        "keys_per_phrase": round(keys / len(positions), 3),
        "right_first": round(positions.count(1) / len(positions), 3),
        "right_in_first_five": round(sum(bool(at and at <= 5) for at in positions) / len(positions), 3),
    }


def _search(page, presses, mention, position):
    """Types the whole name, and says that it is in no knowledge base if the search does not have it."""
    name = mention["names"][0]
    for key in [*presses, "/"]:
        page.keyboard.press(key)
    page.keyboard.insert_text(name)
    expect(page.locator("#panel")).to_have_attribute("data-mode", "search")
    wait_until_read(page)
    at = position(mention)
    ending = [*["ArrowDown"] * (at - 1), "Enter"] if at else ["Escape", "n"]
    for key in ending:
        page.keyboard.press(key)
    expect(page.locator("#panel")).to_have_attribute("data-mode", "choose")
    return len(presses) + 1 + len(name) + len(ending)


def _phrases(server, passages):
    """By scene and place, the reference's mention under each pooled phrase; and how many mentions have no phrase."""
    speeches = [
        (id, *SCORER["squeeze"](text)) for id, text in server.rows("SELECT id, text FROM corpus_speech ORDER BY id")
    ]
    pooled = defaultdict(list)
    query = """SELECT speech_id, number, start, "end"
        FROM rounds_phrase JOIN rounds_samplescene s ON s.id = rounds_phrase.scene_id"""
    for speech, *phrase in server.rows(query):
        pooled[speech].append(phrase)
    by_scene, unpooled = defaultdict(dict), 0
    for passage in passages:
        cursor = 0
        for paragraph in passage["paragraphs"]:
            wanted, at = SCORER["squeeze"](paragraph["text"])
            mentions = [mention for mention in paragraph["mentions"] if mention["kind"] in ("person", "party")]
            found = next((n for n in range(cursor, len(speeches)) if wanted in speeches[n][1]), None)
            if found is None or not mentions:
                unpooled += len(mentions)
                continue
            cursor = found
            speech, letters, offsets = speeches[found]
            base = letters.index(wanted)
            for mention in mentions:
                first, last = base + at[mention["start"]], base + at[mention["end"]]
                over = [
                    (scene, start, end)
                    for scene, start, end in pooled[speech]
                    if offsets[start] < last and first < offsets[end]
                ]
                unpooled += not over
                for scene, start, end in over[:1]:
                    by_scene[scene].setdefault(f"{speech}:{start}:{end}", mention)
    return by_scene, unpooled
