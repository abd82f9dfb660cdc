from itertools import count
from types import SimpleNamespace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from studyapp.accounts.data import export
from studyapp.accounts.models import Learner
from studyapp.drills.models import Answer
from studyapp.progress import profiles
from studyapp.progress.models import Profile
from studyapp.teaching.bank.models import Correction
from tests.answers import answer_at, day
from tests.pages import answer, hidden_fields, soup, submit, text

from .edits import SCENARIO, TRANSIENT, pick_statuses, regrade, rekey_scenario, someone, tick

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("course")]

PAGE = "/en/teach/regrade/"


def confirm(client, preview, selector="input[name=previewed][checked]"):
    tokens = [box["value"] for box in soup(preview).select(selector)]
    return client.post(PAGE, {"previewed": tokens}, follow=True)


def bank_queries(client, address):
    with CaptureQueriesContext(connection) as captured:
        assert client.get(address).status_code == 200
    return sum('"bank_' in query["sql"] for query in captured)


@pytest.mark.parametrize("name", ["statistics", "reports", "regrade", "export"])
def test_only_instructors_get_in(client, teacher, name):
    address = reverse(f"bank:{name}")
    assert "/accounts/" in client.get(address).url
    client.force_login(someone("ada"))
    assert client.get(address).status_code == 403
    assert teacher.get(address).status_code == 200


def test_the_preview_names_own_learners_and_counts_the_others(course, teacher, cohort):
    elsewhere = Learner.objects.create(username="alan", is_instructor=True).cohorts.create(name="B")
    answer_at(someone("ada", cohort), "night-audit", day(0), **TRANSIENT)
    answer_at(someone("stranger", elsewhere), "night-audit", day(0))
    answer_at(someone("loner"), "night-audit", day(0))
    rekey_scenario(course)

    page = teacher.get(PAGE)

    assert text(page, ".moves") == (
        "ada Wrong →becomes Right Outside your cohorts (2 answers) Right →becomes Wrong"
    )
    assert [dd.text for dd in soup(page).select(".figures dd")] == ["1", "2", "0"]
    assert [th.text for th in soup(page).select(".preview tbody th")] == ["Class", "Recovery"]
    assert b"stranger" not in page.content
    assert not Correction.objects.exists()


def test_confirming_regrades_once(course, teacher):
    answer_at(someone("ada"), "night-audit", day(0), **TRANSIENT)
    rekey_scenario(course)
    preview = teacher.get(PAGE)
    assert "1 answer was regraded." in text(confirm(teacher, preview))
    assert "There is nothing to regrade." in text(confirm(teacher, preview))
    assert (Answer.objects.get().verdict, Correction.objects.count()) == ("right", 1)


def test_a_double_click_shows_no_failure_after_the_success(course, teacher):
    answer_at(someone("ada"), "night-audit", day(0), **TRANSIENT)
    rekey_scenario(course)
    form = soup(teacher.get(PAGE)).select_one("form:has([name=previewed])")
    values = hidden_fields(form) | {"previewed": form.select_one("[name=previewed]")["value"]}
    teacher.post(PAGE, values)
    said = text(teacher.post(PAGE, values, follow=True))
    assert ("1 answer was regraded." in said, "out of date" in said) == (True, False)


def test_the_page_leaves_the_profiles_that_it_has_no_time_for(course, teacher, monkeypatch):
    answer_at(someone("ada"), "night-audit", day(0), **TRANSIENT)
    rekey_scenario(course)
    clock = SimpleNamespace(monotonic=count(step=10).__next__)  # Time is always up.
    monkeypatch.setattr(profiles, "time", clock)
    assert "1 answer was regraded." in text(confirm(teacher, teacher.get(PAGE)))
    assert Profile.objects.get().is_stale


def test_a_key_changed_since_the_preview_is_previewed_again(course, teacher):
    pick_statuses(someone("ada"), 401, 500)
    tick(course, 401, 500)
    preview = teacher.get(PAGE)
    tick(course, 401, 500, 529)

    again = confirm(teacher, preview)

    assert "That preview is out of date" in text(again)
    assert Answer.objects.get().verdict == "wrong"
    assert "1 answer was regraded." in text(confirm(teacher, again))


