"""A real Chromium against a real server."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.servers import Site, empty_database

from .checks import DESKTOP

QUIET_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="session")
def browser():
    path = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no Chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET_FLAGS)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Serves the shipped course to all the browser tests that don't change it."""
    with empty_database() as database:
        site = Site(tmp_path_factory.mktemp("server"), **database)
        yield site.start()
        site.kill()


@pytest.fixture
def open_page(browser):
    """Opens a page in a new browser profile. A console error fails the test."""
    contexts, errors = [], []

    def open_page(site, viewport=DESKTOP, expected_errors=(), **options):
        def log(message):
            if message.type == "error" and not any(e in message.text for e in expected_errors):
                errors.append(message.text)

        contexts.append(browser.new_context(base_url=site.url, viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.on("console", log)
        page.on("pageerror", lambda error: errors.append(str(error)))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
