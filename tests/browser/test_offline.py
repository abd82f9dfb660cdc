"""Studying with the server really stopped."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.offline.devices import AUDIT, add_lessons
from tests.visitors import KEY

from .checks import (
    PHONE,
    answer_anyhow,
    answer_steps,
    assert_usable,
    press_enter_again,
    sign_in,
    sign_up,
)
from .conftest import BROWSERS, QUIET_FLAGS, installed

NO_SERVER = ("net::ERR_", "htmx:sendError", "htmx:afterRequest")
WRONG = KEY | {"class": "transient", "recovery": "backoff"}
CACHES = "() => caches.keys().then(names => names.map(name => name.split('-')[0]).sort())"


@pytest.fixture
def site(site, course):
    add_lessons(course)
    site.variables["STUDYAPP_CONTENT_DIR"] = course.root
    return site


@pytest.fixture
def phone(open_page, site):
    return lambda *also_expected: open_page(site, PHONE, NO_SERVER + also_expected)


def start_the_audits(page):
    """The download then holds this round, whatever else the planner draws."""
    page.goto("/en/study/")
    page.select_option("#self-quiz [name=kind]", "scenario")
    with page.expect_navigation():
        page.click("#self-quiz button")


def download(page, language="en"):
    page.goto(f"/{language}/offline/")
    page.click("[data-download]")
    expect(page.locator("[data-ready]")).to_be_visible()
    page.wait_for_function("() => navigator.serviceWorker.controller")


def waiting(page, state="unsent"):
    return page.locator(f"#device [data-waiting={state}]:visible b")


def answer_check(page, language="en"):
    """One right status and one wrong."""
    page.goto(f"/{language}/guide/first/")
    for status in ("401", "529"):
        page.get_by_label(status).check()
    page.click("form.step button.primary")
    expect(page.locator("[data-verdict=wrong]")).to_be_visible()


def answer_in_round(page, choices):
    page.goto("/en/study/")
    page.click("[data-next-round]")
    answer_steps(page, choices)


def stored(page):
    answers = page.request.get("/en/accounts/export/").json()["answers"]
    return sorted(answer["verdict"] for answer in answers)


def come_back_online(page):
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(waiting(page)).to_have_count(0)


def test_a_round_plays_to_its_end_and_is_sent_when_the_server_returns(phone, site):
    site.start()
    page = phone()
    page.goto("/fr/offline/")
    expect(page.locator("[data-estimate]")).to_contain_text("Mo")
    assert_usable(page)
    download(page, "fr")
    site.kill()

    for path in ("reference/statuses/", "cheat-sheet/", "guide/", "guide/second/"):
        page.goto(f"/fr/{path}")
        expect(page.locator("html[data-downloaded] h1")).to_be_visible()
        expect(page.locator(".no-signal")).to_have_count(0)
    for path in ("exams/", "drills/night-audit/"):
        page.goto(f"/fr/{path}")
        expect(page.locator(".no-signal")).to_be_visible()
    assert_usable(page)
    answer_check(page, "fr")
    expect(page.locator(".misconception")).to_have_count(1)

    page.goto("/")
    page.click("[data-next-round]")
    shown = ["wrong"]
    page.wait_for_selector("form.step")
    while page.locator("form.step").count():
        shown.append(answer_anyhow(page))
        press_enter_again(page)
    expect(page.locator("#answers li")).to_have_count(len(shown) - 1)
    expect(waiting(page)).to_have_text(str(len(shown)))
    assert_usable(page)

    site.start()
    come_back_online(page)
    assert stored(page) == sorted(shown)


def test_answers_outlast_the_browser_an_edit_a_release_and_a_lost_reply(
    browser, site, course, tmp_path
):
    @contextmanager
    def opened():
        with browser.browser_type.launch_persistent_context(
            tmp_path / "profile",
            executable_path=installed("Chromium", BROWSERS),
            args=QUIET_FLAGS,
            base_url=site.url,
        ) as context:
            yield context.new_page()

    site.start()
    with opened() as page:
        start_the_audits(page)
        download(page)
        site.kill()
        answer_in_round(page, KEY)
        answer_in_round(page, WRONG)
        answer_check(page)
    with opened() as page:
        page.goto("/en/guide/first/")
        expect(page.locator("[data-verdict=wrong]")).to_be_visible()
        expect(waiting(page)).to_have_text("3")

    course.remove(*course.root.glob("*/scenarios/*-audit.md"))
    course.edit("en/guide/second.md", "They refill.", "They refill slowly.")
    site.variables["STUDYAPP_SITE_NAME"] = "The next release"
    site.start()
    with opened() as page:
        lost = []

        def lose_the_reply(route):
            lost.append(route.fetch())
            route.abort()

        page.route("**/answers/", lose_the_reply, times=1)
        with page.expect_event("requestfailed", lambda request: "/answers/" in request.url):
            page.goto("/en/guide/second/")
        expect(page.locator("main")).to_contain_text("They refill slowly.")
        expect(waiting(page)).to_have_text("3")
        assert lost[0].json() == {"outcomes": ["recorded"] * 3}
        with page.expect_response("**/answers/") as again:
            page.goto("/en/offline/")
        assert again.value.json() == {"outcomes": ["already-recorded"] * 3}
        expect(waiting(page)).to_have_count(0)
        assert stored(page) == ["right", "wrong", "wrong"]

        page.evaluate("device.catchUp()")
        site.kill()
        page.goto("/en/guide/second/")
        expect(page.locator("html[data-downloaded] main")).to_contain_text("They refill slowly.")
        expect(page).to_have_title("Limits · The next release")


def test_two_devices_and_an_ended_session(phone, site):
    site.start()
    first, second = phone(), phone()
    first.goto("/en/accounts/signup/")
    sign_up(first, "ada")
    second.goto("/en/accounts/login/")
    sign_in(second, "ada")
    for page in (first, second):
        start_the_audits(page)
        download(page)
    site.kill()
    for page, choices in ((first, KEY), (second, WRONG)):
        answer_in_round(page, choices)
        answer_check(page)
    second.context.clear_cookies(name="sessionid")

    site.start()
    for page in (first, second):
        come_back_online(page)
    expect(second.locator("html:not([data-downloaded]) form.step")).to_be_visible()
    expect(waiting(second, "held")).to_have_text("2")
    assert stored(first) == ["right", "wrong"]

    second.goto("/en/accounts/signup/")
    sign_up(second, "grace")
    second.evaluate("device.catchUp()")
    expect(waiting(second, "held")).to_have_text("2")
    assert stored(second) == []

    second.goto("/en/accounts/")
    with second.expect_navigation():
        second.get_by_role("button", name="Sign out").click()
    second.goto("/en/accounts/login/")
    with second.expect_response("**/answers/"):
        sign_in(second, "ada")
    assert stored(first) == ["right", "wrong", "wrong"]


def test_signing_out_warns_of_unsent_answers_and_clears_what_was_personal(phone, site):
    site.start()
    page = phone()
    page.goto("/en/accounts/signup/")
    sign_up(page, "ada")
    download(page)
    page.context.route("**/offline/answers/", lambda route: route.abort())
    page.route("**/guide/first/", lambda r: r.abort() if r.request.post_data else r.fallback())
    answer_check(page)
    before = page.evaluate("device.downloaded('personal')")

    page.goto("/en/accounts/")
    sign_out = page.get_by_role("button", name="Sign out")
    page.route("**/healthz", lambda route: route.abort(), times=1)
    expect(waiting(page)).to_have_text("1")
    page.evaluate("device.loadScripts().then(() => {})")
    sign_out.dispatch_event("click")
    expect(page.locator("#trouble")).to_contain_text("You are still signed in")
    with page.expect_event("dialog") as warning:
        sign_out.dispatch_event("click")
    assert "could not be sent: 1" in warning.value.message
    warning.value.dismiss()
    expect(waiting(page)).to_have_text("1")

    other_tab = page.context.new_page()
    other_tab.goto("/en/guide/first/")
    expect(other_tab.locator("[data-verdict]")).to_be_visible()
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        sign_out.click()
    page.evaluate("device.catchUp()")
    assert page.evaluate("device.answers()") == []
    assert page.evaluate("device.downloaded('personal')") != before
    assert "course" in page.evaluate(CACHES)
    other_tab.evaluate("dispatchEvent(new Event('focus'))")
    expect(other_tab.locator("form.step")).to_be_visible()


def test_a_members_only_site_leaves_nothing_after_signing_out(phone, site):
    site.start()
    page = phone()
    page.goto("/en/accounts/signup/")
    sign_up(page, "ada")
    site.kill()
    site.variables["STUDYAPP_MEMBERS_ONLY"] = 1
    site.start()
    download(page)
    assert page.evaluate(CACHES) == ["course", "personal", "shell"]

    page.goto("/en/accounts/")
    with page.expect_navigation():
        page.get_by_role("button", name="Sign out").click()
    page.wait_for_function("() => !document.cookie.includes('device_clear')")
    assert page.evaluate(CACHES) == ["shell"]
    assert page.evaluate("device.use('download', store => store.count())") == 0
    site.kill()
    page.goto("/en/guide/first/")
    expect(page.locator("h1")).to_have_text("This page needs a connection")


def test_an_answer_is_kept_and_sent_even_with_no_download(phone, site, course):
    site.start()
    page = phone()
    page.goto("/en/drills/night-audit/")
    site.kill()
    for name, value in KEY.items():
        page.check(f".options [name='{name}'][value='{value}']")
        page.click("form.step button.primary")
    expect(waiting(page)).to_have_text("1")
    expect(page.locator("#trouble")).to_contain_text("Your answer is saved on this device")
    course.edit(AUDIT, "for five hours", "for six hours")
    site.start()
    come_back_online(page)
    expect(page.locator("[data-verdict=right]")).to_be_visible()
    assert stored(page) == ["right"]


def test_a_cut_download_finishes_by_itself_and_a_round_goes_on_in_the_other_language(phone, site):
    site.start()
    page = phone("status of 404")  # Until its first answer arrives, the server knows no round.
    page.route("**/rounds.json", lambda route: route.abort(), times=1)
    page.goto("/en/offline/")
    page.click("[data-download]")
    expect(page.locator("[data-stage=failed]")).to_be_visible()
    page.reload()
    expect(page.locator("[data-ready]")).to_be_visible()

    site.kill()
    page.context.route("**/en/offline/answers/", lambda route: route.abort())
    page.goto("/en/study/")
    page.click("[data-next-round]")
    answer_anyhow(page)
    press_enter_again(page)
    site.start()
    page.click("[data-language]")
    expect(page.locator("main .eyebrow")).to_contain_text("Exercice 2 sur")


def test_the_download_works_in_firefox(firefox, site):
    site.start()
    firefox.goto(f"{site.url}/en/offline/")
    firefox.click("[data-stage=offer]:not([hidden]) [data-download]")
    firefox.find("[data-ready]")
    site.kill()

    firefox.goto(f"{site.url}/en/guide/first/")
    firefox.find("script[src*='sync.js']")
    for number in (1, 2):
        firefox.click(f".options label:nth-of-type({number})")
    firefox.click("form.step button.primary")
    verdict = firefox.find("[data-verdict]").get_attribute("data-verdict")
    firefox.goto(f"{site.url}/en/study/")
    firefox.click("[data-next-round][href]")
    firefox.find("html[data-downloaded] form.step")
    assert firefox.find("#device [data-waiting=unsent]:not([hidden]) b").text == "1"

    site.start()
    firefox.evaluate("window.dispatchEvent(new Event('online'))")
    firefox.find("#device [data-waiting=unsent][hidden]")
    export = firefox.evaluate("fetch('/en/accounts/export/').then(response => response.json())")
    assert [answer["verdict"] for answer in export["answers"]] == [verdict]
