"""A real Chromium on a slow phone's connection. Times are read from the page's own clock."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from .measures import REPEATS, row
from .server import Server

BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
BYTES_A_SECOND = 400_000 / 8
NETWORK = {
    "offline": False,
    "latency": 400,
    "downloadThroughput": BYTES_A_SECOND,
    "uploadThroughput": BYTES_A_SECOND,
}
SCENARIOS = 10
READING_MILLISECONDS = 2000  # Spent on a verdict.

# Clicks the main button, and gives the milliseconds until `wanted` has been painted.
TIMED_CLICK = """async wanted => {
  const frame = () => new Promise(requestAnimationFrame);
  const button = document.querySelector("main [data-enter]"), start = performance.now();
  button.click();
  while (button.isConnected || !document.querySelector(wanted)) await frame();
  await frame();
  return performance.now() - start;
}"""
# When the page was asked for and when its scripts were ready, in milliseconds since the epoch.
ASKED = "performance.timeOrigin"
READY = f"{ASKED} + performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd"


@contextmanager
def new_phone(browser: Browser, server: Server) -> Iterator[tuple[Page, list[int]]]:
    """A page with no cache or cookie, and the size of each response so far, headers included."""
    with browser.new_context(
        base_url=f"http://127.0.0.1:{server.port}", viewport={"width": 360, "height": 740}
    ) as context:
        page = context.new_page()
        sizes: list[int] = []
        session = context.new_cdp_session(page)
        session.on("Network.loadingFinished", lambda done: sizes.append(done["encodedDataLength"]))
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", NETWORK)
        yield page, sizes


def first_question(browser: Browser, server: Server, language: str) -> tuple[float, float]:
    """Seconds and kilobytes, for a newcomer who starts the course as soon as the page is ready."""
    with new_phone(browser, server) as (page, sizes):
        page.goto(f"/{language}/", wait_until="domcontentloaded")
        with page.expect_navigation(wait_until="domcontentloaded"):
            start = page.evaluate(f"document.querySelector('[data-continue]').click(), {ASKED}")
        page.wait_for_selector("form.step")
        page.wait_for_load_state("networkidle")
        return (page.evaluate(READY) - start) / 1000, sum(sizes) / 1000


def drills(browser: Browser, server: Server) -> tuple[list[float], list[float], list[float]]:
    """The milliseconds to each later step, to each verdict, and to each next item."""
    steps, verdicts, items = [], [], []
    with new_phone(browser, server) as (page, _):
        page.goto("/fr/next-drill/?kind=scenario")
        for _ in range(SCENARIOS):
            page.locator(".options input").first.check()
            while not page.locator(".confidence").count():
                steps.append(page.evaluate(TIMED_CLICK, "form.step"))
                page.locator(".options input").first.check()
            verdicts.append(page.evaluate(TIMED_CLICK, "[data-verdict]"))
            page.wait_for_timeout(READING_MILLISECONDS)
            items.append(page.evaluate(TIMED_CLICK, "form.step"))
    return steps, verdicts, items


def measure(server: Server) -> None:
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        raise SystemExit("Install Chromium for the part `phone`.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        steps, verdicts, items = drills(browser, server)
        for work, times, target in (
            ("from one step to the next", steps, 100),
            ("from the last step to the verdict", verdicts, 650),
            ("from a verdict to the next item", items, 100),
        ):
            measured = f"{median(times):.0f} ms; the slowest {max(times):.0f}"
            row(f"Phone: {work}", measured, f"< {target} ms", median(times) < target)
        for language, name in (("en", "English"), ("fr", "French")):
            visits = [first_question(browser, server, language) for _ in range(REPEATS)]
            seconds, kilobytes = map(median, zip(*visits, strict=True))
            row(
                f"Phone: from a cold home page to the first question, in {name}",
                f"{seconds:.2f} s, {kilobytes:.0f} KB",
                "< 2.5 s, < 80 KB",
                seconds < 2.5 and kilobytes < 80,
            )
