"""The hot views make a fixed number of queries, however much the learner has done."""

import pytest

from tests.answers import answer_at, day
from tests.pages import hidden_fields, soup
from tests.visitors import KEY

HTMX = {"HX-Request": "true"}


@pytest.fixture(params=[1, 30], autouse=True)
def _history(request, learner, course):
    for number in range(request.param):
        answer_at(learner, "night-audit", day(-400, number), recovery="backoff")


# Each count includes two for the session and its account.
@pytest.mark.parametrize(
    ("path", "queries"),
    [
        ("reference/statuses/", 2),
        ("drills/", 3),
        ("drills/night-audit/", 3),
        ("next-drill/", 3),
        ("study/", 8),
        ("progress/", 9),
        ("progress/misconceptions/", 5),
        ("progress/history/", 6),
    ],
)
def test_pages(
    client, django_assert_num_queries, django_capture_on_commit_callbacks, path, queries
):
    with django_capture_on_commit_callbacks(execute=True):
        client.get(f"/en/{path}")  # Snapshots are read once, then kept.
    with django_assert_num_queries(queries):
        client.get(f"/en/{path}")


def test_a_graded_answer(client, django_assert_num_queries):
    fields = hidden_fields(soup(client.get("/en/drills/night-audit/")).main) | KEY
    with django_assert_num_queries(11):
        assert "data-verdict" in client.post("/en/drills/night-audit/", fields, headers=HTMX).text


def test_an_exam_question_and_its_save(client, django_assert_num_queries):
    address = client.post("/en/exams/", {"size": 10}, follow=True).request["PATH_INFO"]
    with django_assert_num_queries(5):
        client.get(address)
    with django_assert_num_queries(8):
        client.post(address, {"choice": "backoff"}, headers=HTMX)
