"""The time of a log's entry."""

import re
from datetime import UTC, datetime
from typing import NamedTuple

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTH = "|".join(_MONTHS)
_CLOCK = r"\d\d:\d\d:\d\d(?:[.,]\d{1,9})?"
_ISO = re.compile(rf"(\d{{4}}[-/]\d\d[-/]\d\d)[T ]({_CLOCK}) ?(Z|[+-]\d\d:?\d\d)?")
_EPOCH = re.compile(r'\b(?:ts|time|timestamp)"?[:=] ?"?(1\d{9})\.?(\d{0,9})')
_WEB_SERVER = re.compile(rf"(\d\d)/({_MONTH})/(\d{{4}})[: ]({_CLOCK})(?: ([+-]\d{{4}}))?")
_NO_YEAR = re.compile(rf"\W{{0,2}}(?:({_MONTH}) ([ \d]\d) )?({_CLOCK})")
_LEAP_YEAR = 2000  # Stands for a year that the log doesn't give.


class Time(NamedTuple):
    seconds: float
    is_precise: bool  # To less than a second.
    is_utc: bool  # Otherwise it is the log's own clock, in whatever zone.
    has_date: bool

    def __str__(self) -> str:
        moment = datetime.fromtimestamp(self.seconds, UTC)
        day = "%m-%d " if moment.year == _LEAP_YEAR else "%Y-%m-%d "
        clock = "%H:%M:%S UTC" if self.is_utc else "%H:%M:%S"
        return moment.strftime(day + clock if self.has_date else clock)


def time_of(entry: str) -> Time | None:
    if match := _NO_YEAR.match(entry):
        month, day = _MONTHS.index(match[1] or "Jan") + 1, int(match[2] or 1)
        return _time(f"{_LEAP_YEAR}-{month:02}-{day:02}", match[3], None, bool(match[1]))
    iso = _ISO.search(entry)
    # A date further on, such as when a limit resets, is not the entry's own.
    if match := _EPOCH.search(entry, 0, iso.start() if iso else len(entry)):
        return Time(float(f"{match[1]}.{match[2]}"), bool(match[2]), True, True)
    if iso:
        return _time(iso[1].replace("/", "-"), iso[2], iso[3])
    if match := _WEB_SERVER.search(entry):
        return _time(f"{match[3]}-{_MONTHS.index(match[2]) + 1:02}-{match[1]}", match[4], match[5])
    return None


def _time(day: str, clock: str, zone: str | None, has_date: bool = True) -> Time | None:
    try:
        moment = datetime.fromisoformat(f"{day}T{clock}{zone or 'Z'}")
    except ValueError:
        return None
    if not _LEAP_YEAR <= moment.year < 3000:
        return None
    return Time(moment.timestamp(), len(clock) > len("00:00:00"), bool(zone), has_date)
