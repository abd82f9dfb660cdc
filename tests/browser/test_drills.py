import pytest
from playwright.sync_api import expect

from studyapp.drills.selection import KIND_NAMES
from studyapp.drills.serving import exercise_for
from tests.pages import key_of

from .checks import DESKTOP, PHONE, answer_steps, assert_usable, press_enter_again

LOOKS = [("en", DESKTOP, "light"), ("fr", PHONE, "dark")]


def first(catalog, kind):
    """Of the quizzes, one whose answer is typed."""
    items = (item for item in catalog.items.values() if item.kind == kind)
    return next(item for item in items if item.path or item.original.parts[0].picks[0].typed)


def answer_by_keyboard(page, exercise, on_each_step):
    for step in exercise.steps:
        fields = page.locator(f"form.step input[name='{step.name}']:not([type=hidden])")
        expect(fields.first).to_be_visible()
        on_each_step(page)
        for key in step.keys[: step.count]:
            if step.typed:
                page.keyboard.type(f' "{key.id.upper()}" ')
            else:
                number = page.locator(f".options label:has([value='{key.id}']) kbd").inner_text()
                page.keyboard.type(number)
        page.keyboard.press("Enter")


@pytest.mark.parametrize(("language", "viewport", "scheme"), LOOKS)
@pytest.mark.parametrize("kind", KIND_NAMES)
def test_every_kind_plays_by_keyboard(open_page, server, shipped, kind, language, viewport, scheme):
    page, item = open_page(server, viewport, color_scheme=scheme), first(shipped, kind)
    page.goto(f"/{language}/drills/{item.id}/")
    answer_by_keyboard(
        page,
        exercise_for(shipped, item).exercise(language),
        assert_usable if kind != "incident" else id,
    )
    expect(page.locator("[data-verdict=right] h2")).to_be_focused()
    assert_usable(page)
    press_enter_again(page)
    expect(page.locator("form.step")).to_be_visible()


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_kind_plays_without_javascript(open_page, server, shipped, language):
    page = open_page(server, PHONE, java_script_enabled=False)
    for item in (first(shipped, kind) for kind in KIND_NAMES):
        page.goto(f"/{language}/drills/{item.id}/")
        if item.path:
            answer_steps(page, key_of(item.id, shipped))
        else:
            page.fill("#typed", key_of(item.id, shipped)["choice"][0])
            page.keyboard.press("Enter")
        expect(page.locator("[data-verdict]")).to_have_attribute("data-verdict", "right")


@pytest.mark.parametrize(("language", "viewport", "scheme"), LOOKS)
def test_a_newcomer_learns_of_a_misconception(open_page, school, language, viewport, scheme):
    page = open_page(
        school,
        viewport,
        ("ERR_INTERNET_DISCONNECTED", "htmx:"),
        color_scheme=scheme,
        locale=language,
    )
    page.goto("/drills/night-audit/")
    for name, value in (("layer", "integration"), ("class", "spend-limit")):
        page.check(f"[name={name}][value={value}]")
        page.click("form.step button.primary")
    page.check("[name=recovery][value=backoff]")

    page.route("**/offline/answers/", lambda route: None)  # Or it would be sent by itself.
    page.context.set_offline(True)
    page.click("form.step button.primary")
    expect(page.locator("#trouble")).not_to_be_empty()
    expect(page.locator("[value=backoff]")).to_be_checked()
    page.context.set_offline(False)

    page.dblclick("form.step button.primary")
    expect(page.locator(".misconception .why a")).to_have_attribute(
        "href", f"/{language}/reference/misconceptions/#retry-everything"
    )
    assert_usable(page)
    page.go_back()
    expect(page.locator("[data-verdict=partly]")).to_be_visible()
    assert len(page.request.get("/en/accounts/export/").json()["answers"]) == 1


def test_the_language_switch_and_the_english_key_work_mid_drill(open_page, server, shipped):
    page = open_page(server)
    page.goto(f"/en/drills/{first(shipped, 'scenario').id}/")
    page.check("[name=layer][value=tool]")
    page.keyboard.press("Enter")
    expect(page.locator(".so-far")).to_contain_text("Tool")
    page.click("[data-language]")
    expect(page.locator(".so-far")).to_contain_text("Outil")
    page.keyboard.press("e")
    expect(page.locator(".english .prose")).to_be_visible()
