"""Two formulas are equal if they agree at many points. The plot demo's evaluator computes them."""

import math
import re
import unicodedata

import numpy as np

from flashnn.demos.general._formula import CONSTANTS, FUNCTIONS, Formula
from flashnn.practice.grading.verdict import RIGHT, WRONG, Judgement, Verdict
from flashnn.system.errors import UsageError

POINTS = 64

_SPELLINGS = str.maketrans(
    {"×": "*", "·": "*", "÷": "/", "√": " sqrt ", "⌊": " floor(", "⌋": ")", "½": "(1/2)"}
    | {"[": "(", "]": ")", "{": "(", "}": ")"}
)
_RAISED = re.compile("[²³¹ʰ-ʸˡ-ˣᴬ-ᵪᶜᶠᶻ⁰-ⁿ]+")
_TOKEN = re.compile(
    r"(?P<number>(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)|(?P<name>[a-zA-Z]+\d*|[^\W\d_]\d*)|\*\*|\S"
)
_OPERATOR = re.compile(rf"[-+*/^(|√⌊·×]|{_RAISED.pattern}")
GREEK = {unicodedata.name(c).split()[-1].lower(): c for c in "αβγδεηθμπρστφω"} | {"lambda": "λ"}
# f(a + b) is not f·a + f·b. Any curved function can stand in for an unknown one.
_STAND_INS = {"f": "erf", "φ": "atan", "σ": "sigmoid"}


class _Reader:
    """Reads formulas as people write them, such as 2s(1 − s), with one table of names."""

    def __init__(self, keep_case: bool = False) -> None:
        self.keep_case = keep_case
        self.names: dict[str, str] = {}

    def read(self, text: str) -> Formula | None:
        tokens = self._tokens(text)
        pieces: list[str] = []
        ends_value, bare_calls = False, 0
        for token, after in zip(tokens, [*tokens[1:], ""], strict=False):
            if after == "(" and token in _STAND_INS and _always_called(token, tokens):
                token = _STAND_INS[token]
            is_function = token in FUNCTIONS
            is_value = token[-1].isalnum() or (token[0].isdigit() and token[-1] == ".")
            if ends_value and (is_value or token == "("):
                if token[0].isdigit() and pieces[-1][0].isdigit():
                    return None  # "2 3" is not 6
                pieces.append("*")
            pieces.append(self._safe(token) if token[0].isalpha() else token)
            ends_value = token == ")" or (is_value and not is_function)
            if is_function and after != "(":  # ln 3
                pieces.append("(")
                bare_calls += 1
            elif bare_calls and ends_value:
                pieces.append(")" * bare_calls)
                bare_calls = 0
        try:
            return Formula(" ".join(pieces))
        except UsageError:
            return None

    def _tokens(self, text: str) -> list[str]:
        text = _RAISED.sub(lambda raised: f"^({raised[0]})", text).translate(_SPELLINGS)
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
        text = re.sub(r"\|([^|]+)\|", r" abs(\1)", re.sub(r"_(?=\d)", "", text))
        tokens = []
        for found in _TOKEN.finditer(text):
            name = found["name"] or ""
            stem = name.rstrip("0123456789")
            if name.lower() in FUNCTIONS:
                tokens.append(name.lower())
            elif stem.lower() in GREEK:
                tokens.append(GREEK[stem.lower()] + name[len(stem) :])
            else:
                token = found[0] if self.keep_case else found[0].lower()
                tokens += [token[0], token[1:]] if len(stem) == 2 else [token]  # wx is w·x
        return tokens

    def _safe(self, name: str) -> str:
        if name in FUNCTIONS or name in CONSTANTS:
            return name
        return self.names.setdefault(name, f"v{len(self.names)}")


def _always_called(name: str, tokens: list[str]) -> bool:
    return all(b == "(" for a, b in zip(tokens, [*tokens[1:], ""], strict=True) if a == name)


def _values(formula: Formula, names: list[str]) -> np.ndarray:
    points = np.random.default_rng(0).uniform(-4, 4, (len(names), POINTS))
    points[:, ::2] = np.abs(points[:, ::2])  # where roots and logarithms exist
    with np.errstate(all="ignore"):
        return formula(np.zeros(POINTS), dict(zip(names, points, strict=True)))


def constant(text: str) -> float:
    """The value of a formula with no unknowns; NaN for any other text."""
    has_number = any(map(str.isdigit, text)) or "pi" in text.replace("π", "pi")
    formula = _Reader().read(text) if has_number else None
    return float(_values(formula, [])[0]) if formula and not formula.names else math.nan


def judge_formula(typed: str, expected: str) -> Judgement | None:
    """None unless the expected answer is a formula, and not words with a hyphen or a slash."""
    words = {word.lower() for word in re.findall(r"[a-zA-Z][a-z]{2,}", expected)}
    if words - FUNCTIONS.keys() - GREEK.keys() or not _OPERATOR.search(typed + expected):
        return None
    letters = set(filter(str.isalpha, expected))
    reader = _Reader(keep_case=len(letters) > len({letter.lower() for letter in letters}))
    wanted = reader.read(expected)
    if not wanted or not wanted.names or re.fullmatch(r"[A-Z]{2,}[-/ ]?\w*", expected):
        return None
    if not (given := reader.read(typed)):
        return None
    a, b = (_values(formula, list(reader.names.values())) for formula in (given, wanted))
    known = np.isfinite(a) & np.isfinite(b)
    if known.sum() >= POINTS // 8 and np.allclose(a[known], b[known], rtol=1e-8, atol=1e-13):
        return RIGHT
    if given.names.keys() - wanted.names.keys() and wanted.names.keys() - given.names.keys():
        renamed = len(given.names) == len(wanted.names) and np.allclose(
            _values(given, list(given.names)), _values(wanted, list(wanted.names)), equal_nan=True
        )
        if renamed:
            return Judgement(Verdict.UNSURE, "It has the same form, in other letters.")
    return WRONG
