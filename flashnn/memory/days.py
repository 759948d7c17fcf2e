"""Study days: local days that start at the rollover hour, numbered as `date.toordinal` does."""

from datetime import date, datetime, time
from typing import Any

lazy import numpy as np
lazy from numpy.typing import NDArray


def day_start(day: int, rollover_hour: int) -> float:
    """The Unix time at which a study day starts. Around a clock change, days are not 24 hours."""
    return datetime.combine(date.fromordinal(day), time(rollover_hour)).timestamp()


def study_day(at: float, rollover_hour: int) -> int:
    """The study day that holds a Unix time."""
    day = date.fromtimestamp(at).toordinal()
    while at < day_start(day, rollover_hour):
        day -= 1
    return day


def study_days(at: NDArray[Any], rollover_hour: int) -> NDArray[np.int64]:
    """`study_day` for an array of Unix times, in any order."""
    if at.size == 0:
        return np.zeros(at.shape, np.int64)
    first = study_day(float(at.min()), rollover_hour)
    last = study_day(float(at.max()), rollover_hour)
    rollovers = [day_start(day, rollover_hour) for day in range(first + 1, last + 1)]
    return first + np.searchsorted(rollovers, at, side="right").astype(np.int64)
