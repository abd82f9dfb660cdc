import subprocess
import sys
from datetime import timedelta

import jwt
import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from studyapp.accounts import data
from studyapp.accounts.models import Learner
from studyapp.lti import tokens
from studyapp.lti.models import Course, Identity, Launch, Platform, ToolKey
from tests.exports import exported
from tests.pages import answer, soup, submit, text
from tests.reloads import no_reload_in_a_transaction
from tests.servers import ROOT

from .launches import LTI, join, launch, refusal, signed_form
from .lms import ROLES, STUDENT, TEACHER

DEEP_LINKING = f"{LTI}-dl/claim/deep_linking_settings"


def account(subject):
    return Identity.objects.get(subject=subject).learner


def deep_linking(lms, return_url=None):
    return {
        "message_type": "LtiDeepLinkingRequest",
        DEEP_LINKING: {
            "deep_link_return_url": return_url or f"{lms.url}/return",
            "accept_types": ["ltiResourceLink"],
            "accept_presentation_document_targets": ["window"],
            "data": "opaque",
        },
    }


def test_a_learner_reads_the_notice_once_and_keeps_their_guest_work(client, lms, homework):
    answer(client, "night-audit")
    notice = launch(client, lms, homework)
    assert "also sent to the gradebook in Moodle" in text(notice)
    assert not Identity.objects.filter(subject="s1").exists()

    assert (
        submit(client, notice, {}, "main form").request["PATH_INFO"] == homework.get_absolute_url()
    )
    assert account("s1").answers.count() == 1
    assert list(homework.cohort.names().values()) == ["Zoé Martin"]
    assert launch(Client(), lms, homework).request["PATH_INFO"] == homework.get_absolute_url()


def test_the_notice_is_in_the_language_of_the_lms(client, lms, homework):
    page = launch(
        client, lms, homework, **{f"{LTI}/claim/launch_presentation": {"locale": "fr-CA"}}
    )
    assert page.request["PATH_INFO"].startswith("/fr/")


def test_bad_tokens_are_refused_with_their_reason(client, lms, homework):
    gradebook = {"scope": [f"{LTI}-ags/scope/score"], "lineitem": "http://lms.invalid/1"}
    cases = [
        ({"signed_by": "tool"}, 403, "forged"),
        ({"seconds_old": 300}, 403, "expired"),
        ({"seconds_old": -300}, 403, "early"),
        ({"nonce": "of another login"}, 403, "replayed"),
        ({"iss": "https://lms.invalid"}, 403, "foreign"),
        ({"aud": "client-2"}, 403, "foreign"),
        ({"aud": ["client-1", "client-2"]}, 403, "foreign"),
        ({"azp": "client-2"}, 403, "foreign"),
        ({"deployment_id": "3"}, 403, "unknown_platform"),
        ({"exp": None}, 400, "incomplete"),
        ({"sub": None}, 400, "incomplete"),
        ({"context": None}, 400, "incomplete"),
        ({"roles": "Instructor"}, 400, "incomplete"),
        ({"resource_link": "r1"}, 400, "incomplete"),
        ({"version": "1.1"}, 400, "incomplete"),
        ({"message_type": "DataPrivacyLaunchRequest"}, 400, "incomplete"),
        ({f"{LTI}-ags/claim/endpoint": gradebook}, 400, "incomplete"),
        (deep_linking(lms, "javascript:alert(1)") | {"roles": [TEACHER]}, 400, "incomplete"),
        (deep_linking(lms), 403, "not_teaching"),
        ({"context": {"id": "a copy of the course"}}, 404, "no_assignment"),
        ({"custom": {"assignment": "9" * 30}}, 404, "no_assignment"),
    ]
    for changes, *expected in cases:
        assert list(refusal(launch(client, lms, homework, **changes))) == expected, changes
    assert "_auth_user_id" not in client.session
    assert Learner.objects.count() == 1


def test_unsigned_tokens_and_invented_states_are_refused(client, lms):
    form = signed_form(client, lms)
    body = jwt.decode(form["id_token"], options={"verify_signature": False})
    header = {"kid": jwt.get_unverified_header(form["id_token"])["kid"]}
    for change in (
        {"id_token": jwt.encode(body, None, "none", header)},
        {"id_token": jwt.encode(body, "s" * 32, "HS256", header)},
        {"id_token": "not a token"},
        {"state": "invented"},
    ):
        assert refusal(client.post("/lti/launch/", form | change)) == (403, "forged")


