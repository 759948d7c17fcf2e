"""A typed answer against the accepted ones. All of them are plain text."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from flashnn.practice.grading.formulas import GREEK, judge_formula
from flashnn.practice.grading.numbers import judge_number
from flashnn.practice.grading.verdict import RIGHT, WRONG, Judgement, Verdict
from flashnn.practice.grading.words import judge_words

MAX_TYPED = 300
LONGEST = 2 * MAX_TYPED  # nothing that may be typed comes near a longer answer

_SIGNS = str.maketrans({"−": "-", "–": "-", "‐": "-", "’": "'", "⋅": "·", "∗": "*"})
_NAMED = re.compile(r"([^\W\d]\w?|\w+\(\w\)) ?[=≈] ?([^=]+)")  # y = ..., σ(x) = ...
_TUPLE = re.compile(r"[(\[]([^()\[\]]+,[^()\[\]]+)[)\]]|([^()\[\]]+(?:, |;| and )[^()\[\]]+)")
_SHAPE = re.compile(r"\d+(?: ?(?:[x×]|by) ?\d+)+")


def grade(typed: str, accepted: Sequence[str]) -> Judgement:
    """The kindest judgement that any accepted answer allows."""
    if len(typed) > MAX_TYPED:
        return Judgement(Verdict.WRONG, f"An answer may have {MAX_TYPED} characters.")
    if not (typed := tidy(typed)):
        return WRONG
    judgements = (_judge(typed, tidy(expected)) for expected in accepted if len(expected) < LONGEST)
    return max(judgements, key=lambda j: (j.verdict, j == RIGHT, bool(j.remark)), default=WRONG)


def tidy(text: str) -> str:
    text = " ".join(normalize("NFC", text).translate(_SIGNS).split())
    return text.removesuffix(".") or text


def _judge(typed: str, expected: str) -> Judgement:
    if typed == expected:
        return RIGHT
    given, wanted = _NAMED.fullmatch(typed), _NAMED.fullmatch(expected)
    if (given or wanted) and not (given and wanted and _symbol(given[1]) != _symbol(wanted[1])):
        return _judge(given[2] if given else typed, wanted[2] if wanted else expected)
    if entries := _entries(expected):
        attempt = _entries(typed) or re.split(r" to |[,; *]+", typed)
        if len(attempt) != len(entries):
            return WRONG
        verdict = min(_judge(a, b).verdict for a, b in zip(attempt, entries, strict=True))
        ends = {typed[0] + expected[0], typed[-1] + expected[-1]}
        if verdict is Verdict.RIGHT and ends & {"([", "[(", ")]", "])"}:  # it may be an interval
            return Judgement(Verdict.UNSURE, "The brackets differ.", expected)
        return Judgement(verdict)
    return (
        judge_number(typed, expected)
        or judge_formula(typed, expected)
        or judge_words(typed, expected)
    )


def _symbol(name: str) -> str:
    return re.sub("[a-z]+", lambda word: GREEK.get(word[0], word[0]), name.lower())


def _entries(text: str) -> list[str]:
    """The numbers of a shape, a vector or a list, in which order matters."""
    if _SHAPE.fullmatch(text):
        return re.findall(r"\d+", text)
    found = _TUPLE.fullmatch(text)
    parts = re.split(r",|;| and ", found[1] or found[2]) if found else []
    return [p.strip() for p in parts] if all(re.fullmatch(r"[-+\d./ ]+", p) for p in parts) else []
