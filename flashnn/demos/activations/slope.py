"""Activation functions with a movable tangent."""

from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Claim, Color, Frame, Line, Plot, Points, Rule, number
from flashnn.demos.knobs import Knobs, choice, slider
from flashnn.demos.nn import activations
from flashnn.demos.nn.activations import ACTIVATIONS
from flashnn.demos.pictures import tangent

COLORS: dict[str, Color] = {
    "tanh": "blue",
    "sigmoid": "orange",
    "relu": "green",
    "leaky-relu": "purple",
}
XS = np.linspace(-5, 5, 201)
H = 1e-6


class SlopeKnobs(Knobs):
    x: float = slider(0, -5, 5, "Where the tangents touch", step=0.1)
    curves: Literal[
        "tanh+sigmoid", "tanh", "sigmoid", "relu", "relu+sigmoid", "relu+leaky-relu", "all"
    ] = choice("tanh+sigmoid", "The functions that are drawn")


def claims(x: float, drawn: list[str]) -> dict[str, Claim]:
    """Those about the curves that are drawn."""
    at = np.array(x)
    value = {name: float(f.value(at)) for name, f in ACTIVATIONS.items()}
    slope = {name: float(f.slope(at)) for name, f in ACTIVATIONS.items()}
    tanh, sigmoid, relu = slope["tanh"], slope["sigmoid"], slope["relu"]
    t, s = activations.tanh(XS), activations.sigmoid(XS)
    left, right = np.diff(activations.relu(x + np.array([-H, 0, H]))) / H
    rescaled = float(2 * activations.sigmoid(2 * at) - 1)
    measured = float(activations.sigmoid(at + H) - activations.sigmoid(at - H)) / (2 * H)
    measured_tanh = float(activations.tanh(at + H) - activations.tanh(at - H)) / (2 * H)
    against = f"{tanh:.2f} against {sigmoid:.2f}"
    if min(tanh, sigmoid) < 0.1 or abs(tanh - sigmoid) < 0.01:
        against = f"{number(tanh)} against {number(sigmoid)}"
    beside = f", sigmoid {number(sigmoid)}" if "sigmoid" in drawn else ""
    by_curves = {
        "tanh+sigmoid": {
            "steeper": Claim(f"tanh is steeper than sigmoid here: {against}", tanh > sigmoid),
            "flatter": Claim(f"tanh is flatter than sigmoid here: {against}", tanh < sigmoid),
            "saturated": Claim(
                f"Both saturate here, with slopes under 0.05: {number(tanh)} and {number(sigmoid)}",
                max(tanh, sigmoid) < 0.05,
            ),
            "centred": Claim(
                f"tanh is centred on zero, sigmoid is not: "
                f"means {abs(t.mean()):.2f}, {s.mean():.2f}",
                abs(t.mean()) < 1e-9 < s.mean(),
            ),
            "rescaled": Claim(
                f"tanh(x) = 2σ(2x) − 1: {number(value['tanh'])} and {number(rescaled)}",
                np.isclose(value["tanh"], rescaled),
            ),
        },
        "tanh": {
            "tanh-range": Claim(
                f"tanh stays between -1 and 1: from {t.min():.4f} to {t.max():.4f} on this plot",
                np.all(np.abs(t) < 1),
            ),
            "tanh-slope": Claim(
                f"1 − tanh² = 1 − {number(value['tanh'] ** 2)} "
                f"is the measured slope, {number(measured_tanh)}",
                np.isclose(1 - value["tanh"] ** 2, measured_tanh),
            ),
        },
        "sigmoid": {
            "sigmoid-range": Claim(
                f"sigmoid stays between 0 and 1: from {s.min():.3f} to {s.max():.3f} on this plot",
                np.all((s > 0) & (s < 1)),
            ),
            "sigmoid-slope": Claim(
                f"σ(1 − σ) = {number(value['sigmoid'])} × {number(1 - value['sigmoid'])} "
                f"is the measured slope, {number(measured)}",
                np.isclose(value["sigmoid"] * (1 - value["sigmoid"]), measured),
            ),
        },
        "relu": {
            "relu-passes": Claim(
                f"ReLU passes the whole gradient here: slope {relu:g}{beside}",
                relu == 1,
            ),
            "relu-dead": Claim(
                f"ReLU passes nothing here: output {value['relu']:g}, slope {relu:g}", relu == 0
            ),
            "corner": Claim(
                f"ReLU has a corner here: slope {left:.0f} on the left, {right:.0f} on the right",
                abs(left - right) > 0.5,
            ),
        },
        "relu+leaky-relu": {
            "leaks": Claim(
                f"Leaky ReLU passes more gradient here: {slope['leaky-relu']:g} against {relu:g}",
                slope["leaky-relu"] > relu,
            ),
        },
    }
    shown = (group for about, group in by_curves.items() if set(about.split("+")) <= set(drawn))
    return {key: claim for group in shown for key, claim in group.items()}


