"""What a device is given, and what it never is."""

import gzip
import io
import json
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from PIL import Image

from studyapp.accounts.models import Learner
from studyapp.progress.models import RoundKind
from tests.elements import parse
from tests.pages import answer, soup

from .devices import AUDIT, Device


def body_of(response):
    assert response.status_code == 200
    return b"".join(response) if response.streaming else response.content


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_shipped_course_is_whole_and_under_2_mb(client, learner, shipped, language):
    learner.round_size, learner.exam_date = 20, timezone.localdate() + timedelta(days=3)
    learner.save()
    bodies = [
        body_of(client.get(f"/{language}/offline/{name}", headers={"Accept-Encoding": "gzip"}))
        for name in ("course.json", "rounds.json")
    ]
    course, personal = (json.loads(gzip.decompress(body)) for body in bodies)
    assert sum(map(len, bodies)) + course["size_of_files"] < 2_000_000

    expected = [f"guide/{id}/" for id in shipped.lessons] + ["cheat-sheet/", "reference/statuses/"]
    assert {f"/{language}/{path}" for path in expected} <= set(course["pages"])
    pages = list(map(parse, course["pages"].values()))
    images = {image["src"] for page in pages for image in page.select("main img")}
    assert images
    assert images <= set(course["files"])
    checks = [field["value"] for page in pages for field in page.select("[name=wording]")]
    assert {value.partition(":")[0] for value in checks} == set(course["verdicts"]) != set()

    questions = [question for round in personal["rounds"] for question in round["questions"]]
    assert len(personal["rounds"]) >= 6
    assert len(personal["verdicts"]) == len(questions)
    assert not any("data-investigation" in question["html"] for question in questions)


def test_no_private_item_assignment_or_test_is_downloaded(device, course, learner):
    course.edit(AUDIT, "level: 2", "level: 2\nvisibility: private")
    secret = [
        learner.rounds.create(kind=kind, entries=[[item, "practice"]], started_at=timezone.now())
        for kind, item in [
            (RoundKind.ASSIGNMENT, "night-audit"),
            (RoundKind.UNIT_TEST, "late-audit"),
            (RoundKind.PLACEMENT, "late-audit"),
        ]
    ]
    begun = [["night-audit", "practice"], ["last-audit", "practice"]]
    learner.rounds.create(kind=RoundKind.CHOSEN, entries=begun, started_at=timezone.now())
    titles = {question["title"] for question in device.download().questions}
    assert "last-audit: The night audit" in titles
    assert "The night audit" not in titles
    everything = json.dumps([device.course, device.personal])
    assert not any(str(round.id) in everything for round in secret)


def test_a_download_names_nobody_and_stores_no_round(device, client):
    learner = Learner.objects.create_user("lovelace", email="lovelace@example.org")
    client.force_login(learner)
    everything = json.dumps([device.download().course, device.personal])
    assert "lovelace" not in everything
    assert not learner.rounds.exists()
    assert Device(Client()).download().course == device.course


def test_a_round_that_has_begun_comes_first_with_its_verdicts(device):
    entry = device.answer()
    device.send(entry)
    first = device.download().personal["rounds"][0]
    [answered] = [question for question in first["questions"] if question["verdict"]]
    assert (answered["address"], answered["verdict"]) == (entry["address"], "right")


def test_the_state_changes_with_an_edit_an_answer_and_the_person(device, course, client):
    def changed(before):
        now = client.get("/en/offline/state.json").json()
        return now, [name for name in now if now[name] != before[name]]

    state, names = changed(device.personal["state"])
    assert names == []
    course.edit(AUDIT, "five hours", "six hours")
    state, names = changed(state)
    assert names == ["edition"]
    answer(client, "night-audit")
    state, names = changed(state)
    assert names == ["progress"]
    client.force_login(Learner.objects.create_user("grace"))
    assert changed(state)[1] == ["owner", "progress"]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_site_is_installable(client, db, language):
    address = soup(client.get(f"/{language}/")).select_one("link[rel=manifest]")["href"]
    manifest = client.get(address).json()
    assert (manifest["start_url"], manifest["display"]) == (f"/{language}/", "standalone")
    sizes = {
        icon["sizes"]: Image.open(io.BytesIO(body_of(client.get(icon["src"])))).size
        for icon in manifest["icons"]
    }
    assert sizes == {"192x192": (192, 192), "512x512": (512, 512)}
