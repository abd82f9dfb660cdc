"""What a launch stands for here: an account, a cohort, a place in it, and an assignment."""

import secrets

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from studyapp.accounts.locks import lock_learner
from studyapp.accounts.models import Learner
from studyapp.catalog import live
from studyapp.server.ids import row_id
from studyapp.teaching.cohorts import coursework
from studyapp.teaching.cohorts.models import Assignment, Cohort

from .claims import Claims
from .models import Course, Identity, Platform
from .refusals import RefusalReason, Refused

LONGEST_NAME = 80


def account_of(platform: Platform, claims: Claims) -> Learner | None:
    identity = platform.identities.filter(subject=claims.sub).select_related("learner").first()
    if identity and not identity.learner.is_active:
        raise Refused(RefusalReason.DISABLED)
    return identity.learner if identity else None


def course_of(platform: Platform, claims: Claims) -> Course | None:
    courses = platform.courses.select_related("cohort")
    return courses.filter(deployment_id=claims.deployment_id, context_id=claims.context.id).first()


def assignment_named(course: Course | None, id: str) -> Assignment | None:
    """Of this course alone: a teacher can type any id among an activity's parameters."""
    if course is None or (pk := row_id(id)) is None:
        return None
    return course.cohort.assignments.filter(pk=pk).first()


def assignment_of(course: Course | None, claims: Claims) -> Assignment | None:
    """None for an activity whose content was never chosen."""
    if not (claims.custom and claims.custom.assignment) or claims.is_deep_linking:
        return None
    if assignment := assignment_named(course, str(claims.custom.assignment)):
        return assignment
    raise Refused(RefusalReason.NO_ASSIGNMENT)


def has_joined(course: Course, account: Learner | None) -> bool:
    members = course.students.filter(learner__memberships__cohort=course.cohort_id)
    return account is not None and members.filter(learner=account).exists()


def may_link(platform: Platform, user: AbstractBaseUser | AnonymousUser) -> bool:
    """The LMS can then sign in to that account, so it must have no rights over the site."""
    return (
        isinstance(user, Learner)
        and not (user.is_instructor or user.is_staff or user.is_superuser)
        and not platform.identities.filter(learner=user).exists()
    )


@transaction.atomic
def admit_teacher(platform: Platform, claims: Claims) -> tuple[Learner, Course]:
    """Every teacher is a co-instructor, the owner included: that is what the LMS can take back."""
    teacher = _identity(platform, claims).learner
    course = course_of(platform, claims)
    if course is None:
        name = _one_line(claims.context.title) or platform.name
        course = platform.courses.create(
            deployment_id=claims.deployment_id,
            context_id=claims.context.id,
            cohort=Cohort.objects.create(instructor=teacher, name=name),
        )
    course.cohort.co_instructors.add(teacher)
    _keep_an_owner(course.cohort)
    return teacher, course


@transaction.atomic
def admit_student(course: Course, claims: Claims, to_link: Learner | None) -> Learner:
    """For someone who has accepted the notice, now or before."""
    identity = _identity(course.platform, claims, to_link)
    name, now = _one_line(claims.name), timezone.now()
    coursework.join(
        live.last_seen(), course.cohort, identity.learner, now, name, shares_answers=True
    )
    course.students.add(identity)
    return identity.learner


@transaction.atomic
def withdraw_teaching(course: Course, account: Learner) -> None:
    if course.cohort.co_instructors.contains(account):
        course.cohort.co_instructors.remove(account)
        _keep_an_owner(course.cohort)


def note_line_item(course: Course, claims: Claims, assignment: Assignment | None) -> None:
    if assignment and claims.line_item_url:
        course.line_items.update_or_create(
            url=claims.line_item_url, defaults={"assignment": assignment}
        )


def _keep_an_owner(cohort: Cohort) -> None:
    """A cohort is deleted with its owner's account, so it passes to someone who still teaches."""
    teachers = cohort.co_instructors.order_by("pk")
    if not teachers.contains(cohort.instructor) and (heir := teachers.first()):
        cohort.instructor = heir
        cohort.save(update_fields=["instructor"])


def _identity(platform: Platform, claims: Claims, to_link: Learner | None = None) -> Identity:
    # Two first launches at once must make one account and one cohort.
    Platform.objects.select_for_update(no_key=True).get(pk=platform.pk)
    if account := account_of(platform, claims):
        return platform.identities.get(learner=lock_learner(account))
    account = lock_learner(to_link) if to_link else _new_account(claims)
    return platform.identities.create(subject=claims.sub, learner=account)


def _new_account(claims: Claims) -> Learner:
    username = slugify(claims.name or "", allow_unicode=True)[:40]
    if not username or Learner.objects.named(username).exists():
        username = f"{username or 'lms'}-{secrets.token_hex(3)}"
    return Learner.objects.create(username=username, password=make_password(None))


def _one_line(text: str | None) -> str:
    return " ".join((text or "").split())[:LONGEST_NAME]
