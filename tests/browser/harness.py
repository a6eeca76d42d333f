"""A real `tellers serve` and a real Chromium, for the browser tests and the benchmarks."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.environment import ROOT
from tests.installation import give_empty_database
from tests.ports import reserved_port
from tests.warm_start import run_command

PASSWORD = "ayes-to-the-right"
CHROMIUM = os.environ.get("TELLERS_CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
# The same engine without a browser's own windows, which take a second to open for every test.
HEADLESS_SHELL = os.environ.get("TELLERS_CHROMIUM") or shutil.which("chromium-headless-shell") or CHROMIUM
PROGRAM = [sys.executable, ROOT / "manage.py"]
# Hashing a password is slow on purpose, and most browser tests make an account or two.
WITH_QUICK_PASSWORDS = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from annotator.commands.main import main
PBKDF2PasswordHasher.iterations = 1
sys.exit(main())
"""

expect.set_options(timeout=20_000)


class Server:
    def __init__(self, home, *options, program=PROGRAM, environment=None):
        self.home, self.options, self.program, self.port = home, options, program, reserved_port()
        self.environment = {**os.environ, "TELLERS_HOME": str(home), "DATABASE_URL": "", **(environment or {})}
        self.log = home / "server.log"

    def __enter__(self):
        if self.program == PROGRAM:
            give_empty_database(self.home)
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        program = [sys.executable, "-c", WITH_QUICK_PASSWORDS] if self.program == PROGRAM else self.program
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*program, "serve", "--port", str(self.port), *self.options],
                cwd=self.home,
                env=self.environment,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self.link = self.process.stdout.readline().strip()
        assert self.link, self.log.read_text()
        self.url = f"http://127.0.0.1:{self.port}"

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def command(self, *args):
        if self.program == PROGRAM:
            result = run_command(args, self.environment, self.home)
        else:
            command = [*self.program, *map(str, args)]
            result = subprocess.run(command, cwd=self.home, env=self.environment, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def rows(self, query, *parameters):
        """What is really on the disk."""
        with closing(sqlite3.connect(self.home / "tellers.sqlite3", timeout=20)) as database:
            return database.execute(query, parameters).fetchall()


@contextmanager
def chromium(executable=CHROMIUM):
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        with playwright.chromium.launch(executable_path=executable, args=flags) as browser:
            yield browser


def create_account(page, link, name):
    page.goto(link)
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def log_in(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def wait_for_phrases(page, timeout=60_000):
    expect(page.locator("#count")).to_contain_text(" of ", timeout=timeout)


def wait_until_saved(page):
    expect(page.locator("#saving")).to_have_text("Saved")


def wait_until_read(page):
    """What has just arrived by itself takes no key or click, and an Enter takes no second one."""
    page.wait_for_selector("#panel:not([data-changing], :has([aria-busy=true]))")


def go_on(page):
    """Submit the scene, or leave a settled one."""
    expect(page.locator("#finish")).to_be_visible()
    wait_until_read(page)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def work_through(page, choose):
    """Answer scene after scene of one round. `choose` turns a phrase and its options into a key."""
    is_consensus = page.url.endswith("/consensus/")
    while "/scenes/" in page.url and page.url.endswith("/consensus/") == is_consensus:
        wait_for_phrases(page)
        wait_until_read(page)
        while current := page.evaluate(CURRENT):
            page.keyboard.press(choose(*current))
            wait_until_read(page)
        go_on(page)


CURRENT = """() => document.querySelector("#finish").hidden && [
  document.querySelector("mark.current").textContent,
  Array.from(document.querySelectorAll("#options .name"), (name) => name.textContent),
]"""
