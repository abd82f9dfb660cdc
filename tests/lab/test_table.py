import pytest

from studyapp.catalog.tables.challenges import Condition, Reply, Rule, challenges_in
from tests.pages import text
from tests.servers import ROOT

from .calls import report, send, standing

TABLE = "en/tables/challenges.md"


def add(course, script, checks):
    row = (
        f"| new | New | Seen. | Do. | client-fault | | {script} | {checks} | course | 2026-01-01 |"
    )
    course.edit(TABLE, "| rate-limit |", f"{row}\n| rate-limit |")


def test_an_instructor_adds_a_challenge_without_code(db, client, course):
    add(course, "500,  401 Until changed or streamed , answer", "`at-most 2 : retry-everything`")
    run = client.post("/lab/").json()
    assert [send(client, run["url"], "new").status_code for _ in range(3)] == [500, 401, 401]
    assert send(client, run["url"], "new", max_tokens=1).status_code == 200
    assert standing(client, run["url"], "new")["misconception"] == "retry-everything"
    assert "401 authentication_error" in text(client.get(run["page"]), "#challenge-new")


@pytest.mark.parametrize(
    ("script", "checks", "message"),
    [
        ("anser", "stops", "Did you mean “answer”?"),
        ("429 until wait, answer", "stops", "Did you mean “waited”?"),
        ("429 until waited", "stops", "Add the reply that comes next"),
        (",", "stops", "fill the “Script” cell"),
        ("429", "stop", "Did you mean “stops”?"),
        ("429", "stops 3", "Did you mean “stops”?"),
        ("429", "stops: retry-evrything", "Did you mean “retry-everything”?"),
        ("429", "at-most", "a number from 1 to 39"),
        ("429", "at-most 40", "a number from 1 to 39"),
    ],
)
def test_the_checker_says_how_to_fix_a_row(course, script, checks, message):
    add(course, script, checks)
    [problem] = course.load().table_errors
    assert (problem.path, problem.line) == (TABLE, 7)
    assert message in str(problem)


def test_a_run_survives_a_script_that_is_shortened(db, client, course):
    url = client.post("/lab/").json()["url"]
    send(client, url, "long-request", stream=True)
    course.edit(TABLE, "504 until streamed, answer", "504")
    assert send(client, url, "long-request").status_code == 504
    assert report(client, url, "long-request", "raised").status_code == 200


def test_a_course_may_have_no_challenges(db, client, course):
    page = client.post("/lab/").json()["page"]
    course.remove(TABLE, "fr/tables/challenges.md")
    for response in (client.get("/en/lab/"), client.post("/en/lab/"), client.get(page)):
        assert "no lab challenges" in text(response)
    assert "no lab challenges" in client.post("/lab/").json()["error"]["message"]


def test_shipped_challenges_name_real_lessons(shipped):
    lessons = {found.row.value("lesson") for found in challenges_in(shipped.tables).values()}
    assert lessons <= shipped.lessons.keys()


def test_the_manual_explains_every_word():
    manual = (ROOT / "docs" / "rules.md").read_text(encoding="utf-8")
    assert [word for word in (*Reply, *Condition, *Rule) if f"`{word}`" not in manual] == []
