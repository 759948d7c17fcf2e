"""The gates of an LSTM and a GRU. A real cell computes them at each step; here they are knobs."""

from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Line, Plot, Worked, factor, number
from flashnn.demos.knobs import Knobs, choice, slider

STEPS = 20


class GateKnobs(Knobs):
    cell: Literal["lstm", "gru"] = choice("lstm", "The kind of cell")
    forget: float = slider(1, 0, 1, "LSTM: the share of the cell that is kept", step=0.05)
    input: float = slider(0, 0, 1, "LSTM: the share of the candidate that is stored", step=0.05)
    output: float = slider(1, 0, 1, "LSTM: the share that is passed on", step=0.05)
    update: float = slider(0.2, 0, 1, "GRU: the share of the state that is replaced", step=0.05)
    reset: float = slider(1, 0, 1, "GRU: the share of the past in the candidate", step=0.05)
    held: float = slider(1, -5, 5, "The value in memory at the start", step=0.1)
    new: float = slider(0.5, -1, 1, "The LSTM's candidate, or the GRU's input", step=0.1)


def lstm_step(c: float, candidate: float, f: float, i: float, o: float) -> tuple[float, float]:
    c = f * c + i * candidate  # long-term memory: keep some, write some
    return c, o * float(np.tanh(c))  # short-term memory: what is passed on


def gru_step(h: float, x: float, z: float, r: float) -> tuple[float, float]:
    candidate = float(np.tanh(x + r * h))
    return (1 - z) * h + z * candidate, candidate  # one gate both forgets and writes


def history(k: GateKnobs, cell: str, held: float, new: float) -> Array:
    """A row for each step: the memory, then the LSTM's output or the GRU's candidate."""
    rows = [(held, np.nan)]
    for _ in range(STEPS):
        memory = rows[-1][0]
        if cell == "lstm":
            rows.append(lstm_step(memory, new, k.forget, k.input, k.output))
        elif cell == "gru":
            rows.append(gru_step(memory, new, k.update, k.reset))
        else:  # a simple RNN with a feedback weight of 1, and no input to disturb it
            rows.append((float(np.tanh(memory)), np.nan))
    return np.array(rows)


def claims(k: GateKnobs) -> dict[str, Claim]:
    def effect(cell: str, held: float = 0, new: float = 0) -> Array:
        """How each step responds to a small nudge of the held or the new value."""
        nudged = history(k, cell, k.held + 1e-6 * held, k.new + 1e-6 * new)
        return np.round((nudged - history(k, cell, k.held, k.new)) / 1e-6, 6)

    if k.cell == "gru":
        state, candidate = history(k, "gru", k.held, k.new)[1]
        past = effect("gru", held=1)[1, 1]
        return {
            "blends": Claim(
                f"The GRU's state {number(state)} lies between the old {k.held:g} "
                f"and the candidate {number(candidate)}",
                min(k.held, candidate) < state < max(k.held, candidate),
            ),
            "resets": Claim(
                f"The GRU's candidate ignores the past: "
                f"its slope by the old state is {number(past)}",
                past == 0,
            ),
        }
    kept, written, simple = effect("lstm", held=1), effect("lstm", new=1), effect("simple", held=1)
    (c, h), (last_c, last_h) = history(k, "lstm", k.held, k.new)[[1, -1]]
    left = f"{kept[-1, 0]:.0%} of it is left after {STEPS} steps"
    return {
        "keeps": Claim(f"The LSTM keeps its value: {left}", kept[-1, 0] > 0.9),
        "forgets": Claim(f"The LSTM drops its value: {left}", kept[-1, 0] < 0.1),
        "writes": Claim(
            f"The LSTM stores new information: {written[1, 0]:.0%} of each candidate",
            written[1, 0] > 0,
        ),
        "hides": Claim(
            f"The LSTM holds {number(last_c)} but passes on nothing: h = {number(last_h)}",
            last_c != 0 and last_h == 0,
        ),
        "partial": Claim(
            f"Each LSTM gate passes a part: keeps {kept[1, 0]:.0%}, writes {written[1, 0]:.0%}, "
            f"c = {number(c)}, h = {number(h)}",
            0 < kept[1, 0] < 1 and 0 < written[1, 0] < 1 and 0 < abs(h) < abs(np.tanh(c)),
        ),
        "outlasts": Claim(
            f"More gradient crosses {STEPS} steps than in a simple RNN: "
            f"{number(kept[-1, 0], 2)} against {number(simple[-1, 0], 2)}",
            kept[-1, 0] > simple[-1, 0],
        ),
    }


def run(k: GateKnobs) -> Frame:
    t, (memory, second) = range(STEPS + 1), history(k, k.cell, k.held, k.new).T
    if k.cell == "lstm":
        simple = history(k, "simple", k.held, k.new)[:, 0]
        curves = [
            Line("simple RNN", t, simple, "grey", dashed=True),
            Line("output h", t, second, "orange"),
            Line("cell c", t, memory, "blue"),
        ]
        lines = [
            "c = forget×c + input×candidate",
            f"  = {k.forget:g}×{factor(k.held)} + {k.input:g}×{factor(k.new)}",
            f"  = {number(memory[1])}",
            "",
            "h = output×tanh(c)",
            f"  = {k.output:g}×{factor(np.tanh(memory[1]))}",
            f"  = {number(second[1])}",
        ]
    else:
        curves = [Line("candidate", t, second, "orange", True), Line("state h", t, memory, "blue")]
        lines = [
            "candidate = tanh(x + reset×h)",
            f"  = tanh({k.new:g} + {k.reset:g}×{factor(k.held)})",
            f"  = {number(second[1])}",
            "",
            "h = (1−update)×h + update×cand.",
            f"  = {number(1 - k.update)}×{factor(k.held)} + {k.update:g}×{factor(second[1])}",
            f"  = {number(memory[1])}",
        ]
    y_range = (min(0, memory.min(), second[1:].min()), max(1, memory.max()) + 0.1)
    plot = Plot(
        f"{k.cell.upper()} with its gates held still", curves, "step", "value", y_range=y_range
    )
    return Frame([[plot, Worked("The first step", lines)]], claims(k), {"memory": memory})


DEMO = Demo(
    title="Gates",
    summary="An LSTM's three gates and a GRU's two keep, write, hide or drop a value.",
    keywords="lstm gru forget input output update reset long short-term memory cell",
    knobs=GateKnobs,
    run=run,
    code=[lstm_step, gru_step],
    lessons={
        "keep": Lesson("The cell stays level while a simple RNN fades.", ["keeps", "outlasts"]),
        "forget": Lesson("Each step keeps 70% of the cell.", ["forgets"], {"forget": 0.7}),
        "write": Lesson("Each step adds a tenth of the candidate.", ["writes"], {"input": 0.1}),
        "hide": Lesson("The cell is full, yet h is 0.", ["hides", "keeps"], {"output": 0}),
        "step": Lesson(
            "Each gate multiplies one signal.",
            ["partial"],
            {"held": 2, "forget": 0.5, "input": 0.25, "new": 0.8, "output": 0.5},
        ),
        "update": Lesson(
            "The state slides towards the candidate.", ["blends"], {"cell": "gru", "new": -0.5}
        ),
        "reset": Lesson(
            "The candidate is level, whatever the state.",
            ["resets"],
            {"cell": "gru", "reset": 0, "new": -0.5},
        ),
    },
)
