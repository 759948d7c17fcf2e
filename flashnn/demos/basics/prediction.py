"""Regression and classification learned from examples, beside a rule written by hand."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from flashnn.demos.basics._models import Mlp, Model, Rbf, Rule, Svm, bumps
from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Line, Plot, Points, Shade, number
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.nn.data import circles, grid, wave
from flashnn.demos.nn.losses import mse
from flashnn.demos.pictures import SIDE, class_map

Name = Literal["rule", "mlp", "rbf", "svm"]
ROUNDS = 25
NEW_EXAMPLES = 300
XS = np.linspace(-1, 1, 81)[:, None]


class PredictionKnobs(Knobs):
    task: Literal["regression", "classification"] = choice("regression", "A number, or a class")
    left: Name = choice("rule", "The model on the left")
    right: Name = choice("mlp", "The model on the right")
    examples: int = slider(60, 2, 100, "Training examples", step=2)
    view: Literal["model", "one-unit"] = choice("model", "The prediction, or one unit's response")
    seed: int = seed()


def examples(n: int, classify: bool, rng: np.random.Generator) -> tuple[Array, Array]:
    if not classify:
        return wave(n, rng)
    x, labels = circles(n, rng)
    return x, 2 * labels - 1


def error(model: Model, x: Array, y: Array, classify: bool) -> float:
    """The share of wrong classes, or the mean squared error."""
    prediction = model.predict(x)
    return float(np.mean((prediction > 0) != (y > 0))) if classify else mse(prediction, y)


def picture(name: str, model: Model, x: Array, y: Array, knobs: PredictionKnobs) -> Plot:
    classify = knobs.task == "classification"
    points = grid(SIDE) if classify else XS
    title = "A fixed rule" if name == "rule" else f"{name.upper()}, learned"
    if knobs.view == "one-unit":
        units, title = model.units(points), f"One unit of the {name.upper()}"
        outputs = units[:, units.std(axis=0).argmax()]  # the unit that varies most
        if classify:
            shade = Shade("response", outputs.reshape(SIDE, SIDE), (-1, 1))
            return Plot(title, [], "x1", "x2", x_range=(-1, 1), y_range=(-1, 1), shade=shade)
        return Plot(title, [Line("", XS, outputs)], "x", "response", y_range=(-1, 1))
    outputs, marked = model.predict(points), []
    if isinstance(model, Svm):
        support = np.hstack([x, y])[model.weights != 0]
        marked = [Points("support", support[:, 0], support[:, 1], "green", "◆")]
    if classify:
        return class_map(title, outputs, x, y[:, 0] > 0, marked)
    series: list[Line | Points] = [
        Points("examples", x, y, "orange", "○"),
        Line("prediction", XS, outputs, "blue"),
    ]
    return Plot(title, [*series, *marked], "x", "y", x_range=(-1, 1), y_range=(-1.35, 1.35))


def run(knobs: PredictionKnobs) -> Iterator[Frame]:
    rng, classify = np.random.default_rng(knobs.seed), knobs.task == "classification"
    new_x, new_y = examples(NEW_EXAMPLES, classify, rng)
    x, y = examples(knobs.examples, classify, rng)
    svm = Svm(x, y, classify)
    models: dict[str, Model] = {"rule": Rule(), "mlp": Mlp(x, y, rng), "rbf": Rbf(x, y), "svm": svm}
    untrained = error(models[knobs.right], new_x, new_y, classify)
    show = "{:.0%}".format if classify else number
    for done in range(1, ROUNDS + 1):
        for model in models.values():
            model.learn()
        errors = {name: error(model, new_x, new_y, classify) for name, model in models.items()}
        left, right = errors[knobs.left], errors[knobs.right]
        far = np.full((1, x.shape[1]), 5.0)
        rbf_far, mlp_far = (np.abs(models[name].units(far)).max() for name in ("rbf", "mlp"))
        support = np.count_nonzero(svm.weights)
        learners = ", ".join(f"{name.upper()} {show(errors[name])}" for name in list(models)[1:])
        claims = {
            "beats": Claim(
                f"On new data the second model errs less: {show(right)} against {show(left)}",
                right < left,
            ),
            "improves": Claim(
                f"Its error fell with experience: from {show(untrained)} to {show(right)}",
                right < untrained,
            ),
            "generalises": Claim(
                f"It does well on {NEW_EXAMPLES} examples it never saw: error {show(right)}",
                right < 0.06,
            ),
            "all": Claim(
                f"All three learn it. Errors on new data: {learners}",
                max(list(errors.values())[1:]) < 0.1,
            ),
            "local": Claim(
                "Far from the data RBF units are silent, MLP units not: "
                f"{rbf_far:.2f}, {mlp_far:.2f}",
                rbf_far < 0.01 < mlp_far,
            ),
            "support": Claim(
                f"The SVM needs only some examples: {support} of {len(x)} support it",
                support < len(x),
            ),
        }
        row = [picture(name, models[name], x, y, knobs) for name in (knobs.left, knobs.right)]
        yield Frame(
            [row], claims, {"errors": errors, "support": support}, f"round {done} of {ROUNDS}"
        )


DEMO = Demo(
    title="Learning to predict",
    summary="Regression and classification learned from data, against a fixed rule; MLP, RBF, SVM.",
    keywords="machine learning inductive generalise radial basis support vector kernel",
    knobs=PredictionKnobs,
    run=run,
    code=[Mlp, bumps, Rbf, Svm],
    lessons={
        "regression": Lesson(
            "The rule stays put; the network bends to the examples.", ["beats", "improves"]
        ),
        "classification": Lesson(
            "The network finds the ring that the rule misses.",
            ["beats", "generalises"],
            {"task": "classification"},
        ),
        "models": Lesson(
            "Different units, much the same answer.", ["all"], {"left": "mlp", "right": "rbf"}
        ),
        "units": Lesson(
            "An MLP unit splits the plane; an RBF unit is a bump.",
            ["local"],
            {"task": "classification", "left": "mlp", "right": "rbf", "view": "one-unit"},
        ),
        "svm": Lesson(
            "Only the examples marked ◆ enter the SVM's prediction.",
            ["support", "generalises"],
            {"task": "classification", "left": "mlp", "right": "svm"},
        ),
    },
)
