import pytest

from tests.answers import add_copies, answer_at, day
from tests.pages import answer, soup, text, verdict

pytestmark = pytest.mark.usefixtures("db", "course")


@pytest.mark.parametrize("path", ["", "history/", "misconceptions/"])
def test_an_empty_page_says_what_to_do(client, path):
    assert soup(client.get(f"/en/progress/{path}")).select("main a[href='/en/study/']")


def test_the_overview_shows_steps_apart_confusions_and_confidence(client):
    answer(client, "night-audit", confidence="certain", **{"class": "transient"})
    page = client.get("/en/progress/")
    row = soup(page).select_one(".mastery a[href$='spend-limit']").find_parent("tr")
    assert [cell.get_text() for cell in row.select("td")] == ["1/1", "0/1", "1/1"]
    assert "Transient API fault" in text(page, ".matrix thead")
    assert text(page, ".matrix .hit") == "1"
    assert "Certain0%0/1" in text(page)
    assert "too little to tell" in text(page, "#readiness")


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
