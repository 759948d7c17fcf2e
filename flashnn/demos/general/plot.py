"""Any formula in x, with a slider for each of its other names."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from pydantic import create_model

from flashnn.demos import Value
from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Color, Frame, Line, Plot, Points, Range, Rule, number
from flashnn.demos.general._formula import Formula, read_formulas
from flashnn.demos.knobs import Knobs, choice, knobs_of, show, slider, text
from flashnn.system.errors import UsageError

COLORS: tuple[Color, ...] = ("blue", "orange", "green", "purple")
EXAMPLE: dict[str, Value] = {"y": "tanh(a*x)", "a": "0.1..5"}
OWN_KNOBS = ("x", "y", "derivative")
MAX_SLIDERS = 6
LARGEST = 1e9

Slider = tuple[str, float, float, float]  # name, start, low, high


def _parts(written: str) -> tuple[str, str]:
    """The start and the range, from `LOW..HIGH`, `START:LOW..HIGH` or `START` alone."""
    return written.rpartition(":")[::2] if ".." in written else (written, "")


def read_slider(name: str, written: str) -> Slider:
    start, span = _parts(written)
    try:
        reach = max(5, 2 * abs(float(start or 0)))
        low, high = map(float, span.split("..")) if span else (-reach, reach)
        usual = 0 if name == "x" else 1
        first = float(start) if start else usual if low <= usual <= high else (low + high) / 2
    except ValueError:
        low = first = high = math.nan
    if not (-LARGEST <= low <= first <= high <= LARGEST and high - low >= 1e-6):
        raise UsageError(
            f"Write {name} as a range such as {name}=0.1..5, or with a start inside it, "
            f"{name}=2:0.1..5. Its ends lie within ±{number(LARGEST)}, at least 1e-6 apart."
        )
    return name, first, low, high


@lru_cache(maxsize=64)
def knobs_for(y: str, sliders: tuple[Slider, ...]) -> type[Knobs]:
    fields: dict[str, Any] = {}
    for name, start, low, high in sliders:
        step = 10 ** math.floor(math.log10((high - low) / 20))
        about = "Where the marked point is" if name == "x" else "A number in the formula"
        fields[name] = (float, slider(start, low, high, about, step=step))
    fields["derivative"] = (bool, choice(False, "Draws the tangent and the slope"))
    fields["y"] = (str, text(y, "The formula; Enter edits it", [y]))
    return create_model("PlotKnobs", __base__=Knobs, **fields)


def parameter_names(formulas: list[Formula]) -> list[str]:
    return list(dict.fromkeys(name for f in formulas for name in f.names if name != "x"))


def configure(given: dict[str, Value]) -> tuple[type[Knobs], dict[str, Value]]:
    """Makes a slider for x and for each other name in the formula."""
    rest = dict(given) if "y" in given else EXAMPLE | given
    y = show(rest.pop("y"))
    formulas = read_formulas(y)
    names = parameter_names(formulas)
    if len(names) > MAX_SLIDERS:
        raise UsageError(f"A plot has at most {MAX_SLIDERS} names besides x. Use numbers instead.")
    for name in names:
        if name in (*OWN_KNOBS, "lesson") or hasattr(Knobs, name) or name.startswith("model_"):
            raise UsageError(f"A formula cannot use the name {name!r}. Choose another.")
    written = {name: str(rest.pop(name, "")) for name in [*names, "x"]}
    sliders = [read_slider(name, span) for name, span in written.items()]
    _, start, low, high = sliders[-1]
    if not _parts(written["x"])[0]:
        # No start was given, so x begins where the formulas have a value: log(x) has none at 0.
        starts = np.array(
            [start, *(x for x in [1] if low <= x <= high), *np.linspace(low, high, 9)]
        )
        with np.errstate(all="ignore"):
            ys = np.array([f(starts, {name: at for name, at, *_ in sliders}) for f in formulas])
        sliders[-1] = ("x", float(starts[np.isfinite(ys).all(axis=0).argmax()]), low, high)
    return knobs_for(y, tuple(sliders)), rest


def derivative(formula: Formula, x: Array, parameters: Mapping[str, float], h: float) -> Array:
    """The rise over a short run either side of x. A corner or a jump has no slope: NaN."""
    y = formula(x, parameters)

    def one_sided(run: float) -> Array:
        return (formula(x + run, parameters) - y) / run

    slope = (one_sided(h) + one_sided(-h)) / 2
    # On a smooth curve the two sides agree better as the run shrinks.
    gap, closer = (np.abs(one_sided(run) - one_sided(-run)) for run in (h, h / 4))
    rounding = 1e-6 + 1e-4 * np.abs(slope) + 1e-13 * np.abs(y) / h
    corner = closer > gap / 2 + rounding
    jump = np.abs(one_sided(h / 4)) > 3 * np.abs(one_sided(h)) + gap + rounding
    return np.where(corner | jump, np.nan, slope)


def broken_at_poles(curve: Array, limits: Range | None) -> Array:
    """No line is drawn from above the plot straight to below it, as tan(x) would have."""
    low, high = limits or (-np.inf, np.inf)
    side = (curve > high).astype(int) - (curve < low)
    return np.where(np.abs(np.diff(side, append=side[-1])) == 2, np.nan, curve)


def steady_range(curves: list[Array]) -> Range | None:
    """Round limits, so that the curve moves and the axis stays. A pole does not set them."""
    values = np.concatenate(curves)
    values = values[np.abs(values) < 1e300]
    if not values.size:
        return None
    bottom, low, high, top = np.percentile(values, [0, 5, 95, 100])
    if top - bottom < 8 * (high - low) or low == high:
        low, high = bottom, top
    if high - low <= max(1e-6 * abs(high), 1e-200):  # level, but for rounding
        return low - max(1, abs(low) / 2), high + max(1, abs(high) / 2)
    unit = 10 ** math.floor(math.log10(high - low))
    return math.floor(low / unit + 1e-6) * unit, math.ceil(high / unit - 1e-6) * unit


def run(knobs: Knobs) -> Frame:
    given = dict(knobs)
    formulas, x = read_formulas(given["y"]), np.array(given["x"])
    parameters = {name: value for name, value in given.items() if name not in OWN_KNOBS}
    if unknown := [name for name in parameter_names(formulas) if name not in parameters]:
        known = ", ".join(["x", *parameters])
        raise UsageError(f"{unknown[0]!r} has no slider here. This plot's names are {known}.")
    stops = knobs_of(type(knobs))["x"].stops
    low, high = stops[0], stops[-1]
    xs, h = np.linspace(low, high, 241), (high - low) * 1e-6
    heights = [f(xs, parameters) for f in formulas]
    slopes = [derivative(f, xs, parameters, h) for f in formulas]
    here = [(float(f(x, parameters)), float(derivative(f, x, parameters, h))) for f in formulas]

    def plot(title: str, label: str, curves: list[Array], which: int) -> Plot:
        series: list[Line | Points | Rule] = [Rule(x=float(x))]
        limits = steady_range(curves)
        for formula, curve, at, color in zip(formulas, curves, here, COLORS, strict=False):
            line = Line(formula.text, xs, broken_at_poles(curve, limits), color)
            series += [line, Points("", x, at[which], color)]
            if given["derivative"] and which == 0:
                near = np.array([-1, 1]) * (high - low) / 6
                series.append(Line("", x + near, at[0] + at[1] * near, "plain", dashed=True))
        return Plot(
            title,
            series,
            "x",
            label,
            x_range=(low, high),
            y_range=limits,
            click=lambda to, _: {"x": min(stops, key=lambda stop: abs(stop - to))},
        )

    row = [plot("Function", "y", heights, 0)]
    readings = [f"{f.text} is {number(y)}" for f, (y, _) in zip(formulas, here, strict=True)]
    if given["derivative"]:
        row.append(plot("Its slope", "dy/dx", slopes, 1))
        told = ("no slope" if math.isnan(s) else f"slope {number(s)}" for _, s in here)
        readings = [
            f"{reading} with {slope}" for reading, slope in zip(readings, told, strict=True)
        ]
    defined = all(math.isfinite(y) for y, _ in here)
    reading = Claim(f"Defined at x = {x:g}: {'; '.join(readings)}", defined)
    curves = [
        {"formula": f.text, "value": y, "slope": s}
        for f, (y, s) in zip(formulas, here, strict=True)
    ]
    return Frame([row], {"defined": reading}, {"x": x, **parameters, "curves": curves})


DEMO = Demo(
    title="Plot a formula",
    summary="Any formula in x, with a slider for each other name and an optional derivative.",
    keywords="graph function curve equation",
    knobs=configure({})[0],
    configure=configure,
    run=run,
    code=[derivative],
    lessons={"formula": Lesson("Move a slider and watch the curve.", ["defined"])},
)
