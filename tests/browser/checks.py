import re

from axe_playwright_python.base import AxeResults
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 800}
PASSWORD = "a long passphrase"
WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]

expect.set_options(timeout=30_000)
AXE = Axe()


def assert_usable(page):
    """No axe violation, and no sideways scrolling."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.axe_script)
    # The passes are left behind: they are most of the result, and slow to bring over.
    run = "options => axe.run(options).then(({violations}) => ({violations}))"
    results = AxeResults(page.evaluate(run, {"runOnly": WCAG_22_AA, "resultTypes": ["violations"]}))
    assert results.violations_count == 0, f"{page.url}\n{results.generate_report()}"
    assert overflow(page) == 0, page.url


def overflow(page):
    root = "document.documentElement"
    return page.evaluate(f"{root}.scrollWidth - {root}.clientWidth")


def answer_steps(page, choices):
    """Answer a drill with the mouse."""
    for name, values in choices.items():
        for value in [values] if isinstance(values, str) else values:
            page.locator(f".options input[name='{name}'][value='{value}']").check()
        page.locator("form.step button.primary").click()
    expect(page.locator("[data-verdict]")).to_be_visible()


def answer_anyhow(page):
    """Take the first options of each step until the verdict shows, and return it."""
    while not page.locator("[data-verdict]").count():
        question = page.locator("form.step legend").first.element_handle()
        if page.locator("#typed").count():
            page.fill("#typed", "server_error")
        else:
            tag = page.locator("legend .tag")
            wanted = int(re.search(r"\d", tag.inner_text())[0]) if tag.count() else 1
            for index in range(wanted):
                page.locator(".options input").nth(index).check()
        if page.locator("[name=confidence]").count():
            page.check("[name=confidence][value=fairly-sure]")
        page.click("form.step button.primary")
        question.wait_for_element_state("hidden")
    return page.get_attribute("[data-verdict]", "data-verdict")


def press_enter_again(page):
    """With nothing in between, the page would take so quick a second press for a double."""
    page.keyboard.press("Shift")
    page.keyboard.press("Enter")


def sign_in(page, name):
    """Send the sign-in form that `page` shows."""
    page.fill("[name=username]", name)
    page.fill("[name=password]", PASSWORD)
    with page.expect_navigation():
        page.press("[name=password]", "Enter")


def sign_up(page, name):
    """Send the sign-up form that `page` shows."""
    for field, value in {"username": name, "password1": PASSWORD, "password2": PASSWORD}.items():
        page.fill(f"[name={field}]", value)
    with page.expect_navigation():
        page.press("[name=password2]", "Enter")
