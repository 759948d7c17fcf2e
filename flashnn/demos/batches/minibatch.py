"""Stochastic gradient descent on y = sin(wx), whose loss has a shallow and a deep valley."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from flashnn.demos import Value
from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Bars, Claim, Frame, Line, Plot, Points, Rule, number
from flashnn.demos.knobs import Knobs, choice, seed, slider

EXAMPLES, RUNS, UPDATES, DRAWS = 240, 20, 240, 600
TRUE_W, RIDGE = 1.35, 0.55  # the ridge between the valleys
X = np.linspace(-3, 3, EXAMPLES)
WS = np.linspace(-0.8, 2.6, 86)


class BatchKnobs(Knobs):
    batch: int = slider(2, 1, EXAMPLES, "Examples in each mini-batch, of 240", log=True)
    rate: float = slider(0.3, 0.01, 1, "Step size η", log=True)
    start: float = slider(0, -0.8, 2.6, "The initial weight of all 20 runs", step=0.1)
    decay: bool = choice(False, "Lower the step size to zero during the run")
    view: Literal["runs", "noise"] = choice("runs", "The picture that comes first")
    seed: int = seed()


def mean_loss(w: Array, x: Array, y: Array) -> Array:
    return np.asarray(np.mean((np.sin(w[:, None] * x) - y) ** 2, axis=-1) / 2)


def example_gradients(w: Array | float, x: Array, y: Array) -> Array:
    return np.asarray((np.sin(w * x) - y) * np.cos(w * x) * x)


def train(y: Array, knobs: BatchKnobs, rng: np.random.Generator) -> Iterator[Array]:
    """Twenty runs side by side. They differ only in the batches that they draw."""
    w = np.full(RUNS, float(knobs.start))
    for update in range(UPDATES):
        batch = rng.random((RUNS, EXAMPLES)).argsort()[:, : knobs.batch]
        gradient = example_gradients(w[:, None], X[batch], y[batch]).mean(axis=1)
        rate = knobs.rate * (1 - update / UPDATES) if knobs.decay else knobs.rate
        w = w - rate * gradient
        yield w


class Noise:
    """The gradients that many different batches give at the starting weight."""

    def __init__(self, y: Array, knobs: BatchKnobs, rng: np.random.Generator) -> None:
        each = example_gradients(knobs.start, X, y)
        shuffled = rng.permuted(np.tile(each, (DRAWS, 1)), axis=1)
        self.batch, self.larger = knobs.batch, min(4 * knobs.batch, EXAMPLES)
        self.true = each.mean()
        self.estimates = shuffled[:, : knobs.batch].mean(axis=1)
        self.errors = {
            size: round(float(shuffled[:, :size].mean(axis=1).std()), 12)
            for size in sorted({1, 4, 16, 64, EXAMPLES, self.batch, self.larger})
        }

    def panels(self) -> list[Plot | Bars]:
        series: list[Points | Rule] = [
            Rule("true gradient", y=self.true, color="blue"),
            Points("one batch", range(60), self.estimates[:60], "orange", "×"),
        ]
        title, reach = f"Batches of {self.batch}, at the start", 1.5 * self.errors[1]
        y_range = (self.true - reach, self.true + reach)
        sizes = list(self.errors)
        return [
            Plot(title, series, "batch", "gradient", y_range=y_range),
            Bars(
                "Noise by batch size",
                [str(size) for size in sizes],
                list(self.errors.values()),
                highlight=sizes.index(self.batch),
            ),
        ]

    def claims(self) -> dict[str, Claim]:
        error, less = self.errors[self.batch], self.errors[self.larger]
        mean, downhill = self.estimates.mean(), np.mean(self.estimates * self.true > 0)
        both = f"±{number(error)} at {self.batch}, ±{number(less)} at {self.larger}"
        return {
            "exact": Claim(f"The batch's gradient is exact: it is off by ±{error:.3f}", error == 0),
            "noisy": Claim(f"The smaller batch is noisier: {both}", error > less),
            "halved": Claim(
                f"4 times the batch, half the noise: {both}",
                self.larger == 4 * self.batch and 1.7 * less < error < 2.3 * less,
            ),
            "unbiased": Claim(
                f"{DRAWS} batches average to the true gradient: {mean:.2f} and {self.true:.2f}",
                abs(mean - self.true) <= 4 * error / np.sqrt(DRAWS) + 1e-9,
            ),
            "guides": Claim(
                f"The gradient stands out from its noise: {downhill:.0%} of batches go downhill",
                downhill > 0.9,
            ),
        }


def run_claims(paths: Array, loss: float, lowest: float) -> dict[str, Claim]:
    """`paths` has a row for each update and a column for each run."""
    ends = paths[-1][paths[0] < RIDGE]  # of the runs that started in the shallow valley
    deep = int(np.sum((ends > RIDGE) & (ends < WS[-1])))
    shallow = int(np.sum((ends < RIDGE) & (ends > WS[0])))
    spread, earlier = paths[-1].std(), paths[len(paths) // 4].std()
    jitter = np.abs(paths[-1] - paths[-2]).mean()
    return {
        "escapes": Claim(
            f"Most runs cross from the shallow valley to the deep one: {deep} of {RUNS}",
            deep > RUNS / 2,
        ),
        "stuck": Claim(
            f"All runs stay in the shallow valley: {shallow} of {RUNS}", shallow == RUNS
        ),
        "low": Claim(
            f"The loss is low enough: {number(loss)}, where the lowest is {number(lowest)}",
            loss < lowest + 0.02,
        ),
        "restless": Claim(
            f"The weights never rest: the last step was {jitter:.3f}", jitter > 0.005
        ),
        "settles": Claim(
            f"The runs settle to under half their spread: ±{earlier:.3f} early, ±{spread:.3f} now",
            spread < earlier / 2,
        ),
    }


def run(knobs: BatchKnobs) -> Iterator[Frame]:
    rng = np.random.default_rng(knobs.seed)
    errors = rng.normal(0, 0.2, EXAMPLES)
    y = np.sin(TRUE_W * X) + errors
    noise, ground = Noise(y, knobs, rng), Line("", WS, mean_loss(WS, X, y), "grey")
    noise_panels, noise_claims = noise.panels(), noise.claims()
    history = [np.full(RUNS, float(knobs.start))]
    origin = Points("start", history[0][0], mean_loss(history[0], X, y)[0], "plain", "○")
    for update, w in enumerate(train(y, knobs, rng), 1):
        history.append(w)
        if update % 6:
            continue
        paths, losses = np.array(history), mean_loss(w, X, y)
        valleys = Plot(
            "Loss on all examples",
            [ground, origin, Points(f"{RUNS} runs", w, losses, "orange")],
            "w",
            "loss",
            x_range=(WS[0], WS[-1]),
            y_range=(0, 0.9),
        )
        traces = Plot(
            "Three of the runs",
            [Rule("ridge", y=RIDGE), *(Line("", range(update + 1), p) for p in paths.T[:3])],
            "update",
            "w",
            x_range=(0, UPDATES),
            y_range=(WS[0], WS[-1]),
        )
        runs = [valleys, traces]
        yield Frame(
            [runs, noise_panels] if knobs.view == "runs" else [noise_panels, runs],
            noise_claims | run_claims(paths, losses.mean(), ground.y.min()),
            {"w": w, "loss": losses.mean(), "gradient": noise.true, "noise": noise.errors},
            f"update {update} of {UPDATES}, {update * knobs.batch / EXAMPLES:.1f} epochs",
        )


NOISE: dict[str, Value] = {"view": "noise", "start": 0.9, "batch": 4}

DEMO = Demo(
    title="Mini-batches and their noise",
    summary="Small batches give noisy gradients, which can shake a weight out of a local minimum.",
    keywords="stochastic gradient descent sgd batch size online local escape schedule",
    knobs=BatchKnobs,
    run=run,
    code=[example_gradients, train],
    pace=20,
    lessons={
        "escape": Lesson("One run after another hops over the ridge.", ["escapes"]),
        "stuck": Lesson("Without noise no run leaves.", ["stuck"], {"batch": EXAMPLES}),
        "noise": Lesson("Each × is one batch's idea of the gradient.", ["noisy"], NOISE),
        "exact": Lesson("Every × lies on the line.", ["exact"], {**NOISE, "batch": EXAMPLES}),
        "unbiased": Lesson("The errors above and below the line cancel.", ["unbiased"], NOISE),
        "square-root": Lesson("Compare the bars for 1, 4 and 16.", ["halved"], NOISE),
        "guide": Lesson(
            "Nearly every × has the right sign. Move start to 0, where it is flat.",
            ["guides"],
            {**NOISE, "batch": 20},
        ),
        "good-enough": Lesson(
            "The runs jitter around the bottom.", ["low", "restless"], {"start": 0.9, "batch": 4}
        ),
        "decay": Lesson(
            "The jitter dies down with the step size.",
            ["settles", "low"],
            {"start": 0.9, "batch": 2, "rate": 0.5, "decay": True},
        ),
    },
)
