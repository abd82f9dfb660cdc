"""The system's Firefox, which Playwright can't drive, through Mozilla's Marionette."""

import os
from unittest.mock import patch

from marionette_driver import By
from marionette_driver.marionette import Marionette

from tests.servers import free_port

PATIENCE = 30
# Marionette's own profile already has no telemetry, updates, safe browsing or captive portal.
PREFERENCES = {
    "network.dns.disabled": True,  # Only loopback is left.
    "network.trr.mode": 5,  # No DNS over HTTPS.
    "toolkit.telemetry.enabled": False,
    "browser.newtabpage.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "gfx.webrender.software": True,
}


class Firefox:
    """Elements are named by CSS selectors, and waited for. `driver` does everything else."""

    def __init__(self, path, folder):
        with patch.dict(os.environ, HOME=str(folder), MOZ_DISABLE_NONLOCAL_CONNECTIONS="1"):
            self.driver = Marionette(
                app="fxdesktop",
                bin=path,
                port=free_port(),
                headless=True,
                prefs=PREFERENCES,
                workspace=str(folder),
                gecko_log=str(folder / "firefox.log"),
            )
        self.driver.start_session()
        self.driver.timeout.implicit = PATIENCE

    def close(self):
        self.driver.cleanup()

    def goto(self, url):
        self.driver.navigate(url)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector):
        element = self.find(selector)
        # Or it may lie under a bar that sticks to the edge of the screen.
        self.evaluate("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def press(self, keys):
        self.driver.actions.sequence("key", "keyboard").send_keys(keys).perform()

    def evaluate(self, expression, *arguments):
        """In the page's own scope. A promise is awaited."""
        return self.driver.execute_script(f"return {expression}", arguments, sandbox=None)
