import re
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

from tests.course import Course
from tests.servers import Site, empty_database

from .checks import PHONE, assert_usable

AUDIT = "en/scenarios/night-audit.md"


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    """A server on a course of its own, and its instructor's password."""
    folder = tmp_path_factory.mktemp("school")
    course = Course(folder / "content")
    with empty_database() as database:
        site = Site(folder, STUDYAPP_CONTENT_DIR=course.root, **database)
        password = re.search(r"once: (\S+)", site.run("instructor", "grace").stdout)[1]
        yield site.start(), course, password
        site.kill()


@pytest.fixture
def sign_in(school, open_page):
    def sign_in(then, **options):
        page = open_page(school[0], **options)
        page.goto(then)
        page.fill("[name=username]", "grace")
        page.fill("[name=password]", school[2])
        page.click("button.primary")
        page.wait_for_url(f"**{then}")
        return page

    return sign_in


def test_an_instructor_writes_plays_and_saves_a_scenario(school, sign_in):
    page = sign_in("/en/teach/content/new/")
    page.get_by_label("File name").fill("Busy morning")
    page.get_by_role("button", name="Open in the editor").click()
    source = page.get_by_label("Markdown")
    starter = source.input_value()

    source.fill(starter.replace("class: transient", "class: transiant"))
    expect(page.locator("#problems")).to_contain_text("Did you mean “transient”?")
    page.get_by_role("link", name="Line 3").click()
    page.keyboard.type("class: transient")
    for name, value in {
        "layer": "integration",
        "class": "transient",
        "recovery": "backoff",
    }.items():
        page.check(f"#preview [name={name}][value={value}]")
        page.click("#preview button.primary")
    expect(page.locator("[data-verdict=right]")).to_be_visible()
    source.fill(edited := starter.replace("Say what the cue shows", "The API is busy"))
    expect(page.locator("[data-verdict=right]")).to_contain_text("The API is busy")
    expect(source).to_be_focused()
    assert_usable(page)
    page.get_by_role("button", name="Play from the start").click()
    expect(page.locator("#preview [type=radio][name=layer]").first).to_be_visible()

    warnings = []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.dismiss()))
    page.get_by_role("link", name="Translations").click(no_wait_after=True)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".notice.success")).to_have_text("Saved.")
    assert warnings == ["beforeunload"]
    assert (school[1].root / "en/scenarios/busy-morning.md").read_bytes() == edited.encode()


def test_the_pages_are_usable_on_a_phone_in_french(sign_in):
    home = "/fr/teach/content/"
    page = sign_in(home, viewport=PHONE, color_scheme="dark")
    pages = ["?q=audit", "translations/", f"history/{AUDIT}", f"retire/{AUDIT}"]
    pages += ["edit/fr/scenarios/night-audit.md", "edit/en/tables/layers.md", "../../simulator/"]
    for address in pages:
        assert page.goto(home + address).ok
        assert_usable(page)


def test_of_simultaneous_saves_on_two_servers_one_wins(school, sign_in):
    site, course, _password = school
    address = f"/en/teach/content/edit/{AUDIT}"
    page = sign_in(address)
    fields = page.evaluate("Object.fromEntries(new FormData(document.forms.editor))")
    cookie = "; ".join(f"{c['name']}={c['value']}" for c in page.context.cookies())
    second = Site(site.folder, **site.variables)

    def save(number):
        text = fields["text"].replace("five hours", f"{number} hours")
        body = urlencode(fields | {"text": text, "do": "save"}).encode()
        try:
            response = urlopen(
                Request((site, second)[number % 2].url + address, body, {"Cookie": cookie})
            )
        except HTTPError as refusal:
            response = refusal
        with response:
            return response.status

    try:
        second.start()
        with ThreadPoolExecutor(6) as pool:
            statuses = list(pool.map(save, range(6)))
    finally:
        second.kill()
    assert sorted(statuses) == [200, 409, 409, 409, 409, 409]
    assert f"{statuses.index(200)} hours" in course.read(AUDIT)
