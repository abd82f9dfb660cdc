import gc

import pytest
from django.conf import settings
from django.utils import translation
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from studyapp.accounts.models import Learner
from studyapp.catalog.loading import load

from .course import Course
from .servers import Site, empty_database

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
hypothesis_settings.load_profile("seeded")


def pytest_configure():
    # Python's default has it walk every module and catalog many times a minute.
    gc.set_threshold(50_000, 20, 100)


@pytest.fixture(autouse=True)
def _start_in_english():
    # A request leaves its language active in the thread that served it.
    with translation.override("en"):
        yield


@pytest.fixture(scope="session")
def shipped():
    """The catalog of the shipped course."""
    return load(settings.SHIPPED_CONTENT_DIR).catalog


@pytest.fixture
def course(tmp_path, settings):
    """Serves a small course of the test's own instead of the shipped one."""
    settings.CONTENT_DIR = tmp_path / "content"
    return Course(settings.CONTENT_DIR)


@pytest.fixture
def learner(db, client):
    """An account, with `client` signed in to it."""
    account = Learner.objects.create_user("ada", password="a long passphrase")
    client.force_login(account)
    return account


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    """An SQLite database with every table and no row, which saves a server its migrations."""
    site = Site(tmp_path_factory.mktemp("migrated"), DATABASE_URL="")
    site.run("migrate")
    return site.database_file


@pytest.fixture
def site(tmp_path, migrated_file):
    """A real server with nothing stored, not yet started."""
    with empty_database() as database:
        site = Site(tmp_path / "site", starts_from=migrated_file, **database)
        yield site
        site.kill()
