import re

import pytest
from playwright.sync_api import expect

from .checks import DESKTOP, PHONE, answer_anyhow, assert_usable, press_enter_again


@pytest.mark.parametrize(("language", "viewport"), [("en", DESKTOP), ("fr", PHONE)])
def test_from_guest_to_account_through_a_round_and_an_exam(open_page, server, language, viewport):
    page = open_page(server, viewport, timezone_id="Europe/Paris")
    page.goto(f"/{language}/study/")
    assert_usable(page)
    page.click("main button.primary")
    for number in range(1, 6):
        page.wait_for_url(f"**/{number}/")
        answer_anyhow(page)
        press_enter_again(page)
    expect(page.locator("#answers .listing li")).to_have_count(5)
    assert_usable(page)

    page.goto(f"/{language}/accounts/signup/")
    assert_usable(page)
    page.fill("[name=username]", f"learner-{language}")
    for name in ("password1", "password2"):
        page.fill(f"[name={name}]", "a long passphrase")
    page.dblclick("main button.primary", delay=80)
    page.wait_for_url("**/study/")

    page.goto(f"/{language}/exams/")
    assert_usable(page)
    page.click("main button.primary")
    page.locator("[name=choice]").first.check()
    page.click("button.primary")
    page.wait_for_url("**/2/")
    for field in ("[name=choice] >> nth=1", "[name=struck] >> nth=0", "[name=flagged]"):
        with page.expect_response("**/2/"):
            page.check(field)
    expect(page.locator("#saved")).not_to_be_empty()
    page.reload()
    expect(page.locator("main input:checked")).to_have_count(3)
    expect(page.locator("[role=timer]")).to_have_text(re.compile(r"^2[0-2]:\d\d$"))
    assert_usable(page)
    page.click("button[value='0']")
    page.wait_for_url("**/review/")
    assert_usable(page)
    page.click("main button.primary")
    expect(page.locator("#score")).to_contain_text("/10")
    assert_usable(page)

    for path in (
        "progress/",
        "progress/misconceptions/",
        "accounts/",
        "study/plan/",
        "progress/history/",
    ):
        page.goto(f"/{language}/{path}")
        assert_usable(page)
    expect(page.locator(".listing li")).to_have_count(7)
    assert page.request.get("/en/accounts/export/").json()["account"]["time_zone"] == "Europe/Paris"


def test_a_choice_made_offline_is_saved_once_the_network_returns(open_page, server):
    page = open_page(server, expected_errors=("ERR_INTERNET_DISCONNECTED", "htmx:"))
    page.goto("/en/exams/")
    page.click("main button.primary")
    page.wait_for_url("**/1/")
    page.context.set_offline(True)
    page.locator("[name=choice]").first.check()
    expect(page.locator("#trouble")).not_to_be_empty()
    page.context.set_offline(False)
    expect(page.locator("#saved")).to_have_text("Saved.")
    page.reload()
    expect(page.locator("[name=choice]").first).to_be_checked()


def test_a_move_that_waits_behind_a_save_is_not_lost(open_page, server):
    page, held = open_page(server), []
    page.goto("/en/exams/")
    page.click("main button.primary")
    page.wait_for_url("**/1/")
    page.route("**/1/", lambda route: route.continue_() if held else held.append(route))
    page.locator("[name=choice]").first.check()
    page.click("button.primary")
    page.click("h1")
    expect(page.locator("#choices")).to_have_attribute("inert", "")
    held[0].continue_()
    page.wait_for_url("**/2/")


def test_the_plan_offers_the_browsers_time_zone(open_page, server):
    page = open_page(server, timezone_id="America/Los_Angeles")
    page.goto("/en/study/plan/")
    expect(page.locator("[name=time_zone]")).to_have_value("America/Los_Angeles")


def test_an_exam_can_be_sat_without_javascript(open_page, server):
    page = open_page(server, java_script_enabled=False)
    page.goto("/en/exams/")
    page.click("main button.primary")
    page.locator("[name=choice]").first.check()
    page.click(".questions button[value='5']")
    page.click(".questions button[value='1']")
    expect(page.locator("[name=choice]").first).to_be_checked()
    page.click("button[value='0']")
    page.click("main button.primary")
    expect(page.locator("h1")).to_have_text("Exam report")
