"""Four prices for an error, and the line y = w·x that each of them prefers."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Line, Panel, Plot, Points, Rule, Table, number
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.pictures import tangent

CAP, TOLERANCE, NOISE = 2.0, 0.5, 0.3
X = np.linspace(0.25, 2, 8)
SLOPES = np.linspace(-1, 3, 2001)  # every w that is tried; the data has w = 1
ERRORS = np.linspace(-3, 3, 121)


def quadratic(error: Array) -> Array:
    return error**2


def linear(error: Array) -> Array:
    return np.abs(error)


def capped(error: Array) -> Array:
    return np.minimum(error**2, CAP)


def tolerant(error: Array) -> Array:
    return np.maximum(np.abs(error) - TOLERANCE, 0)


def density(error: Array, noise: str) -> Array:
    if noise == "gaussian":
        return np.exp(-(error**2) / (2 * NOISE**2)) / float(NOISE * np.sqrt(2 * np.pi))
    return np.exp(-np.abs(error) / NOISE) / (2 * NOISE)


Cost = Callable[[Array], Array]
COSTS: dict[str, Cost] = {f.__name__: f for f in (quadratic, linear, capped, tolerant)}


class CostKnobs(Knobs):
    cost: Literal["quadratic", "linear", "capped", "tolerant"] = choice("quadratic", "The price")
    view: Literal["shape", "fit", "examples", "likelihood"] = choice("shape", "What is shown")
    error: float = slider(2, -3, 3, "The error that is priced (view shape)", step=0.1)
    outlier: float = slider(0, 0, 6, "How far one target is moved up", step=0.5)
    w: float = slider(1.5, -1, 3, "The slope being tried (view examples)", step=0.05)
    noise: Literal["gaussian", "laplace"] = choice("gaussian", "Assumed by the likelihood")
    seed: int = seed()


def mean_costs(cost: Cost, y: Array, slopes: Array = SLOPES) -> Array:
    """The cost of each slope: the mean of its losses on the examples."""
    return cost(np.outer(slopes, X) - y).mean(axis=1)


def best_slope(cost: Cost, y: Array) -> float:
    costs = mean_costs(cost, y)
    return float(SLOPES[costs == costs.min()].mean())  # the middle of a flat bottom


def shape_claims(knobs: CostKnobs) -> dict[str, Claim]:
    cost, e, name = COSTS[knobs.cost], knobs.error, knobs.cost
    third, here, beyond = cost(np.array([e / 3, e, 2 * e]))
    small, large = cost(np.array([0.5, 3]))
    return {
        "nine": Claim(
            f"Three times the error costs 9 times as much: {number(third)} and {number(here)}",
            here > 0 and np.isclose(here, 9 * third),
        ),
        "forgives": Claim(
            f"Small errors shrink and large ones grow: 0.5 costs {small:g}, 3 costs {large:g}",
            small < 0.5 and large > 3,
        ),
        "crosses": Claim(
            f"Against e², {name} charges more at 0.5 ({small:g}) and less at 3 ({large:g})",
            small > 0.5**2 and large < 3**2,
        ),
        "capped": Claim(
            f"Doubling this error costs no more: {number(here)} and {number(beyond)}",
            here == beyond > 0,
        ),
        "free": Claim(f"An error of {e:g} is free: it costs {number(here)}", here == 0),
    }


def shape_panels(knobs: CostKnobs) -> list[Panel]:
    cost, e = COSTS[knobs.cost], np.array([knobs.error, 0.5, 3])
    other = "linear" if knobs.cost == "quadratic" else "quadratic"
    series: list[Line | Points] = [
        Line(other, ERRORS, COSTS[other](ERRORS), "orange", dashed=True),
        Line(knobs.cost, ERRORS, cost(ERRORS), "blue"),
        Points("", e[0], cost(e)[0], "blue"),
    ]
    return [
        Plot(
            "The price of an error",
            series,
            "error e",
            "cost",
            y_range=(0, max(4.5, cost(e)[0])),
            click=lambda x, _: {"error": round(x, 1)},
        ),
        Table(
            "Cost at three errors",
            ["e", *map(number, e)],
            [[name, *f(e)] for name, f in COSTS.items()],
            highlight=list(COSTS).index(knobs.cost),
        ),
    ]


def run(knobs: CostKnobs) -> Frame:
    cost, w = COSTS[knobs.cost], knobs.w
    clean = X + np.random.default_rng(knobs.seed).normal(0, NOISE, X.size)
    y = clean + knobs.outlier * (np.arange(X.size) == 5)
    best = {name: best_slope(f, y) for name, f in COSTS.items()}
    drag = {name: abs(best[name] - best_slope(f, clean)) for name, f in COSTS.items()}
    others = max(moved for name, moved in drag.items() if name != knobs.cost)
    log_likelihood = np.log(density(np.outer(SLOPES, X) - y, knobs.noise)).sum(axis=1)
    likeliest, cheapest = SLOPES[log_likelihood.argmax()], best[knobs.cost]
    losses = cost(w * X - y)
    below, here, above = mean_costs(cost, y, w + np.array([-0.01, 0, 0.01]))
    slope = (above - below) / 0.02
    stepped = below if slope > 0 else above
    claims = shape_claims(knobs) | {
        "dragged": Claim(
            f"The outlier drags the {knobs.cost} fit most: "
            f"by {drag[knobs.cost]:.2f}, others up to {others:.2f}",
            drag[knobs.cost] > others,
        ),
        "differ": Claim(
            "The costs pick different lines: "
            f"w from {min(best.values()):.2f} to {max(best.values()):.2f}",
            np.ptp(list(best.values())) > 0.1,
        ),
        "worse": Claim(
            f"w = {w:g} costs {number(here)}; "
            f"the best line costs less, {number(mean_costs(cost, y).min())}",
            here > mean_costs(cost, y).min() + 1e-9,
        ),
        "mean": Claim(
            "The cost is the mean of the losses: "
            f"{number(losses.sum())} / {X.size} = {number(here)}",
            np.isclose(losses.sum() / X.size, here),
        ),
        "downhill": Claim(
            f"The slope is {number(slope)}; "
            f"a step against it lowers {number(here)} to {number(stepped)}",
            stepped < here,
        ),
        "likeliest": Claim(
            f"The cheapest w is the likeliest under {knobs.noise} noise: "
            f"{cheapest:.3f} and {likeliest:.3f}",
            abs(cheapest - likeliest) < 0.002,
        ),
    }
    curve = Line("", SLOPES[::10], mean_costs(cost, y)[::10], "blue")
    panels = shape_panels(knobs)
    if knobs.view == "fit":
        ends = np.array([0, 2.1])
        lines = [
            Line(name, ends, fitted * ends, dashed=name != knobs.cost)
            for name, fitted in best.items()
        ]
        panels = [
            Plot("The cheapest line y = w·x", [*lines, Points("", X, y, "plain")], "x", "y"),
            Table(
                "Pull of the outlier",
                ["cost", "w", "moved by"],
                [[n, f"{best[n]:.2f}", f"{drag[n]:.2f}"] for n in COSTS],
                highlight=list(COSTS).index(knobs.cost),
            ),
        ]
    elif knobs.view == "examples":
        rows = [[f"{value:.2f}" for value in row] for row in zip(y, w * X, losses, strict=True)]
        panels = [
            Plot(
                "Cost of the line y = w·x",
                [curve, tangent(w, here, slope, 0.6), Points("", w, here, "orange")],
                "w",
                "cost",
                x_range=(-1, 3),
                click=lambda x, _: {"w": round(x, 2)},
            ),
            Table(
                f"Each example at w = {w:g}",
                ["target", "predicted", "loss"],
                [*rows, ["cost", "", f"{here:.2f}"]],
                highlight=X.size,
            ),
        ]
    elif knobs.view == "likelihood":
        bell = Line("", SLOPES[::10], log_likelihood[::10], "orange")
        panels = [
            Plot(f"Mean {knobs.cost} cost", [Rule("lowest", x=cheapest), curve], "w", "cost"),
            Plot(
                f"Log-likelihood, {knobs.noise} noise",
                [Rule("highest", x=likeliest), bell],
                "w",
                "ln p",
            ),
        ]
    return Frame(
        [panels],
        claims,
        {"best": best, "drag": drag, "likeliest": likeliest, "cost": here, "slope": slope},
    )


DEMO = Demo(
    title="Cost functions",
    summary="Quadratic, linear, capped and tolerant costs against an outlier; Gaussian likelihood.",
    keywords="loss error squared absolute mse mae penalty maximum likelihood",
    knobs=CostKnobs,
    run=run,
    code=[quadratic, linear, capped, tolerant, mean_costs, density],
    lessons={
        "outlier": Lesson(
            "One wild point lifts the quadratic line most.",
            ["dragged", "differ"],
            {"view": "fit", "outlier": 6},
        ),
        "quadratic": Lesson("Flat near zero, steep far out.", ["forgives", "nine"], {"error": 1.5}),
        "linear": Lesson("The curves cross at an error of 1.", ["crosses"], {"cost": "linear"}),
        "capped": Lesson("Past the cap the curve is flat.", ["capped"], {"cost": "capped"}),
        "tolerant": Lesson(
            "Around zero the curve lies on the floor.", ["free"], {"cost": "tolerant", "error": 0.3}
        ),
        "average": Lesson(
            "Each example has a loss; the cost is their mean.",
            ["mean", "worse"],
            {"view": "examples"},
        ),
        "downhill": Lesson(
            "Move w against the slope and the cost falls.", ["downhill"], {"view": "examples"}
        ),
        "likelihood": Lesson(
            "One curve is the other upside down. Try the linear cost, then Laplace noise.",
            ["likeliest"],
            {"view": "likelihood"},
        ),
    },
)
