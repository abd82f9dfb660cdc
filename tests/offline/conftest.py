from random import Random

import pytest

from .devices import Device, add_lessons


@pytest.fixture
def device(course, client, learner, monkeypatch):
    """Has downloaded a course of two lessons, with rounds that hold the night audit."""
    add_lessons(course)
    monkeypatch.setattr("studyapp.offline.views.Random", lambda: Random(0))
    monkeypatch.setattr("studyapp.offline.planning.DAYS", 1)
    return Device(client).download()
