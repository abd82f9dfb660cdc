"""Django's test client here, and a real provider there."""

from urllib.parse import urljoin

import pytest
import requests
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from studyapp.accounts.models import Learner
from studyapp.oidc import configuration, identities
from studyapp.oidc.models import Identity
from tests.exports import exported
from tests.pages import answer, soup
from tests.servers import free_port

from .providers import configure, running_provider

PASSWORD = "a long passphrase"


@pytest.fixture(scope="module")
def issuer():
    with running_provider("http://testserver") as issuer:
        yield issuer


@pytest.fixture(autouse=True)
def _configured(db, course, settings, issuer):
    configure(settings, issuer)


def visit_provider(address, name):
    """The address that the provider sends the browser back to."""
    with requests.Session() as browser:
        while not address.startswith("http://testserver/"):
            typed = {"login": name} if "/interaction/" in address else {}
            response = browser.get(address, params=typed, allow_redirects=False, timeout=30)
            address = urljoin(address, response.headers["Location"])
    return address


def sign_in(client, name, start="/en/accounts/oidc/"):
    return client.get(visit_provider(client.get(start).url, name))


def start_linking(client):
    page = client.post("/en/accounts/oidc/link/", {"password": PASSWORD})
    return soup(page).select_one("main a.primary")["href"]


def signed_in(client):
    return Learner.objects.filter(pk=client.session.get("_auth_user_id")).first()


def test_the_first_sign_in_makes_an_account_that_keeps_the_guest_s_work(client, issuer):
    answer(client, "two-statuses")
    assert sign_in(client, "grace", "/fr/accounts/oidc/?next=/fr/guide/").url == "/fr/guide/"
    account = Learner.objects.get()
    assert (account.username, account.email) == ("grace", "grace@example.org")
    assert account.answers.count() == 1
    assert client.session.get_expiry_age() == 60 * 24 * 3600
    assert exported(account)["oidc_identities"] == [{"issuer": issuer, "subject": "grace"}]
    sign_in(later := Client(), "grace")
    assert signed_in(later) == account
    later.post("/en/accounts/delete/")
    assert (Learner.objects.count(), Identity.objects.count()) == (0, 0)


def test_neither_an_address_nor_a_name_opens_an_existing_account(client):
    ada = Learner.objects.create_user("Ada", "ada@example.org")
    assert sign_in(client, "ada", "/en/accounts/oidc/?next=//example.org/").url == "/en/study/"
    assert signed_in(client) not in (ada, None)


def test_linking_needs_the_password_and_an_identity_that_is_free(client, learner):
    assert "Refresh" not in client.post("/en/accounts/oidc/link/", {"password": "wrong"})
    sign_in(Client(), "grace")
    assert client.get(visit_provider(start_linking(client), "grace")).status_code == 409
    assert client.get(visit_provider(start_linking(client), "lovelace")).url == "/en/accounts/"
    sign_in(later := Client(), "lovelace")
    assert signed_in(later) == learner


def test_a_return_works_once_and_only_in_the_browser_that_left(client):
    back = visit_provider(client.get("/en/accounts/oidc/").url, "grace")
    assert Client().get(back).status_code == 400
    assert client.get(back).status_code == 302
    assert client.get(back).status_code == 400


def test_a_refusal_is_explained_in_the_language_that_the_learner_left_in(client, settings):
    response = sign_in(client, "", "/fr/accounts/oidc/")
    assert (response.status_code, soup(response).select_one("html")["lang"]) == (403, "fr")
    settings.OIDC_CLIENT_SECRET = "mistyped"
    assert sign_in(client, "grace").status_code == 403
    settings.OIDC_ISSUER = f"http://127.0.0.1:{free_port()}"
    assert client.get("/en/accounts/oidc/").status_code == 503
    assert not Learner.objects.exists()


def test_a_disabled_account_stays_out(client):
    sign_in(Client(), "grace")
    Learner.objects.update(is_active=False)
    assert sign_in(client, "grace").status_code == 403
    assert signed_in(client) is None


def test_as_the_only_way_in_it_closes_every_use_of_a_password(client, settings):
    Learner.objects.create_user("ada", password=PASSWORD)
    settings.OIDC_ONLY = settings.MEMBERS_ONLY = True
    settings.EMAIL_HOST = "mail.example.org"
    assert not soup(client.get("/en/accounts/login/")).select("[type=password]")
    client.post("/en/accounts/login/", {"username": "ada", "password": PASSWORD})
    assert signed_in(client) is None
    assert client.get("/en/accounts/signup/?next=/en/").url == "/en/accounts/login/?next=/en/"
    sign_in(client, "grace")
    assert client.get("/en/reference/").status_code == 200
    for page in ("password/", "reset/", "reset/MQ/token/"):
        assert client.get(f"/en/accounts/{page}").status_code == 404


@pytest.mark.parametrize(
    ("claims", "name"),
    [
        ({"name": "Zoé d’Arc <b>"}, "Zoé-d-Arc-b"),
        ({"email": "not one"}, "not-one"),
        ({}, "learner"),
    ],
)
def test_any_claims_give_a_plain_name(claims, name):
    account = identities.create_account({"sub": "1"} | claims)
    assert (account.username, account.email) == (name, "")


@pytest.mark.parametrize(
    ("values", "advice"),
    [
        (("", "", "", True), "needs all of"),
        (("http://id.example.org", "id", "secret", False), "https://"),
        (("https://id.example.org/.well-known/x", "id", "secret", False), "must end before"),
    ],
)
def test_a_bad_setting_is_named(values, advice):
    with pytest.raises(ImproperlyConfigured, match=advice):
        configuration.check(*values)
