from datetime import timedelta

import pytest
from django.utils import timezone

from studyapp.accounts.models import Learner


@pytest.fixture
def instructor(db):
    return Learner.objects.create_user("grace", is_instructor=True, time_zone="Europe/Paris")


@pytest.fixture
def cohort(instructor, course):
    return instructor.cohorts.create(name="Spring")


@pytest.fixture
def enrol(cohort):
    def enrol(name):
        return cohort.memberships.create(learner=Learner.objects.create_user(name)).learner

    return enrol


@pytest.fixture
def member(cohort, learner):
    """The learner that `client` is signed in as, in the cohort."""
    return cohort.memberships.create(learner=learner).learner


@pytest.fixture
def assign(cohort):
    def assign(*items, **fields):
        now = timezone.now()
        defaults = {
            "title": "Week 1",
            "set_at": now - timedelta(days=9),
            "due_at": now + timedelta(days=1),
        }
        return cohort.assignments.create(items=list(items), **defaults | fields)

    return assign
