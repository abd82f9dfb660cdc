"""What a learner meets straight after their first lesson."""

import pytest
from django.template.loader import render_to_string

from studyapp.catalog import live
from studyapp.grading.exercise import Misconception
from studyapp.progress.models import Round
from tests.pages import answer, key_of, offered, soup, text

from .courses import CHECK, write_path
from .walking import address, take


@pytest.fixture
def lesson(db, course):
    """The first lesson has three checks, and nothing else to ask."""
    write_path(course, levels=())
    links = ""
    for id in ("locks", "doors"):
        course.write(
            f"en/questions/check-{id}.md", CHECK.format(id=id, of="").replace("class: \n", "")
        )
        links += f"\n[Check](../questions/check-{id}.md)\n"
    course.write("en/guide/keys.md", course.read("en/guide/keys.md") + links)


def miss(client, item):
    [(name, [key])] = key_of(item).items()
    wrong = next(id for id in offered(client.get(f"/en/drills/{item}/"), name) if id != key)
    answer(client, item, **{name: wrong})


def test_progress_shows_the_lessons_done_the_misses_and_what_is_next(client, lesson):
    answer(client, "check-keys")
    miss(client, "check-locks")
    miss(client, "check-doors")
    page = client.get("/en/progress/")
    assert text(page, ".course-count strong") == "1 of 3 lessons done"
    titles = [title.get_text() for title in soup(page).select("#missed strong")]
    assert titles == ["A check on doors", "A check on locks"]
    assert soup(page).select_one("#missed a")["href"] == "/en/guide/keys/"
    assert text(page, "#next-title") == "On bills"


def test_progress_counts_no_classes_until_one_is_met(client, lesson):
    miss(client, "check-locks")
    assert "to discover" not in text(client.get("/en/progress/"))


def test_a_first_review_opens_on_the_misses_and_spares_what_was_just_right(client, lesson):
    answer(client, "check-keys")
    miss(client, "check-locks")
    miss(client, "check-doors")
    page = client.post("/en/study/", follow=True)
    asked = [id for id, _reason in Round.objects.get().entries]
    assert sorted(asked[:2]) == ["check-doors", "check-locks"]
    assert "check-keys" not in asked
    assert "Lesson question" in text(page, "main .eyebrow")


def test_with_nothing_left_to_review_the_next_lesson_opens(client, lesson):
    for id in ("keys", "locks", "doors"):
        answer(client, f"check-{id}")
    for _round in range(10):  # The lesson's table quizzes come first.
        page = client.post("/en/study/", follow=True)
        if "/study/" not in address(page):
            break
        for id, _reason in Round.objects.latest("started_at").entries:
            answer(client, id)
    assert address(page) == "/en/guide/bills/"
    assert "Nothing is left to review today." in page.text


def test_the_list_names_lesson_questions(client, lesson):
    headings = [h2.get_text() for h2 in soup(client.get("/en/drills/")).select("main h2")]
    assert headings == ["Investigation 1", "Lesson question 5"]


@pytest.mark.parametrize(
    ("opening", "teaser"),
    [
        ("It fails. She opens `app.log` and reads this:", "It fails."),
        ("Elle lit « Fini. » Puis ceci :", "Elle lit « Fini. »"),
        ("She reads this:", "She reads this…"),
        ("It fails. Why?", "It fails. Why?"),
    ],
)
def test_a_teaser_never_stops_on_a_colon(path, opening, teaser):
    path.edit("en/guide/keys.md", "What there is to know about keys.", opening)
    assert live.current().lessons["keys"].text_in("en").summary == teaser


def test_a_result_labels_the_course_bar(client, path):
    [label] = soup(take(client, "/en/placement/")).select(":has(+ .course-bar)")
    assert label.get_text() == "Where you are in the course"


def test_reminders_past_the_third_are_folded(path):
    beliefs = [Misconception(id=id, belief="", reality="", trap="") for id in "abcde"]
    html = render_to_string("drills/misconceptions.html", {"beliefs": beliefs})
    shown, _, folded = html.partition("2 more things to remember")
    assert (shown.count("<section"), folded.count("<section")) == (3, 2)
