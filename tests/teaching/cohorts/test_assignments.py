from datetime import UTC, datetime, timedelta

import pytest
from django.db import IntegrityError, connection
from django.template import Context, Template
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from studyapp.catalog import live
from studyapp.teaching.cohorts import forms
from studyapp.teaching.cohorts.models import Assignment
from tests.answers import add_copies, answer_at
from tests.course import FIXTURES
from tests.pages import answer, key_of, play, soup, submit, text
from tests.reloads import no_reload_in_a_transaction

FORM = {"title": "Week 1", "due_date": "2099-07-01", "due_time": "18:00", "items": ["night-audit"]}
DAY = timedelta(days=1)


def follow(assignment):
    return f"/en/teach/assignments/{assignment.pk}/"


def completion(teacher, cohort):
    return text(teacher.get(cohort.get_absolute_url()), "#completion tbody").split()[-3:]


def test_the_due_date_is_read_on_the_instructors_clock_and_shown_on_the_learners(
    client, teacher, cohort, member
):
    teacher.post(f"{cohort.get_absolute_url()}assign/", FORM)
    assert Assignment.objects.get().due_at == datetime(2099, 7, 1, 16, tzinfo=UTC)
    assert "18:00 (Europe/Paris)" in text(client.get("/en/study/"), "#assignments")
    member.time_zone = "America/Toronto"
    member.save()
    assert "12:00 (America/Toronto)" in text(client.get("/en/progress/"), "#assignments")


def test_an_instructor_with_no_time_zone_is_asked_for_it_once(teacher, instructor, cohort):
    instructor.time_zone = ""
    instructor.save()
    address = f"{cohort.get_absolute_url()}assign-exam/"
    teacher.post(address, FORM | {"exam_size": 20, "time_zone": "Asia/Tokyo"})
    exam = Assignment.objects.get()
    assert (exam.exam_size, exam.items, exam.due_at.hour) == (20, [], 9)
    assert not soup(teacher.get(address)).select("[name=time_zone]")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"items": []}, "at least one item"),
        ({"items": ["gone\0"]}, "has left the course"),
        ({"items": ["night-audit", "two-statuses"]}, "at most 1 items"),
        ({"due_date": "2001-01-01"}, "already passed"),
        ({"due_date": "9999-12-31"}, "Check the year"),
        ({"due_time": "25:00"}, "valid time"),
        ({"title": "\0"}, "Null characters"),
    ],
)
def test_a_bad_assignment_is_refused_and_the_choice_kept(
    teacher, cohort, monkeypatch, change, message
):
    monkeypatch.setattr(forms.ItemsForm, "most", 1)
    page = teacher.post(f"{cohort.get_absolute_url()}assign/", FORM | change)
    assert message in text(page)
    assert not Assignment.objects.exists()
    kept = {box["value"] for box in soup(page).select("details[open] input[checked]")}
    assert kept == set((FORM | change)["items"]) - {"gone\0"}


@pytest.mark.parametrize("fields", [{}, {"items": ["night-audit"], "exam_size": 10}])
def test_the_database_wants_items_or_an_exam(cohort, fields):
    with pytest.raises(IntegrityError):
        cohort.assignments.create(title="x", due_at=timezone.now(), **fields)


def test_the_picker_offers_each_shipped_item_once(teacher, instructor):
    page = teacher.get(f"{instructor.cohorts.create(name='x').get_absolute_url()}assign/")
    offered = [box["value"] for box in soup(page).select("[name=items]")]
    assert sorted(offered) == sorted(item.id for item in live.current().authored)


def test_the_picker_can_start_from_the_items_on_a_row(teacher, cohort):
    address = f"{cohort.get_absolute_url()}assign/?row="
    page = soup(teacher.get(f"{address}classes/spend-limit"))
    assert "night-audit" in [box["value"] for box in page.select("input[checked]")]
    assert not soup(teacher.get(f"{address}nothing")).select("input[checked]")


def test_a_drill_and_a_round_both_count_and_only_the_first_answer_does(
    client, teacher, cohort, member, assign
):
    assignment = assign("night-audit", "two-statuses")
    answer_at(member, "two-statuses", assignment.set_at - DAY)
    answer_at(member, "night-audit", timezone.now(), **{"class": "transient"})
    answer(client, "night-audit")
    assert "Under way Answered: 1 of 2" in text(teacher.get(follow(assignment)))
    assert completion(teacher, cohort) == ["0/1", "0", "0"]

    page = client.post(assignment.get_absolute_url(), follow=True)
    assert "Item 1 of 1" in text(page)
    play(client, page, key_of("two-statuses"))
    assert completion(teacher, cohort) == ["1/1", "0", "0"]
    assert text(client.get(assignment.get_absolute_url()), "#score") == "1/2"
    assert "no assignment to do" in text(client.get("/en/study/"), "#assignments")
    assert client.post(assignment.get_absolute_url()).url == assignment.get_absolute_url()


