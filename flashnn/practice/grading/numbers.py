"""Numbers, however they are written."""

import math
import re

from flashnn.practice.grading.formulas import constant
from flashnn.practice.grading.verdict import RIGHT, WRONG, Judgement, Verdict

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve"
_WORDS = {word: float(n) for n, word in enumerate(_SMALL.split())} | {"half": 0.5, "a half": 0.5}
_PLAIN = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([, _'])\d{3}(?:\1\d{3})*(?:\.\d+)?")
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+(?:e[-+]?\d+)?")
# 1914-1918, 3/4/2020 and 007 are labels: other sums with the same value are not the same answer.
_LABEL = re.compile(r"\d+(?:-\d+)+|\d+(?:/\d+){2,}|0\d+")
_WITH_UNIT = re.compile(r"(.*\d) ?[^\W\d]+(?: [^\W\d]+)?")


def values_of(text: str) -> list[float]:
    """What the text can mean: 1,099 has two readings, and words that are no number have none."""
    text = text.lower()
    if text in _WORDS:
        return [_WORDS[text]]
    if text.endswith("%"):
        return [value / 100 for value in values_of(text.rstrip("% "))]
    readings = [text] if _PLAIN.fullmatch(text) else []
    if grouped := _GROUPED.fullmatch(text):
        readings.append(text.replace(grouped[1], ""))
    if _DECIMAL_COMMA.fullmatch(text) and not (grouped and text.endswith("0")):
        readings.append(text.replace(",", "."))
    values = [float(reading) for reading in readings] or [constant(text)]
    return [value for value in values if math.isfinite(value)]


def judge_number(typed: str, expected: str) -> Judgement | None:
    """None if the expected answer is no number."""
    if _LABEL.fullmatch(expected) or not (wanted := values_of(expected)[:1]):
        return None
    (target,), given = wanted, values_of(typed)
    if any(_equal(value, target) for value in given):
        return RIGHT
    if not given:
        if expected.isalpha():  # a number word may be misspelled like any other
            return None
        found = _WITH_UNIT.fullmatch(typed)
        if found and any(_equal(value, target) for value in values_of(found[1])):
            return Judgement(Verdict.UNSURE, "The number is right, with something after it.")
        return WRONG
    if _equal(given[0], -target):
        return Judgement(Verdict.WRONG, "The sign is wrong.")
    if _rounds(typed, given[-1], target):
        if _equal(target, round(target, 6)):
            return Judgement(Verdict.UNSURE, "Yours is the answer rounded.")
        return Judgement(Verdict.RIGHT, "Yours is rounded.")  # the exact one has no end
    if _rounds(expected, target, given[-1]):
        return Judgement(Verdict.UNSURE, "Yours rounds to the answer.")
    return WRONG


def _equal(a: float, b: float) -> bool:
    return a == b if a.is_integer() and b.is_integer() else math.isclose(a, b, rel_tol=1e-11)


def _rounds(text: str, value: float, exact: float) -> bool:
    """Whether `text`, which is `value`, is `exact` cut to its decimals, and still close to it."""
    decimals = re.fullmatch(r"[-+]?\d*[.,](\d+)", text)
    close = math.isclose(value, exact, rel_tol=0.02)
    return bool(decimals and close and abs(value - exact) <= 0.5001 * 10 ** -len(decimals[1]))
