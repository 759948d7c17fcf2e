"""One recurrent neuron reading a sequence, beside the same neuron with no loop."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Line, Plot, Points, Worked, factor, number
from flashnn.demos.knobs import Knobs, choice, slider
from flashnn.demos.nn.activations import ACTIVATIONS

T = np.arange(1, 13)
SIGNALS = {"pulse": 1.0 * (T == 2), "sweep": np.linspace(-1, 1, len(T)), "heater": 1.0 * (T <= 4)}
# A room that loses a fifth of its warmth each step, heated for four: the closed form.
ROOM = 5 * (1 - 0.8 ** np.minimum(T, 4)) * 0.8 ** np.maximum(T - 4, 0)


class StateKnobs(Knobs):
    w: float = slider(0.9, -1.5, 1.5, "The weight of the feedback loop", step=0.1)
    signal: Literal["pulse", "sweep", "heater"] = choice("pulse", "The input sequence")
    activation: Literal["tanh", "linear"] = choice("tanh", "The neuron's activation")


def states(inputs: Array, w: float, activation: str = "tanh") -> Array:
    f, h, history = ACTIVATIONS[activation].value, np.zeros(()), []
    for x in inputs:
        h = f(w * h + x)  # the old state joins the new input
        history.append(h)
    return np.array(history)


def run(knobs: StateKnobs) -> Iterator[Frame]:
    x, w = SIGNALS[knobs.signal], knobs.w
    h, no_loop = states(x, w, knobs.activation), states(x, 0, knobs.activation)
    backwards = states(x[::-1], w, knobs.activation)
    changed = x - (T == 2)  # the same sequence but for step 2
    trace = abs(h[-1] - states(changed, w, knobs.activation)[-1])
    no_trace = abs(no_loop[-1] - states(changed, 0, knobs.activation)[-1])
    miss = np.abs(h - ROOM).max()
    apart = np.abs(h - backwards[::-1]).max()  # each input's state in the two directions
    claims = {
        "remembers": Claim(
            f"Step 2 still affects step 12: by {number(trace)}, with no loop by {number(no_trace)}",
            trace > 0.01,
        ),
        "order": Claim(
            f"Order matters: in reverse, the same input gets a state up to {apart:.2f} away",
            apart > 0.05,
        ),
        "room": Claim(f"The state follows the room's warmth: largest miss {miss:.2f}", miss < 0.01),
        "echo": Claim(
            f"The input is {number(x[-1])} at the end, yet the output is not 0: {number(h[-1])}",
            x[-1] == 0 and h[-1] != 0,
        ),
    }
    rival = {
        "pulse": ("no loop", no_loop),
        "sweep": ("reversed", backwards),
        "heater": ("room", ROOM),
    }
    label, other = rival[knobs.signal]
    f = "tanh" if knobs.activation == "tanh" else ""
    before = np.concatenate([[0], h[:-1]])
    sums = [f"{w:g}×{factor(old)} + {factor(new, 2)}" for old, new in zip(before, x, strict=True)]
    lines = [f"{t:>2}: {f}({sums[t - 1]}) = {number(h[t - 1])}" for t in T]
    extent = np.concatenate([x, h, other, [0]])
    for t in T:
        series: list[Line | Points] = [
            Line("state h", T[:t], h[:t], "blue"),
            Points("input x", T[:t], x[:t], "grey", marker="×"),
            Points(label, T[:t], other[:t], "orange", marker="○"),
        ]
        y_range = (extent.min(), extent.max())
        plot = Plot("Along the sequence", series, "step", "value", x_range=(1, 12), y_range=y_range)
        yield Frame(
            [[plot, Worked(f"h = {f}(w × old h + x)", lines[:t], highlight=int(t) - 1)]],
            claims,
            {"states": h[:t], "no_loop": no_loop[:t]},
            f"step {t} of {len(T)}",
        )


DEMO = Demo(
    title="The hidden state",
    summary="A feedback loop lets a neuron remember. Without it, only the present input counts.",
    keywords="recurrent rnn memory sequence context dynamic system impulse response iir brain",
    knobs=StateKnobs,
    run=run,
    code=[states],
    pace=8,
    lessons={
        "memory": Lesson("The state outlasts the pulse. Set w to 0.", ["remembers"]),
        "order": Lesson("The same inputs, forwards and backwards.", ["order"], {"signal": "sweep"}),
        "dynamics": Lesson(
            "The state warms and cools with the room. Change w.",
            ["room"],
            {"signal": "heater", "activation": "linear", "w": 0.8},
        ),
        "iir": Lesson("One pulse echoes on.", ["echo"], {"activation": "linear", "w": 0.7}),
    },
)
