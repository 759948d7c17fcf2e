"""The chain rule splits a derivative into the cost's factor and the model's."""

from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Claim, Frame, Line, Plot, Points, Worked, number
from flashnn.demos.knobs import Knobs, choice, slider
from flashnn.demos.nn.activations import tanh, tanh_slope
from flashnn.demos.nn.network import finite_differences
from flashnn.demos.pictures import tangent

WS = np.linspace(-2, 2, 161)


class SplitKnobs(Knobs):
    cost: Literal["quadratic", "linear"] = choice("quadratic", "½(ŷ − y)² or |ŷ − y|")
    w: float = slider(0.5, -2, 2, "The weight of the model ŷ = tanh(wx)", step=0.1)
    x: float = slider(1, -2, 2, "The input", step=0.1)
    y: float = slider(0.8, -1, 1, "The target", step=0.1)


def factors(cost: str, w: float, x: float, y: float) -> tuple[float, float]:
    z = np.array(w * x)
    error = tanh(z) - y
    of_cost = error if cost == "quadratic" else np.sign(error)  # ∂L/∂ŷ
    of_model = tanh_slope(z) * x  # ∂ŷ/∂w
    return float(of_cost), float(of_model)


def run(knobs: SplitKnobs) -> Frame:
    def loss(w: np.ndarray) -> np.ndarray:
        error = tanh(w * knobs.x) - knobs.y
        return error**2 / 2 if knobs.cost == "quadratic" else np.abs(error)

    w = np.array([float(knobs.w)])
    of_cost, of_model = factors(knobs.cost, knobs.w, knobs.x, knobs.y)
    slope, measured = of_cost * of_model, finite_differences(lambda: loss(w).item(), w).item()
    series: list[Line | Points] = [
        Line(knobs.cost, WS, loss(WS), "blue"),
        tangent(knobs.w, loss(w).item(), slope, 0.7),
        Points("", w, loss(w), "orange"),
    ]
    lines = [
        f"ŷ = tanh(wx) = {number(tanh(w * knobs.x).item())}",
        "",
        "from the cost:",
        f"  ∂L/∂ŷ = {'ŷ − y' if knobs.cost == 'quadratic' else 'sign(ŷ − y)'} = {number(of_cost)}",
        "from the model:",
        f"  ∂ŷ/∂w = f′(wx)·x = {number(of_model)}",
        "their product:",
        f"  ∂L/∂w = {number(slope)}",
    ]
    text = f"The product is the measured slope: {number(slope)} and {number(measured)}"
    return Frame(
        [[Plot("One example's cost", series, "w", "L"), Worked("Two factors", lines, highlight=7)]],
        {"product": Claim(text, abs(slope - measured) < 1e-6)},
        {"cost_factor": of_cost, "model_factor": of_model, "measured": measured},
    )


DEMO = Demo(
    title="The cost's factor and the model's",
    summary="The derivative of one example's cost, split in two by the chain rule.",
    keywords="partial individual error function model class",
    knobs=SplitKnobs,
    run=run,
    code=[factors],
    lessons={"split": Lesson("Switch cost: only the first factor changes.", ["product"])},
)
