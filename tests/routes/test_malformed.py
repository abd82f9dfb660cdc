"""Malformed values in every form and query: never a 500, never a row that breaks a page."""

import re
from http.cookies import SimpleCookie
from random import Random
from urllib.parse import urlencode, urljoin

import pytest
from django.db import transaction

from studyapp.catalog import live
from studyapp.server.submissions import ID_FIELD, OWNER_FIELD
from tests.pages import key_of, soup, submit

NASTY = [
    *(
        "",
        " ",
        "\0",
        "a\0b",
        "\r\nSet-Cookie: a=b",
        "\ufeff",
        "\u202e",
        "💥",
        "²",
        "٣",
        "%",
        "%s{0}",
        "'\"<b>",
    ),
    *(
        "-1",
        "0",
        "1.5",
        "NaN",
        "1e999",
        "2147483648",
        "9" * 20,
        "9" * 5000,
        "x" * 300,
        "x" * 70_000,
    ),
    *("0001-01-01", "9999-12-31", "9999-12-31T23:59", "0001-01-01T00:00", "2027-02-30"),
    *(
        "../../outside",
        "/",
        "//example.org",
        "[]",
        "{}",
        "null",
        "never-offered",
        "classes/",
        "a:b",
    ),
    [],
    ["1", "2"],
]
# Read by some view without being the name of a field on its page.
QUERY = [
    "page",
    "next",
    "back",
    "row",
    "table",
    "lesson",
    "topic",
    "kind",
    "level",
    "attempt",
    "cohort",
    "q",
    "lang",
    "layer",
    "choice",
    "from",
    "to",
    "revision",
    "item",
]
PAGES_AFTER_A_WRITE = (
    "progress:study",
    "progress:overview",
    "progress:history",
    "exams:home",
    "accounts:export",
    "cohorts:list",
    "cohorts:dashboard",
    "cohorts:follow",
    "cohorts:results",
    "cohorts:mine",
    "bank:reports",
    "editor:files",
)
PLAUSIBLE = {
    "date": "2099-01-01",
    "datetime-local": "2099-01-01T12:00",
    "number": "10",
    "email": "a@example.org",
    "password": "a long passphrase",
}


def well_filled(form):
    values = {}
    for field in form.select("input[name], select[name], textarea[name], button[name]"):
        if field.name == "select":
            value = (field.select_one("[selected]") or field.select_one("option")).get("value", "")
        else:
            value = (
                field.get("value") or field.get_text() or PLAUSIBLE.get(field.get("type"), "text")
            )
        values.setdefault(field["name"], value)
    values.pop("csrfmiddlewaretoken", None)
    return values


def forms_of(world):
    pages = [world.client.get(address, follow=True) for address in world.addresses.values()]
    # The last step of a drill, its feedback, and a typed answer.
    drill = world.client.get("/en/drills/night-audit/")
    for name, value in key_of("night-audit").items():
        pages.append(drill := submit(world.client, drill, {name: value}))
    typed = next(
        i for i in live.current().items.values() if any(p.typed for p in i.original.parts[0].picks)
    )
    pages.append(world.client.get(f"/en/drills/{typed.id}/"))
    forms = {}
    for page in (page for page in pages if "html" in page["Content-Type"]):
        for form in soup(page).select("main form"):
            address, values = (
                urljoin(page.request["PATH_INFO"], form.get("action", "")),
                well_filled(form),
            )
            forms[form.get("method", "get"), address, *values] = values
    return [(method, address, values) for (method, address, *_), values in forms.items() if values]


def send(client, method, address, values):
    """Raises the server's own exception where a user would get a 500."""
    body = urlencode(values, doseq=True)
    if method == "get":
        return client.get(f"{address.partition('?')[0]}?{body}")
    return client.post(address, body, "application/x-www-form-urlencoded")


def test_every_field_of_every_form(world):
    random, forms = Random(6), forms_of(world)
    assert len(forms) > 25
    cookies = {name: morsel.value for name, morsel in world.client.cookies.items()}
    # One middleware reads these for every form, before any view: once is enough.
    shared, tried = {ID_FIELD, OWNER_FIELD}, set()
    for method, address, values in forms:
        for name in [name for name in values if name not in shared & tried]:
            tried.add(name)
            for value in ["a\0b", "9" * 20, *random.sample(NASTY, 6)]:
                with transaction.atomic():
                    response = send(world.client, method, address, values | {name: value})
                    assert response.status_code < 500, (address, name, value)
                    if response.status_code == 302 and method == "post":
                        pages = [
                            response.url,
                            *map(world.addresses.get, random.sample(PAGES_AFTER_A_WRITE, 2)),
                        ]
                        for page in pages:
                            assert world.client.get(page).status_code < 500, (
                                address,
                                name,
                                value,
                                page,
                            )
                    transaction.set_rollback(True)
                world.client.cookies = SimpleCookie(cookies)


def test_every_query_parameter_of_every_page(world):
    random = Random(7)
    for address in world.addresses.values():
        for _ in range(6):
            query = {name: random.choice([v for v in NASTY if "\0" not in v]) for name in QUERY}
            assert send(world.client, "get", address, query).status_code < 500, address


@pytest.mark.parametrize("number", ["0", "32768", "9" * 30])
def test_every_number_in_an_address(world, number):
    for address in world.addresses.values():
        for found in re.finditer(r"(?<=/)\d+(?=/)", address):
            altered = address[: found.start()] + number + address[found.end() :]
            for method in ("get", "post"):
                assert send(world.client, method, altered, {}).status_code in (404, 405), altered