def test_answers_given_while_signed_out_count_after_signing_in(teacher, cohort, member, assign):
    assign("night-audit")
    phone = Client()
    answer(phone, "night-audit")
    phone.post("/en/accounts/login/", {"username": "ada", "password": "a long passphrase"})
    assert completion(teacher, cohort) == ["1/1", "0", "0"]


def test_late_work_shows_as_late_unless_its_learner_was_given_longer(
    teacher, cohort, enrol, assign
):
    now = timezone.now()
    assignment = assign("night-audit", due_at=now - 3 * DAY)
    learners = {name: enrol(name) for name in "abcde"}
    for name, days in {"a": 4, "b": 1, "c": 1}.items():
        answer_at(learners[name], "night-audit", now - days * DAY)
    for name in "cd":
        teacher.post(f"{follow(assignment)}extra-time/{learners[name].pk}/", FORM)
    statuses = soup(teacher.get(follow(assignment))).select("[data-status]")
    assert [s["data-status"] for s in statuses] == [
        "done",
        "late",
        "done",
        "not-started",
        "overdue",
    ]
    assert completion(teacher, cohort) == ["3/5", "1", "1"]

    teacher.post(f"{follow(assignment)}edit/", FORM)
    assert completion(teacher, cohort) == ["3/5", "0", "0"]


def test_an_extension_cannot_bring_the_date_forward(teacher, member, assign):
    address = f"{follow(assign('night-audit'))}extra-time/{member.pk}/"
    assert "earlier than" in text(teacher.post(address, FORM | {"due_date": "2001-01-01"}))
    assert not member.works.exists()


def test_an_item_that_leaves_the_course_is_no_longer_required(
    client, teacher, cohort, member, assign, course
):
    assignment = assign("night-audit", "two-statuses")
    answer(client, "night-audit")
    course.remove("en/questions/two-statuses.md", "fr/questions/two-statuses.md")
    assert completion(teacher, cohort) == ["1/1", "0", "0"]
    page = client.get(assignment.get_absolute_url())
    assert text(page, "#score") == "1/1"
    assert "two-statuses No longer in the course" in text(page)


def test_an_exam_has_the_learners_extra_time_and_one_sitting(
    client, teacher, cohort, member, assign
):
    exam = assign(exam_size=10)
    extension = f"{follow(exam)}extra-time/{member.pk}/"
    teacher.post(extension, FORM | {"extra_time": 50})
    assert "34 minutes" in text(client.get(exam.get_absolute_url()))
    first = client.post(exam.get_absolute_url()).url
    sitting = member.sittings.get()
    assert (sitting.deadline - sitting.started_at).seconds == sitting.size * 204

    client.post(f"{first}review/")
    client.post(f"/en/cohorts/{cohort.pk}/leave/")
    client.post(f"/en/join/{cohort.code}/")
    assert client.post(exam.get_absolute_url()).url == first


def test_an_abandoned_exam_is_marked_when_the_instructor_looks(
    client, teacher, cohort, member, assign
):
    exam, items = assign(exam_size=10), assign("night-audit", "two-statuses", title="Items")
    address = client.post(exam.get_absolute_url()).url
    for question in member.sittings.get().questions.all():
        keys = [key.id for key in question.exercise().steps[0].keys]
        client.post(f"{address}{question.number}/", {"choice": keys})
    member.sittings.update(deadline=timezone.now())
    assert "Week 1" not in text(client.get("/en/study/"), "#assignments")
    assert "1/1" in text(teacher.get(cohort.get_absolute_url()), "#completion")
    assert text(teacher.get(follow(exam)), "td.number") == "2/2"
    assert text(teacher.get(follow(items)), "[data-status]") == "Not started"


def test_an_assigned_exam_waits_for_a_running_one(client, member, assign):
    client.post("/en/exams/", {"size": 10})
    page = client.post(assign(exam_size=10).get_absolute_url(), follow=True)
    assert "Finish your other exam" in text(page)
    assert member.sittings.count() == 1


def test_deleting_an_assignment_keeps_the_answers(client, teacher, member, assign):
    assignment = assign("night-audit")
    answer(client, "night-audit")
    teacher.post(f"{follow(assignment)}delete/")
    assert (Assignment.objects.count(), member.answers.count()) == (0, 1)


def test_the_notice_costs_two_queries_with_nothing_to_do(rf, member, django_assert_num_queries):
    request = rf.get("/")
    request.user = member
    with django_assert_num_queries(2):
        notice = Template("{% load cohorts %}{% open_assignments %}").render(
            Context({"request": request})
        )
    assert "/en/cohorts/" in notice


