"""A real Chromium, or Firefox, against a real server.

Use `school` where a test needs an account, rows or content of its own, and `server` where it needs
the shipped course. Each starts once; a `site` costs a start-up for every test.
"""

import os
import shutil
import threading
import time
from contextlib import closing

import pytest
from django.conf import settings
from django.core.signals import request_finished, request_started
from django.test import Client
from playwright.sync_api import sync_playwright

from studyapp.accounts.models import Learner
from tests.servers import Site, empty_database

from .checks import DESKTOP, PASSWORD
from .firefox import Firefox

# The headless shell comes first: without the browser's own windows, a page costs a quarter.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
QUIET_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-gpu",
]


def installed(browser, commands):
    path = next(filter(None, map(shutil.which, commands)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"There is no {browser} on PATH.")
    return path


@pytest.fixture
def firefox(tmp_path_factory):
    """With a new profile. It takes seconds to start, so keep it for the main flows."""
    path = installed("Firefox", ("firefox-esr", "firefox"))
    with closing(Firefox(path, tmp_path_factory.mktemp("firefox"))) as firefox:
        yield firefox


@pytest.fixture(scope="session")
def browser():
    path = installed("Chromium", BROWSERS)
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
def school(live_server, course, profiles):
    """Serves `course` from the test's own process and database, so the test may use the ORM."""
    serving = set()

    def note(signal, **kwargs):
        (serving.add if signal is request_started else serving.discard)(threading.get_ident())

    request_started.connect(note)
    request_finished.connect(note)
    yield live_server
    # A page may be fetching ahead, and the database is about to be emptied.
    for profile in profiles:
        profile.close()
    for _ in range(1000):
        time.sleep(0.01)
        if not serving:
            break


@pytest.fixture
def instructor(school):
    return Learner.objects.create_user("grace", password=PASSWORD, is_instructor=True)


@pytest.fixture
def open_as(school, open_page):
    """Opens an address of `school`, already signed in to an account."""

    def open_as(account, address, viewport=DESKTOP, **options):
        client, name = Client(), settings.SESSION_COOKIE_NAME
        client.force_login(account)
        page = open_page(school, viewport, **options)
        cookie = {"name": name, "value": client.cookies[name].value, "url": school.url}
        page.context.add_cookies([cookie])
        page.goto(address)
        return page

    return open_as


@pytest.fixture
def profiles():
    """The browser contexts that the test has opened."""
    opened = []
    yield opened
    for profile in opened:
        profile.close()


@pytest.fixture
def open_page(browser, profiles):
    """Opens a page in a new browser profile. A console error fails the test."""
    errors = []

    def open_page(site, viewport=DESKTOP, expected_errors=(), **options):
        def log(message):
            if message.type == "error" and not any(e in message.text for e in expected_errors):
                errors.append(message.text)

        profiles.append(browser.new_context(base_url=site.url, viewport=viewport, **options))
        page = profiles[-1].new_page()
        page.on("console", log)
        page.on("pageerror", lambda error: errors.append(str(error)))
        return page

    yield open_page
    assert errors == []
