"""Backpropagation through time, for one recurrent neuron."""

from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Line, Panel, Plot, Table, number
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.nn.activations import ACTIVATIONS
from flashnn.demos.nn.network import finite_differences
from flashnn.demos.rnn.hidden_state import states


class UnrolledKnobs(Knobs):
    w: float = slider(0.8, -2, 2, "The weight of the feedback loop", step=0.1)
    steps: int = slider(6, 2, 50, "The length of the sequence")
    activation: Literal["tanh", "linear"] = choice("tanh", "The neuron's activation")
    seed: int = seed()


def through_time(inputs: Array, w: float, activation: str) -> tuple[Array, Array]:
    """The last state's gradient by each input, and each step's share of its gradient by w."""
    before = np.concatenate([[0], states(inputs, w, activation)[:-1]])
    slopes = ACTIVATIONS[activation].slope(w * before + inputs)
    deltas, gradient = np.zeros(len(inputs)), 1.0
    for t in reversed(range(len(inputs))):
        deltas[t] = gradient * slopes[t]
        gradient = deltas[t] * w  # one more factor for each step back
    return deltas, deltas * before


def run(knobs: UnrolledKnobs) -> Frame:
    x, w = np.random.default_rng(knobs.seed).normal(0, 0.5, knobs.steps), np.array([knobs.w])
    deltas, shares = through_time(x, knobs.w, knobs.activation)
    measured = finite_differences(lambda: states(x, w[0], knobs.activation)[-1], w)[0]
    h, t = states(x, knobs.w, knobs.activation), range(1, knobs.steps + 1)
    rows: list[list[str | float]] = [
        [str(i + 1), knobs.w, f"{h[i]:.3g}", float(shares[i])] for i in range(knobs.steps)
    ]
    if len(rows) > 9:
        rows[4:-4] = [["…", "", "", ""]]
    rows.append(["sum", "", "", float(shares.sum())])
    curve = Line("", t, np.abs(deltas))
    ratio = abs(deltas[0] / deltas[-1])
    far = f"step 1 gets {number(ratio)} times what step {knobs.steps} gets"
    claims = {
        "sum": Claim(
            f"One w serves all {knobs.steps} steps: shares sum to {number(shares.sum())}, "
            f"measured {number(measured)}",
            np.isclose(shares.sum(), measured, rtol=1e-4, atol=1e-7),
        ),
        "vanishes": Claim(f"The gradient vanishes: {far}", ratio < 0.01),
        "explodes": Claim(f"The gradient explodes: {far}", ratio > 100),
    }
    panels: list[Panel] = [
        Table("One row for each step", ["step", "w", "h", "∂/∂w"], rows, highlight=len(rows) - 1),
        Plot("Gradient of the last state", [curve], "by the input at step", "size", log_y=True),
    ]
    return Frame([panels], claims, {"gradient": shares.sum(), "by_input": deltas})


DEMO = Demo(
    title="Backpropagation through time",
    summary="An RNN unrolled into a layer for each step, all with the same weight.",
    keywords="recurrent bptt unroll vanishing exploding long sequence shared",
    knobs=UnrolledKnobs,
    run=run,
    code=[through_time, states],
    lessons={
        "sum": Lesson("Each step adds its share to the gradient of w.", ["sum"]),
        "vanishing": Lesson("The gradient fades towards early steps.", ["vanishes"], {"steps": 30}),
        "exploding": Lesson(
            "Each step back multiplies the gradient by 1.5.",
            ["explodes"],
            {"steps": 30, "w": 1.5, "activation": "linear"},
        ),
    },
)
