"""The one thing that "Continue" leads to."""

from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from studyapp.progress.agenda import Agenda
from studyapp.progress.models import Round
from studyapp.progress.rounds import unfinished_rounds

from .outline import Outline, PathStep


@dataclass(frozen=True)
class NextAction:
    url: str
    title: str  # One line of Markdown, like `detail`.
    detail: str
    step: PathStep | None = None


def next_action(agenda: Agenda, outline: Outline) -> NextAction:
    """A running exam, the round just left, what is due, the path, the day's target, the end."""
    learner, study = agenda.learner, reverse("progress:study")
    if learner.pk:
        if sitting := learner.sittings.running(agenda.now).first():
            detail = _("The clock doesn’t stop while you are away.")
            return NextAction(sitting.get_absolute_url(), _("Your exam is running"), detail)
        if round := _round_just_left(agenda):
            detail = _("Pick up where you left off.")
            return NextAction(round.get_absolute_url(), round.get_kind_display(), detail)
    if due := len(agenda.due):
        title = ngettext("{n} review is due", "{n} reviews are due", due).format(n=due)
        return NextAction(study, title, _("A few minutes now, before you forget."))
    if not outline.next and (left := agenda.left_today):
        title = ngettext("{n} more answer today", "{n} more answers today", left).format(n=left)
        return NextAction(study, title, _("That keeps you on course for your exam."))
    return next_on_path(outline)


def next_on_path(outline: Outline) -> NextAction:
    if step := outline.next:
        return NextAction(step.url, step.title, step.summary, step)
    if not outline.steps:
        return NextAction(
            reverse("progress:study"), _("Study now"), _("This course has no lessons yet.")
        )
    title, detail = (
        _("You have finished the course"),
        _("See what to keep reviewing, and where to go next."),
    )
    return NextAction(reverse("path:finish"), title, detail)


def _round_just_left(agenda: Agenda) -> Round | None:
    """Someone who has answered elsewhere since has moved on, and isn't called back."""
    for round in unfinished_rounds(agenda.learner, agenda.catalog)[:1]:
        later = agenda.learner.answers.filter(answered_at__gt=round.started_at)
        newer = agenda.learner.rounds.filter(started_at__gt=round.started_at)
        if not later.exclude(source_id=round.id).exists() and not newer.exists():
            return round
    return None
