"""Adam against gradient descent and momentum, and the two moments behind its steps."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

import numpy as np

from flashnn.demos import Value
from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Line, Panel, Plot, Points, Table, number
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.nn.optimizers import Adam, GradientDescent, Momentum
from flashnn.demos.optimizers import _race
from flashnn.demos.optimizers._race import START, STEPS, SURFACES, SurfaceName, travel

EARLY = 5  # the step at which the start of the race is judged


class AdamKnobs(Knobs):
    surface: SurfaceName = choice("ravine", "The landscape")
    rate: float = slider(0.1, 0.001, 1, "Step size η, for every optimiser", log=True)
    beta1: float = slider(
        0.9, 0, 0.99, "Decay rate of the mean gradient, and momentum's β", step=0.05
    )
    beta2: float = slider(0.999, 0, 0.999, "Decay rate of the mean squared gradient", step=0.05)
    noise: float = slider(0, 0, 20, "Random error added to the gradient of w₁")
    momentum: bool = choice(False, "Let plain momentum join the race")
    view: Literal["race", "moments"] = choice("race", "The picture that comes first")
    seed: int = seed()


class WatchedAdam(Adam):
    """Keeps the gradient and both raw moments of every step."""

    def __init__(self, knobs: AdamKnobs) -> None:
        super().__init__([np.array(START)], knobs.rate, knobs.beta1, knobs.beta2)
        self.seen: list[Array] = []

    def step(self, gradients: Sequence[Array]) -> None:
        super().step(gradients)
        self.seen.append(np.array([gradients[0], self.m[0], self.v[0]]))


class Moments:
    """Adam's run so far. Each array has a row for each step and a column for each weight."""

    def __init__(self, adam: WatchedAdam, path: Array) -> None:
        t = np.arange(1, len(path))[:, None]
        self.g, self.m, v = np.stack(adam.seen[: len(t)], axis=1)
        self.m_hat, self.v_hat = self.m / (1 - adam.beta1**t), v / (1 - adam.beta2**t)
        self.moves = np.diff(path, axis=0)

    def panels(self) -> list[Panel]:
        t, root = np.arange(1, len(self.g) + 1), np.sqrt(self.v_hat)
        series: list[Line | Points] = [
            Points("g", t, self.g[:, 0], "grey", "."),
            Line("raw m", t, self.m[:, 0], "cyan", dashed=True),
            Line("√v", t, root[:, 0], "orange"),
            Line("m", t, self.m_hat[:, 0], "purple"),
        ]
        rows = {
            "gradient g": self.g[-1],
            "mean m": self.m_hat[-1],
            "mean square v": self.v_hat[-1],
            "√v": root[-1],
            "step −η m/√v": self.moves[-1],
            "mean |step|": np.abs(self.moves).mean(axis=0),
            "first g": self.g[0],
            "first step": self.moves[0],
        }
        cells: list[list[str | float]] = [[name, *pair] for name, pair in rows.items()]
        return [
            Plot("The moments of w₁", series, "step", "gradient", x_range=(0, STEPS)),
            Table("Bias-corrected, now", ["", "w₁", "w₂"], cells, highlight=4),
        ]


def race_claims(losses: Mapping[str, Array]) -> dict[str, Claim]:
    adam, plain = losses["Adam"], losses["descent"]
    early = min(EARLY, len(adam) - 1)
    start, end = (f"loss {number(adam[t])} against {number(plain[t])}" for t in (early, -1))
    claims = {}
    if (heavy := losses.get("momentum")) is not None:
        against = f"loss {number(heavy[-1])} against {number(plain[-1])}"
        claims["momentum"] = Claim(
            f"Momentum ends lower than descent: {against}", heavy[-1] < plain[-1]
        )
    return claims | {
        "behind": Claim(
            f"Adam trails descent at step {early}: {start}", adam[early] > plain[early]
        ),
        "leads": Claim(f"Adam leads descent at step {early}: {start}", adam[early] < plain[early]),
        "wins": Claim(f"Adam ends lower than descent: {end}", adam[-1] < plain[-1]),
        "loses": Claim(f"Adam ends higher than descent: {end}", adam[-1] > plain[-1]),
    }


