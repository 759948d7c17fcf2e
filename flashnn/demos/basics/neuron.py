"""One neuron: a weighted sum, a threshold, and the line that they draw."""

from collections.abc import Iterator
from itertools import product
from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import (
    Array,
    Claim,
    Frame,
    Line,
    Plot,
    Points,
    Shade,
    Worked,
    factor,
    number,
)
from flashnn.demos.knobs import Knobs, choice, slider
from flashnn.demos.nn.activations import ACTIVATIONS, Activation
from flashnn.demos.nn.data import grid
from flashnn.demos.pictures import zero_line

CORNERS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
TASKS = {"and": [0, 0, 0, 1], "or": [0, 1, 1, 1], "xor": [0, 1, 1, 0]}
FUNCTIONS = {"step": Activation(lambda z: np.where(z > 0, 1.0, 0.0), np.zeros_like), **ACTIVATIONS}
TRIAL_NEURONS = np.array(list(product(np.arange(-2, 2.5, 0.5), repeat=3)))  # w1, w2, bias
RATE = 0.25
MAX_CORRECTIONS = 40


class NeuronKnobs(Knobs):
    w1: float = slider(1, -5, 5, "Weight of the first input", step=0.1)
    w2: float = slider(1, -5, 5, "Weight of the second input", step=0.1)
    bias: float = slider(-1.5, -5, 5, "Added to the sum; minus the threshold", step=0.1)
    x1: float = slider(1, -5, 5, "First input", step=0.1)
    x2: float = slider(1, -5, 5, "Second input", step=0.1)
    activation: Literal["step", "sigmoid", "tanh", "relu"] = choice("step", "Applied to the sum")
    task: Literal["none", "and", "or", "xor", "learn-and", "learn-or", "learn-xor"] = choice(
        "none", "Four cases to get right, by hand or by the perceptron rule"
    )


def neuron(x: Array, w: Array, bias: float, activation: str) -> tuple[Array, Array]:
    z = x @ w + bias
    return z, FUNCTIONS[activation].value(z)


def perceptron_rule(w: Array, bias: float, targets: Array) -> Iterator[tuple[Array, float]]:
    """The weights at the start, and after each mistake has been corrected."""
    yield w, bias
    for turn in range(MAX_CORRECTIONS):
        errors = targets - neuron(CORNERS, w, bias, "step")[1]
        wrong = np.flatnonzero(errors)
        if not wrong.size:
            return
        case = wrong[turn % wrong.size]
        w = w + RATE * errors[case] * CORNERS[case]
        bias = bias + RATE * errors[case]
        yield w, bias


def plane(knobs: NeuronKnobs, w: Array, bias: float, targets: Array | None) -> Plot:
    low, high = min(knobs.x1, knobs.x2, 0) - 1, max(knobs.x1, knobs.x2, 1) + 1
    series: list[Line | Points] = [zero_line("z = 0", w, bias)]
    if targets is None:
        series += [
            zero_line("no bias", w, 0, True),
            Points("input", knobs.x1, knobs.x2, "green", "◆"),
        ]
    else:
        ones, zeros = CORNERS[targets == 1], CORNERS[targets == 0]
        series += [
            Points("want 1", ones[:, 0], ones[:, 1], "plain", "●"),
            Points("want 0", zeros[:, 0], zeros[:, 1], "plain", "○"),
        ]
    _, outputs = neuron(grid(48, low, high), w, bias, knobs.activation)
    return Plot(
        "Where the neuron fires",
        series,
        "x1",
        "x2",
        x_range=(low, high),
        y_range=(low, high),
        shade=Shade(
            "output", outputs.reshape(48, 48), (-1 if knobs.activation == "tanh" else 0, 1)
        ),
        click=lambda x1, x2: {
            "x1": round(np.clip(x1, -5, 5), 1),
            "x2": round(np.clip(x2, -5, 5), 1),
        },
    )


def cases_right(w: Array, bias: float, targets: Array) -> int:
    return int(np.sum(neuron(CORNERS, w, bias, "step")[1] == targets))


def task_claims(task: str, w: Array, bias: float, before: int, turns: int) -> dict[str, Claim]:
    targets, name = np.array(TASKS[task], float), task.upper()
    right = cases_right(w, bias, targets)
    trials = CORNERS @ TRIAL_NEURONS[:, :2].T + TRIAL_NEURONS[:, 2] > 0
    best = (targets == trials.T).sum(axis=1).max()
    return {
        "solves": Claim(f"This line computes {name}: {right} of 4 cases right", right == 4),
        "impossible": Claim(
            f"No line computes {name}: the best of {len(TRIAL_NEURONS)} tried gets {best} of 4",
            best < 4,
        ),
        "learned": Claim(
            f"Examples taught it {name}: from {before} to {right} of 4 in {turns} corrections",
            before < right == 4,
        ),
    }