def test_a_clock_that_is_a_little_ahead_is_allowed(client, lms, homework):
    assert launch(client, lms, homework, seconds_old=-30).status_code == 200


def test_a_launch_works_once_and_only_in_its_own_browser(client, lms, teacher):
    form = signed_form(client, lms, sub="t1", roles=[TEACHER])
    entry = client.post("/lti/launch/", form).url
    assert refusal(client.post("/lti/launch/", form)) == (403, "replayed")
    assert refusal(Client().get(entry)) == (403, "other_browser")
    thief = Client()
    thief.cookies.load({name: morsel.value for name, morsel in client.cookies.items()})
    assert (
        client.get(entry).url
        == client.get(entry).url
        == Course.objects.get().cohort.get_absolute_url()
    )
    assert refusal(thief.get(entry)) == (403, "replayed")


def test_a_login_or_a_notice_left_too_long_has_expired(client, lms, homework, monkeypatch):
    notice = launch(client, lms, homework)
    Launch.objects.update(expires_at=timezone.now())
    assert refusal(submit(client, notice, {}, "main form")) == (403, "expired")
    monkeypatch.setattr(tokens, "STATE_LASTS", timedelta(seconds=-1))
    assert refusal(launch(client, lms, homework)) == (403, "expired")


def test_an_lms_whose_keys_cannot_be_read_is_named_as_the_cause(client, lms):
    tokens._key_client.cache_clear()
    lms.replies["/keys"] = 200, "<h1>Maintenance</h1>"
    assert refusal(launch(client, lms)) == (503, "no_keys")
    lms.stop()
    assert refusal(launch(client, lms)) == (503, "no_keys")


def test_an_unknown_or_switched_off_platform_is_refused(client, lms):
    form = signed_form(client, lms)
    call_command("ltiplatform", "Moodle", "--no-active")
    assert refusal(client.post("/lti/launch/", form)) == (403, "unknown_platform")
    for issuer in (lms.url, "https://lms.invalid"):
        login = client.get("/lti/login/", {"iss": issuer, "login_hint": "x"})
        assert refusal(login) == (403, "unknown_platform")


def test_a_disabled_account_stays_out(client, lms, homework):
    join(client, lms, homework)
    Learner.objects.filter(pk=account("s1").pk).update(is_active=False)
    assert refusal(launch(Client(), lms, homework)) == (403, "disabled")


def test_a_teacher_has_their_courses_cohort_and_nothing_else(client, lms, teacher, homework):
    launch(client, lms, sub="t2", roles=[TEACHER], context={"id": "c2"})
    own, other = (one.cohort.get_absolute_url() for one in Course.objects.order_by("pk"))
    for page in (own, own + "assign/", own + "members/", own + "lms/"):
        assert teacher.get(page).status_code == 200, page
    for page in (other, other + "lms/"):
        assert teacher.get(page).status_code == 404, page
    for page in ("/en/teach/content/", "/en/teach/regrade/", "/en/teach/export/"):
        assert teacher.get(page).status_code == 403, page
    foreign = launch(client, lms, homework, sub="t2", roles=[TEACHER], context={"id": "c2"})
    assert refusal(foreign) == (404, "no_assignment")


def test_rights_follow_the_role_in_the_course(client, lms, homework):
    dashboard = homework.cohort.get_absolute_url()
    launch(client, lms, homework, sub="t2", roles=[f"{ROLES}/membership/Instructor#Grader"])
    assert client.get(dashboard).status_code == 200
    for subject in ("t2", "t1"):
        elsewhere = [STUDENT, f"{ROLES}/institution/person#Instructor"]
        join(client, lms, homework, sub=subject, roles=elsewhere)
        assert client.get(dashboard).status_code in (403, 404)


def test_an_account_is_linked_only_when_its_owner_asks(client, learner, lms, homework):
    Learner.objects.filter(pk=learner.pk).update(email="ada@example.org")
    join(client, lms, homework, name="ada", email="ada@example.org")
    assert account("s1") != learner
    client.force_login(learner)
    join(client, lms, homework, "link", sub="s2")
    assert account("s2") == learner


