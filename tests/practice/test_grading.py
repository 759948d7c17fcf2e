import pytest
from hypothesis import given
from hypothesis import strategies as st

from flashnn.practice.grading.grade import grade
from flashnn.practice.grading.verdict import RIGHT, Verdict


def cases(table):
    return [(expected, typed) for expected, all_typed in table.items() for typed in all_typed]


EQUAL = {
    "0.25": ["1/4", ".25", "0,25", "2.5e-1", "25%", "0.250", " 0.25. ", "+0.25", "2^-2", "y = .25"],
    "1000000": ["1,000,000", "1 000 000", "10^6", "1e6", "10⁶", "1E6"],
    "−0.6": ["-0.6", "-.6", "-3/5", "–0,6"],
    "1.099": ["1,099"],
    "9": ["nine", "9.0", "3*3"],
    "448": ["16 × 28"],
    "ln(3)": ["ln 3", "log(3)"],
    "24 × 24": ["24x24", "(24, 24)", "24 by 24", "24*24"],
    "−1, 1": ["-1 and 1", "-1,1", "-1 1", "(-1, 1)"],
    "s(1 − s)": ["s - s^2", "s*(1-s)", "(1-s)s", "s - s²", "S(1-S)", "s - s**2"],
    "σ(x) = 1/(1 + e⁻ˣ)": ["1/(1+exp(-x))", "e^x/(1+e^x)", "sigma(x) = 1/(1+e^-x)"],
    "σ(x)(1 − σ(x))": ["sigma(x) - sigma(x)^2"],
    "max(0, x)": ["max(x,0)", "(x+|x|)/2"],
    "10/SER": ["10 / ser"],
    "w − ηg": ["w - eta*g", "w - g eta"],
    "⌊(n + 2p − k)/s⌋ + 1": ["floor((n-k+2*p)/s)+1", "1 + floor((n+2p-k)/s)"],
    "2x": ["x*2", "x + x"],
    "backpropagation": ["Back-propagation", "back propagation", "BACKPROPAGATION."],
    "the bottleneck": ["bottleneck", "a bottleneck"],
    "Kernel (in a convolutional network)": ["kernel"],
    "non-linear": ["nonlinear"],
    "x-ray": ["xray", "X ray"],
    "GPT-4": ["gpt4", "gpt 4"],
    "東京": ["東京"],
}
TYPOS = {
    "backpropagation": ["Back-propogation", "backpropogation", "bakcpropagation"],
    "regularisation": ["regularization"],
    "gradient descent": ["gradiant descent", "gradient decent"],
    "café": ["cafe"],
    "kernel": ["kernels", "kernal"],
}
WRONG = {
    "1": ["-1", "1,000", "10", "", "9**9**9", "__import__('os')", "nan", "1/0", "(" * 200],
    "2.5": ["25", "2 5", "2/5"],
    "0.001": ["0.01", "0", "0.0"],
    "0.25": ["0.3", "25", "-0.25"],
    "2017": ["2016", "2071"],
    "6": ["2 3"],
    "1914-1918": ["1915-1919", "-4"],
    "2 × 3": ["3x2", "6"],
    "−1, 1": ["1, -1", "0, 1", "1"],
    "s(1 − s)": ["s(s-1)", "s(1+s)", "1-s^2", "s1s"],
    "p − y": ["y-p", "py", "p y", "p+y"],
    "max(0, x)": ["x", "abs(x)", "min(0, x)"],
    "f(Wx + b)": ["f(Wx) + f(b)", "Wx + b"],
    "supervised learning": ["unsupervised learning", "un-supervised learning"],
    "unsupervised": ["supervised", "supervized"],
    "L1 regularisation": ["L2 regularisation"],
    "convex": ["not convex", "non-convex", "nonconvex", "concave"],
    "encoder": ["decoder"],
    "symmetric": ["asymmetric"],
    "overfitting": ["underfitting"],
    "argmax": ["argmin"],
    "it increases": ["it decreases"],
    "gradient descent": ["gradient ascent"],
    "invariant": ["equivariant", "variant"],
    "microscopic": ["macroscopic"],
    "hypertension": ["hypotension"],
    "sodium nitrate": ["sodium nitrite"],
    "type II error": ["type III error"],
    "listen": ["silent"],
    "C++": ["C", "C#"],
    "x > 0": ["x < 0"],
}
UNSURE = {
    "hidden state": ["state", "state hidden"],
    "1.1": ["1.0986"],
    "0.0625": ["0.063"],
    "24": ["24 pixels"],
    "s(1 − s)": ["y(1-y)"],
    "[0, 1)": ["(0, 1)"],
    "house": ["horse"],
}


@pytest.mark.parametrize(("expected", "typed"), cases(EQUAL))
def test_equal_answers_pass(expected, typed):
    assert grade(typed, [expected]) == RIGHT


@pytest.mark.parametrize(("expected", "typed"), cases(TYPOS))
def test_a_typo_passes_with_the_spelling(expected, typed):
    judgement = grade(typed, [expected])
    assert (judgement.verdict, judgement.spelling) == (Verdict.RIGHT, expected)


@pytest.mark.parametrize(("expected", "typed"), cases(WRONG))
def test_other_answers_fail(expected, typed):
    assert grade(typed, [expected]).verdict is Verdict.WRONG


@pytest.mark.parametrize(("expected", "typed"), cases(UNSURE))
def test_doubt_is_left_to_the_learner(expected, typed):
    assert grade(typed, [expected]).verdict is Verdict.UNSURE


def test_an_endless_decimal_may_be_rounded():
    assert grade("0.33", ["1/3"]).verdict is Verdict.RIGHT
    assert grade("0.3", ["1/3"]).verdict is Verdict.WRONG


def test_the_best_of_the_accepted_answers_counts():
    assert grade("generalize", ["generalise", "generalize"]) == RIGHT


TEXTS = st.text() | st.text("019.,e-+*/^()|%= xsf²√⌊⌋_", max_size=12)


@given(TEXTS, TEXTS)
def test_any_text_is_judged_and_equals_itself(typed, expected):
    assert grade(typed, [expected]).verdict in Verdict
    assert not typed.strip() or grade(typed, [typed]) == RIGHT
