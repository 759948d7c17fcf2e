"""The same network and data twice: free, and restrained by weight decay or dropout."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Claim, Frame, Line, Panel, Plot, Table, number
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.loss._noisy_wave import XS, Fit, dropout_mask, noisy_wave

WIDTH, EXAMPLES, NOISE = 30, 20, 0.4
EPOCHS, EPOCHS_A_FRAME = 600, 15


class RegularisationKnobs(Knobs):
    decay: float = slider(0, 0, 0.2, "The share that each weight loses at each step", step=0.001)
    dropout: float = slider(0, 0, 0.9, "Chance that a neuron is dropped", step=0.05)
    view: Literal["fits", "masks"] = choice("fits", "The two fits, or dropout at work")
    seed: int = seed()


def weight_size(fit: Fit) -> float:
    return float(np.sqrt(np.sum(fit.hidden.weights**2) + np.sum(fit.output.weights**2)))


def run(knobs: RegularisationKnobs) -> Iterator[Frame]:
    rng = np.random.default_rng(knobs.seed)
    x, y = noisy_wave(EXAMPLES, NOISE, rng)
    held_out = noisy_wave(400, NOISE, rng)
    free, held = Fit(WIDTH, knobs.seed), Fit(WIDTH, knobs.seed, knobs.decay, knobs.dropout)
    for epoch in range(EPOCHS_A_FRAME, EPOCHS + 1, EPOCHS_A_FRAME):
        free.train(x, y, EPOCHS_A_FRAME)
        held.train(x, y, EPOCHS_A_FRAME)
        before, after, seen = free.loss(*held_out), held.loss(*held_out), held.loss(x, y)
        masks = dropout_mask((400, WIDTH), knobs.dropout, rng)
        thinned = held.hidden.forward(XS) @ (masks.T * held.output.weights) + held.output.bias
        whole = held.predict(XS)
        one, mean = (
            np.abs(thinned - whole).mean(),
            np.abs(thinned.mean(axis=1) - whole[:, 0]).mean(),
        )
        claims = {
            "helps": Claim(
                "It predicts new data better: "
                f"validation loss {number(after, 2)} against {number(before, 2)}",
                after < before,
            ),
            "shrinks": Claim(
                "Its weights are smaller: "
                f"size {number(weight_size(held))} against {number(weight_size(free))}",
                weight_size(held) < weight_size(free),
            ),
            "underfits": Claim(
                "It misses even the training data: "
                f"loss {number(seen, 2)}, noise {number(NOISE**2)}",
                seen > 2 * NOISE**2,
            ),
            "averages": Claim(
                f"One thinned network strays {number(one, 2)} from the whole; "
                f"their mean, {number(mean, 2)}",
                mean < one / 4,
            ),
            "scale": Claim(
                f"Kept outputs × {number(masks.max())} make up for the rest: "
                f"mean factor {masks.mean():.2f}",
                masks.max() > 1 and abs(masks.mean() - 1) < 0.1,
            ),
        }
        panels: list[Panel] = [free.plot("Free", x, y), held.plot("Regularised", x, y)]
        if knobs.view == "masks":
            lines = [
                Line("" if n else "thinned", XS, thinned[:, n], "orange", True) for n in range(3)
            ]
            draws = [[n, *mask[:5]] for n, mask in enumerate(masks[:8], 1)]
            panels = [
                Table("Factors on five neurons", ["draw", *"ABCDE"], draws),
                Plot(
                    "Predictions",
                    [*lines, Line("all on", XS, whole, "blue")],
                    "x",
                    "y",
                    y_range=(-1.4, 1.4),
                ),
            ]
        yield Frame(
            [panels],
            claims,
            {"validation_free": before, "validation": after, "training": seen},
            f"epoch {epoch} of {EPOCHS}",
        )


DEMO = Demo(
    title="Weight decay and dropout",
    summary="The same network on the same noisy data, free and regularised.",
    keywords="regularisation regularization penalty l2 overfitting mask",
    knobs=RegularisationKnobs,
    run=run,
    code=[Fit.train, dropout_mask, Fit.predict, Fit.gradients],
    lessons={
        "decay": Lesson(
            "The fit on the right is smoother.", ["helps", "shrinks"], {"decay": 0.003}
        ),
        "too-strong": Lesson("So much decay flattens the fit.", ["underfits"], {"decay": 0.1}),
        "dropout": Lesson(
            "The fit on the right ignores most of the noise.", ["helps"], {"dropout": 0.2}
        ),
        "masks": Lesson(
            "Each draw drops other neurons and gives another curve.",
            ["scale", "averages"],
            {"dropout": 0.5, "view": "masks"},
        ),
    },
)
