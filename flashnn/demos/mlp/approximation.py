"""One hidden layer follows a curve as neurons are added. Training may still miss it."""

from collections.abc import Callable, Iterator
from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Line, Plot, Rule, floats, number
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.nn.losses import squared_error
from flashnn.demos.nn.network import Dense, Network, mlp
from flashnn.demos.nn.optimizers import Adam

JUMP = 0.1
TARGETS: dict[str, Callable[[Array], Array]] = {
    "wave": lambda x: np.sin(np.pi * x),
    "wiggly": lambda x: np.sin(5 * np.pi * x),
    "jump": lambda x: np.where(x > JUMP, 1.0, -1.0),
}
INSIDE = np.linspace(-1, 1, 201)[:, None]
WIDE = np.linspace(-2.5, 2.5, 301)[:, None]
CLOSE = 0.1
STEPS, STEPS_A_FRAME = 300, 10


class ApproximationKnobs(Knobs):
    neurons: int = slider(12, 1, 50, "Neurons in the hidden layer")
    target: Literal["wave", "wiggly", "jump"] = choice("wave", "The function to follow")
    activation: Literal["tanh", "sigmoid", "relu", "linear"] = choice("tanh", "Of the neurons")
    view: Literal["error", "parts", "outside", "training"] = choice("error", "The second picture")
    seed: int = seed()


def construct(neurons: int, activation: str, target: Array) -> Network:
    """No training: space the neurons evenly, then solve for the height of each one's step."""
    places = np.linspace(-1, 1, neurons, endpoint=False)
    if activation != "relu":  # a step stands in the middle of its stretch, a ramp at the start
        places += 1 / neurons
    steepness = floats([[neurons if activation == "sigmoid" else neurons / 2] * neurons])
    hidden = Dense(steepness, -steepness[0] * places, activation)
    design = np.hstack([hidden.forward(INSIDE), np.ones_like(INSIDE)])
    heights = floats(np.linalg.lstsq(design, target, rcond=None)[0])
    return Network([hidden, Dense(heights[:-1], heights[-1], "linear")])


def worst_error(network: Network, x: Array, target: str) -> float:
    x = np.vstack([x, [[JUMP], [JUMP + 1e-9]]])  # a grid alone steps over the worst place
    return float(np.abs(network.forward(x) - TARGETS[target](x)).max())


def fit_plot(title: str, network: Network, x: Array, target: str) -> Plot:
    series: list[Line | Rule] = [Rule(x=-1), Rule(x=1)] if x is WIDE else []
    series += [
        Line("target", x, TARGETS[target](x), "orange", dashed=True),
        Line("network", x, network.forward(x), "blue"),
    ]
    return Plot(title, series, "x", "y", y_range=(-1.5, 1.5))


def second_picture(knobs: ApproximationKnobs, network: Network, errors: list[float]) -> Plot:
    if knobs.view == "outside":
        return fit_plot("Beyond [-1, 1]", network, WIDE, knobs.target)
    if knobs.view == "parts":
        hidden, output = network.layers
        parts = hidden.forward(INSIDE) * output.weights.T
        lines = [Line("", INSIDE, part - part[0]) for part in parts.T]
        return Plot("What each neuron adds", lines, "x", "y")
    curve = Line("", np.arange(1, len(errors) + 1), errors)
    series: list[Line | Rule] = [Rule(f"{CLOSE}", y=CLOSE), curve]
    return Plot("Worst error", series, "neurons", "error", x_range=(0, knobs.neurons), log_y=True)


def claims(knobs: ApproximationKnobs, network: Network, errors: list[float]) -> dict[str, Claim]:
    worst, outside = errors[-1], worst_error(network, WIDE, knobs.target)
    needed = next((n for n, error in enumerate(errors, 1) if error < CLOSE), None)
    return {
        "close": Claim(
            f"{len(errors)} neurons stay within {CLOSE} on [-1, 1]: worst error {number(worst)}",
            worst < CLOSE,
        ),
        "far": Claim(
            f"No width tried gets within {CLOSE}: the best is {number(min(errors))}", needed is None
        ),
        "many": Claim(
            f"This target takes over 15 neurons to get within {CLOSE}: "
            f"{needed or 'more than tried'}",
            (needed or len(errors) + 1) > 15,
        ),
        "outside": Claim(
            f"Outside the interval it is lost: worst error {number(outside)}", outside > 5 * CLOSE
        ),
    }


def run(knobs: ApproximationKnobs) -> Iterator[Frame]:
    target, errors = TARGETS[knobs.target](INSIDE), []
    trained = mlp([1, knobs.neurons, 1], knobs.activation, np.random.default_rng(knobs.seed))
    training = knobs.view == "training"
    for n in range(1, knobs.neurons + 1):
        network = construct(n, knobs.activation, target)
        errors.append(worst_error(network, INSIDE, knobs.target))
        fit = fit_plot(f"{n} placed by formula", network, INSIDE, knobs.target)
        second = second_picture(knobs, network, errors)
        if training:
            second = fit_plot("Random start", trained, INSIDE, knobs.target)
        found = claims(knobs, network, errors)
        yield Frame(
            [[fit, second]], found, {"worst_error": errors[-1]}, f"{n} of {knobs.neurons} neurons"
        )
    if not training:
        return
    optimizer = Adam(trained.parameters, 0.02)
    for step in range(STEPS_A_FRAME, STEPS + 1, STEPS_A_FRAME):
        for _ in range(STEPS_A_FRAME):
            optimizer.step(trained.loss_and_gradients(INSIDE[::2], target[::2], squared_error)[1])
        reached = worst_error(trained, INSIDE, knobs.target)
        missed = Claim(
            f"{step} steps of training miss those weights: worst error {number(reached)}",
            reached > 3 * max(errors[-1], CLOSE),
        )
        yield Frame(
            [
                [
                    fit,
                    fit_plot(f"{knobs.neurons} trained from random", trained, INSIDE, knobs.target),
                ]
            ],
            found | {"missed": missed},
            {"worst_error": errors[-1], "worst_error_trained": reached},
            f"step {step} of {STEPS}",
        )


DEMO = Demo(
    title="Universal approximation",
    summary="One hidden layer fits a curve as neurons are added, and training can miss that fit.",
    keywords="theorem approximator continuous compact function width",
    knobs=ApproximationKnobs,
    run=run,
    code=[construct, worst_error],
    pace=10,
    lessons={
        "fit": Lesson("The worst error falls as neurons are added.", ["close"]),
        "steps": Lesson(
            "The soft steps on the right add up to the curve.",
            ["close"],
            {"view": "parts", "neurons": 8},
        ),
        "many": Lesson(
            "A wigglier target needs many more neurons.",
            ["many", "close"],
            {"target": "wiggly", "neurons": 36},
        ),
        "jump": Lesson(
            "Beside the jump the error stays large.", ["far"], {"target": "jump", "neurons": 30}
        ),
        "outside": Lesson(
            "Past the dotted lines the network leaves the target.",
            ["close", "outside"],
            {"view": "outside"},
        ),
        "training": Lesson(
            "Good weights exist (left), but this training run does not find them (right).",
            ["close", "missed"],
            {"target": "wiggly", "neurons": 30, "view": "training"},
        ),
    },
)
