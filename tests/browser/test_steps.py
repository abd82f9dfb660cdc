"""With JavaScript, an item needs the server only for its verdict."""

from playwright.sync_api import expect

from studyapp.drills.models import Answer

from .checks import PHONE, answer_steps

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


def test_the_next_item_is_already_there_and_back_returns_to_the_verdict(open_page, school):
    page = open_page(school, PHONE)
    page.goto("/en/drills/night-audit/?kind=question")
    with page.expect_response("**/two-statuses/**"):
        answer_steps(page, {"layer": "integration", "class": "transient", "recovery": "backoff"})
    requests = requests_of(page)
    page.click("[data-next]")
    expect(page.locator("h1")).to_have_text("Two statuses")
    expect(page.locator("h1")).to_be_focused()
    assert requests == []
    assert "/drills/two-statuses/" in page.url
    page.go_back()
    expect(page.locator("[data-verdict=wrong]")).to_be_visible()


def test_the_next_item_is_asked_for_again_if_fetching_it_failed(open_page, school):
    page = open_page(school, expected_errors=["net::ERR_FAILED"])
    page.goto("/en/drills/night-audit/?kind=question")
    page.route("**/next-drill/**", lambda route: route.abort(), times=1)
    with page.expect_event("requestfailed"):
        answer_steps(page, {"layer": "integration", "class": "transient", "recovery": "backoff"})
    page.click("[data-next]")
    expect(page.locator("h1")).to_have_text("Two statuses")
