import os
from pathlib import Path

import pytest

from tests.browser.harness import HEADLESS_SHELL, chromium
from tests.environment import require


@pytest.fixture(scope="module")
def browser():
    require(HEADLESS_SHELL, "Chromium on the PATH, or named by TELLERS_CHROMIUM")
    with chromium(HEADLESS_SHELL) as browser:
        yield browser


@pytest.fixture
def new_page(browser):
    """Each page is another person's browser. A script error or a breach of the content policy fails the test."""
    contexts, errors = [], []

    def open_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 760}, **options})
        context.on("weberror", lambda error: errors.append(error.error.stack))
        context.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        context.on("dialog", lambda dialog: dialog.accept())
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def screenshot():
    """With TELLERS_SCREENSHOTS naming a folder, keeps a light and a dark picture of the page there."""

    def take(page, name):
        if folder := os.environ.get("TELLERS_SCREENSHOTS"):
            for scheme in ("dark", "light"):
                page.emulate_media(color_scheme=scheme)
                page.screenshot(path=Path(folder) / f"{name}-{scheme}.png", full_page=True)

    return take
