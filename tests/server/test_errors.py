import pytest
from django.test import Client

from tests.pages import soup, text


def test_health_touches_no_database_and_passes_the_middleware(client):
    response = client.get("/healthz")
    assert response.text == "ok\n"
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]


def test_readiness_checks_database_and_content(db, client, settings, tmp_path):
    assert client.get("/readyz").json() == {"database": True, "content": True}
    settings.CONTENT_DIR = tmp_path
    response = client.get("/readyz")
    assert (response.status_code, response.json()["content"]) == (503, False)


@pytest.mark.parametrize(
    ("method", "path", "status", "title"),
    [
        ("get", "/fr/nulle-part/", 404, "Cette page n’existe pas."),
        ("get", "/fr/reference/absent/", 404, "Cette page n’existe pas."),
        ("get", "/fr/search/?q=%00", 400, "Cette requête est mal formée."),
        ("post", "/fr/study/", 403, "Ce formulaire a expiré."),
    ],
)
def test_error_pages_are_translated(method, path, status, title):
    response = getattr(Client(enforce_csrf_checks=True), method)(path)
    assert (response.status_code, text(response, "h1")) == (status, title)
    assert soup(response).select_one("html")["lang"] == "fr"


def test_a_crash_gives_a_translated_page_with_the_request_id(monkeypatch):
    monkeypatch.setattr("studyapp.reference.views.search", lambda *arguments: 1 / 0)
    response = Client(raise_request_exception=False).get("/fr/search/")
    assert (response.status_code, text(response, "h1")) == (500, "Une erreur s’est produite.")
    assert response["X-Request-ID"] in text(response)
