"""Training loss against validation loss, and three rules for when to stop."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Claim, Frame, Line, Plot, Rule, number
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.loss._noisy_wave import Fit, noisy_wave

CHECK_EVERY = 10  # epochs
PATIENCE = 3  # checks
MEANINGFUL = 0.005


class OverfittingKnobs(Knobs):
    examples: int = slider(15, 4, 200, "Training examples", log=True)
    width: int = slider(30, 1, 40, "Hidden neurons")
    noise: float = slider(0.5, 0, 1, "Standard deviation of the noise on targets", step=0.05)
    stop: Literal["epochs", "plateau", "validation"] = choice("epochs", "The stopping criterion")
    epochs: int = slider(600, 10, 1000, "The most epochs allowed", step=10)
    seed: int = seed()


def should_stop(rule: str, training: list[float], validation: list[float]) -> bool:
    """Each list has one loss for each check so far. The limit on epochs always applies too."""
    if len(training) <= PATIENCE:
        return False
    if rule == "plateau":
        return training[-1 - PATIENCE] - training[-1] < MEANINGFUL
    return rule == "validation" and min(validation[-PATIENCE:]) > min(validation)


def run(knobs: OverfittingKnobs) -> Iterator[Frame]:
    rng = np.random.default_rng(knobs.seed)
    x, y = noisy_wave(knobs.examples, knobs.noise, rng)
    held_out, test = noisy_wave(400, knobs.noise, rng), noisy_wave(1000, knobs.noise, rng)
    fit = Fit(knobs.width, knobs.seed)
    epochs, training, validation = [0], [fit.loss(x, y)], [fit.loss(*held_out)]
    stopped = False
    while not stopped and epochs[-1] < knobs.epochs:
        epoch = min(epochs[-1] + CHECK_EVERY, knobs.epochs)
        fit.train(x, y, epoch - epochs[-1])
        epochs.append(epoch)
        training.append(fit.loss(x, y))
        validation.append(fit.loss(*held_out))
        stopped = should_stop(knobs.stop, training, validation)
        seen, unseen, tested = training[-1], validation[-1], fit.loss(*test)
        lowest, floor = min(validation), knobs.noise**2
        best = epochs[validation.index(lowest)]
        both = f"training {number(seen, 2)}, validation {number(unseen, 2)}"
        claims = {
            "gap": Claim(f"It errs over twice as much on new data: {both}", unseen > 2 * seen),
            "no-gap": Claim(f"New data costs under 1.5 times as much: {both}", unseen < 1.5 * seen),
            "rises": Claim(
                f"Validation loss rose after epoch {best}: "
                f"from {number(lowest, 2)} to {number(unseen, 2)}",
                unseen > 1.05 * lowest,
            ),
            "estimate": Claim(
                f"Validation foretells the test loss, {number(tested, 2)}, "
                "better than training does",
                abs(unseen - tested) < abs(seen - tested),
            ),
            "underfits": Claim(
                f"Both stay far above the noise's {number(floor, 2)}: {both}",
                min(seen, unseen) > 2 * floor + 0.01,
            ),
            "early": Claim(
                f"The {knobs.stop} rule ended training early: epoch {epoch} of {knobs.epochs}",
                stopped and epoch < knobs.epochs,
            ),
        }
        series: list[Line | Rule] = [
            Line("training", epochs[1:], training[1:], "blue"),
            Line("validation", epochs[1:], validation[1:], "orange"),
            Rule("lowest", x=best),
        ]
        curves = Plot(
            "Mean squared error",
            series,
            "epoch",
            "loss",
            x_range=(CHECK_EVERY, max(knobs.epochs, 100)),
            log_x=True,
            y_range=(0, max(*validation[1:], *training[1:])),
        )
        yield Frame(
            [[fit.plot("The fit", x, y), curves]],
            claims,
            {
                "training": seen,
                "validation": unseen,
                "test": tested,
                "best_epoch": best,
                "epoch": epoch,
            },
            f"{'stopped at ' if stopped else ''}epoch {epoch} of {knobs.epochs}",
        )


DEMO = Demo(
    title="Overfitting and when to stop",
    summary="Training and validation loss part ways as a network starts to fit the noise.",
    keywords="generalisation generalization error early stopping criterion underfitting memorise",
    knobs=OverfittingKnobs,
    run=run,
    code=[should_stop, Fit.train, Fit.loss],
    lessons={
        "overfit": Lesson("The fit leaves the dashed truth to chase the points.", ["gap", "rises"]),
        "generalisation": Lesson(
            "Only held-out data tells how well it predicts.", ["gap", "estimate"]
        ),
        "early-stopping": Lesson(
            "Training ends soon after the validation loss turns up.",
            ["early"],
            {"stop": "validation"},
        ),
        "plateau": Lesson(
            "Training ends once the training curve is level.", ["early"], {"stop": "plateau"}
        ),
        "underfit": Lesson(
            "One neuron cannot follow the wave.",
            ["underfits"],
            {"width": 1, "noise": 0.1, "epochs": 300},
        ),
        "more-data": Lesson(
            "With many examples the two curves stay together.",
            ["no-gap"],
            {"examples": 200, "epochs": 400},
        ),
    },
)
