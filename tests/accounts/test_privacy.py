from datetime import timedelta

import pytest
from django.core.cache import cache
from django.core.management import call_command
from django.utils import timezone

from studyapp.server.models import Receipt
from tests.pages import soup

pytestmark = pytest.mark.usefixtures("db", "course")


@pytest.fixture
def _fresh_header_and_footer():
    cache.clear()
    yield
    cache.clear()


@pytest.mark.usefixtures("_fresh_header_and_footer")
def test_the_name_and_the_contact_are_shown_as_text(client, settings):
    settings.SITE_NAME, settings.CONTACT = "R&D <Academy>", "<b>Write to help@example.org"
    for address in ("/en/nowhere/", "/fr/privacy/"):
        page = soup(client.get(address))
        assert page.select_one("title").text.endswith("· R&D <Academy>")
        assert page.select_one(".brand").text == "R&D <Academy>"
    assert page.select_one("footer a[href='/fr/privacy/#contact']")
    assert page.select_one("#contact + p").text == "<b>Write to help@example.org"
    assert page.select_one("#contact + p a")["href"] == "mailto:help@example.org"


@pytest.mark.parametrize(
    ("name", "value", "words", "by_default"),
    [
        ("MEMBERS_ONLY", True, "after 180 days", True),
        ("EMAIL_HOST", "mail.example.org", "mail service", False),
        ("LTI", True, "gradebook", False),
    ],
)
def test_the_page_follows_the_settings(client, settings, name, value, words, by_default):
    assert (words in client.get("/en/privacy/").text) == by_default
    setattr(settings, name, value)
    assert (words in client.get("/en/privacy/").text) != by_default


def test_the_clean_up_deletes_expired_receipts():
    for key, minutes in {"old": -1, "new": 1}.items():
        Receipt.objects.create(key=key, expires_at=timezone.now() + timedelta(minutes=minutes))
    call_command("cleanup")
    assert Receipt.objects.get().key == "new"
