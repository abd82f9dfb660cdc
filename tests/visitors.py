"""A learner on a real server, over HTTP, without JavaScript."""

import httpx2

from .pages import hidden_fields, soup

KEY = {"layer": "integration", "class": "spend-limit", "recovery": "raise-limit"}


class Visitor:
    def __init__(self, site):
        self.site = site  # May be changed: cookies don't depend on the port.
        self.http = httpx2.Client(follow_redirects=True, timeout=120, trust_env=False)

    def get(self, path):
        return self.http.get(self.site.url + path)

    def send(self, page, values=None, selector="main form", **options):
        form = soup(page).select_one(selector)
        address = self.site.url + form.get("action", page.url.path)
        return self.http.post(address, data=hidden_fields(form) | (values or {}), **options)

    def answer(self, **instead):
        """All three steps of the night-audit drill in one request."""
        return self.send(self.get("/en/drills/night-audit/"), KEY | instead)

    def export(self):
        return self.get("/en/accounts/export/").json()
