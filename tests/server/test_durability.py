"""No acknowledged answer is lost, whatever happens to the server or its storage."""

import os
import resource
import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import httpx2
import psycopg
import pytest

from tests.pages import hidden_fields, soup, text, verdict
from tests.servers import ROOT
from tests.visitors import KEY, Visitor

ON_POSTGRESQL = os.environ.get("DATABASE_URL", "").startswith("postgres")


def test_twenty_kills_under_write_load_lose_and_repeat_nothing(site):
    visitors = [Visitor(site) for _ in range(4)]
    acknowledged = {visitor: [] for visitor in visitors}
    answered = threading.Semaphore(0)

    def write_until_the_server_dies(visitor):
        for _ in range(1000):
            try:
                page = visitor.get("/en/drills/night-audit/")
                response = visitor.send(page, KEY, follow_redirects=False)
            except httpx2.TransportError:
                return
            assert response.status_code == 302
            acknowledged[visitor].append(hidden_fields(soup(page).main)["attempt"][0].split(":")[0])
            answered.release()

    for kill in range(20):
        site.start(workers=2)
        with ThreadPoolExecutor(len(visitors)) as pool:
            writers = [pool.submit(write_until_the_server_dies, visitor) for visitor in visitors]
            wanted = sum(map(len, acknowledged.values())) + 5 + kill % 4
            while sum(map(len, acknowledged.values())) < wanted:
                assert answered.acquire(timeout=60)
            site.kill()
        for writer in writers:
            writer.result()

    site.start()
    for visitor, attempts in acknowledged.items():
        stored = [answer["attempt"] for answer in visitor.export()["answers"]]
        assert len(set(attempts)) == len(attempts)
        assert all(stored.count(attempt) == 1 for attempt in attempts)


def test_a_burst_of_one_submission_makes_one_guest_and_one_answer(site):
    visitor = Visitor(site.start(workers=2))
    page = visitor.get("/en/drills/night-audit/")
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: visitor.send(page, KEY), range(8)))
    assert {verdict(result) for result in results} == {"right"}
    assert len(visitor.export()["answers"]) == 1


@contextmanager
def locked(site):
    if ON_POSTGRESQL:
        with psycopg.connect(site.variables["DATABASE_URL"]) as other:
            other.execute("LOCK TABLE drills_answer IN EXCLUSIVE MODE")
            yield
    else:
        with closing(sqlite3.connect(site.database_file)) as other:
            other.execute("BEGIN IMMEDIATE")
            yield


@contextmanager
def gone(site):
    if ON_POSTGRESQL:
        name = site.variables["DATABASE_URL"].rpartition("/")[2]
        with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as admin:
            admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
            admin.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name]
            )
            yield
            admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    else:
        away = site.database_file.rename(site.folder / "away")
        yield
        away.rename(site.database_file)


@contextmanager
def full(site):
    """No file of the server's may grow, which is how a full disk looks to it."""
    if ON_POSTGRESQL or not hasattr(resource, "prlimit"):
        pytest.skip("A full disk is simulated for SQLite on Linux only.")
    tasks = Path(f"/proc/{site.process.pid}/task").glob("*/children")
    workers = [int(pid) for task in tasks for pid in task.read_text().split()]
    for pid in workers:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    yield
    for pid in workers:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)


@pytest.mark.parametrize("trouble", [locked, gone, full])
def test_storage_trouble_keeps_the_choice_and_passes_by_itself(site, trouble):
    site.variables["STUDYAPP_DATABASE_TIMEOUT"] = 2
    visitor = Visitor(site.start())
    visitor.answer()
    page = visitor.get("/fr/drills/night-audit/")
    with trouble(site):
        retry = visitor.send(page, KEY | {"recovery": "backoff"})
        assert (retry.status_code, retry.headers["Retry-After"]) == (503, "5")
        assert "Votre saisie n’est pas perdue" in text(retry)
        assert visitor.get("/en/reference/statuses/").status_code == 200
        if trouble is not locked:
            assert visitor.get("/readyz").status_code == 503
    for _ in range(20):  # A connection pool waits a little before it connects again.
        if (retry := visitor.send(retry)).status_code != 503:
            break
    assert verdict(retry) == "partly"
    assert [answer["verdict"] for answer in visitor.export()["answers"]] == ["right", "partly"]


def test_the_first_database_that_held_answers_opens_today(site):
    site.variables["DATABASE_URL"] = ""
    site.database_file.parent.mkdir()
    shutil.copy(ROOT / "tests/fixtures/first-answers.sqlite3", site.database_file)
    visitor = Visitor(site.start())
    visitor.http.cookies.set("guest", "first-guest", "127.0.0.1")
    history = soup(visitor.get("/en/progress/history/")).select(".listing a")
    assert [verdict(visitor.get(link["href"])) for link in history] == ["right", "right", "partly"]
    visitor.answer()
    assert visitor.export()["misconceptions"]["retry-everything"]["times"] == 1
