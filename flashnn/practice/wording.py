"""Times in a learner's words."""

import math
from datetime import date


def wait_text(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.0f}s"
    if seconds < 3600:
        return f"{round(seconds / 60, 1 if seconds < 600 else 0):g}m"
    return f"{round(seconds / 3600, 1):g}h"


def days_text(days: int) -> str:
    """Exact up to a year, so that the interval shown is the one applied."""
    return f"{days}d" if days <= 365 else f"{round(days / 365.25, 1):g}y"


def date_text(day: int) -> str:
    return f"{date.fromordinal(day):%a} {day_text(day, year=True)}"


def day_text(day: int, year: bool = False) -> str:
    when = date.fromordinal(day)
    return f"{when.day} {when:%b}{f' {when.year}' * year}"


def minutes_text(minutes: float) -> str:
    if minutes >= 120:
        return f"{minutes / 60:,.1f} hours"
    return f"{minutes:.{int(minutes < 10)}f} min"


def clock_text(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(math.ceil(seconds), 60))