def test_an_item_that_comes_back_is_required_again(client, teacher, cohort, member, assign, course):
    assignment, path = assign("night-audit", "two-statuses"), "en/questions/two-statuses.md"
    question = course.read(path)
    answer(client, "night-audit")
    course.remove(path, "fr/questions/two-statuses.md")
    assert text(client.get(assignment.get_absolute_url()), "[data-status]") == "Done on time"
    assert completion(teacher, cohort) == ["1/1", "0", "0"]

    course.write(path, question)
    assert "Week 1" in text(client.get("/en/study/"), "#assignments")
    assert text(client.get(assignment.get_absolute_url()), "[data-status]") == "Under way"
    assert completion(teacher, cohort) == ["0/1", "0", "0"]
    answer(client, "two-statuses")
    assert completion(teacher, cohort) == ["1/1", "0", "0"]


def test_extra_time_reaches_a_running_exam_and_is_never_saved_in_vain(
    client, teacher, member, assign
):
    exam = assign(exam_size=10)
    extension = f"{follow(exam)}extra-time/{member.pk}/"
    address = client.post(exam.get_absolute_url()).url

    def seconds_an_item():
        sitting = member.sittings.get()
        return (sitting.deadline - sitting.started_at).seconds / sitting.size

    assert "sitting the exam now" in text(teacher.get(extension))
    for _ in range(2):
        assert teacher.post(extension, FORM | {"extra_time": 50}).status_code == 302
        assert seconds_an_item() == 204
    assert "not shortened" in text(teacher.post(extension, FORM | {"extra_time": 25}))
    client.post(f"{address}review/")
    assert "already finished" in text(teacher.post(extension, FORM | {"extra_time": 100}))
    assert (seconds_an_item(), member.works.get().extra_time) == (204, 50)
    assert not soup(teacher.get(extension)).select("[name=extra_time]")


def test_the_round_holds_what_was_assigned_and_ends_with_a_way_back(client, member, assign, course):
    add_copies(course, "second", "third")
    assignment = assign("night-audit")
    page = client.post(assignment.get_absolute_url(), follow=True)
    play(client, page, key_of("night-audit") | {"class": "transient"}, confidence="certain")
    end = client.get(member.rounds.get().get_absolute_url())
    assert soup(end).select(f"main a[href='{assignment.get_absolute_url()}']")
    assert member.rounds.get().entries == [["night-audit", "practice"]]
    assert member.answers.get().source == "assignment"


def test_an_investigation_can_be_assigned(client, teacher, cohort, member, course):
    case = (FIXTURES.parent / "items/short-letters.md").read_bytes()
    course.write("en/investigations/short-letters.md", case)
    teacher.post(f"{cohort.get_absolute_url()}assign/", FORM | {"items": ["short-letters"]})
    page = client.post(Assignment.objects.get().get_absolute_url(), follow=True)
    page = submit(client, page, {"probe": "usage"}, "main form:has([name=probe])")
    play(client, page, key_of("short-letters"))
    assert member.answers.get().choices["probe"] == ["usage"]
    assert completion(teacher, cohort) == ["1/1", "0", "0"]


def test_items_on_a_misconception_are_those_that_the_cohort_has_not_met(
    teacher, cohort, enrol, assign, course
):
    def ticked():
        page = teacher.get(
            f"{cohort.get_absolute_url()}assign/?row=misconceptions/every-429-clears"
        )
        return sorted(box["value"] for box in soup(page).select("[name=items][checked]"))

    add_copies(course, "second", "third")
    amy = enrol("amy")
    answer_at(amy, "night-audit", timezone.now())
    assert ticked() == ["second", "third"]
    assign("second")
    assert ticked() == ["third"]
    answer_at(amy, "third", timezone.now())
    assert ticked() == ["night-audit", "second", "third"]


def test_my_cohorts_costs_the_same_queries_however_many_assignments(client, member, assign):
    def queries(assignments):
        for _ in range(assignments):
            assign("night-audit", "left-the-course")
            exam = assign(exam_size=10)
            client.post(f"{client.post(exam.get_absolute_url()).url}review/")
        answer_at(member, "night-audit", timezone.now())
        with CaptureQueriesContext(connection) as captured:
            page = client.get("/en/cohorts/")
        return len(captured), len(soup(page).select("[data-status=done]"))

    (few, done), (many, all_done) = queries(1), queries(9)
    assert (many, done, all_done) == (few, 2, 20)


def test_counting_answers_never_reloads_the_catalog_under_the_write_lock(client, member, assign):
    assign("night-audit", "two-statuses")
    phone = Client()
    with no_reload_in_a_transaction():
        answer(client, "night-audit")
        answer(phone, "two-statuses")
        phone.post("/en/accounts/login/", {"username": "ada", "password": "a long passphrase"})
    assert member.works.get().finished_at
