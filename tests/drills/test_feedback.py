"""What the feedback says first, and where it leads."""

from pathlib import Path

import pytest

from studyapp.catalog import live
from tests.catalog.examples import EXAMPLES
from tests.catalog.test_lessons import name_lessons, write_lesson
from tests.pages import answer, key_of, offered, soup, text

pytestmark = pytest.mark.django_db


def words(elements):
    return [" ".join(element.get_text().split()) for element in elements]


def test_a_wrong_answer_leads_with_the_right_one_labelled_then_the_slip(client, course):
    course.write(
        "en/questions/q.md",
        "# Q\n\nWhich?\n\n- [x] Sun\n  > Hot.\n- [ ] Moon\n  > Cold.\n- [ ] Mars\n  > Red.\n",
    )
    options = live.current().items["q"].original.parts[0].picks[0].choices
    page = answer(client, "q", choice=options[1].id)
    assert (
        text(page, "[data-verdict]") == "Wrong Right answer Answer Sun Hot. Your answer Moon Cold."
    )
    folded = soup(page).select("details:not([open]) .marked li strong")
    assert sorted(words(folded)) == ["Mars", "Moon", "Sun"]


def test_a_misconception_has_the_truth_for_its_headline(client, course):
    page = answer(client, "night-audit", recovery="backoff")
    card = soup(page).select_one(".misconception")
    row = live.current().row("misconceptions/" + card.select_one("a")["href"].partition("#")[2])
    assert words(card.select(".in-short")) == [row.value("in-short").replace("`", "")]
    assert words(card.select(".why q")) == [row.value("belief").replace("`", "")]


def test_an_old_answer_links_to_the_lessons_that_teach_it_today(client, course):
    page = answer(client, "night-audit", recovery="backoff")
    assert not soup(page).select(".taught-in")
    belief = soup(page).select_one(".misconception a")["href"].partition("#")[2]
    key = key_of("night-audit")
    for table, id in (
        ("classes", key["class"][0]),
        ("recoveries", key["recovery"][0]),
        ("misconceptions", belief),
    ):
        write_lesson(course, table)
        name_lessons(course, table, **{id: table})
    links = soup(client.get(page.redirect_chain[-1][0])).select(".taught-in a")
    assert [link["href"] for link in links] == [
        "/en/guide/classes/",
        "/en/guide/recoveries/",
        "/en/guide/misconceptions/",
    ]


def test_a_near_misss_note_stands_under_the_real_string(client, course):
    quiz = next(
        item
        for item in live.current().items_by_skill["statuses/500"]
        if key_of(item.id) == {"choice": ["api_error"]} and item.original.parts[0].picks[0].typed
    )
    page = answer(client, quiz.id, choice="server_error")
    note = live.current().row("near-misses/server_error").value("note").replace("`", "")
    assert text(page, ".slip .real-string") == f"The real one: api_error {note}"


def test_an_incident_is_marked_symptom_by_symptom(client, course):
    path = next(path for path in EXAMPLES if path.startswith("en/incidents/"))
    course.write(path, EXAMPLES[path])
    item = live.current().items[Path(path).stem]
    key = key_of(item.id)
    first = next(iter(key))
    options = offered(client.get(f"/en/drills/{item.id}/"), first)
    page = soup(answer(client, item.id, **{first: next(o for o in options if o not in key[first])}))
    symptoms = page.select(".by-symptom > li")
    assert [symptom.select_one("a").get_text() for symptom in symptoms] == [
        p.heading for p in item.original.parts
    ]
    assert [len(symptom.select(".wrong")) for symptom in symptoms[:2]] == [1, 0]
    assert page.select_one(symptoms[0].select_one("a")["href"]).select(".slip")
