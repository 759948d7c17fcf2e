"""Three scores become probabilities, and cross-entropy prices the result."""

from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import (
    Array,
    Bars,
    Claim,
    Frame,
    Line,
    Plot,
    Points,
    Rule,
    Stack,
    Table,
    number,
)
from flashnn.demos.knobs import Knobs, choice, slider
from flashnn.demos.nn.activations import sigmoid, softmax
from flashnn.demos.nn.losses import cross_entropy
from flashnn.demos.nn.network import finite_differences

CLASSES = "ABC"
SWEEP = np.linspace(-8, 8, 81)


class SoftmaxKnobs(Knobs):
    a: float = slider(2, -8, 8, "Score of class A", step=0.5)
    b: float = slider(1, -8, 8, "Score of class B", step=0.5)
    c: float = slider(-1, -8, 8, "Score of class C", step=0.5)
    shift: float = slider(0, -5, 5, "Added to every score", step=0.5)
    right: Literal["A", "B", "C"] = choice("A", "The true class")
    view: Literal["probabilities", "loss"] = choice("probabilities", "What is shown first")


def squared_error_gradient(p: Array, y: Array) -> Array:
    """Of ½Σ(p − y)², by the scores. Softmax's own slope is a factor in it."""
    gradient: Array = (np.diag(p) - np.outer(p, p)) @ (p - y)
    return gradient


def loss_plot(z: Array, right: int, loss: float, shift: float) -> Plot:
    scores = np.tile(z, (len(SWEEP), 1))
    scores[:, right] = SWEEP + shift
    p = softmax(scores)
    series: list[Line | Points] = [
        Line("cross-entropy", scores[:, right], -np.log(p[:, right]), "blue"),
        Line(
            "squared",
            scores[:, right],
            np.sum((p - np.eye(3)[right]) ** 2, axis=1) / 2,
            color="orange",
            dashed=True,
        ),
        Points("", z[right], loss, "blue"),
    ]
    return Plot("Loss", series, f"score of the true class, {CLASSES[right]}", "loss")


def share_plot(z: Array, shift: float) -> Plot:
    scores = np.tile(z, (len(SWEEP), 1))
    scores[:, 0] = SWEEP + shift
    curves = [
        Line(name, scores[:, 0], p) for name, p in zip(CLASSES, softmax(scores).T, strict=True)
    ]
    return Plot(
        "As A's score changes", [*curves, Rule("now", x=z[0])], "z of A", "p", y_range=(0, 1)
    )


def run(knobs: SoftmaxKnobs) -> Frame:
    plain, right = np.array([knobs.a, knobs.b, knobs.c], float), CLASSES.index(knobs.right)
    z, y = plain + knobs.shift, np.eye(3)[right]
    p = softmax(z)
    loss = cross_entropy(z[None], y[None])[0]
    measured = finite_differences(lambda: cross_entropy(z[None], y[None])[0], z)
    push, weak = abs(p - y)[right], abs(squared_error_gradient(p, y))[right]
    moved = np.abs(p - softmax(plain)).max()
    pair, logistic = softmax(z[:2])[0], float(sigmoid(z[0] - z[1]))
    claims = {
        "sum": Claim(
            f"Positive, with a sum of 1: {' + '.join(map(number, p))} = {number(p.sum())}",
            p.min() > 0 and np.isclose(p.sum(), 1),
        ),
        "shift": Claim(
            f"Adding {knobs.shift:g} to every score moves the probabilities by {moved:.6f}",
            moved < 1e-9,
        ),
        "two": Claim(
            f"Softmax over A and B alone is sigmoid(a − b): {number(pair)} and {number(logistic)}",
            np.isclose(pair, logistic),
        ),
        "loss": Claim(
            f"The loss is −ln p({knobs.right}) = −ln {number(p[right])} = {number(loss)}",
            np.isclose(loss, -np.log(p[right])),
        ),
        "uniform": Claim(
            f"It costs ln 3 = 1.099, like any even guess: {number(loss, 4)}",
            np.isclose(loss, np.log(3)),
        ),
        "gradient": Claim(
            f"Nudging the scores measures p − y: {', '.join(map(number, measured))}",
            np.allclose(measured, p - y, atol=1e-6),
        ),
        "pushes": Claim(
            f"Cross-entropy pushes over 10 times harder: {number(push)} against {number(weak)}",
            push > 10 * weak,
        ),
    }
    rows: list[list[str | float]] = [
        [name, z[i], np.exp(z[i]), p[i]] for i, name in enumerate(CLASSES)
    ]
    rows.append(["sum", "", np.exp(z).sum(), p.sum()])
    shares = Table("p = exp(z) / sum", ["class", "z", "exp(z)", "p"], rows)
    errors = Table(
        f"Loss −ln p({knobs.right}) = {number(loss)}",
        ["class", "p", "y", "p − y"],
        [[name, p[i], y[i], p[i] - y[i]] for i, name in enumerate(CLASSES)],
        highlight=right,
    )
    bars = Bars("Probabilities", list(CLASSES), p, limits=(0, 1))
    losses: list[Plot | Table] = [loss_plot(z, right, loss, knobs.shift), errors]
    chances: list[Plot | Stack] = [Stack([shares, bars]), share_plot(z, knobs.shift)]
    return Frame(
        [losses, chances] if knobs.view == "loss" else [chances, losses],
        claims,
        {"scores": z, "probabilities": p, "loss": loss, "gradient": p - y},
    )


DEMO = Demo(
    title="Softmax and cross-entropy",
    summary="Scores become probabilities, and the loss is −ln of the true class's share.",
    keywords="logits classifier output layer likelihood one-hot",
    knobs=SoftmaxKnobs,
    run=run,
    code=[softmax, cross_entropy, squared_error_gradient],
    lessons={
        "probabilities": Lesson(
            "Raise one score: its share grows at the others' expense.", ["sum"]
        ),
        "shift": Lesson("Turn shift: exp(z) changes and p does not.", ["shift"], {"shift": 2}),
        "sigmoid": Lesson(
            "With C out of the race, softmax is a sigmoid.", ["two", "sum"], {"c": -8}
        ),
        "cross-entropy": Lesson(
            "Lower a, and the loss climbs without limit.", ["loss"], {"view": "loss"}
        ),
        "uniform": Lesson(
            "Equal scores give each class a third.",
            ["uniform"],
            {"view": "loss", "a": 0, "b": 0, "c": 0},
        ),
        "gradient": Lesson(
            "Only the true class has a negative gradient.", ["gradient"], {"view": "loss"}
        ),
        "confident": Lesson(
            "Far to the left the squared error is flat; cross-entropy is steep.",
            ["pushes"],
            {"view": "loss", "a": -5},
        ),
    },
)
