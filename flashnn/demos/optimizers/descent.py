"""Gradient descent on one weight, so that the whole landscape can be seen."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Line, Plot, Points, Worked, factor, number
from flashnn.demos.knobs import Knobs, choice, slider

STEPS = 30
WS = np.linspace(-3, 3, 241)


class Landscape(NamedTuple):
    loss: Callable[[Array], Array]
    slope: Callable[[Array], Array]


LANDSCAPES = {
    "bowl": Landscape(lambda w: w**2, lambda w: 2 * w),
    "narrow": Landscape(lambda w: 11 * w**2, lambda w: 22 * w),
    "valleys": Landscape(lambda w: w**4 / 4 - w**2 + w / 2 + 2, lambda w: w**3 - 2 * w + 0.5),
    "plateau": Landscape(lambda w: 4 - 4 * np.exp(-(w**2)), lambda w: 8 * w * np.exp(-(w**2))),
}


class DescentKnobs(Knobs):
    rate: float = slider(0.1, 0.001, 2, "Step size η", log=True)
    start: float = slider(2, -3, 3, "The initial weight", step=0.1)
    surface: Literal["bowl", "narrow", "valleys", "plateau"] = choice("bowl", "The landscape")
    twin: bool = choice(False, "Add a second run, from the opposite start")


def descend(landscape: Landscape, w: Array, rate: float) -> Array:
    path = [w]
    for _ in range(STEPS):
        w = w - rate * landscape.slope(w)  # against the slope, and further where it is steep
        path.append(w)
    return np.array(path)


def claims(landscape: Landscape, paths: Array) -> dict[str, Claim]:
    """`paths` has a row for each step and a column for each run."""
    w = paths[:, 0]
    loss, slope, moves = landscape.loss(w), landscape.slope(w), np.diff(w)
    lowest = landscape.loss(WS).min()
    left = (loss[-1] - lowest) / (loss[0] - lowest)
    change = f"{number(loss[0])} to {number(loss[-1])}"
    crossings = int(np.sum(slope[1:] * slope[:-1] < 0))
    at_rest = np.abs(landscape.slope(paths[-1])) < 0.01
    return {
        "downhill": Claim(
            f"Slope {number(slope[0])}, so w moves by {number(moves[0])}: "
            f"the loss falls, {number(loss[0])} to {number(loss[1])}",
            loss[1] < loss[0],
        ),
        "converges": Claim(f"It gets to the lowest point: loss {change}", loss[-1] < lowest + 0.01),
        "shrinks": Claim(
            f"The steps shorten, with η fixed: {number(abs(moves[0]))} to {number(abs(moves[-1]))}",
            abs(moves[-1]) < abs(moves[0]) / 2,
        ),
        "slow": Claim(
            f"The loss falls, but not even half way: {change} in {len(moves)} steps", 0.5 < left < 1
        ),
        "overshoots": Claim(f"It jumps across the minimum: {crossings} times", crossings > 0),
        "diverges": Claim(
            f"The loss diverges: {change}", not loss[-1] <= 10 * landscape.loss(WS).max()
        ),
        "flat": Claim(
            f"The ground is high but flat: loss {number(loss[-1])}, slope {number(slope[-1])}",
            loss[-1] > lowest + 1 and abs(slope[-1]) < 0.2,
        ),
        "stuck": Claim(
            f"It rests at loss {number(loss[-1])} with slope {abs(slope[-1]):.2f}; "
            f"the lowest is {number(lowest)}"
            if abs(slope[-1]) < 100
            else f"It comes to rest above the lowest point: slope {number(slope[-1])}",
            at_rest[0] and loss[-1] > lowest + 0.1,
        ),
        "apart": Claim(
            f"Two starts settle in different minima: w = {' and '.join(map(number, paths[-1]))}",
            at_rest.all() and np.ptp(paths[-1]) > 0.5,
        ),
    }


def arithmetic(w: Array, slope: Array, rate: float) -> Worked:
    lines = []
    for t in range(len(w) - 1):
        lines.append(
            f"{t + 1:>2}: {number(w[t])} − {rate:g} × {factor(slope[t])} = {number(w[t + 1])}"
        )
    if len(lines) > 8:
        lines[5:-2] = ["    …"]
    return Worked("w − η × slope = new w", lines, highlight=len(lines) - 1)


def run(knobs: DescentKnobs) -> Iterator[Frame]:
    landscape = LANDSCAPES[knobs.surface]
    starts = np.array([knobs.start, -knobs.start] if knobs.twin else [knobs.start], dtype=float)
    whole = descend(landscape, starts, knobs.rate)
    ground = Line("", WS, landscape.loss(WS), "grey")
    top = max(min(ground.y.max(), 2.5 * landscape.loss(starts).max()), 4.5)
    for step in range(1, STEPS + 1):
        paths = whole[: step + 1]
        w, losses = paths[:, 0], landscape.loss(paths)
        series: list[Line | Points] = [ground, Line("", w, losses[:, 0], "orange")]
        if knobs.twin:
            series.append(Line("", paths[:, 1], losses[:, 1], "blue"))
        series += [
            Points("start", paths[0], losses[0], "plain", "○"),
            Points("now", paths[-1], losses[-1], "orange"),
        ]
        hill = Plot(
            "Error landscape",
            series,
            "w",
            "loss",
            x_range=(-3, 3),
            y_range=(0, top),
            click=lambda x, _: {"start": round(x, 1)},
        )
        curve = Line("", range(step + 1), losses[:, 0], "orange")
        history = Plot("Loss at each step", [curve], "step", "loss", x_range=(0, STEPS))
        yield Frame(
            [[hill, arithmetic(w, landscape.slope(w), knobs.rate)], [history]],
            claims(landscape, paths),
            {"w": w, "loss": losses[:, 0]},
            f"step {step} of {STEPS}",
        )


VALLEYS = {"surface": "valleys"}

DEMO = Demo(
    title="Gradient descent and its step size",
    summary="One weight goes downhill: slowly, well, too far, or into a local minimum.",
    keywords="learning rate error landscape converge diverge overshoot plateau global optimiser",
    knobs=DescentKnobs,
    run=run,
    code=[descend],
    pace=10,
    lessons={
        "converge": Lesson("Each step goes against the slope.", ["downhill", "converges"]),
        "shrink": Lesson("As the slope fades, so does the step.", ["shrinks"]),
        "slow": Lesson("The dot barely leaves its start.", ["slow"], {"rate": 0.003}),
        "zigzag": Lesson(
            "Each step overshoots, but lands lower.", ["overshoots", "converges"], {"rate": 0.9}
        ),
        "diverge": Lesson(
            "Each step lands higher on the far side.",
            ["overshoots", "diverges"],
            {"rate": 1.1, "start": 1},
        ),
        "plateau": Lesson(
            "With almost no slope there is almost no step.",
            ["flat", "slow"],
            {"surface": "plateau", "start": 2.5},
        ),
        "local": Lesson("The deeper valley lies beyond a hill.", ["stuck"], VALLEYS),
        "start": Lesson("Each run stays in its own valley.", ["apart"], {**VALLEYS, "twin": True}),
    },
)
