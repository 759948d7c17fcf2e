"""Exercises on the loss and the backward pass."""

import math
from random import Random
from typing import Any

import numpy as np

from flashnn.demos.backprop._one_step import BackpropKnobs, build, train_once
from flashnn.demos.exercises.exercise import Exercise, factor, figure
from flashnn.demos.nn import losses


def _classified(probabilities: list[float], right: int, lesson: str) -> tuple[float, Any, str]:
    """The loss, its gradient by the scores, and the preset, for scores with this softmax."""
    scores = np.log(probabilities)
    loss, gradient = losses.cross_entropy(scores[None], np.eye(3)[[right]])
    knobs = "a={:.6f} b={:.6f} c={:.6f}".format(*scores)
    return loss, gradient[0], f"softmax lesson={lesson} {knobs} right={'ABC'[right]}"


def _outputs(p: list[float], right: int) -> str:
    return (
        f"A softmax gives classes A, B and C the probabilities {figure(p[0])}, {figure(p[1])} "
        f"and {figure(p[2])}. The true class is {'ABC'[right]}."
    )


def cross_entropy(random: Random) -> Exercise:
    true = random.choice([0.5, 0.25, 0.2, 0.1, 0.05, 0.4, 0.8])
    other, right = (
        random.choice([n / 20 for n in range(1, round(20 * (1 - true)))]),
        random.randrange(3),
    )
    p = [other, round(1 - true - other, 2)]
    p.insert(right, true)
    loss, _, demo = _classified(p, right, "cross-entropy")
    return Exercise(
        f"{_outputs(p, right)} What is the cross-entropy loss, to two decimals?\n\n"
        r"$\ln 2 \approx 0.693$, $\ln 5 \approx 1.609$",
        loss,
        rf"-\ln({true})",
        {
            r"That is $\ln p$ without the minus sign. A loss is never negative.": -loss,
            "That uses the largest probability. Only the true class's counts.": -math.log(max(p)),
            "That is $1 - p$, with no logarithm.": 1 - true,
            "That is the logarithm to base 10.": -math.log10(true),
        },
        demo,
        "The loss stands above the table: −ln of the marked row's p.",
        tolerance=0.007,
    )


def score_gradient(random: Random) -> Exercise:
    first, second = sorted(random.sample(range(1, 10), 2))
    p = [first / 10, (second - first) / 10, (10 - second) / 10]
    right, asked = random.randrange(3), random.randrange(3)
    _, gradient, demo = _classified(p, right, "gradient")
    y = int(asked == right)
    return Exercise(
        f"{_outputs(p, right)} What is the derivative of the cross-entropy loss by the score "
        f"of class {'ABC'[asked]}?",
        gradient[asked],
        f"{p[asked]} - {y}",
        {
            "That is $y - p$, the direction of the step. The gradient is $p - y$.": y - p[asked],
            "That has the wrong target: $y$ is 1 for the true class, else 0.": p[asked] - 1 + y,
            "A wrong class has a gradient too: it takes probability from the true one.": (
                gradient[asked] if y else 0
            ),
        },
        demo,
        f"Read row {'ABC'[asked]} in the column p − y.",
    )


def _with_error(error: float, **knobs: Any) -> dict[str, Any] | None:
    """The knobs with the target that the network misses by this error, if the demo allows it."""
    target = train_once(BackpropKnobs(**knobs)).y - error
    return {**knobs, "target": target} if abs(target) <= 3 else None


def _preset(lesson: str, knobs: dict[str, Any]) -> str:
    written = (f"{k}={round(v, 6) if isinstance(v, float) else v}" for k, v in knobs.items())
    return f"backprop lesson={lesson} {' '.join(written)}"


def weight_gradient(random: Random) -> Exercise | None:
    x1, x2 = random.choices([-2, -1, 1, 2], k=2)
    error, seed = random.choice([-2, -1.5, -0.5, 0.5, 1.5, 2]), random.randrange(1000)
    knobs = _with_error(error, x1=x1, x2=x2, activation="relu", seed=seed)
    if not knobs or (step := train_once(BackpropKnobs(**knobs))).h[0] < 0.15:
        return None
    h, y, t, v = (round(n, 6) for n in (step.h[0], step.y, knobs["target"], step.weights[6]))
    return Exercise(
        f"Among its inputs, a linear output neuron gets the activity {figure(h)} "
        f"over the weight $v = {v}$. "
        rf"It outputs $\hat{{y}} = {figure(y)}$ for the target $y = {figure(t)}$, and "
        r"$L = \frac{1}{2}(\hat{y} - y)^2$. What is $\partial L / \partial v$?",
        step.gradient[6],
        rf"({figure(y)} - {factor(t)}) \cdot {figure(h)}",
        {
            r"That uses $y - \hat{y}$, which gives the direction of the step.": -error * h,
            r"That is $\delta$ alone, without the activity.": error,
            r"That multiplies $\delta$ by the weight, not by the activity.": error * v,
        },
        _preset("gradient", knobs),
        "The line for v₁ multiplies δ by the activity h₁.",
    )


def hidden_delta(random: Random) -> Exercise | None:
    seed, error = random.randrange(1000), random.choice([-2, -1, 1, 2])
    h = random.choice([-1, 1]) * random.choice([0.2, 0.4, 0.5, 0.6, 0.8])
    hidden = build(BackpropKnobs(seed=seed)).layers[0]
    x1 = float((math.atanh(h) - hidden.bias[0]) / hidden.weights[0, 0])  # gives that activity
    knobs = _with_error(error, x1=x1, x2=0, seed=seed) if abs(x1) <= 2 else None
    if not knobs:
        return None
    step = train_once(BackpropKnobs(**knobs))
    v, slope = step.weights[6], round(step.slope[0], 6)
    return Exercise(
        f"A hidden neuron has the activity ${h}$ and the slope $f'(z) = {slope}$. It feeds one "
        rf"neuron, whose local error is $\delta = {error}$, over the weight ${v}$. "
        r"What is its own $\delta$?",
        step.delta_h[0],
        rf"{factor(error)} \cdot {factor(v)} \cdot {slope}",
        {
            "That leaves out the slope.": error * v,
            "That leaves out the weight.": error * slope,
            "That multiplies by the activity, not by the slope.": error * v * h,
            "That has the wrong sign.": -error * v * slope,
        },
        _preset("delta", knobs),
        "δ₁ is the output's δ, times the weight v₁, times the slope.",
    )


GENERATORS = (cross_entropy, score_gradient, weight_gradient, hidden_delta)
