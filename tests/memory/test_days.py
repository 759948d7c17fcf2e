import subprocess
import sys
import time
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from flashnn.memory.days import day_start, study_day

ZONES = [
    "UTC",
    "America/New_York",
    "Europe/Berlin",
    "Europe/Helsinki",  # its clocks change at 03:00 and 04:00
    "America/Santiago",  # ... at midnight
    "Australia/Lord_Howe",  # ... by half an hour
    "Pacific/Kiritimati",
]


@pytest.fixture
def local():
    """Sets the time zone, and gives a function from local ISO times to Unix times."""
    with pytest.MonkeyPatch.context() as patch:

        def enter(zone):
            patch.setenv("TZ", zone)
            time.tzset()
            return lambda iso: (
                datetime.fromisoformat(iso).replace(tzinfo=ZoneInfo(zone)).timestamp()
            )

        yield enter
    time.tzset()


def test_the_day_turns_at_the_rollover_hour(local):
    at = local("America/New_York")
    assert study_day(at("2027-01-05 03:59:59.999"), 4) == date(2027, 1, 4).toordinal()
    assert study_day(at("2027-01-05 04:00"), 4) == date(2027, 1, 5).toordinal()
    assert day_start(date(2027, 1, 5).toordinal(), 4) == at("2027-01-05 04:00")


@pytest.mark.parametrize(
    ("zone", "late", "after_midnight"),
    [
        ("Europe/Berlin", "2027-01-04 23:30", "2027-01-06 00:30"),  # Monday and Wednesday
        ("Europe/Berlin", "2027-03-27 23:30", "2027-03-29 00:30"),  # clocks go forward between
        ("Europe/Berlin", "2027-10-30 23:30", "2027-11-01 00:30"),  # ... and back
        ("America/New_York", "2027-03-13 23:30", "2027-03-15 00:30"),
        ("America/New_York", "2027-11-06 23:30", "2027-11-08 00:30"),
    ],
)
def test_half_past_midnight_belongs_to_the_evening_before(local, zone, late, after_midnight):
    at = local(zone)
    assert study_day(at(after_midnight), 4) - study_day(at(late), 4) == 1


@pytest.mark.parametrize(("day", "hours"), [("2027-03-27", 23), ("2027-10-30", 25)])
def test_a_day_with_a_clock_change_is_shorter_or_longer(local, day, hours):
    local("Europe/Berlin")
    number = date.fromisoformat(day).toordinal()
    assert day_start(number + 1, 4) - day_start(number, 4) == hours * 3600


@pytest.mark.parametrize("zone", ZONES)
@pytest.mark.parametrize("hour", [0, 2, 4, 23])
def test_a_year_agrees_with_the_wall_clock(local, zone, hour):
    times = local(zone)("2027-01-01 00:00") + 3600.0 * np.arange(365 * 24)
    walls = (datetime.fromtimestamp(at, ZoneInfo(zone)) for at in times.tolist())
    expected = [(wall - timedelta(hours=hour)).toordinal() for wall in walls]
    assert [study_day(at, hour) for at in times.tolist()] == expected


def test_a_date_that_the_zone_skipped_holds_no_time(local):
    times = local("Pacific/Apia")("2011-12-28 12:00") + 1800 * np.arange(200)
    days = [study_day(at, 4) for at in times]
    assert date(2011, 12, 30).toordinal() not in days


def test_days_and_parameters_load_without_numpy():
    code = "import sys, flashnn.memory.days, flashnn.memory.parameters; print(*sys.modules)"
    assert "numpy" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()
