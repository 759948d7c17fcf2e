"""Each exercise against its own written sums, and against the demo that it opens."""

import re
from itertools import islice
from random import Random

import pytest

from flashnn.demos.exercises.catalog import GENERATORS, draw
from flashnn.demos.frame import number
from flashnn.demos.presets import parse
from flashnn.demos.report import _panel_lines
from flashnn.practice.exercises import slips_text, working
from flashnn.practice.grading.formulas import constant
from flashnn.render.markdown import one_line, plain
from flashnn.system.errors import UsageError

# Where the opened demo writes the answer, which is the pattern's group.
N = r"(-?[\d.,]*\d(?:e-?\d+)?)"
SHOWN = {
    "weighted-sum": rf"sum z = {N}",
    "neuron-output": rf"relu\(z\) = {N}",
    "sigmoid-slope": rf"σ\(1 - σ\).*slope, {N}",
    "tanh-slope": rf"1 - tanh².*slope, {N}",
    "softmax": rf"sum of 1: {N}",
    "mlp-parameters": rf"with biases, {N}",
    "cross-entropy": rf"The loss is .* = {N}",
    "score-gradient": lambda q: rf"measures p - y: (?:\S+ ){{{'ABC'.index(q[-2])}}}{N}",
    "weight-gradient": rf"∂L/∂v₁ = .* = {N}",
    "hidden-delta": rf"δ₁ = .*\n.*\n\s*= {N}",
    "descent-step": rf" 1: .* = {N}",
    "adam-first-step": lambda q: r"first step\W+?" + (r"\S+\s+" if _is_second(q) else "") + N,
    "epoch-updates": rf"update    number {N}",
    "ten-over-ser": rf"10 / \S+ = {N}",
    "conv-size": rf"⌋ \+ 1\n\s*= {N}",
    "conv-cell": rf"patch and kernel: {N}",
    "conv-parameters": rf"Convolution: .*\n\s*= {N}",
    "max-pool": rf"max\(.*\n\s*= {N}",
    "average-pool": rf"/ 4\n\s*= {N}",
    "receptive-field": rf"kernel's width: {N}",
    "rnn-state": rf" 3: .* = {N}",
    "lstm-cell": rf"candidate\n.*\n\s*= {N}",
    "attention-score": lambda q: re.escape(re.findall(r"\(.*?\)", q)[1]) + rf"\s+{N}",
    "head-size": rf"queries of {N}",
}


def _is_second(question):
    return float(re.search(r"gradient is \$(.*?)\$", question)[1]) in (30, 4, 0.03)


def opened_text(spec):
    """What is on the screen once the demo has opened, and whether its claims hold."""
    setup = parse(spec)
    frames = setup.frames()
    stepped = setup.demo.stepped
    frame = next(islice(frames, setup.lesson.start, None)) if stepped else list(frames)[-1]
    lines = [line for panel in frame.panels for line in (panel.title, *_panel_lines(panel))]
    claims = setup.claims(frame)
    text = "\n".join([frame.status, *lines, *(claim.text for claim in claims)])
    return text.replace("−", "-"), all(claim.holds for claim in claims)


@pytest.mark.parametrize("name", GENERATORS)
def test_the_demo_opens_on_the_same_answer(name):
    for seed in range(4):
        exercise = draw(name, Random(seed))
        text, claims_hold = opened_text(exercise.demo)
        pattern = SHOWN[name](exercise.question) if callable(SHOWN[name]) else SHOWN[name]
        shown = re.search(pattern, text)[1].replace(",", "")
        assert number(float(shown)) == number(exercise.answer), exercise
        assert claims_hold, exercise


@pytest.mark.parametrize("name", GENERATORS)
def test_the_written_sums_give_the_answer(name):
    drawn = [draw(name, Random(seed)) for seed in range(25)]
    for exercise in drawn:
        sums = one_line(f"${exercise.sums}$")
        sums = re.sub(r"max\((\d+, \d+), (\d+, \d+)\)", r"max(max(\1), max(\2))", sums)
        assert constant(sums) == pytest.approx(exercise.answer), exercise
        assert exercise.slips and not exercise.slip(float(exercise.written))
        assert len(exercise.written.strip("-0.")) <= 7  # it can be worked by hand
        text = plain(f"{exercise.question}\n\n{working(exercise)}\n\n{slips_text(exercise)}")
        assert not re.search(r"\$|\.\d{7}|\de ?[-−]", text), text
    assert len({exercise.question for exercise in drawn}) >= 7


def test_no_lstm_exercise_empties_the_cell():
    assert min(abs(draw("lstm-cell", Random(seed)).answer) for seed in range(300)) > 0.005


def test_a_slip_is_named():
    exercises = (draw("conv-size", Random(seed)) for seed in range(99))
    exercise = next(e for e in exercises if "stride=1 padding=2" in e.demo)
    assert exercise.slip(exercise.answer - 4) == "That is the size without padding."


def test_an_unknown_exercise_gets_a_hint():
    with pytest.raises(UsageError, match="Did you mean 'conv-size'"):
        draw("convsize", Random(0))
