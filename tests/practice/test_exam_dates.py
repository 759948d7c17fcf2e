from datetime import date

import pytest

from flashnn.practice.exam.dates import read_day
from flashnn.system.errors import UsageError

TODAY = date(2027, 1, 4).toordinal()


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        *[(text, "2027-03-01") for text in ("2027-03-01", "2027/3/1", "1 March", "Mar 1st, 2027")],
        *[(text, "2027-03-25") for text in ("25.03.2027", "3/25/2027")],
        ("03/03/2027", "2027-03-03"),
        ("2 jan", "2028-01-02"),
        ("29 feb", "2028-02-29"),
        ("1 August", "2027-08-01"),
        ("today", "2027-01-04"),
        (" Tomorrow ", "2027-01-05"),
    ],
)
def test_a_date_with_one_meaning_is_read(text, meant):
    assert str(date.fromordinal(read_day(text, TODAY))) == meant


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("03/04/2027", "ambiguous. Write 2027-03-04 for Thu 4 Mar 2027, or 2027-04-03"),
        ("3/4", "ambiguous"),
        ("1/2", "ambiguous"),
        ("27-03-01", "ambiguous"),
        ("2027-01-03", "in the past"),
        ("2027-02-30", "not a date"),
        ("2027-13-01", "not a date"),
        ("soon", "not a date"),
        ("2027", "not a date"),
        ("", "missing"),
        ("2207-03-01", "more than two years"),
    ],
)
def test_any_other_is_refused_with_the_reason(text, message):
    with pytest.raises(UsageError, match=message):
        read_day(text, TODAY)
