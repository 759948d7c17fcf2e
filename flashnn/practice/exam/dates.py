"""The date of an exam, read and written."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta

from flashnn.practice.wording import date_text
from flashnn.system.errors import UsageError

FARTHEST_DAYS = 731
_NEAR = {"today": 0, "tomorrow": 1}
_FORMATS = (
    *("%Y %m %d", "%d %m %Y", "%m %d %Y", "%y %m %d", "%d %m %y", "%m %d %y"),
    *("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"),
)


def distance_text(days: int) -> str:
    return next((word for word, near in _NEAR.items() if near == days), f"in {days} days")


def read_day(text: str, today: int) -> int:
    """A date from today on. With no year it is the next such date."""
    words = " ".join(re.sub(r"[-/.,]|(?<=\d)(st|nd|rd|th)", " ", text.casefold()).split())
    if words in _NEAR:
        return today + _NEAR[words]
    now = date.fromordinal(today)
    days = _readings(words) or _next_readings(words, now)
    if not days:
        fault = f"{text[:40]!r} is not a date in the calendar" if words else "The date is missing"
        raise UsageError(f"{fault}. Give year, month and day, such as {now + timedelta(21)}.")
    if len(days) > 1:
        meanings = (f"{date.fromordinal(day)} for {date_text(day)}" for day in days)
        raise UsageError(f"{text[:40]!r} is ambiguous. Write {', or '.join(meanings)}.")
    (day,) = days
    if day < today:
        raise UsageError(f"{date_text(day)} is in the past. Give a date from today, {now}, on.")
    if day > today + FARTHEST_DAYS:
        raise UsageError(
            f"{date_text(day)} is more than two years away. Check the year, or study as usual "
            "until it is nearer."
        )
    return day


def _next_readings(words: str, now: date) -> list[int]:
    days: dict[tuple[int, int], int] = {}
    for year in (now.year, now.year + 1):
        for when in map(date.fromordinal, _readings(f"{words} {year}")):
            if when >= now:
                days.setdefault((when.month, when.day), when.toordinal())
    return list(days.values())


def _readings(words: str) -> list[int]:
    days = set()
    for layout in _FORMATS:
        with suppress(ValueError):
            days.add(datetime.strptime(words, layout).toordinal())
    return sorted(days)
