"""Attention for one query, in numbers small enough to check by hand."""

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import (
    Bars,
    Claim,
    Frame,
    Line,
    Plot,
    Points,
    Stack,
    Table,
    number,
    with_minus,
)
from flashnn.demos.knobs import Knobs, slider
from flashnn.demos.transformers._attention import attend

KEYS = np.array([[3.0, -1], [0, 2], [-2, 1], [-1, -2]])
VALUES = np.array([10.0, 20, 30, 40])


class LookupKnobs(Knobs):
    q1: float = slider(1, -3, 3, "The query's first entry", step=0.5)
    q2: float = slider(2, -3, 3, "The query's second entry", step=0.5)


def run(knobs: LookupKnobs) -> Frame:
    query = np.array([knobs.q1, knobs.q2])
    (output,), (weights,) = attend(query[None], KEYS, VALUES)
    scores, best = KEYS @ query, int(weights.argmax())
    names = [with_minus(f"({a:g}, {b:g})") for a, b in KEYS]
    shown = [number(weight, 2) for weight in weights]  # a small weight must not look like none
    rows: list[list[str | float]] = [
        [name, score, f"{score / np.sqrt(2) + 0:.2f}", number(weight, 2), value]
        for name, score, weight, value in zip(names, scores, weights, VALUES, strict=True)
    ]
    rows.append(["output", "", "", "", float(output)])
    terms = " + ".join(f"{w}×{v:g}" for w, v in zip(shown, VALUES, strict=True))
    claims = {
        "best": Claim(
            f"The best match gets most of the weight: key {names[best]}, {weights[best]:.2f}",
            weights[best] > 0.5,
        ),
        "average": Claim(
            f"The output is an average: {terms} ≈ {number(output)}",
            np.isclose(np.average(VALUES, weights=weights), output),
        ),
        "sum": Claim(
            f"Scores from {number(scores.min())} to {number(scores.max())} become positive "
            f"weights that add up to {weights.sum():.2f}",
            weights.min() > 0 and np.isclose(weights.sum(), 1),
        ),
        "equal": Claim(
            f"The weights are all equal: from {weights.min():.2f} to {weights.max():.2f}",
            np.allclose(weights, weights[0]),
        ),
    }
    header = ["key", "q·k", "÷√2", "softmax", "value"]
    table = Table(f"Query ({knobs.q1:g}, {knobs.q2:g})", header, rows, highlight=len(KEYS))
    bars = Bars("Weight of each key", names, weights, limits=(0, 1), texts=shown)
    arrows: list[Line | Points] = [Line("", [0, a], [0, b], "grey", dashed=True) for a, b in KEYS]
    arrows += [
        Line("", [0, knobs.q1], [0, knobs.q2], "orange"),
        Points("keys", KEYS[:, 0], KEYS[:, 1], "blue"),
        Points("query", knobs.q1, knobs.q2, "orange", marker="▲"),
    ]
    plane = Plot("The vectors", arrows, "first entry", "second", x_range=(-3, 3), y_range=(-3, 3))
    return Frame(
        [[Stack([table, bars]), plane]],
        claims,
        {"scores": scores, "weights": weights, "output": output},
    )


DEMO = Demo(
    title="Attention as a soft look-up",
    summary="One query is compared with four keys, and takes a weighted average of their values.",
    keywords="query key value score dot product softmax",
    knobs=LookupKnobs,
    run=run,
    code=[attend],
    lessons={
        "lookup": Lesson("Turn the query towards another key.", ["best", "average"]),
        "softmax": Lesson("Negative scores still get a little weight.", ["sum", "best"]),
        "equal": Lesson("Every score is 0.", ["equal", "average"], {"q1": 0, "q2": 0}),
    },
)
