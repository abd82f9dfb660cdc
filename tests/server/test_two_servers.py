import time

import pytest

from tests.pages import offered, text, verdict
from tests.servers import Site
from tests.visitors import Visitor


@pytest.fixture
def pair(site):
    """Two servers started at the same moment, on one empty database and one content folder."""
    other = Site(site.folder, **site.variables)
    try:
        for server in (site, other):
            server.launch()
        for server in (site, other):
            server.wait_until_ready()
        yield site, other
    finally:
        other.kill()


def test_a_drill_an_exam_and_an_edit_move_between_servers(pair, course):
    one, two = pair
    visitor = Visitor(one)
    page = visitor.get("/en/drills/night-audit/")
    for visitor.site, step in (
        (two, {"layer": "tool"}),
        (one, {"class": "spend-limit"}),
        (two, {"recovery": "raise-limit"}),
    ):
        page = visitor.send(page, step)
    assert verdict(page) == "partly"

    question = visitor.send(visitor.get("/en/exams/"), {"size": "10"})
    choice = offered(question, "choice")[0]
    visitor.site = one
    review = visitor.send(question, {"choice": choice, "go": "0"})
    two.kill()
    visitor.site = two.start()
    assert text(visitor.send(review), "h1") == "Exam report"
    assert list(visitor.export()["answers"][1]["choices"].values()) == [[choice]]

    course.edit("en/scenarios/night-audit.md", "The night audit", "The morning audit")
    time.sleep(2)  # The promised delay.
    for visitor.site in pair:
        assert text(visitor.get("/en/drills/night-audit/"), "h1") == "The morning audit"
