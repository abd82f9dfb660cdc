"""Learners, and changes to the keys of the small course."""

from studyapp.accounts.models import Learner
from studyapp.catalog import live
from studyapp.catalog.text import fingerprint
from studyapp.drills.models import Answer
from studyapp.drills.recording import record
from studyapp.drills.serving import exercise_for
from studyapp.teaching.bank.regrades import regrading
from tests.answers import day

SCENARIO, QUESTION = "en/scenarios/night-audit.md", "en/questions/two-statuses.md"
# The right answer once `rekey_scenario` has run, and a wrong one until then.
TRANSIENT = {"class": "transient", "recovery": "backoff"}


def someone(name, *cohorts):
    learner = Learner.objects.create(username=name)
    for cohort in cohorts:
        cohort.memberships.create(learner=learner)
    return learner


def rekey_scenario(course, failure_class="transient", recovery="backoff"):
    text = course.read(SCENARIO).replace("class: spend-limit", f"class: {failure_class}")
    text = text.replace("recovery: raise-limit", f"recovery: {recovery}").split("| transient")[0]
    course.write(SCENARIO, text + "| spend-limit | retry-everything | No cap was reached. |\n")
    french = course.read("fr/scenarios/night-audit.md").split("| transient")[0]
    course.write("fr/scenarios/night-audit.md", french + "| spend-limit | Aucun plafond. |\n")


def tick(course, *statuses):
    text = course.read(QUESTION).replace("[x]", "[ ]").replace("overload-means-give-up: ", "")
    for status in statuses:
        text = text.replace(f"[ ] Status {status}", f"[x] Status {status}")
    course.write(QUESTION, text)


def pick_statuses(learner, *statuses, language="en"):
    catalog, choices = live.current(), {"choice": [fingerprint(f"Status {s}") for s in statuses]}
    served = exercise_for(catalog, catalog.items["two-statuses"])
    return record(learner, f"picked-{learner.answers.count()}", served, language, choices, day(0))


def plan():
    return regrading.plan(live.current())


def regrade():
    return regrading.apply(plan().items, day(9))


def stored(answer):
    return Answer.objects.get(pk=answer.pk)