def run(knobs: SlopeKnobs) -> Frame:
    names = list(COLORS) if knobs.curves == "all" else knobs.curves.split("+")
    x, tangents = np.array(knobs.x), []
    curves: list[Line | Points | Rule] = []
    slopes: list[Line | Points | Rule] = [Rule(x=knobs.x)]
    values = {}
    for name in names:
        f, color = ACTIVATIONS[name], COLORS[name]
        height, slope = float(f.value(x)), float(f.slope(x))
        values[name] = {"value": height, "slope": slope}
        curves += [
            Line(f"{name} {height:.2f}", XS, f.value(XS), color),
            Points("", x, height, color),
        ]
        tangents.append(tangent(knobs.x, height, slope, 3))
        slopes += [
            Line(f"{name} {number(slope, 2)}", XS, f.slope(XS), color),
            Points("", x, slope, color),
        ]

    def move(to: float, _: float) -> dict[str, float]:
        return {"x": round(to, 1)}

    y_range = (-1, 5) if any("relu" in name for name in names) else (-1.5, 1.5)
    return Frame(
        [
            [
                Plot(
                    f"Value at x = {knobs.x:g}",
                    [*tangents, *curves],
                    "x",
                    "f",
                    x_range=(-5, 5),
                    y_range=y_range,
                    click=move,
                ),
                Plot(f"Slope at x = {knobs.x:g}", slopes, "x", "f′", y_range=(0, 1), click=move),
            ],
        ],
        claims(knobs.x, names),
        {"x": knobs.x, **values},
    )


DEMO = Demo(
    title="Activation functions and their slopes",
    summary="tanh, sigmoid and ReLU with a movable tangent: range, centre, slope and saturation.",
    keywords="derivative logistic nonlinearity steep leaky dead differentiable",
    knobs=SlopeKnobs,
    run=run,
    code=[
        *(activations.tanh, activations.tanh_slope),
        *(activations.sigmoid, activations.sigmoid_slope),
        *(activations.relu, activations.relu_slope),
    ],
    lessons={
        "steeper": Lesson("Compare the two tangents, then move x past 1.66.", ["steeper"]),
        "flatter": Lesson("The slope curves cross at |x| = 1.66.", ["flatter"], {"x": 2.5}),
        "saturation": Lesson("Far from zero both tangents lie flat.", ["saturated"], {"x": 4}),
        "range": Lesson("See where each curve levels off.", ["tanh-range", "sigmoid-range"]),
        "centre": Lesson("tanh passes through 0, sigmoid through 0.5.", ["centred"]),
        "rescaled": Lesson("The two curves have the same shape.", ["rescaled"], {"x": 1}),
        "derivative": Lesson(
            "Each slope follows from the function's own value.",
            ["sigmoid-slope", "tanh-slope"],
            {"x": 1},
        ),
        "relu": Lesson(
            "To the right, ReLU's slope stays 1 while sigmoid's fades.",
            ["relu-passes"],
            {"x": 3, "curves": "relu+sigmoid"},
        ),
        "dead": Lesson(
            "Left of zero ReLU is flat; leaky ReLU keeps a small slope.",
            ["relu-dead", "leaks"],
            {"x": -2, "curves": "relu+leaky-relu"},
        ),
        "corner": Lesson("The slope jumps from 0 to 1 at x = 0.", ["corner"], {"curves": "relu"}),
    },
)
