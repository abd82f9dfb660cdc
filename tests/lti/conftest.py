from datetime import timedelta

import pytest
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from studyapp.lti import keys
from studyapp.lti.models import Course, ToolKey

from . import urls  # Before LTI is on, or the site's own routes would keep its pages for good.
from .launches import launch, wait_for_the_sender
from .lms import TEACHER, Lms, key


@pytest.fixture(scope="session")
def _lms():
    lms = Lms()
    yield lms
    lms.stop()


@pytest.fixture
def lms(_lms, db, settings, course):
    """A running LMS, registered on a site that has LTI on."""
    settings.LTI, settings.ROOT_URLCONF = True, urls.__name__
    ToolKey.objects.create(pk=1, private_pem=key("tool").export_to_pem(True, None).decode())
    _lms.reset()
    _lms.registration.set_tool_key_set(keys.public_key_set())
    _lms.start()
    call_command(
        *("ltiplatform", "Moodle", "--issuer", _lms.url, "--client-id", "client-1"),
        *("--deployment-ids", "1, 2", "--auth-url", f"{_lms.url}/auth"),
        *("--token-url", f"{_lms.url}/token", "--keyset-url", f"{_lms.url}/keys"),
    )
    yield _lms
    wait_for_the_sender()


@pytest.fixture
def teacher(lms):
    """The browser of a teacher who has come from the LMS."""
    client = Client()
    launch(client, lms, sub="t1", name="Grace Hopper", roles=[TEACHER])
    return client


@pytest.fixture
def homework(teacher):
    return Course.objects.get().cohort.assignments.create(
        title="Homework",
        items=["night-audit", "two-statuses"],
        due_at=timezone.now() + timedelta(days=7),
    )