def frame(knobs: NeuronKnobs, w: Array, bias: float, turns: int) -> Frame:
    x, f = np.array([knobs.x1, knobs.x2]), knobs.activation
    z, y = map(float, neuron(x, w, bias, f))
    gradient = FUNCTIONS[f].slope(np.array(z)) * x  # ∂y/∂w
    g1, g2 = map(number, gradient)
    lines = [
        f"w{i + 1}·x{i + 1} = {number(w[i])} × {factor(x[i])} = {number(w[i] * x[i])}"
        for i in (0, 1)
    ]
    lines += [f"bias  = {number(bias)}", f"sum z = {number(z)}", "", f"y = {f}(z) = {number(y)}"]
    task = knobs.task.removeprefix("learn-")
    targets = None if task == "none" else np.array(TASKS[task], float)
    if targets is None:
        lines += ["", "∂y/∂w = slope × input", f"      = ({g1}, {g2})"]
    else:
        lines = [
            f"z = {number(w[0])}·x1 + {number(w[1])}·x2 + {number(bias)}".replace("+ -", "− "),
            "",
        ]
        for (x1, x2), total, want in zip(CORNERS, CORNERS @ w + bias, targets, strict=True):
            verdict = "right" if (total > 0) == want else "WRONG"
            lines.append(f"({x1:g}, {x2:g})  z = {total:5.2f} → {total > 0:d}  {verdict}")
        if task != knobs.task:
            lines += ["", "After each mistake:", f"w ← w + {RATE} × error × x"]
    versus = f"w·x = {number(w @ x)}, against the threshold −bias = {number(-bias)}"
    rise = float(neuron(x + np.array([0, 1]), w, bias, f)[0]) - z
    shift = abs(bias) / np.hypot(*w)
    claims = {
        "fires": Claim(f"It fires: {versus}", z > 0),
        "silent": Claim(f"It does not fire: {versus}", z <= 0),
        "inhibits": Claim(f"More x2 lowers the sum: 1 more changes z by {number(rise)}", rise < 0),
        "slides": Claim(f"The bias slides the line {number(shift)} off the origin", shift > 0),
        "flat": Claim(f"There is no slope to follow: ∂y/∂w = ({g1}, {g2})", not gradient.any()),
        "sloped": Claim(f"The slope gives each weight a hint: ({g1}, {g2})", gradient.all()),
        "one-sign": Claim(
            f"Both weights' gradients share a sign: {g1} and {g2}", gradient.prod() > 0
        ),
        "probability": Claim(f"The output can be a probability: 0 < {number(y)} < 1", 0 < y < 1),
    }
    if targets is not None:
        before = cases_right(np.array([knobs.w1, knobs.w2]), knobs.bias, targets)
        claims |= task_claims(task, w, bias, before, turns)
    title = "The neuron at ◆" if targets is None else f"The four cases of {task.upper()}"
    return Frame(
        [[plane(knobs, w, bias, targets), Worked(title, lines)]],
        claims,
        {"weights": w, "bias": bias, "z": z, "output": y, "gradient": gradient},
        f"{turns} corrections" if task != knobs.task else "",
    )


def run(knobs: NeuronKnobs) -> Frame | Iterator[Frame]:
    w = np.array([knobs.w1, knobs.w2], float)
    if not knobs.task.startswith("learn-"):
        return frame(knobs, w, knobs.bias, 0)
    targets = np.array(TASKS[knobs.task.removeprefix("learn-")], float)
    corrections = enumerate(perceptron_rule(w, knobs.bias, targets))
    return (frame(knobs, learned, bias, turns) for turns, (learned, bias) in corrections)


DEMO = Demo(
    title="One neuron",
    summary="Weights, bias and threshold move the line where a neuron starts to fire.",
    keywords="perceptron weighted sum decision boundary linearly separable logistic regression",
    knobs=NeuronKnobs,
    run=run,
    code=[neuron, perceptron_rule],
    pace=3,
    lessons={
        "fires": Lesson("Move the input ◆ across the line and watch z change sign.", ["fires"]),
        "silent": Lesson("The input ◆ is on the quiet side of the line.", ["silent"], {"x2": 0}),
        "inhibit": Lesson("Raise x2 and z falls.", ["inhibits"], {"w2": -1, "bias": 0.5}),
        "bias": Lesson("Turn the bias: the line stays parallel to the dashed one.", ["slides"]),
        "logic": Lesson("The line parts ● from ○.", ["solves"], {"task": "and"}),
        "xor": Lesson("Try to part ● from ○ with one line.", ["impossible"], {"task": "xor"}),
        "learn": Lesson(
            "Each mistake moves the line a little.",
            ["learned"],
            {"task": "learn-and", "w1": -1, "w2": 0.7, "bias": 0.4},
        ),
        "step": Lesson("Nudge a weight: the output does not move.", ["flat"]),
        "smooth": Lesson(
            "Nudge a weight: the output follows.",
            ["sloped", "probability"],
            {"activation": "sigmoid"},
        ),
        "signs": Lesson(
            "Positive inputs give gradients of one sign. Make x2 negative.",
            ["one-sign"],
            {"activation": "tanh", "x1": 0.9, "x2": 0.3, "bias": -1},
        ),
    },
)
