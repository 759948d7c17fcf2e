"""A Hopfield network completing a damaged pattern. With a temperature, a Boltzmann machine."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Heatmap, Line, Plot
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.nn.activations import sigmoid

SIDE, SWEEPS = 12, 3
Y, X = np.abs(np.mgrid[:SIDE, :SIDE] - (SIDE - 1) / 2)
SHAPES = {"ring": abs(np.hypot(X, Y) - 4) < 1.3, "cross": abs(X - Y) < 2, "bars": X % 4 < 2}


class HopfieldKnobs(Knobs):
    damage: float = slider(0.25, 0, 1, "The share of the cue's pixels that are flipped", step=0.05)
    pattern: Literal["ring", "cross", "bars"] = choice("ring", "The pattern to recall")
    stored: int = slider(3, 3, 60, "Patterns in memory: the three shapes, then random ones")
    temperature: float = slider(0, 0, 2, "Randomness of each neuron's choice", step=0.1)
    seed: int = seed()


def store(patterns: Array) -> Array:
    """Hebb's rule: neurons that agree in the patterns are joined by a positive weight."""
    weights: Array = patterns.T @ patterns / patterns.shape[1]
    np.fill_diagonal(weights, 0)
    return weights


def energy(weights: Array, state: Array) -> float:
    return float(-state @ weights @ state / 2)


def update(weights: Array, state: Array, i: int, temperature: float, chance: float) -> None:
    drive = weights[i] @ state  # every other neuron feeds back into this one
    on = chance < sigmoid(2 * drive / temperature) if temperature else drive >= 0
    state[i] = 1 if on else -1


def picture(title: str, pattern: Array) -> Heatmap:
    return Heatmap(title, (pattern.reshape(SIDE, SIDE) + 1) / 2, limits=(0, 1))


def run(knobs: HopfieldKnobs) -> Iterator[Frame]:
    rng, n = np.random.default_rng(knobs.seed), SIDE**2
    shapes = {name: np.where(shape, 1.0, -1.0).ravel() for name, shape in SHAPES.items()}
    weights = store(np.vstack([*shapes.values(), rng.choice([-1, 1], (knobs.stored - 3, n))]))
    target = shapes[knobs.pattern]
    cue = np.where(rng.permutation(n) < round(knobs.damage * n), -target, target)
    state, energies = cue.copy(), [energy(weights, cue)]
    turns = np.concatenate([rng.permutation(n) for _ in range(SWEEPS)])
    for group in np.split(turns, SWEEPS * SIDE):
        for i in group.tolist():
            update(weights, state, i, knobs.temperature, rng.random())
            energies.append(energy(weights, state))
        wrong, rises = int(np.sum(state != target)), int(np.sum(np.diff(energies) > 1e-9))
        errors = f"{np.sum(cue != target)} wrong pixels in the cue, {wrong} now"
        claims = {
            "recalls": Claim(f"The stored pattern is recalled: {errors}", wrong == 0),
            "fails": Claim(f"Recall fails: {errors}", wrong > 0),
            "downhill": Claim(
                f"The energy never rises: {energies[0]:.0f} to {energies[-1]:.0f}, {rises} rises",
                rises == 0,
            ),
            "uphill": Claim(f"Chance lets the energy rise at times: {rises} rises", rises > 0),
        }
        curve = Line("", range(len(energies)), energies)
        yield Frame(
            [
                [
                    picture("Stored", target),
                    picture("Cue", cue),
                    picture("State", state),
                    Plot("Energy", [curve], "update", "energy", x_range=(0, len(turns))),
                ]
            ],
            claims,
            {"wrong": wrong, "energy": energies[-1]},
            f"update {len(energies) - 1} of {len(turns)}",
        )


DEMO = Demo(
    title="Hopfield network",
    summary="Neurons feed back into one another until a damaged cue settles on a stored pattern.",
    keywords="associative memory pattern completion boltzmann machine energy recurrent",
    knobs=HopfieldKnobs,
    run=run,
    code=[store, update, energy],
    pace=10,
    lessons={
        "recall": Lesson("The ring emerges as the energy falls.", ["recalls", "downhill"]),
        "boltzmann": Lesson(
            "Pixels flicker and the energy jitters.", ["uphill"], {"temperature": 0.6}
        ),
        "overload": Lesson("Too many patterns blur one another.", ["fails"], {"stored": 60}),
    },
)