def test_an_instructors_account_is_never_linked(client, learner, lms, homework):
    Learner.objects.filter(pk=learner.pk).update(is_instructor=True)
    join(client, lms, homework, "link")
    assert account("s1") != learner


def test_deep_linking_needs_no_cookie_and_offers_this_cohorts_work_alone(lms, homework):
    def choose(context):
        page = launch(
            Client(), lms, sub="t1", roles=[TEACHER], context=context, **deep_linking(lms)
        )
        return submit(Client(), page, {"assignment": homework.pk}, "main form")

    assert soup(choose({"id": "c2"})).select("[name=JWT]") == []
    reply = lms.config.tool_validate_and_decode(
        soup(choose({"id": "c1"})).select_one("[name=JWT]")["value"]
    )
    assert reply[f"{LTI}-dl/claim/data"] == "opaque"
    assert reply[f"{LTI}-dl/claim/content_items"] == [
        {
            "type": "ltiResourceLink",
            "title": "Homework",
            "url": "http://testserver/lti/launch/",
            "custom": {"assignment": str(homework.pk)},
            "lineItem": {"scoreMaximum": 100, "label": "Homework"},
            "window": {"targetName": "studyapp"},
        }
    ]
    assert refusal(Client().post("/lti/choose/", {"ticket": "invented"})) == (403, "forged")


def test_the_key_is_made_once_and_only_its_public_half_is_served(client, lms):
    ToolKey.objects.all().delete()
    (served,) = client.get("/lti/keys/").json()["keys"]
    assert served.keys() == {"kty", "kid", "alg", "use", "n", "e"}
    assert client.get("/lti/keys/").json()["keys"] == [served]


def test_an_identity_is_exported_and_deleted_with_its_account(client, lms, homework):
    join(client, lms, homework)
    assert exported(account("s1"))["lms_identities"] == [
        {"platform": "Moodle", "subject": "s1", "courses": ["On-call 101"], "scores": []}
    ]
    data.delete(account("s1"))
    assert list(Identity.objects.values_list("subject", flat=True)) == ["t1"]


def test_a_cohort_outlives_its_first_teachers_account(client, lms, homework):
    launch(client, lms, homework, sub="t2", roles=[TEACHER])
    data.delete(account("t1"))
    assert Course.objects.get().cohort.instructor == account("t2")


def test_the_command_names_what_is_wrong_with_a_registration(lms):
    with pytest.raises(CommandError, match="--token-url: This address must start with https"):
        call_command("ltiplatform", "Moodle", "--token-url", "http://lms.invalid/token")
    with pytest.raises(CommandError, match="--client-id: This field cannot be blank"):
        call_command("ltiplatform", "Canvas", "--issuer", "https://lms.invalid")
    assert Platform.objects.get().token_url == f"{lms.url}/token"


def test_a_site_without_lti_has_its_tables_but_no_route_and_needs_no_library():
    script = """
import sys
sys.modules.update(dict.fromkeys(["pylti1p3", "jwt", "jwcrypto", "requests"]))
import django
django.setup()
from django.apps import apps
from django.template import engines
from django.urls import is_valid_path
engines.all()
print(apps.is_installed("studyapp.lti"), is_valid_path("/lti/login/"))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout == "True False\n", done.stderr


def test_joining_never_reloads_the_catalog_under_the_write_lock(client, lms, homework):
    with no_reload_in_a_transaction():
        join(client, lms, homework)
    assert homework.cohort.memberships.count() == 1


def test_a_teacher_from_the_lms_who_is_handed_the_cohort_can_still_open_it(teacher, lms):
    colleague = Client()
    launch(colleague, lms, sub="t2", name="Alan", roles=[TEACHER])
    Learner.objects.filter(username="grace-hopper").update(is_instructor=True)
    cohort, alan = Course.objects.get().cohort, Learner.objects.get(username="alan")
    teacher.post(f"{cohort.get_absolute_url()}instructors/{alan.pk}/hand-over/")
    assert Course.objects.get().cohort.instructor == alan
    assert colleague.get(cohort.get_absolute_url()).status_code == 200
