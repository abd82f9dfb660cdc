"""With JavaScript, an item needs the server only for its verdict."""

from playwright.sync_api import expect

from studyapp.drills.models import Answer

from .checks import PHONE

FIELDS = "form => [...new FormData(form)].filter(([name]) => name !== 'csrfmiddlewaretoken')"


def choose(page, name, value):
    page.check(f".options [name='{name}'][value='{value}']")
    page.keyboard.press("Enter")


def requests_of(page):
    """Those that the page makes from now on."""
    page.wait_for_load_state("networkidle")
    made = []
    page.on("request", lambda request: made.append(f"{request.method} {request.url}"))
    return made


def state_of(page):
    return page.inner_text("main"), page.locator("form.step").evaluate(FIELDS)


def test_steps_make_no_request_and_show_what_the_server_would(open_page, school):
    page = open_page(school, PHONE)
    page.goto("/fr/drills/night-audit/")
    requests = requests_of(page)
    choose(page, "layer", "integration")
    expect(page.locator("form.step legend")).to_be_focused()
    choose(page, "class", "spend-limit")
    page.check("[name=recovery][value=backoff]")
    page.click("button.back")
    expect(page.locator(".options [value=spend-limit]")).to_be_checked()
    page.go_back()
    expect(page.locator(".options [value=backoff]")).to_be_checked()
    page.go_forward()
    page.keyboard.press("e")
    expect(page.locator(".english ol")).to_be_visible()
    shown = state_of(page)
    assert requests == []

    page.reload()
    page.keyboard.press("e")
    assert state_of(page) == shown
    page.click("form.step button.primary")
    page.locator("[name=confidence][value=certain]").check()
    page.keyboard.press("Enter")
    expect(page.locator("[data-verdict=partly] h2")).to_be_focused()
    answer = Answer.objects.get()
    assert (answer.confidence, answer.choices) == (
        "certain",
        {"layer": ["integration"], "class": ["spend-limit"], "recovery": ["backoff"]},
    )


def test_select_two_refuses_one_without_the_server(open_page, school):
    page = open_page(school)
    page.goto("/en/drills/two-statuses/")
    requests = requests_of(page)
    page.keyboard.type("1")
    page.keyboard.press("Enter")
    expect(page.locator("form.step [role=alert]")).to_have_text(
        "Choose exactly 2 of these options."
    )
    expect(page.locator(".options :checked")).to_have_count(1)
    assert requests == []
