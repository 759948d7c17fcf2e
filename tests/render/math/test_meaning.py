"""Random arithmetic is written as LaTeX, rendered, read back as a person would, and evaluated."""

import math
import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flashnn.cards.marks import GAP_CLOSE, GAP_OPEN, unmarked
from flashnn.render.math.formula import inline

VALUES = {"a": 1.3, "b": 0.7, "q": 1.9, "2": 2.0, "3": 3.0}
SUM, PRODUCT, POWER, UNIT = range(4)


def within(expression, level):
    latex, _, own = expression
    return latex if own >= level else rf"\left({latex}\right)"


def bounded(value):
    return value if isinstance(value, float) and 1e-4 < abs(value) < 1e4 else math.nan


def power(base, exponent):
    return bounded(base**exponent) if base > 0 and abs(exponent) < 9 else math.nan


def combine(choice):
    name, x, y = choice
    a, b = bounded(x[1]), bounded(y[1])
    left, right = within(x, PRODUCT), within(y, PRODUCT)
    if name == "juxtaposed" and re.match(r"\d|\\frac\{\d\}\{\d\}", unmarked(right)):
        name = "times"  # 2 3 is twenty-three, and 2\frac{2}{3} a mixed number
    return {
        "plus": (f"{x[0]}+{right}", a + b, SUM),
        "minus": (f"{x[0]}-{right}", a - b, SUM),
        "negative": (f"-{left}", -a, SUM),
        "juxtaposed": (f"{left} {right}", a * b, PRODUCT),
        "times": (rf"{left}\cdot {right}", a * b, PRODUCT),
        "over": (rf"\frac{{{x[0]}}}{{{y[0]}}}", a / b, POWER),
        "power": (f"{within(x, UNIT)}^{{{y[0]}}}", power(a, b), POWER),
        "root": (rf"\sqrt{{{x[0]}}}", power(a, 0.5), UNIT),
        "gap": (GAP_OPEN + unmarked(x[0]) + GAP_CLOSE, a, x[2]),
    }[name]


OPERATIONS = "plus minus negative juxtaposed juxtaposed times over over power root gap"
EXPRESSIONS = st.recursive(
    st.sampled_from([(name, value, UNIT) for name, value in VALUES.items()]),
    lambda inner: st.tuples(st.sampled_from(OPERATIONS.split()), inner, inner).map(combine),
    max_leaves=10,
)


class Reader:
    """People disagree on a/bc, so the text is read both ways, and both must be right."""

    def __init__(self, text, greedy):
        raised = re.sub(
            "[²³ᵃᵇ⁺⁻⁽⁾]+", lambda run: f"^({unicodedata.normalize('NFKC', run[0])})", text
        )
        self.signs = [*raised.replace("½", "(1/2)").replace(" ", ""), "end"]
        self.greedy = greedy

    def skip(self, sign):
        return self.signs[0] == sign and self.signs.pop(0)

    def sum(self):
        value = -self.term() if self.skip("−") else self.term()
        while self.signs[0] in "+−":
            value += self.term() if self.signs.pop(0) == "+" else -self.term()
        return value

    def term(self):
        value = self.factors()
        while self.signs[0] in "·/":
            value = value * self.factors() if self.signs.pop(0) == "·" else value / self.operand()
            value *= self.factors()
        return value

    def factors(self):
        value = 1.0
        while self.signs[0] in "abq123(√":
            value *= self.power()
        return value

    def operand(self):
        return self.factors() if self.greedy else self.power()

    def power(self):
        if self.skip("√"):
            return (self.unit() if self.signs[0] == "(" else self.operand()) ** 0.5
        base = self.unit()
        return base ** self.power() if self.skip("^") else base

    def unit(self):
        if not self.skip("("):
            return {"1": 1.0, **VALUES}[self.signs.pop(0)]
        value = self.sum()
        assert self.skip(")")
        return value


@settings(max_examples=1000)
@given(EXPRESSIONS.filter(lambda expression: not math.isnan(expression[1])))
def test_a_formula_on_one_line_has_the_value_of_its_source(expression):
    latex, value, _ = expression
    shown = unmarked(inline(latex))
    for greedy in (False, True):
        reader = Reader(shown, greedy)
        assert reader.sum() == pytest.approx(value), shown
        assert reader.signs == ["end"], shown
