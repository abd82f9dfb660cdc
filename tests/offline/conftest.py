from random import Random

import pytest

from .devices import Device, add_lessons


@pytest.fixture
def device(course, client, learner, monkeypatch):
    """Has downloaded a course of two lessons, with rounds that hold the night audit."""
    add_lessons(course)
    learner.round_size = 20
    learner.save()
    monkeypatch.setattr("studyapp.offline.views.Random", lambda: Random(0))
    return Device(client).download()
