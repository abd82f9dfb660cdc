import pytest


@pytest.fixture
def instructor(learner, course):
    """`client` is signed in as an instructor of the test's own course."""
    learner.is_instructor = True
    learner.save()
    return learner