def moment_claims(seen: Moments, knobs: AdamKnobs) -> dict[str, Claim]:
    g, m, m_hat = seen.g[:, 0], seen.m[:, 0], seen.m_hat[:, 0]
    first, usual = np.abs(seen.moves[0]), np.abs(seen.moves).mean(axis=0)
    square, memory = np.mean(g**2), 1 / (1 - knobs.beta1)
    lag = int(np.argmax(m / g[-1] >= 1 - 1 / np.e)) + 1
    return {
        "first-step": Claim(
            f"First gradients {' and '.join(map(number, seen.g[0]))}, "
            f"yet both weights move by η: {' and '.join(map(number, first))}",
            np.allclose(first, knobs.rate),
        ),
        "smooths": Claim(
            f"m is far steadier than the gradient: ±{number(m_hat.std())} "
            f"against ±{number(g.std())}",
            m_hat.std() < g.std() / 2 and g.std() > 1e-9,
        ),
        "uncentred": Claim(
            f"v = {number(seen.v_hat[-1, 0])} is the mean of g², {number(square)}, "
            f"not the variance, {number(g.var())}",
            abs(seen.v_hat[-1, 0] - square) < abs(seen.v_hat[-1, 0] - g.var()) / 2,
        ),
        "cautious": Claim(
            f"w₁ takes shorter steps than w₂: {number(usual[0])} against {number(usual[1])}",
            usual[0] < 0.7 * usual[1],
        ),
        "steady": Claim(
            f"w₂ moves a full η a step, {number(usual[1])}, "
            f"on a gradient of just {number(seen.g[-1, 1])}",
            abs(usual[1] / knobs.rate - 1) < 0.02,
        ),
        "memory": Claim(
            f"Raw m passes 63% of g at step {lag}; 1 / (1 − β₁) = {number(memory)}",
            np.ptp(g) == 0 and abs(lag - memory) <= 1,
        ),
        "corrected": Claim(
            f"At step 1 raw m is too small, {number(m[0])}; "
            f"corrected it is g: {number(m_hat[0])} = {number(g[0])}",
            abs(m[0]) < abs(g[0]) and np.isclose(m_hat[0], g[0]),
        ),
    }


def run(knobs: AdamKnobs) -> Iterator[Frame]:
    surface, adam = SURFACES[knobs.surface], WatchedAdam(knobs)
    noise = np.random.default_rng(knobs.seed).normal(0, [knobs.noise, 0], (STEPS, 2))
    whole = {
        "descent": travel(surface, GradientDescent([np.array(START)], knobs.rate), noise),
        "Adam": travel(surface, adam, noise),
    }
    if knobs.momentum:
        heavy = Momentum([np.array(START)], knobs.rate, knobs.beta1)
        whole = {"momentum": travel(surface, heavy, noise), **whole}
    for step in range(2, STEPS + 1, 2):
        paths = {name: path[: step + 1] for name, path in whole.items()}
        losses = {name: surface.loss(path) for name, path in paths.items()}
        seen = Moments(adam, paths["Adam"])
        race = [_race.map_plot(knobs.surface, paths), _race.loss_plot(knobs.surface, losses)]
        yield Frame(
            [race, seen.panels()] if knobs.view == "race" else [seen.panels(), race],
            race_claims(losses) | moment_claims(seen, knobs),
            {
                "loss": {name: loss[-1] for name, loss in losses.items()},
                "m": seen.m_hat[-1],
                "v": seen.v_hat[-1],
                "step": seen.moves[-1],
                "first_step": seen.moves[0],
            },
            f"step {step} of {STEPS}",
        )


RAMP = {"surface": "ramp", "view": "moments"}
NOISY: dict[str, Value] = {"surface": "ramp", "view": "moments", "noise": 15}

DEMO = Demo(
    title="Adam against gradient descent",
    summary="Descent, momentum and Adam race, and Adam's two moments set each weight's step.",
    keywords="adaptive optimiser variance decay beta bias correction heuristic",
    knobs=AdamKnobs,
    run=run,
    code=[Adam],
    lessons={
        "race": Lesson("Descent leaps ahead, then crawls along the floor.", ["behind", "wins"]),
        "three": Lesson(
            "Momentum and Adam both get along the floor; descent does not.",
            ["wins", "momentum"],
            {"momentum": True, "beta1": 0.7},
        ),
        "plateau": Lesson(
            "Adam's step does not shrink with the slope.", ["leads"], {"surface": "plateau"}
        ),
        "bowl": Lesson("On a round bowl plain descent wins.", ["loses"], {"surface": "bowl"}),
        "first-step": Lesson(
            "Compare the last two rows of the table.", ["first-step"], {"view": "moments"}
        ),
        "mean": Lesson("The line m runs calmly through the dots.", ["smooths"], NOISY),
        "square": Lesson("The gradient never varies, yet v is not 0.", ["uncentred"], RAMP),
        "noisy": Lesson("Noise raises √v of w₁ but not its m.", ["cautious", "steady"], NOISY),
        "steady": Lesson("Gradients 100 times apart give the same step.", ["steady"], RAMP),
        "memory": Lesson("Raise beta1, and raw m takes longer to catch up.", ["memory"], RAMP),
        "correction": Lesson("Raw m starts near 0; corrected m does not.", ["corrected"], RAMP),
    },
)
