"""The editing page, as a browser without JavaScript uses it."""

from django.urls import reverse

from tests.pages import hidden_fields, soup

AUDIT = "en/scenarios/night-audit.md"
AUDIT_FR = "fr/scenarios/night-audit.md"


class Tab:
    def __init__(self, client, path, query=""):
        self.client, self.url = client, reverse("editor:edit", args=[path])
        self._show(client.get(self.url + query))

    def _show(self, response):
        self.response, self.page = response, soup(response)
        self.text = self.page.select_one("#text").text
        return self

    def replace(self, old, new):
        assert old in self.text
        self.text = self.text.replace(old, new, 1)
        return self

    def press(self, button, **choices):
        fields = hidden_fields(self.page.select_one("#editor")) | choices
        fields |= {"text": self.text.replace("\n", "\r\n"), "do": button}
        return self._show(self.client.post(self.url, fields, follow=True))

    def says(self, selector=".notice"):
        return " ".join(" ".join(e.text for e in self.page.select(selector)).split())
