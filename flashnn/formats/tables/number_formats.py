"""A number or a date as its cell's format shows it: `25%` for 0.25, and `007` for 7."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

_WORDS = r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^]-]*)[^]]*\]|[_*].'
_COLOUR = r"\[[a-z]{3}\w*\]"
_SECTION = re.compile(r'(?:^|;)((?:"[^"]*"|\\.|[^;])*)')
_OF_NUMBER = re.compile(
    rf"(?i){_WORDS}|{_COLOUR}|(?P<code>general|(?:[#0?]+ +)?[#0?]+/[#?\d]+"
    r"|(?:[#0?][#0?,]*(?:\.[#0?]*)?|\.[#0?]+)(?:e[-+]0+|,*)|[][@])"
)
_OF_DATE = re.compile(
    rf"(?i){_WORDS}|{_COLOUR}|(?P<code>\[(?:h+|m+|s+)\]|am/pm|\.0+|y+|m+|d+|h+|s+|[][a-z])"
)
_DATE_PARTS = {"yy": "%y", "yyyy": "%Y", "mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A"}
_SECONDS = {"h": 3600, "m": 60, "s": 1}


def formatted(value: object, code: str = "") -> str:
    """A format that is not understood gives the bare value, which is never a wrong one."""
    with suppress(ArithmeticError, LookupError, ValueError):
        if code and isinstance(value, date | time | timedelta):
            return _date(value, _SECTION.findall(code)[0])
        if code and type(value) in (int, float):
            return _number(Decimal(f"{value:.15g}"), _SECTION.findall(code))
    if isinstance(value, float):
        return f"{value:.15g}"  # as many digits as a spreadsheet keeps, and 42 for 42.0
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value).upper() if isinstance(value, bool) else str(value)


def _filled(pattern: re.Pattern[str], section: str, parts: list[str]) -> str:
    """The section with its words as they are, and with `parts` in place of its codes."""

    def shown(found: re.Match[str]) -> str:
        return parts.pop(0) if found["code"] else found[found.lastgroup] if found.lastgroup else ""

    return " ".join(pattern.sub(shown, section).split())


def _number(value: Decimal, sections: list[str]) -> str:
    at = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
    codes = [found["code"] for found in _OF_NUMBER.finditer(sections[at]) if found["code"]]
    size = abs(value) * 100 ** _OF_NUMBER.sub("", sections[at]).count("%")
    if size >= 10**15 and "E" not in "".join(codes).upper():
        raise ValueError("more digits than a spreadsheet keeps")
    with localcontext(rounding=ROUND_HALF_UP):
        if len(codes) > 1 and not "".join(codes).strip("#0"):  # as in 000-0000
            digits = f"{size:0{len(''.join(codes))}.0f}"
            parts = [
                *re.findall("(.+)" + "".join(f"(.{{{len(c)}}})" for c in codes[1:]), digits)[0]
            ]
        else:
            parts = [_digits(size, code) for code in codes[:1]]
    is_negative = value < 0 and not at and re.search("[1-9]", "".join(parts))
    return "-" * bool(is_negative) + _filled(_OF_NUMBER, sections[at], parts)


def _digits(size: Decimal, code: str) -> str:
    if code.lower() in ("general", "@"):
        return formatted(float(size))
    if "/" in code:
        below = code.partition("/")[2]
        over = int(below) if below.isdecimal() else 0
        over = over or Fraction(size).limit_denominator(10 ** len(below) - 1).denominator
        units, rest = divmod(round(size * over), over) if " " in code else (0, round(size * over))
        return f"{units or ''} {rest}/{over}".strip() if rest else str(units)
    if code in "[]":
        raise ValueError("a condition")
    mantissa, _, exponent = code.upper().partition("E")
    whole, _, decimals = mantissa.rstrip(",").partition(".")
    if exponent:
        digits, _, power = f"{size:.{len(decimals)}E}".partition("E")
        return f"{digits}E{int(power) if size else 0:+0{len(exponent)}}"
    size /= 1000 ** (len(code) - len(code.rstrip(",")))
    left, _, right = f"{size:{',' * (',' in whole)}.{len(decimals)}f}".partition(".")
    right = right.rstrip("0").ljust(decimals.count("0"), "0")
    return f"{left.zfill(whole.count('0'))}.{right}".rstrip(".")


def _date(value: date | time | timedelta, section: str) -> str:
    codes = [found["code"].lower() for found in _OF_DATE.finditer(section) if found["code"]]
    if isinstance(value, timedelta):
        moment = datetime.min + value
    else:
        clock = value if isinstance(value, time) else getattr(value, "time", time)()
        moment = datetime.combine(value if isinstance(value, date) else date.min, clock)
    if not any(code.startswith(".") for code in codes):
        moment += timedelta(seconds=0.5)  # rounds to the second
    hour = (moment.hour % 12 or 12) if "am/pm" in codes else moment.hour
    numbers = {"d": moment.day, "m": moment.month, "h": hour, "s": moment.second}
    parts = []
    for before, code, after in zip(["", *codes], codes, [*codes[1:], ""], strict=False):
        if code in _DATE_PARTS or code == "am/pm":
            parts.append(moment.strftime(_DATE_PARTS.get(code, "%p")))
        elif code.startswith("."):
            parts.append(f".{moment:%f}"[: len(code)])
        elif code.startswith("["):
            parts.append(str((moment - datetime.min) // timedelta(seconds=_SECONDS[code[1]])))
        else:
            is_minute = code[0] == "m" and ("h" in before or "s" in after)
            parts.append(f"{moment.minute if is_minute else numbers[code[0]]:0{len(code[:2])}}")
    return _filled(_OF_DATE, section, parts)
