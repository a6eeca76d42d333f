"""The workbench and the consensus page, against the faults that users report of other annotation tools."""

import json
import re
from itertools import count

import pytest
from playwright.sync_api import expect

from tests.browser.harness import (
    Server,
    create_account,
    go_on,
    log_in,
    wait_for_phrases,
    wait_until_read,
    wait_until_saved,
    work_through,
)
from tests.environment import new_home
from tests.ferry_debate import DAYLIGHT, HARBOUR, REGISTER, write_debate

_numbers = count(1)

SELECT = """(words) => {
  const nodes = document.createTreeWalker(document.querySelector(".in-scene .spoken"), NodeFilter.SHOW_TEXT);
  while (nodes.nextNode()) {
    const at = nodes.currentNode.data.indexOf(words);
    if (at >= 0) return getSelection().setBaseAndExtent(nodes.currentNode, at, nodes.currentNode, at + words.length);
  }
  throw new Error("not in the text");
}"""
SELECT_ACROSS = """([first, last]) => {
  const nodes = [...document.querySelector(".in-scene .spoken").childNodes];
  const [from, to] = [first, last].map((words) => nodes.find((node) => node.data?.includes(words)));
  getSelection().setBaseAndExtent(from, from.data.indexOf(first), to, to.data.indexOf(last) + last.length);
}"""
KEY_DOWN = "new KeyboardEvent('keydown', { key, code: `Key${key.toUpperCase()}`, bubbles: true })"
# An event has the time at which it was made, however slowly the page then handles it.
AT_ONCE = f"(keys) => keys.map((key) => {KEY_DOWN}).forEach((event) => document.body.dispatchEvent(event))"
ENTER_AS_A_PROPOSAL_ARRIVES = f"""(key, event = {KEY_DOWN}) => new MutationObserver((_, observer) => {{
  if (document.querySelector("#confirm").hidden) return;
  observer.disconnect();
  document.body.dispatchEvent(event);
}}).observe(document.querySelector("#confirm"), {{ attributes: true }})"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(new_home(tmp_path_factory.mktemp("home")), "--no-demo") as server:
        server.command("load", write_debate(server.home), REGISTER)
        yield server
    assert "Traceback" not in server.log.read_text()


@pytest.fixture
def invitations(server):
    name = f"Ferry {next(_numbers)}"
    created = server.command("project", "create", name, "--shortest=0", "--system=members", "--system=parties")
    server.command("run", name)
    return [server.url + path for path in re.findall(r"/join/\S+", created)]


@pytest.fixture
def join(server, invitations, new_page):
    def annotator(**options):
        page = new_page(**options)
        page.name = f"Annotator {next(_numbers)}"
        create_account(page, invitations.pop(0), page.name)
        page.get_by_role("link", name="Start annotating").click()
        wait_for_phrases(page)
        wait_until_read(page)
        page.stored = lambda columns="text, verdict": server.rows(
            f"SELECT {columns} FROM rounds_answer a JOIN site_user u ON u.id = author_id "
            "WHERE username = ? AND refusal = '' ORDER BY a.id",
            page.name,
        )
        return page

    return annotator


@pytest.fixture
def page(join):
    return join()


def press(page, *keys):
    for key in keys:
        wait_until_read(page)
        page.keyboard.press(key)


def click(locator, **options):
    wait_until_read(locator.page)
    locator.click(**options)


def expect_count(page, text):
    expect(page.locator("#count")).to_have_text(text)


def second_window(page):
    other = page.context.new_page()
    other.goto(page.url)
    wait_for_phrases(other)
    return other


def test_one_key_answers_and_moves_on_and_the_text_shows_it(page):
    expect(page.locator("#options .chosen")).to_have_count(0)
    boxes = page.locator("mark").evaluate_all("(marks) => marks.map((mark) => mark.getBoundingClientRect().toJSON())")
    for key in "1nx":  # without any pause
        page.keyboard.press(key)
    expect_count(page, "3 of 6")
    assert page.locator("mark").evaluate_all("(marks) => marks.map((mark) => mark.classList[0])") == [
        *("linked", "nil", "rejected"),
        *("open",) * 3,
    ]
    assert page.locator("mark").evaluate_all("(marks) => marks.map((m) => m.getBoundingClientRect().toJSON())") == boxes
    press(page, "ArrowLeft", "ArrowLeft", "o")
    expect(page.locator("mark.current")).to_have_text("Harbour Party")
    wait_until_saved(page)
    assert page.stored("verdict, position") == [("link", 1), ("nil", None), ("not-a-mention", None)]


def test_digits_work_on_azerty_and_a_held_key_answers_once(page):
    for repeat in (False, True, True):
        page.dispatch_event("body", "keydown", {"key": "&", "code": "Digit1", "repeat": repeat})
    wait_until_saved(page)
    assert page.stored() == [("Daylight", "link")]


def test_highlights_and_selections_are_exact_after_emoji_and_combining_marks(server, page, screenshot):
    for mark in page.locator("mark").all():
        speech, start, end = map(int, mark.get_attribute("data-place").split(":"))
        [(text,)] = server.rows("SELECT text FROM corpus_speech WHERE id = ?", speech)
        assert mark.text_content() == text[start:end]
    expect(page.locator(".spoken b")).to_have_count(0)
    for words in ("👩‍👩‍👧", " 𝔛x\u0301", "Rotterdam"):
        page.evaluate(SELECT, words)
        press(page, "e")
        expect(page.locator("mark.current")).to_have_text(words.strip())
        screenshot(page, "added-mention")
        press(page, "n")
    wait_until_saved(page)
    assert page.stored("text") == [("👩‍👩‍👧",), ("𝔛x\u0301",), ("Rotterdam",)]


def test_a_mention_is_added_and_linked_by_keyboard_alone(page):
    press(page, "e")
    page.keyboard.type("norw")
    press(page, "Enter", "/")
    page.keyboard.type("https://en.wikipedia.org/wiki/Norway_(ferry)")
    expect(page.locator("#options li")).to_contain_text(["unverified"])
    press(page, "Enter")
    expect_count(page, "1 of 7")
    press(page, "u")
    expect_count(page, "0 of 6")
    wait_until_saved(page)
    assert page.stored() == [("Norway", "link"), ("Norway", "")]


def test_everything_works_by_mouse(page, screenshot):
    page.locator("mark", has_text="Harbour Party").click()
    click(page.get_by_role("button", name="Split"))
    click(page.locator("#options .choose"))
    expect(page.locator("mark.current")).to_have_text("Harbour")
    for name in ("Not in a knowledge base", "Not a mention"):
        expect(page.locator("#options")).not_to_contain_text("Searching")
        click(page.get_by_role("button", name=name))
    for name in ("Add a missed mention", "Cancel"):
        click(page.get_by_role("button", name=name))
    click(page.get_by_role("button", name="Choose Daylight as one of several"))
    page.get_by_role("searchbox", name="Search").fill("harbour")
    click(page.get_by_role("button", name="Choose Harbour Party as one of several"))
    click(page.get_by_role("button", name="Flag"))
    page.get_by_label("Note for the consensus round").fill("Both?")
    screenshot(page, "several")
    click(page.get_by_role("button", name="Answer with 2"))
    wait_until_saved(page)
    *earlier, (uris, note) = page.stored("entities, note")
    assert len(earlier) == 5, "the split, its parts, the flag and its note"
    assert (re.findall(r'"uri": "([^"]+)', uris), note) == ([DAYLIGHT, HARBOUR], "Both?")
    page.get_by_role("button", name="Guidelines").click()
    expect(page.get_by_text("Metaphors")).to_be_visible()


def test_one_action_answers_all_equal_phrases_and_one_undo_reverts_it(page, screenshot):
    expect(page.locator("#all")).to_contain_text("All 4 in this debate")
    press(page, "a")
    expect(page.locator("#twins li")).to_contain_text(["will not wait", "Daylight do", "Scene 2"])
    press(page, "ArrowDown", "Space")
    expect(page.locator("mark.twin")).to_have_count(2)
    screenshot(page, "all-equal")
    press(page, "1")
    expect_count(page, "2 of 6")
    wait_until_saved(page)
    assert len(set(page.stored("scene_id"))) == 2
    press(page, "Control+z")
    expect_count(page, "0 of 6")
    wait_until_saved(page)
    assert page.stored() == [("Daylight", "link")] * 3 + [("Daylight", "")] * 3


def test_a_name_is_answered_across_debates_and_an_office_is_not(home, new_page):
    with Server(home, "--no-demo") as server:
        first, second = write_debate(home), home / "later.xml"
        second.write_text(first.read_text().replace("ferry", "later").replace("03-15", "03-22").replace("gale", "fog"))
        server.command("load", first, second, REGISTER)
        created = server.command("project", "create", "Two", "--shortest=0", "--system=members", "--system=parties")
        server.command("run", "Two")
        page = new_page()
        create_account(page, server.url + re.search(r"/join/\S+", created)[0], "Ada")
        page.goto(f"{server.url}/projects/1/scenes/1/")
        expect(page.locator("#all")).to_contain_text("All 8 in the project")
        press(page, "a", "1")
        expect(page.locator("mark.current")).to_have_text("Minister")
        expect(page.locator("#all")).to_be_hidden()
        page.locator("mark", has_text="Tidewell").click()
        press(page, "a", "1")
        wait_until_saved(page)
        answered = server.rows("SELECT text, count(*) FROM rounds_answer WHERE refusal = '' GROUP BY text")
        assert answered == [("Daylight", 8), ("Ms Tidewell", 2)]


def test_a_speech_with_more_equal_phrases_than_one_request_takes_and_a_word_of_javascripts_own(home, new_page):
    with Server(home, "--no-demo") as server:
        path = write_debate(home)
        long = "We in Daylight do. " * 2_001 + "The constructor agrees."
        path.write_text(path.read_text("utf-8").replace("We in Daylight do.", long), "utf-8")
        server.command("load", path, REGISTER)
        created = server.command("project", "create", "Long", "--whole-debates", "--words=100000", "--system=parties")
        server.command("run", "Long")
        page = new_page()
        create_account(page, server.url + re.search(r"/join/\S+", created)[0], "Ada")
        page.goto(f"{server.url}/projects/1/scenes/1/")
        expect(page.locator("#all")).to_contain_text("All 2004 in this debate")
        press(page, "a", "1")
        page.evaluate(SELECT, "constructor")
        press(page, "e")
        expect(page.locator("mark.current")).to_have_text("constructor")
        press(page, "n")
        wait_until_saved(page)
        answered = server.rows("SELECT text, count(*) FROM rounds_answer WHERE refusal = '' GROUP BY text")
        assert answered == [("Daylight", 2_004), ("constructor", 1)]


def test_ones_own_earlier_choice_comes_first(page):
    press(page, "/")
    page.keyboard.type("tidewell")
    press(page, "Enter")
    expect_count(page, "1 of 6")
    press(page, "ArrowRight")
    expect(page.locator("#options .name")).to_have_text(["Nora Tidewell", "Daylight"])


def test_a_reload_right_after_a_key_loses_nothing(page):
    for answered in (1, 2, 3):
        press(page, "1")
        page.reload()
        expect_count(page, f"{answered} of 6")
    wait_until_saved(page)
    assert len(page.stored()) == 3


def test_answers_outlive_a_dead_server_a_closed_window_and_a_new_login(server, page, screenshot):
    url = page.url
    server.kill()
    press(page, "1", "1")
    expect(page.locator("#saving")).to_have_text("2 not saved")
    expect(page.locator("mark.unsaved")).to_have_count(2)
    screenshot(page, "unsaved")
    again = page.context.new_page()
    page.close()
    again.context.clear_cookies()
    server.start()
    again.goto(url)
    log_in(again, page.name)
    expect_count(again, "2 of 6")
    wait_until_saved(again)
    assert len(page.stored()) == 2


def test_a_double_click_on_an_invitation_joins_once(invitations, new_page):
    page, posted = new_page(), []
    page.on("request", lambda request: request.method == "POST" and posted.append(request.url))
    page.goto(invitations[0])
    page.get_by_label("Your name").fill("Hasty")
    page.get_by_label("Password").fill("ayes-to-the-right")
    page.locator("main button").evaluate("(button) => { button.click(); setTimeout(() => button.click(), 50); }")
    expect(page.get_by_role("link", name="Start annotating")).to_be_visible()
    assert posted == [invitations[0]]


def test_closing_a_window_with_unsent_answers_asks_first(page):
    asked = []
    page.on("dialog", lambda dialog: asked.append(dialog.type))
    press(page, "1")
    wait_until_saved(page)
    page.reload()
    wait_for_phrases(page)
    assert not asked
    page.context.set_offline(True)
    press(page, "1")
    expect(page.locator("#saving")).to_have_text("1 not saved")
    with page.expect_event("close"):
        page.close(run_before_unload=True)
    assert asked == ["beforeunload"]


def test_an_expired_login_says_so_and_keeps_the_answer(page):
    page.context.clear_cookies()
    press(page, "1")
    page.get_by_role("link", name="Log in").click()
    log_in(page, page.name)
    wait_until_saved(page)
    assert page.stored() == [("Daylight", "link")]


def test_an_answer_whose_reply_was_lost_is_stored_once(page):
    page.route("**/answers/", lambda route: (route.fetch(), route.abort()))
    press(page, "1")
    expect(page.locator("#saving")).to_have_text("1 not saved")
    assert page.stored() == [("Daylight", "link")]
    page.unroute_all(behavior="wait")
    wait_until_saved(page)
    assert page.stored() == [("Daylight", "link")]


def test_two_windows_both_save_and_the_stale_one_is_told(page, screenshot):
    stale = second_window(page)
    stale.route("**/?state", lambda route: route.abort())
    press(page, "1")
    wait_until_saved(page)
    press(stale, "n", "x")
    expect(stale.locator("#notices")).to_contain_text("“Daylight” was changed in another window")
    screenshot(stale, "conflict")
    expect(stale.locator("#saving")).to_have_text("1 not counted")
    assert [verdict for _, verdict in page.stored()] == ["link", "not-a-mention"]
    stale.unroute("**/?state")
    stale.reload()
    expect(stale.locator("#saving")).to_have_text("1 not counted")
    click(stale.get_by_role("button", name="Use mine"))
    wait_until_saved(stale)
    assert page.stored()[-1] == ("Daylight", "nil")


def test_a_window_learns_what_another_window_sent(page):
    other = second_window(page)
    press(other, "n")
    expect_count(page, "1 of 6")


def test_a_note_outlives_skipping_its_phrase_and_a_reload(page):
    press(page, "f")
    page.keyboard.type("Later")
    wait_until_saved(page)
    page.reload()
    expect(page.locator("#note")).to_have_value("Later")
    press(page, "f", "End", "x", "Escape", *["ArrowRight"] * 2, "a", "1", "u", *["ArrowLeft"] * 2)
    expect(page.locator("#note")).to_have_value("Laterx")
    wait_until_saved(page)
    first = [row[1:] for row in page.stored("start, verdict, is_flagged, note") if row[0] == page.stored("start")[0][0]]
    assert first[-3:] == [("", True, "Laterx"), ("link", True, "Laterx"), ("", True, "Laterx")]
    page.get_by_label("Note for the consensus round").fill("Later, perhaps")
    page.reload()
    wait_until_saved(page)
    assert page.stored("note")[-1] == ("Later, perhaps",)


@pytest.mark.parametrize("key", "f/")
def test_typing_for_a_field_that_did_not_open_runs_no_commands(page, key):
    press(page, *"111111")
    page.evaluate(AT_ONCE, [key, *"un x", "Backspace", "Enter"])
    expect(page.locator("#announcement")).to_contain_text("your typing is ignored")
    wait_until_saved(page)
    assert [verdict for _, verdict in page.stored()] == ["link"] * 6
    press(page, "u")
    expect_count(page, "5 of 6")


def test_typing_runs_no_commands_when_its_field_goes(page):
    press(page, "/")
    page.evaluate(
        f"""() => {{
          const [inField, after] = ["a", "n"].map((key) => {KEY_DOWN});
          document.activeElement.dispatchEvent(inField);
          document.activeElement.blur();
          document.body.dispatchEvent(after);
        }}"""
    )
    press(page, "Escape", "x")
    wait_until_saved(page)
    assert page.stored() == [("Daylight", "not-a-mention")]


def test_moved_edges_are_not_submitted_away(page):
    press(page, *"111111")
    page.locator("mark").first.click()
    expect(page.locator("#leave")).to_be_visible()
    press(page, "Shift+ArrowUp")
    expect(page.locator("#leave")).to_be_hidden()
    press(page, "Enter")
    wait_until_saved(page)
    assert page.stored("span")[-1] != (None,)


def test_what_arrives_while_a_note_is_typed_is_shown_afterwards(page):
    other = second_window(page)
    press(page, "f")
    wait_until_saved(page)
    page.evaluate("() => { window.typing = setInterval(() => note.dispatchEvent(new Event('input')), 20); }")
    other.locator("mark", has_text="Harbour Party").click()
    press(other, "n")
    wait_until_saved(other)
    with page.expect_request_finished(lambda request: request.url.endswith("?state")):
        page.evaluate("dispatchEvent(new Event('focus'))")
    page.evaluate("clearInterval(typing)")
    expect_count(page, "1 of 6")


def test_a_ticked_gap_does_not_become_an_entity(page):
    page.locator("mark", has_text="Harbour Party").click()
    press(page, "s", "m", "1", "/")
    page.keyboard.type("tidewell")
    press(page, "Enter")
    expect_count(page, "1 of 6")


def test_submitting_asks_for_one_more_look_and_back_works(page):
    press(page, *"111111")
    expect(page.get_by_text("did the systems miss")).to_be_visible()
    go_on(page)
    expect_count(page, "0 of 2")
    page.go_back()
    expect_count(page, "6 of 6")


def test_a_split_and_an_added_mention_are_settled_in_consensus(join, screenshot):
    ada, ben = join(), join()
    ada.locator("mark", has_text="Harbour Party").click()
    press(ada, "s", "1", "n", "x", "e")
    ada.keyboard.type("Rotterdam")
    press(ada, "Enter", "n")
    for person in (ada, ben):
        work_through(person, lambda phrase, options: "1")
    wait_for_phrases(ben)
    expect_count(ben, "0 of 2 settled")
    expect(ben.locator("#options .side .name")).to_have_text(["Not in a knowledge base", "Not marked"])
    press(ben, "f")
    ben.keyboard.type("I missed it")
    press(ben, "Enter", "1")
    expect(ben.locator("#options .side .name")).to_have_text(["Split: Harbour | Party", "Harbour Party"])
    press(ben, "1")
    wait_until_saved(ben)

    ada.goto(ben.url)
    expect(ada.locator("#history")).to_contain_text("I missed it")
    screenshot(ada, "proposal")
    press(ada, "Enter", "Enter")
    expect(ada.locator("mark.current")).to_have_text("Harbour")
    press(ada, "1", "1")
    expect(ben.locator("mark.current")).to_have_text("Harbour")  # without a reload
    expect(ben.locator("#confirm")).to_be_visible()
    press(ben, "Enter")
    expect(ben.locator("#confirm")).to_be_visible()
    press(ben, "Enter")
    expect_count(ada, "4 of 4 settled")

    ada.locator("mark", has_text="Tidewell").click()
    press(ada, "r")
    expect_count(ben, "4 of 5 settled")
    ada.locator("mark", has_text="Harbour").click()
    click(ada.get_by_role("button", name="Go to the split"))
    press(ada, "r")
    expect(ada.locator("#verdict")).to_contain_text("reopened")


def test_edges_move_selections_snap_and_consensus_chooses_between_spans(server, join, screenshot):
    ada, ben = join(), join()
    press(ada, "Shift+ArrowUp", "Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowLeft")
    expect(ada.locator("mark.current")).to_have_text("So Daylight asks")
    expect(ada.locator("#saving")).to_have_text("Edges not saved")
    screenshot(ada, "moved-edges")
    press(ada, "1")
    for person, key in ((ada, "e"), (ben, "Shift+E")):
        person.evaluate(SELECT, "otterdam")
        press(person, key, "n")
        person.locator("mark", has_text="Harbour Party").click()
        press(person, "x")
        person.evaluate(SELECT_ACROSS, ["Does", " agree"])
        press(person, "e", "n")
        work_through(person, lambda phrase, options: "1")
    expect_count(ben, "0 of 2 settled")
    expect(ben.locator("#options .by")).to_contain_text(["marked “So Daylight asks”", "marked “Daylight”"])
    screenshot(ben, "spans")
    press(ben, "1")
    expect(ben.locator("#options .by")).to_contain_text(["marked “Rotterdam”", "marked “otterdam”"])
    press(ben, "1")
    wait_until_saved(ben)
    ada.goto(ben.url)
    expect(ada.locator("#confirm")).to_contain_text("for “So Daylight asks”")
    screenshot(ada, "span-proposed")
    press(ada, "Enter", "Enter")
    expect_count(ada, "2 of 2 settled")
    expect(ada.locator("mark:is(.linked, .nil)")).to_contain_text(
        ["So Daylight asks", "Rotterdam", "Does the Harbour Party agree"]
    )


def test_widening_over_a_phrase_rejects_it_and_undo_brings_it_back(page):
    press(page, "ArrowRight", "ArrowRight", "1", *["Shift+ArrowUp"] * 6)
    expect(page.locator("#moved")).to_contain_text("“Daylight” will then be no mention")
    press(page, "n")
    wait_until_saved(page)
    assert [verdict for _, verdict in page.stored()] == ["link", "not-a-mention", "nil"]
    press(page, "u")
    expect(page.locator("mark.linked")).to_have_text("Daylight")
    wait_until_saved(page)


def test_a_double_click_two_keys_at_once_and_an_enter_ahead_of_the_search_answer_nothing_unread(page):
    click(page.locator("#options .choose").first, click_count=2)
    expect_count(page, "1 of 6")
    page.evaluate(AT_ONCE, ["n", "x"])
    page.keyboard.up("n")
    expect_count(page, "2 of 6")
    held = []
    page.route("**/search/*", lambda route: held.append(route))
    press(page, "/")
    with page.expect_request("**/search/*"):
        page.keyboard.insert_text("tidew")
    page.keyboard.press("Enter")
    expect(page.locator("#searching")).to_have_text("Searching…")
    held.pop().continue_()
    expect(page.locator("#announcement")).to_contain_text("Enter chooses")
    expect_count(page, "2 of 6")
    press(page, "Enter")
    expect_count(page, "3 of 6")


def test_a_correction_after_an_offline_submit_counts(join):
    ada, ben = join(), join()
    work_through(ben, lambda phrase, options: "1")
    last = ada.url.replace("/scenes/1/", "/scenes/2/")
    press(ada, *"111111")
    go_on(ada)
    assert ada.url == last
    press(ada, "1", "1")
    wait_until_saved(ada)
    ada.context.set_offline(True)
    press(ada, "Enter")
    expect(ada.locator("#saving")).to_have_text("Submission not saved")
    press(ada, "ArrowLeft", "n")
    expect(ada.locator("#withdrawn")).to_be_visible()
    ada.context.set_offline(False)
    wait_until_saved(ada)
    assert ada.stored()[-1] == ("Daylight", "nil")
    ada.locator("mark").first.click()
    with ada.expect_navigation():
        click(ada.get_by_role("button", name="Submit the scene"))
    expect_count(ada, "0 of 1 settled")


def test_in_consensus_several_sides_can_be_ticked_and_a_new_proposal_takes_no_old_enter(join):
    ada, ben = join(), join()
    press(ada, "/")
    ada.keyboard.type("tidewell")
    press(ada, "Enter", "n", "n")
    for person in (ada, ben):
        work_through(person, lambda phrase, options: str(options.index(phrase) + 1) if phrase in options else "1")
    wait_for_phrases(ben)
    ben.locator("#options .choose").first.focus()
    with ben.expect_response("**/?state"):
        ben.evaluate("dispatchEvent(new Event('focus'))")
    expect(ben.locator("#options .choose").first).to_be_focused()
    ben.evaluate("document.activeElement.blur()")
    press(ben, "m", "1", "2", "Enter", "1", "1")
    wait_until_saved(ben)
    proposals = [uris for step, uris in ben.stored("step, entities") if step == "proposal"]
    assert [len(json.loads(uris)) for uris in proposals] == [2, 0, 0]

    ben.evaluate(ENTER_AS_A_PROPOSAL_ARRIVES, "Enter")
    ada.goto(ben.url)
    press(ada, "x")
    wait_until_saved(ada)
    ben.evaluate("dispatchEvent(new Event('focus'))")
    expect(ben.locator("#announcement")).to_contain_text("Read it first")
    expect(ben.locator("#confirm")).to_be_visible()
    assert ben.stored("step").count(("proposal",)) == 3


def test_a_double_enter_or_click_confirms_one_proposal(join):
    ada, ben = join(), join()
    work_through(ada, lambda phrase, options: "n")
    work_through(ben, lambda phrase, options: "x")
    work_through(ben, lambda phrase, options: "1")
    ada.get_by_role("link", name="Projects").click()
    ada.get_by_role("link", name="Settle disagreements").click()
    wait_for_phrases(ada)
    wait_until_read(ada)
    ada.evaluate(AT_ONCE, ["Enter", "Enter"])
    expect_count(ada, "1 of 6 settled")
    click(ada.locator("#confirm"), click_count=2)
    expect_count(ada, "2 of 6 settled")
    press(ada, *["Enter"] * 4)
    expect_count(ada, "6 of 6 settled")
    expect(ada.locator("#notices")).to_be_empty()
    assert ada.stored("step").count(("proposal",)) == 6


@pytest.mark.parametrize(
    "screen",
    [
        {"viewport": {"width": 640, "height": 380}, "device_scale_factor": 2},
        {"viewport": {"width": 768, "height": 1024}, "has_touch": True, "is_mobile": True},
    ],
    ids=["zoomed-200", "tablet"],
)
def test_a_small_screen_shows_the_phrase_and_its_candidates_together(join, screen, screenshot, request):
    page = join(**screen)
    for _ in range(6):
        expect(page.locator("mark.current")).to_be_in_viewport()
        expect(page.locator("#options .choose").first).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        screenshot(page, request.node.callspec.id)
        first = page.locator("#options .choose").first
        expect(page.locator("h1 > span").last).to_be_in_viewport(ratio=1)
        wait_until_read(page)
        first.tap() if screen.get("has_touch") else first.click()
        page.wait_for_timeout(600 * screen.get("has_touch", 0))  # or the browser would count a double tap
    expect_count(page, "6 of 6")
