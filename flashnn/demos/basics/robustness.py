"""A digit reader loses neurons and precision, and mostly carries on."""

from functools import lru_cache
from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Heatmap, Line, Panel, Plot, Points, Rule
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.nn.images import DIGITS, noisy_digits
from flashnn.demos.nn.losses import cross_entropy
from flashnn.demos.nn.network import Dense, Network, mlp
from flashnn.demos.nn.optimizers import Adam

NOISE = 0.35
LABELS = np.arange(200) % 10
SHARES, BITS = np.linspace(0, 100, 11), range(1, 9)
SHOWN = 24  # neurons in a heat map


class RobustnessKnobs(Knobs):
    removed: int = slider(10, 0, 100, "Per cent of the hidden neurons removed", step=5)
    bits: int = slider(6, 1, 8, "Bits left to each weight")
    width: int = slider(60, 2, 80, "Hidden neurons", step=2)
    view: Literal["damage", "activity", "twins"] = choice(
        "damage", "Accuracy, the hidden layer's activity, or two networks' weights"
    )
    seed: int = seed()


@lru_cache(maxsize=4)
def trained(width: int, seed: int) -> Network:
    rng, labels = np.random.default_rng(seed), [*range(10)] * 6
    network = mlp([DIGITS.shape[1], width, 10], "tanh", rng)
    optimizer = Adam(network.parameters, 0.03)
    for _ in range(20):
        x = noisy_digits(labels, NOISE, rng)
        optimizer.step(network.loss_and_gradients(x, np.eye(10)[labels], cross_entropy)[1])
    return network


def without(network: Network, activity: Array, percent: float) -> Array:
    """The scores with some hidden neurons silenced. Their order is random already."""
    alive = np.arange(activity.shape[1]) >= round(activity.shape[1] * percent / 100)
    return network.layers[1].forward(activity * alive)


def rounded(weights: Array, bits: int) -> Array:
    """Each weight moves to the nearest of 2^bits evenly spaced values."""
    spacing = np.ptp(weights) / (2**bits - 1)
    coarse: Array = weights.min() + np.round((weights - weights.min()) / spacing) * spacing
    return coarse


def with_bits(network: Network, x: Array, bits: int) -> Array:
    hidden, output = network.layers
    x = Dense(rounded(hidden.weights, bits), hidden.bias, "tanh").forward(x)
    return Dense(rounded(output.weights, bits), output.bias, "linear").forward(x)


def accuracy(scores: Array) -> float:
    return float(100 * np.mean(scores.argmax(axis=1) == LABELS))


def curve(title: str, x_label: str, xs: Array, ys: list[float], at: tuple[float, float]) -> Plot:
    series: list[Line | Points | Rule] = [
        Rule("chance", y=10),
        Line("", xs, ys, "blue"),
        Points("now", *at, "orange"),
    ]
    return Plot(title, series, x_label, "% right", y_range=(0, 100))


def run(knobs: RobustnessKnobs) -> Frame:
    network, twin = trained(knobs.width, knobs.seed), trained(knobs.width, knobs.seed + 10_000)
    rng, hidden = np.random.default_rng([knobs.seed, 1]), network.layers[0]
    x = noisy_digits(LABELS, NOISE, rng)
    activity = hidden.forward(x)
    whole, cut = (accuracy(without(network, activity, share)) for share in (0, knobs.removed))
    coarse = accuracy(with_bits(network, x, knobs.bits))
    order = rng.permutation(knobs.width)
    singly = [np.tanh(x[0] @ hidden.weights[:, n] + hidden.bias[n]) for n in order]
    gap = np.abs(singly - activity[0, order]).max()
    codes = hidden.forward(noisy_digits(range(10), 0, rng))
    busy = np.sum(np.abs(codes) > 0.3, axis=1).min()
    agree = np.mean(network.forward(x).argmax(axis=1) == twin.forward(x).argmax(axis=1))
    alike = np.corrcoef(hidden.weights.ravel(), twin.layers[0].weights.ravel())[0, 1]
    claims = {
        "survives": Claim(
            f"It survives losing {knobs.removed}% of its neurons: "
            f"{whole:.0f}% right, then {cut:.0f}%",
            cut > max(whole - 5, 50),
        ),
        "coarse": Claim(
            f"{knobs.bits}-bit weights are enough: {whole:.0f}% right, then {coarse:.0f}%",
            coarse > max(whole - 3, 50),
        ),
        "spread": Claim(
            f"Every digit stirs many neurons: at least {busy} of {knobs.width} pass ±0.3",
            busy > max(knobs.width / 3, 2),
        ),
        "parallel": Claim(
            f"One by one in any order, or all at once: the results differ by {gap:.3f}", gap < 1e-9
        ),
        "opaque": Claim(
            f"Different weights, same answers: correlation {alike:.2f}, agreement {agree:.0%}",
            abs(alike) < 0.2 and agree > 0.8,
        ),
    }
    panels: list[Panel]
    if knobs.view == "damage":
        by_share = [accuracy(without(network, activity, share)) for share in SHARES]
        by_bits = [accuracy(with_bits(network, x, bits)) for bits in BITS]
        panels = [
            curve("Removing neurons", "% removed", SHARES, by_share, (knobs.removed, cut)),
            curve("Rounding weights", "bits", np.array(BITS), by_bits, (knobs.bits, coarse)),
        ]
    elif knobs.view == "activity":
        title = "Activity: a row for each digit, a column for each neuron"
        panels = [Heatmap(title, codes[:, :SHOWN], limits=(-1, 1), row_labels=list("0123456789"))]
    else:
        panels = [
            Heatmap(
                f"Some weights of network {name}", net.layers[0].weights[:10, :12], limits=(-1, 1)
            )
            for name, net in (("A", network), ("B", twin))
        ]
    return Frame([panels], claims, {"accuracy": whole, "removed": cut, "rounded": coarse})


DEMO = Demo(
    title="Robust, distributed and opaque",
    summary="A digit reader's accuracy as its neurons are removed and its weights rounded.",
    keywords="biology brain precision representation parallel black box graceful degradation",
    knobs=RobustnessKnobs,
    run=run,
    code=[without, rounded, trained],
    lessons={
        "damage": Lesson("Both curves stay high for a long way.", ["survives", "coarse"]),
        "distributed": Lesson(
            "No neuron belongs to one digit.", ["spread", "survives"], {"view": "activity"}
        ),
        "parallel": Lesson("No column needs any other.", ["parallel"], {"view": "activity"}),
        "black-box": Lesson(
            "Two networks, trained alike from different random starts.",
            ["opaque"],
            {"view": "twins"},
        ),
    },
)
