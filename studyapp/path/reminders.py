"""The coming reviews as a calendar file."""

from datetime import date, timedelta

from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from studyapp.progress.agenda import Agenda

DAYS_AHEAD = 90


def review_days(agenda: Agenda) -> list[tuple[date, int]]:
    return [(day, count) for day, count in agenda.forecast(DAYS_AHEAD) if count]


def calendar_file(agenda: Agenda, study_url: str) -> bytes:
    """One all-day event for each day with reviews. A day keeps its id from file to file."""
    from icalendar import Calendar, Event  # Slow to import, and seldom needed.

    calendar = Calendar()
    calendar.add("prodid", "-//studyapp//reviews//EN")
    calendar.add("version", "2.0")
    owner = salted_hmac("calendar", str(agenda.learner.pk)).hexdigest()[:16]
    for day, count in review_days(agenda):
        summary = ngettext("studyapp: {n} review", "studyapp: {n} reviews", count)
        event = Event()
        event.add("uid", f"{day:%Y%m%d}-{owner}@studyapp")
        event.add("dtstamp", agenda.now)
        event.add("dtstart", day)
        event.add("dtend", day + timedelta(days=1))
        event.add("transp", "TRANSPARENT")  # It doesn't show its owner as busy all day.
        event.add("summary", summary.format(n=count))
        event.add("description", f"{_('Diagnose Claude API failures')}\n{study_url}")
        event.add("url", study_url)
        calendar.add_component(event)
    return bytes(calendar.to_ical())
