import pytest
from playwright.sync_api import expect

from studyapp.diagnose.paste import LARGEST
from tests.diagnose.pastes import KEY, KEY_BODY, NO_CREDIT

from .checks import PHONE, answer_steps, assert_usable


def test_a_paste_is_diagnosed_on_a_phone_in_french(server, open_page):
    page = open_page(server, PHONE, color_scheme="dark")
    page.goto("/fr/diagnose/")
    page.fill("textarea", f"{KEY}\n{NO_CREDIT}")
    page.click("form.diagnose .primary")
    expect(page.locator("[data-diagnosis=diagnosed] h2")).to_be_focused()
    assert KEY_BODY not in page.content() + page.input_value("textarea")
    assert_usable(page)


@pytest.mark.parametrize("scripts", [True, False])
def test_trying_first_keeps_the_paste_out_of_addresses(server, open_page, scripts):
    page = open_page(server, java_script_enabled=scripts)
    page.goto("/en/diagnose/")
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    page.fill("textarea", NO_CREDIT)
    page.get_by_role("button", name="Let me try first").click()
    answer_steps(page, {"layer": "integration", "class": "spend-limit", "recovery": "fix-billing"})
    expect(page.locator("[data-verdict=right]")).to_be_visible()
    if scripts:
        assert_usable(page)
    page.get_by_role("button", name="See the full diagnosis").click()
    expect(page.locator("[data-diagnosis=diagnosed]")).to_be_visible()
    assert {url for url in [*addresses, page.url] if "/static/" not in url} == {
        f"{server.url}/en/diagnose/"
    }


def test_a_paste_at_the_limit_passes_whatever_its_encoding_adds(server, open_page):
    page = open_page(server)
    page.goto("/en/diagnose/")
    lines = ("{" * 7 + "\n") * (LARGEST // 8 - 2) + "Error code: 529."
    page.locator("textarea").evaluate("(field, text) => { field.value = text }", lines)
    page.click("form.diagnose .primary")
    expect(page.locator("[data-diagnosis=diagnosed]")).to_be_visible()
