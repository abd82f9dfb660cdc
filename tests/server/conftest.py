import pytest


@pytest.fixture
def site(site, course):
    """Serves the test's own small course."""
    site.variables["STUDYAPP_CONTENT_DIR"] = course.root
    return site
