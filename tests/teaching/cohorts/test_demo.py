import io
import re

import pytest
from django.core.management import CommandError, call_command
from django.db.models import Count

from studyapp.accounts.models import Learner
from studyapp.drills.models import Answer
from studyapp.teaching.cohorts.models import Cohort
from tests.pages import soup, text


def test_the_dashboard_finds_what_the_demo_planted(transactional_db, client):
    call_command("demo", stdout=(output := io.StringIO()))
    printed = dict(re.findall(r"^([\w ]+): (.+)$", output.getvalue(), re.MULTILINE))
    account = {"username": printed["Username"], "password": printed["Password"]}
    client.post("/en/accounts/login/", account)

    cohort = Cohort.objects.get()
    page = client.get(cohort.get_absolute_url())
    assert "This cohort is simulated" in text(page)
    found = {card["data-misconception"] for card in soup(page).select("#teach-next li")}
    assert found == set(printed["Planted misconceptions"].split(", "))
    assert list(cohort.names().values()) == [f"simulated-{n:02}" for n in range(1, 61)]
    assert not any(m.learner.has_usable_password() for m in cohort.memberships.all())
    samples = Answer.objects.values("item", "language").annotate(n=Count("learner", distinct=True))
    for language in ("en", "fr"):
        assert samples.filter(language=language, n__gte=25).count() >= 10


def test_the_demo_refuses_a_database_that_has_learners(transactional_db):
    Learner.objects.create_user("ada")
    with pytest.raises(CommandError, match="already has learners"):
        call_command("demo")
    assert (Learner.objects.count(), Cohort.objects.count()) == (1, 0)
