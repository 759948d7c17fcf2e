"""Turns a value and its format into text, in any kind of workbook."""

import datetime
import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby
from operator import itemgetter

from xlfmt import format_value  # type: ignore[import-untyped]

Values = list[list[object]]
# A sheet's name, a row, a column and what is shown: text for a number, HTML for a text.
Shown = Iterator[tuple[str, int, int, str]]
Run = tuple[str, str]  # a piece of a text, and "sup", "sub" or nothing

# Excel shows these two in the computer's own order of day and month, which the file does not hold.
LOCAL_DATES = {14: "yyyy-mm-dd", 22: "yyyy-mm-dd hh:mm"}
_DOT_IN_DATE = re.compile(r'("[^"]*+"|\\.)|\.(?!0)')


def unformatted(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"  # as many digits as a spreadsheet keeps, and 42 for 42.0
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value)


def formatted(value: object, code: str) -> str:
    if is_general(code):
        return unformatted(value)
    if isinstance(value, datetime.date | datetime.time):  # the library drops a bare dot
        code = _DOT_IN_DATE.sub(lambda found: found[1] or r"\.", code)
    number = value / datetime.timedelta(days=1) if isinstance(value, datetime.timedelta) else value
    try:
        text = format_value(number, code)
    except ArithmeticError, ValueError:  # beyond what the format can show
        return unformatted(value)
    return unformatted(value) if text.startswith("###") else " ".join(text.split())


def is_general(code: str) -> bool:
    return code.casefold() in ("", "general", "@")


def is_number(value: object) -> bool:
    """Dates and times are numbers to a spreadsheet."""
    return not isinstance(value, str | bool)


def has_numbers(rows: Values) -> bool:
    return any(is_number(value) for row in rows for value in row)


def scripted(runs: Iterable[Run]) -> str:
    """As HTML; empty if no character is raised or lowered."""
    stretches = groupby(filter(itemgetter(0), runs), itemgetter(1))
    joined = [("".join(text for text, _ in same), tag) for tag, same in stretches]
    if not any(tag and text.strip() for text, tag in joined):
        return ""
    html = (f"<{tag}>{escape(text)}</{tag}>" if tag else escape(text) for text, tag in joined)
    return re.sub(r"\r\n?|\n", "<br>", "".join(html))
