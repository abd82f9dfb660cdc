from itertools import count
from random import Random
from types import SimpleNamespace

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from studyapp.catalog import live
from studyapp.progress import profiles
from studyapp.progress.profiles import note_misconception
from studyapp.teaching.cohorts.coursework import start_exam
from studyapp.teaching.cohorts.misconceptions import lesson_against
from tests.answers import add_copies, answer_at, day
from tests.pages import soup, text


def show(learner, misconception, times=1):
    for number in range(times):
        note_misconception(learner, misconception, f"run-{number}", day(0, number))


def cells(row):
    return [cell.get_text() for cell in row.select("td")]


def test_the_most_widely_held_misconceptions_come_first(teacher, cohort, enrol, learner):
    zoe, bob, amy = enrol("Zoe"), enrol("bob"), enrol("amy")
    for member in (zoe, bob, amy):
        show(member, "cap-ends-loop")
    show(bob, "retry-everything", 5)
    show(zoe, "sdk-handles-it", 2)
    show(amy, "log-only-failures")
    show(learner, "jitter-is-optional")  # Not a member.

    page = soup(teacher.get(cohort.get_absolute_url()))
    cards = page.select("#teach-next li")
    assert [card["data-misconception"] for card in cards] == [
        "cap-ends-loop",
        "retry-everything",
        "sdk-handles-it",
    ]
    assert cards[0].select_one("a")["href"] == "/en/reference/misconceptions/#cap-ends-loop"
    assert [th.get_text() for th in page.select(".heat thead th")][2:] == ["amy", "bob", "Zoe"]
    assert {row["data-misconception"]: cells(row) for row in page.select(".heat tbody tr")} == {
        "cap-ends-loop": ["3", "1", "1", "1"],
        "retry-everything": ["1", "", "5", ""],
        "sdk-handles-it": ["1", "", "", "2"],
        "log-only-failures": ["1", "1", "", ""],
    }


def test_a_cleared_misconception_is_ticked_and_not_to_be_taught(teacher, cohort, enrol, course):
    add_copies(course, "second")
    amy = enrol("amy")
    trap = min(answer_at(amy, "night-audit", day(-1)).exercise().traps)
    show(amy, trap)
    answer_at(amy, "night-audit", day(1))
    answer_at(amy, "second", day(2))
    page = soup(teacher.get(cohort.get_absolute_url()))
    assert cells(page.select_one(".heat tbody tr")) == ["0", "✓"]
    assert not page.select("#teach-next")


def test_the_confusion_matrix_adds_up_the_members_once_there_are_five(teacher, cohort, enrol):
    for name in "abcd":
        answer_at(enrol(name), "night-audit", day(0), **{"class": "transient"})
    assert not soup(teacher.get(cohort.get_absolute_url())).select(".matrix:not(.heat)")
    answer_at(enrol("e"), "night-audit", day(0))
    page = soup(teacher.get(cohort.get_absolute_url()))
    assert cells(page.select_one(".matrix:not(.heat) tbody tr")) == ["1", "4"]


def test_pages_say_who_is_still_to_be_recounted(teacher, cohort, enrol, monkeypatch):
    amy, home = enrol("amy"), cohort.get_absolute_url()
    answer_at(amy, "night-audit", day(0))
    profiles.mark_stale([amy.pk])
    with monkeypatch.context() as patch:
        clock = SimpleNamespace(monotonic=count(step=10).__next__)  # Time is always up.
        patch.setattr(profiles, "time", clock)
        assert "1 learner are being recounted" in text(teacher.get(home), "#recount")
        assert "1 learner are being recounted" in text(teacher.get(f"{home}members/"), "#recount")
        assert b"amy,1,Being recounted," in teacher.get(f"{home}results.csv").content
    poll = soup(teacher.get(f"{home}recount/")).select_one("#recount")
    assert (poll.get("hx-get"), "has been recounted" in poll.text) == (None, True)
    assert not soup(teacher.get(home)).select("#recount")


def test_first_attempts_say_that_a_second_twin_is_left_out(teacher, cohort, enrol, course):
    add_copies(course, "second")
    for name, twin in (("night-audit", "second"), ("second", "night-audit")):
        path = f"en/scenarios/{name}.md"
        story = course.read(path).replace("level: 2", f"twin: {twin}")
        course.write(path, f"{story}\n## Contrast\n\nOnly the hour differs.\n")
    amy = enrol("amy")
    answer_at(amy, "night-audit", day(0))
    answer_at(amy, "second", day(1))
    page = teacher.get(f"{cohort.get_absolute_url()}members/")
    assert cells(soup(page).select_one("tbody tr"))[:2] == ["2", "1/1"]
    assert "already seen in its twin’s feedback" in text(page, "#first-attempts")


def test_the_heat_map_is_paged_and_its_totals_are_not(teacher, cohort, enrol):
    for number in range(27):
        show(enrol(f"learner-{number:02}"), "cap-ends-loop")
    page = teacher.get(f"{cohort.get_absolute_url()}?page=2")
    assert text(page, ".heat thead").endswith("hold it learner-25learner-26")
    assert cells(soup(page).select_one(".heat tbody tr")) == ["27", "1", "1"]
    assert teacher.get(f"{cohort.get_absolute_url()}?page=x").status_code == 200


def test_more_learners_and_assignments_cost_no_more_queries(teacher, cohort, enrol, assign):
    def grow(*names):
        assign("night-audit")
        exam = assign(exam_size=10)
        enrol(f"idle-{names[0]}")
        for learner in map(enrol, names):
            answer_at(learner, "night-audit", timezone.now(), **{"class": "transient"})
            start_exam(live.current(), exam, learner, timezone.now(), Random(0))
        with CaptureQueriesContext(connection) as queries:
            assert teacher.get(cohort.get_absolute_url()).status_code == 200
        return [query["sql"] for query in queries]

    few, many = grow("a"), grow(*"bcdefghij")
    assert len(few) == len(many) <= 12
    assert not any('SELECT "drills_answer"' in sql for sql in many)


def test_every_shipped_misconception_has_the_lesson_that_its_row_names(shipped):
    for row in shipped.tables.rows("misconceptions").values():
        assert lesson_against(shipped, row).id == row.value("lesson"), row.id
