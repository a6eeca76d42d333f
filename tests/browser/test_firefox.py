"""Two people go through both rounds in Firefox. Playwright drives only its own build of it, so this uses Selenium."""

import os
import re
import shutil
from contextlib import ExitStack

import pytest
from selenium.webdriver import ActionChains, Firefox, FirefoxOptions, FirefoxService, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.expected_conditions import url_changes
from selenium.webdriver.support.wait import WebDriverWait

from benchmark import read_links
from tests.browser.harness import PASSWORD, Server
from tests.environment import require
from tests.ferry_debate import REGISTER, write_debate
from tests.ports import reserved_port

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
GECKODRIVER = shutil.which("geckodriver") or shutil.which("/opt/tellers-geckodriver/bin/geckodriver")
# Without DNS and proxies, Firefox reaches only the test's server. The driver turns updates and telemetry off as well.
OFFLINE = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
}
EDGES_OF_WORD = """
const [word] = arguments, range = new Range();
const node = [...document.querySelector(".in-scene .spoken").childNodes].find((each) => each.data?.includes(word));
range.setStart(node, node.data.indexOf(word));
range.setEnd(node, node.data.indexOf(word) + word.length);
const { left, right, top, height } = range.getBoundingClientRect();
return [left + 1, right - 1, top + height / 2].map(Math.round);
"""


class Annotator:
    def __init__(self, firefox, invitation, name):
        self.firefox = firefox
        firefox.get(invitation)
        firefox.find_element(By.CSS_SELECTOR, "input[name=username]").send_keys(name)
        firefox.find_element(By.CSS_SELECTOR, "input[type=password]").send_keys(PASSWORD, Keys.ENTER)
        self.wait(lambda _: firefox.find_element(By.LINK_TEXT, "Start annotating")).click()

    def wait(self, condition, what=""):
        return WebDriverWait(self.firefox, 60, poll_frequency=0.05).until(condition, what)

    def texts(self, selector):
        script = "return Array.from(document.querySelectorAll(arguments[0]), (each) => each.textContent)"
        return self.firefox.execute_script(script, selector)

    def expect(self, selector, *texts):
        self.wait(lambda _: self.texts(selector) == list(texts), f"{selector} does not say {texts}")

    def press(self, *keys):
        for key in keys:
            self.wait(lambda _: self.texts("#panel:not([data-changing], :has([aria-busy=true]))"))
            ActionChains(self.firefox).send_keys(key).perform()

    def drag_over(self, word):
        left, right, y = self.firefox.execute_script(EDGES_OF_WORD, word)
        actions = ActionChains(self.firefox)
        mouse = actions.w3c_actions.pointer_action
        mouse.move_to_location(left, y).pointer_down().move_to_location(right, y).pointer_up()
        actions.perform()

    def go_on(self):
        self.wait(lambda _: self.texts("#finish:not([hidden])"))
        here = self.firefox.current_url
        self.press(Keys.ENTER)
        self.wait(url_changes(here))


@pytest.fixture
def new_firefox(monkeypatch):
    require(FIREFOX and GECKODRIVER, "Firefox and geckodriver on the PATH")
    options = FirefoxOptions()
    options.binary_location = FIREFOX
    options.add_argument("--headless")
    for name, value in OFFLINE.items():
        options.set_preference(name, value)
    environment = {**os.environ, "MOZ_CRASHREPORTER_DISABLE": "1"}
    monkeypatch.setattr("selenium.webdriver.common.utils.free_port", reserved_port)
    with ExitStack() as stack:
        # Given the driver's path, Selenium downloads nothing.
        yield lambda: stack.enter_context(Firefox(options, FirefoxService(GECKODRIVER, env=environment)))


def test_two_people_answer_and_agree(new_firefox, home):
    with Server(home, "--no-demo") as server:
        server.command("load", write_debate(home), REGISTER)
        created = server.command("project", "create", "Ferry", "--shortest=0", "--system=members", "--system=parties")
        server.command("run", "Ferry")
        invitations = re.findall(r"http\S+/join/\S+", created)

        ada = Annotator(new_firefox(), invitations[0], "Ada")
        ada.expect("#count", "0 of 6")
        ada.press("n", "x", "u")
        ada.expect("#count", "1 of 6")
        ada.press(*"11111")
        ada.expect("#count", "6 of 6")
        ada.drag_over("Rotterdam")  # it comes after an emoji and a letter outside the basic plane
        ada.press("e")
        ada.expect("mark.current", "Rotterdam")
        ada.press("n")
        ada.expect("#count", "7 of 7")
        ada.firefox.refresh()  # without waiting for the save
        ada.expect("#count", "7 of 7")
        ada.expect("mark.nil", "Daylight", "Rotterdam")
        ada.go_on()
        ada.expect("#count", "0 of 2")
        ada.press(*"11")
        ada.go_on()

        ben = Annotator(new_firefox(), invitations[1], "Ben")
        for phrases in (6, 2):
            ben.expect("#count", f"0 of {phrases}")
            ben.press(*"1" * phrases)
            ben.go_on()

        ben.expect("#count", "0 of 2 settled")
        ben.press("1")
        ben.expect("#options .side .name", "Not in a knowledge base", "Not marked")
        ben.press("1")
        ben.expect("#saving", "Saved")
        ada.firefox.get(ben.firefox.current_url)
        for settled in (0, 1):
            ada.expect("#count", f"{settled} of 2 settled")
            ada.wait(lambda _: ada.texts("#confirm:not([hidden])"))
            ada.press(Keys.ENTER)
        ben.expect("#count", "2 of 2 settled")  # without a reload

        server.command("release", "Ferry")
        server.command("export", "Ferry", "--out", "study")
    speeches = read_links(home / "study/gold.jsonl")
    mentions = [speech.text[link.start : link.end] for speech in speeches for link in speech.links]
    assert len(mentions) == 9
    assert mentions.count("Rotterdam") == 1
    assert "Traceback" not in server.log.read_text()
