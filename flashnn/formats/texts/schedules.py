"""The comments in which Obsidian Spaced Repetition keeps each card's due date and interval."""

import re
from collections.abc import Iterator
from datetime import date, datetime

from flashnn.formats.source import Schedule

COMMENT = re.compile(r"<!--SR:([^<>]*)-->")
MAX_INTERVAL = 36_500

_NEVER_ASKED = date(2000, 1, 1)  # stands in for a sibling that is still new


def schedules_in(comment: str, note: int, siblings: list[int]) -> Iterator[Schedule]:
    """Raises ValueError at an entry that cannot be read.

    An entry is `due,interval,ease`, or `fsrs,due,interval,…` with a time in `due`.
    """
    for sibling, entry in zip(siblings, comment.strip().removeprefix("!").split("!"), strict=False):
        due, interval, *_ = entry.removeprefix("fsrs,").split(",")
        if due.strip() != "-" and (day := _day(due.strip())) != _NEVER_ASKED:
            days = round(max(1, min(float(interval), MAX_INTERVAL)))
            yield Schedule(note, sibling, day.toordinal(), days)


def _day(text: str) -> date:
    moment = datetime.fromisoformat(text)
    if not 2000 <= moment.year <= 2200:
        raise ValueError(text)
    is_timed = moment.tzinfo and moment.date() != _NEVER_ASKED
    return (moment.astimezone() if is_timed else moment).date()
