import pytest

from studyapp.accounts.models import Learner


@pytest.fixture
def instructor(db):
    return Learner.objects.create(username="grace", is_instructor=True)


@pytest.fixture
def cohort(instructor):
    return instructor.cohorts.create(name="Evening class")
