"""Whatever points at a learner follows a guest into their account, is exported, and is deleted.

For a new model, add a receiver of `merging` and one of `exporting` (accounts/signals.py) that
query its table. If one of them makes no sense for it, name the model below, with the reason.
"""

import re

import pytest
from django.db import connection, models
from django.test.utils import CaptureQueriesContext

from studyapp.accounts import signals
from studyapp.accounts.models import Learner
from tests.exports import exported

pytestmark = pytest.mark.usefixtures("db", "course")

NOT_MERGED = {
    "lti.Identity": "a launch makes an account, never a guest",
    "oidc.Identity": "a provider's sign-in makes an account, never a guest",
    "admin.LogEntry": "never written: see accounts/admin_site.py",
    "progress.Profile": "rebuilt from the merged answers",
    "cohorts.Cohort": "a guest can't teach",
    "cohorts.Cohort_co_instructors": "a guest can't teach",
    "editor.Draft": "a guest can't teach",
    "editor.Revision": "a guest can't teach",
    "cohorts.Membership": "a guest can't join a cohort",
    "cohorts.Work": "a guest can't join a cohort",
}
NOT_EXPORTED = {
    "admin.LogEntry": "never written",
}
OUTLIVES_ITS_LEARNER = {"editor.Revision": "the course's history stays, without its author"}

KEYS = [
    relation.field
    for relation in Learner._meta.get_fields(include_hidden=True)
    if relation.auto_created
    and not relation.concrete
    and not relation.many_to_many  # The key of its own table stands for it.
    and relation.related_model._meta.auto_created is not Learner  # Groups and permissions: unused.
]
every_key = pytest.mark.parametrize("key", KEYS, ids=str)


def looks_up(action, key, learner):
    """Whether `action` queries the key's table for this learner's rows."""
    with CaptureQueriesContext(connection) as queries:
        action()
    condition = rf'"{key.model._meta.db_table}"\."{key.column}" (= |IN \(){learner.pk}\b'
    return any(re.search(condition, query["sql"]) for query in queries)


@every_key
def test_it_is_merged(key):
    guest = Learner.objects.create(username="guest:1", guest_key="1")
    account = Learner.objects.create(username="ada")

    def merge():
        signals.merging.send(Learner, guest=guest, account=account)

    assert looks_up(merge, key, guest) != (key.model._meta.label in NOT_MERGED)


@every_key
def test_it_is_exported(key):
    learner = Learner.objects.create(username="ada", is_instructor=True)
    is_read = looks_up(lambda: exported(learner), key, learner)
    assert is_read != (key.model._meta.label in NOT_EXPORTED)


@every_key
def test_it_is_deleted(key):
    stays = key.model._meta.label in OUTLIVES_ITS_LEARNER
    assert key.remote_field.on_delete is (models.SET_NULL if stays else models.CASCADE)


def test_each_field_of_the_learner_is_exported_but_for_secrets_and_unused_ones(learner):
    fields = {field.name for field in Learner._meta.concrete_fields}
    unused = {"first_name", "last_name", "is_staff"}
    assert fields - exported(learner)["account"].keys() == {"id", "password", "guest_key"} | unused
