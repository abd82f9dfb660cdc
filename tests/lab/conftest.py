import pytest

from tests.servers import Site, empty_database


@pytest.fixture(scope="package")
def lab(tmp_path_factory):
    """A real server, for the real SDK."""
    with empty_database() as database:
        site = Site(tmp_path_factory.mktemp("lab"), STUDYAPP_ACCESS_LOG="1", **database)
        yield site.start()
        site.kill()
