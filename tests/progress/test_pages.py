import pytest

from studyapp.drills.models import read_snapshot
from tests.answers import add_copies, answer_at, day
from tests.pages import answer, soup, text, verdict

pytestmark = pytest.mark.usefixtures("db", "course")


@pytest.mark.parametrize("path", ["", "history/", "misconceptions/"])
def test_an_empty_page_says_what_to_do(client, path):
    assert soup(client.get(f"/en/progress/{path}")).select("main a[href='/en/study/']")


def test_the_overview_shows_steps_apart_confusions_and_confidence(client):
    answer(client, "night-audit", confidence="certain", **{"class": "transient"})
    page = client.get("/en/progress/")
    row = soup(page).select_one(".mastery tr:has(a[href$='spend-limit'])")
    assert [cell.get_text() for cell in row.select("td")] == ["1/1", "0/1", "1/1"]
    assert "You took Spend or billing limit for Transient API fault." in text(page, "#confusions")
    assert "Certain0%0/1" in text(page)
    assert "Answer 19 more new scenarios" in text(page, "#readiness")
    assert len(soup(page).select(".mastery tbody tr")) == 1


def test_the_picture_counts_what_is_mastered_and_a_mastered_class_is_no_confusion(client, course):
    answer(client, "night-audit", **{"class": "transient"})
    answer(client, "two-statuses")
    for _ in range(2):
        answer(client, "night-audit")
    page = client.get("/en/progress/")
    assert "1 mastered 1 in progress 18 still to meet" in text(page, "#knowledge")
    assert [len(soup(page).select(f".ring .{grade}")) for grade in ("known", "unmet")] == [1, 18]
    assert "You took" not in text(page, "#confusions")


def test_slips_link_to_the_lessons_that_teach_them(client, course):
    for id in ("bills", "retries"):
        classes = "spend-limit" if id == "bills" else ""
        course.write(f"en/guide/{id}.md", f"---\nclasses: [{classes}]\n---\n# {id}\n\nText.\n")
    course.edit(
        "en/guide/retries.md", "Text.", "[Row](../tables/misconceptions.md#retry-everything)"
    )
    answer(client, "night-audit", recovery="backoff")
    for path, selector, lesson in (
        ("", "#to-practise", "bills"),
        ("", "#confusions", "retries"),
        ("misconceptions/", "#retry-everything", "retries"),
    ):
        page = soup(client.get(f"/en/progress/{path}"))
        assert page.select(f"{selector} a[href='/en/guide/{lesson}/']"), selector


@pytest.mark.parametrize(("path", "queries"), [("history/", 6), ("misconceptions/", 5)])
def test_lists_of_answers_take_a_fixed_number_of_queries_on_a_cold_cache(
    client, learner, course, django_assert_num_queries, path, queries
):
    names = [f"copy-{number}" for number in range(8)]
    add_copies(course, *names)
    for number, name in enumerate(names):
        answer_at(learner, name, day(0, number), recovery="backoff")
    read_snapshot.cache_clear()
    with django_assert_num_queries(queries):
        assert text(client.get(f"/en/progress/{path}")).count("The night audit") == 8


def test_readiness_is_a_range_with_its_sample_size(client, learner, course):
    names = [f"copy-{number}" for number in range(20)]
    add_copies(course, *names)
    for number, name in enumerate(names):
        answer_at(
            learner, name, day(0, number), recovery="raise-limit" if number < 15 else "backoff"
        )
    readiness = text(client.get("/en/progress/"), "#readiness")
    assert "between 53% and 89% right. This range comes from 20 first attempts." in readiness


def test_a_misconception_lists_its_answers_and_starts_a_round(client):
    answer(client, "night-audit", recovery="backoff")
    page = client.get("/en/progress/misconceptions/")
    past = client.get(soup(page).select_one("#retry-everything .listing a")["href"])
    assert verdict(past) == "partly"
    row = soup(page).select_one("#retry-everything button")["value"]
    assert "Item 1 of 3" in text(client.post("/en/study/", {"row": row}, follow=True))


def test_history_keeps_the_wording_of_the_day_in_both_languages(client, course):
    answer(client, "night-audit")
    course.edit("fr/scenarios/night-audit.md", "La clôture", "La veille")
    link = soup(client.get("/fr/progress/history/")).select_one(".listing a")
    assert text(client.get(link["href"]), "h1") == link.get_text() == "La clôture de nuit"
