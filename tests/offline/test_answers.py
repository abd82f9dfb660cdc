"""Answers that waited on a device."""

from datetime import UTC, datetime, timedelta

import pytest
from django.test import Client
from django.utils import timezone

from studyapp.accounts.models import Learner
from studyapp.drills.models import Answer
from studyapp.drills.selection import latest_verdicts
from studyapp.offline.answers import signed_time
from studyapp.progress.profiles import replay, state_of
from tests.pages import answer, key_of, text
from tests.visitors import KEY

from .devices import AUDIT, NOON, Device

HOUR = 3_600_000
NOW = datetime(2027, 3, 10, 12, tzinfo=UTC)


def test_the_server_marks_the_answer_and_starts_its_round(device, learner, client):
    choices = KEY | {"recovery": "backoff", "confidence": "certain", "verdict": "right"}
    entry = device.answer(choices=choices)
    assert not learner.rounds.exists()
    assert device.send(entry) == ["recorded"]
    stored = learner.answers.get()
    assert (stored.item, stored.verdict, stored.confidence, stored.source) == (
        "night-audit",
        "partly",
        "certain",
        "round",
    )
    assert stored.source_id == learner.rounds.get().id
    assert "Partly right" in text(client.get(entry["address"]))
    assert state_of(learner).summary.answers == 1


def test_an_answer_is_recorded_once_however_it_is_repeated(device, learner):
    first, second = device.answer(), device.answer(choices=KEY | {"class": "transient"})
    assert device.send(first, first, second) == ["recorded", "already-recorded", "already-recorded"]
    assert device.send(second) == ["already-recorded"]
    assert learner.answers.get().verdict == "right"


def test_a_check_answered_on_two_devices_counts_once(device, learner):
    other = Device(Client())
    other.client.force_login(learner)
    outcomes = [
        one.send(one.entry(one.course["pages"]["/en/guide/first/"], key_of("two-statuses")))
        for one in (device, other.download())
    ]
    assert outcomes == [["recorded"], ["already-recorded"]]
    assert list(learner.answers.values_list("source", "verdict")) == [("lesson", "right")]
    assert device.download().personal["lessons_done"] == ["first"]


@pytest.mark.parametrize(
    ("hours_before_sending", "days_since_download", "expected"),
    [
        (3, 1, datetime(2027, 3, 10, 9, tzinfo=UTC)),
        (-3, 1, NOW),  # The clock was put back meanwhile.
        (24 * 365, 2, datetime(2027, 3, 8, 12, tzinfo=UTC)),
        (24 * 365, None, datetime(2027, 3, 3, 12, tzinfo=UTC)),
    ],
)
def test_its_time_lies_between_the_download_and_now(
    device, monkeypatch, hours_before_sending, days_since_download, expected
):
    since = signed_time(NOW - timedelta(days_since_download)) if days_since_download else "forged"
    entry = device.answer(at=NOON - hours_before_sending * HOUR, since=since)
    monkeypatch.setattr(timezone, "now", lambda: NOW)
    device.client.force_login(Learner.objects.get())
    assert device.send(entry) == ["recorded"]
    assert Answer.objects.get().answered_at == expected


def test_a_late_answer_takes_its_place_in_the_schedule(device, learner, client):
    since = signed_time(timezone.now() - timedelta(days=3))
    entry = device.answer(choices=KEY | {"class": "transient"}, at=NOON - 48 * HOUR, since=since)
    answer(client, "late-audit")
    device.send(entry)
    assert [one.item for one in learner.answers.order_by("answered_at")] == [
        "night-audit",
        "late-audit",
    ]
    assert state_of(learner).schedule == replay(learner).schedule
    assert state_of(learner).summary.answers == 2


def test_a_late_answer_is_not_taken_for_the_latest(device, learner, client):
    since = signed_time(timezone.now() - timedelta(days=3))
    entry = device.answer(choices=KEY | {"class": "transient"}, at=NOON - HOUR, since=since)
    answer(client, "night-audit")
    assert device.send(entry) == ["recorded"]
    assert latest_verdicts(learner) == {"night-audit": "right"}


@pytest.mark.parametrize("change", ["edited", "retired", "made private"])
def test_it_is_marked_against_the_wording_shown(device, course, change):
    entry = device.answer()
    if change == "edited":
        course.edit(AUDIT, "for five hours", "for a second")
        course.edit(AUDIT, "recovery: raise-limit", "recovery: fix-request")
    elif change == "retired":
        course.remove(AUDIT, "fr/scenarios/night-audit.md")
    else:
        course.edit(AUDIT, "level: 2", "level: 2\nvisibility: private")
    assert device.send(entry) == ["recorded"]
    stored = Answer.objects.get()
    assert stored.verdict == "right"
    assert "for five hours" in stored.exercise().parts[0].body


def test_it_is_never_recorded_as_someone_elses(device, client, learner):
    entry = device.answer()
    client.force_login(Learner.objects.create_user("grace"))
    assert device.send(entry) == ["held"]
    client.logout()
    assert device.send(entry) == ["held"]
    assert (Answer.objects.count(), Learner.objects.count()) == (0, 2)
    client.force_login(learner)
    assert device.send(entry) == ["recorded"]


def test_nobody_else_can_answer_a_round_that_has_begun(device, client):
    device.send(device.answer())
    client.force_login(Learner.objects.create_user("grace"))
    assert device.send(device.answer(owner="")) == ["unreadable"]


def test_a_bad_answer_does_not_block_the_others(device):
    good = device.answer()
    assert device.send(
        "text",
        good | {"at": "noon"},
        good | {"address": "/en/nowhere/"},
        good | {"address": "/en/progress/"},
        good | {"address": good["address"].rsplit("/", 2)[0] + "/99/"},
        good | {"fields": good["fields"].replace("plan=", "plan=x")},
        good | {"fields": "a=1&" * 2000},
        device.answer(choices={"layer": "integration"}),
        device.answer(choices=KEY | {"class": "\0"}),
        good | {"fields": good["fields"].replace("wording=", "wording=x")},
        good | {"a field of a later release": 1},
    ) == [*["unreadable"] * 7, "incomplete", "incomplete", "changed", "recorded"]


def test_a_bad_batch_is_refused(device, client):
    address = "/en/offline/answers/"
    assert client.post(address, {"sent_at": 1}).status_code == 415
    assert client.post(address, "{}", "text/plain").status_code == 415
    for body in (b"{", b"[]", b"\xff", b'{"sent_at": 1e99, "answers": []}', b"[" * 50_000):
        assert client.post(address, body, "application/json").status_code == 400
    assert "length <= 200" in device.post(*[{}] * 201).json()["error"]