def test_a_reworded_item_waits_for_its_own_tick(course, teacher):
    ada = someone("ada")
    answer_at(ada, "night-audit", day(0))
    pick_statuses(ada, 401, 500)
    tick(course, 401, 500)
    rekey_scenario(course)
    course.edit(SCENARIO, "five hours", "five seconds")

    after = confirm(teacher, teacher.get(PAGE))

    assert [c.answer.item for c in Correction.objects.all()] == ["two-statuses"]
    assert "has been reworded" in text(after, "[data-item=night-audit]")
    assert "Tick at least one item" in text(confirm(teacher, after))
    assert "1 answer was regraded." in text(confirm(teacher, after, "input[name=previewed]"))


def test_a_deleted_item_is_counted_and_its_history_stays_readable(course, teacher, client, learner):
    old = answer_at(learner, "night-audit", day(0))
    course.remove(SCENARIO, "fr/scenarios/night-audit.md")
    assert text(teacher.get(PAGE), ".left tbody") == (
        "night-auditThe item is no longer in the course.1"
    )
    page = client.get(f"/en/progress/history/{old.pk}/")
    assert "A hotel chain" in text(page)
    assert not soup(page).select("#report")


def test_a_learner_is_told_until_they_dismiss_it(course, client, learner):
    answer_at(learner, "night-audit", day(0), **TRANSIENT)
    pick_statuses(learner, 401, 500)
    assert not soup(client.get("/en/study/")).select("#corrections")
    rekey_scenario(course)
    regrade()
    page = client.get("/en/progress/")
    assert "The night audit Wrong →becomes Right" in text(page, "#corrections")
    tick(course, 401, 500)
    regrade()
    assert bank_queries(client, "/en/study/") == 1

    page = dismiss(client, page)

    assert page.request["PATH_INFO"] == "/en/progress/"
    assert text(page, "#corrections ul") == "Two statuses Wrong →becomes Right"
    assert not soup(dismiss(client, page)).select("#corrections")


def dismiss(client, page):
    up_to = soup(page).select_one("#corrections button")["value"]
    return submit(client, page, {"up_to": up_to}, "#corrections form")


@pytest.mark.parametrize(("up_to", "status"), [("9" * 40, 302), ("x", 400), ("\0", 400)])
def test_dismissing_touches_no_one_else(course, client, learner, up_to, status):
    answer_at(someone("bob"), "night-audit", day(0))
    rekey_scenario(course)
    regrade()
    response = client.post("/en/corrections/dismiss/", {"up_to": up_to, "back": "//example.org"})
    assert (response.status_code, response.get("Location", "/en/study/")) == (status, "/en/study/")
    assert not Correction.objects.get().dismissed


def test_feedback_mentions_a_regrade_and_otherwise_makes_no_query(course, client, learner):
    address = f"/en/progress/history/{answer_at(learner, 'night-audit', day(0)).pk}/"
    assert bank_queries(client, address) == 0
    rekey_scenario(course)
    regrade()
    assert bank_queries(client, address) == 1
    assert text(client.get(address), "#regraded").endswith("Right →becomes Wrong")


def test_a_guests_rows_follow_them_into_an_account_and_its_export(course, client):
    answer(client, "night-audit")
    client.post("/en/report/night-audit/", {"problem": "key", "comment": "Surely not."})
    rekey_scenario(course)
    regrade()
    account = Learner.objects.create_user("ada", password="a long passphrase")

    client.post(reverse("accounts:login"), {"username": "ada", "password": "a long passphrase"})

    data = export(account)
    assert [(c["item"], c["old_verdict"]) for c in data["corrections"]] == [
        ("night-audit", "right")
    ]
    assert [report["comment"] for report in data["reports"]] == ["Surely not."]
    account.delete()
    assert not Correction.objects.exists()
