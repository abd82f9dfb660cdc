import pytest

from tests.pages import answer, hidden_fields, soup, text

pytestmark = pytest.mark.usefixtures("db", "course")


def statuses(page):
    return {
        row.select_one("a").get_text(): row.select_one(".status").get_text()
        for row in soup(page).select(".listing li")
    }


def test_each_drill_shows_the_latest_verdict(client):
    answer(client, "night-audit")
    answer(client, "night-audit", recovery="backoff")
    assert statuses(client.get("/en/drills/")) == {
        "The night audit": "Partly right",
        "Two statuses": "Not tried",
    }


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("topic=api-errors", ["The night audit", "Two statuses"]),
        ("kind=question", ["Two statuses"]),
        ("level=2", ["The night audit"]),
        ("row=classes/spend-limit", ["The night audit"]),
        ("topic=no-such-topic", ["The night audit", "Two statuses"]),
    ],
)
def test_filters(client, query, titles):
    assert list(statuses(client.get(f"/en/drills/?{query}"))) == titles


def test_an_empty_selection_says_what_to_do(client):
    assert "Show all drills" in text(client.get("/en/next-drill/?topic=tools", follow=True))


def test_next_prefers_the_unseen_then_an_older_mistake(client):
    answer(client, "night-audit", recovery="backoff")
    assert client.get("/en/next-drill/").url == "/en/drills/two-statuses/"
    answer(client, "two-statuses")
    assert (
        client.get("/en/next-drill/?topic=api-errors").url
        == "/en/drills/night-audit/?topic=api-errors"
    )


@pytest.mark.parametrize(
    ("name", "value"), [("row", "classes/spend-limit"), ("table", "statuses"), ("lesson", "money")]
)
def test_a_narrowed_list_says_so_and_stays_narrowed_when_filtered(client, course, name, value):
    course.write("en/guide/money.md", "---\nclasses: [spend-limit]\n---\n# Money\n\nText.\n")
    page = soup(client.get("/en/drills/", {name: value}))
    about, way_out = page.select("[data-narrowed] a")
    assert value.rpartition("/")[2] in about["href"]
    assert way_out["href"] == "/en/drills/"
    assert hidden_fields(page.select_one("form.filters")) == {name: [value]}
