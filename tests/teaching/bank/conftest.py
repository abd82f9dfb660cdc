import pytest
from django.test import Client

from studyapp.accounts.models import Learner


@pytest.fixture
def instructor(db):
    return Learner.objects.create(username="grace", is_instructor=True)


@pytest.fixture
def teacher(instructor):
    """A second browser, signed in as the instructor."""
    client = Client()
    client.force_login(instructor)
    return client


@pytest.fixture
def cohort(instructor):
    return instructor.cohorts.create(name="Evening class")
