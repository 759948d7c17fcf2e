"""Study days: local days that start at the rollover hour, numbered as `date.toordinal` does."""

from datetime import date, datetime, time


def day_start(day: int, rollover_hour: int) -> float:
    """The Unix time at which a study day starts. Around a clock change, days are not 24 hours."""
    return datetime.combine(date.fromordinal(day), time(rollover_hour)).timestamp()


def study_day(at: float, rollover_hour: int) -> int:
    """The study day that holds a Unix time."""
    day = date.fromtimestamp(at).toordinal()
    while at < day_start(day, rollover_hour):
        day -= 1
    return day
