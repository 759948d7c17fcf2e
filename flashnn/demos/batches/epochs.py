"""The training loop: which examples each update uses, and when an epoch is over."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Heatmap, Line, Plot, Worked, number
from flashnn.demos.knobs import Knobs, seed, slider
from flashnn.demos.nn.images import noisy_digits
from flashnn.demos.nn.losses import cross_entropy
from flashnn.demos.nn.network import Network, mlp
from flashnn.demos.nn.optimizers import GradientDescent
from flashnn.system.text import plural

EXAMPLES, RATE, MAX_FRAMES = 240, 0.1, 30
Batch = NDArray[np.int64]


class EpochKnobs(Knobs):
    batch: int = slider(20, 1, EXAMPLES, "Examples in each mini-batch, of 240", log=True)
    epochs: int = slider(1, 1, 4, "Stop after this many epochs")
    seed: int = seed()


def train(
    network: Network, x: Array, y: Array, size: int, epochs: int, rng: np.random.Generator
) -> Iterator[tuple[Batch, float]]:
    optimizer = GradientDescent(network.parameters, RATE)
    for _ in range(epochs):
        shuffled = rng.permutation(len(x))
        for first in range(0, len(x), size):
            batch = shuffled[first : first + size]
            loss, error = cross_entropy(network.forward(x[batch]), y[batch])
            optimizer.step(network.backward(error))
            yield batch, loss


def activities(network: Network) -> int:
    """How many numbers the last forward pass left behind for the backward pass."""
    return sum(layer.inputs.size + layer.z.size for layer in network.layers)


def run(knobs: EpochKnobs) -> Iterator[Frame]:
    rng = np.random.default_rng(knobs.seed)
    labels = np.arange(EXAMPLES) % 10
    x, y = noisy_digits(labels, 0.2, rng), np.eye(10)[labels]
    network, rival = (mlp([35, 16, 10], "tanh", np.random.default_rng(knobs.seed)) for _ in "ab")

    def loss_on_all(model: Network) -> float:
        return cross_entropy(model.forward(x), y)[0]

    list(train(rival, x, y, EXAMPLES, knobs.epochs, rng))
    full_loss, full_memory = loss_on_all(rival), activities(rival)
    total = knobs.epochs * math.ceil(EXAMPLES / knobs.batch)
    uses, updates, losses = np.zeros(EXAMPLES), [0], [loss_on_all(network)]
    used_by = np.full(EXAMPLES, np.nan)
    for done, (batch, loss) in enumerate(train(network, x, y, knobs.batch, knobs.epochs, rng), 1):
        uses[batch] += 1
        used_by[batch] = done
        if done % math.ceil(total / MAX_FRAMES) and done < total:
            continue
        first = network.layers[0]
        forward, backward, memory = len(first.inputs), len(first.delta), activities(network)
        updates.append(done)
        losses.append(loss_on_all(network))
        lines = [
            "Random weights, then each epoch:",
            f"shuffle, cut into batches of {knobs.batch},",
            "and for each batch:",
            f"  forward   {plural(forward, 'prediction')}",
            f"  loss      {number(loss)}",
            f"  backward  {plural(backward, 'error signal')}",
            f"  update    number {done}",
            f"Epochs complete: {uses.min():.0f} of {knobs.epochs}",
        ]
        claims = {
            "once": Claim(
                f"One epoch: {np.sum(uses == 1)} of {EXAMPLES} examples used exactly once; "
                f"updates: {done}",
                np.all(uses == 1),
            ),
            "single": Claim(
                f"An epoch is a single round of the loop: it takes {done / knobs.epochs:g}",
                done == knobs.epochs,
            ),
            "online": Claim(
                f"Every example gets its own update: {done} for {uses.sum():.0f} examples",
                done == uses.sum(),
            ),
            "subset": Claim(
                f"Both passes use a subset: {forward} examples forward, {backward} back, "
                f"of {EXAMPLES}",
                forward == backward < EXAMPLES,
            ),
            "learns": Claim(
                f"The loss falls: {number(losses[0])} to {number(losses[-1])}",
                losses[-1] < losses[0],
            ),
            "sooner": Claim(
                f"The same data teaches more than in a full batch: loss {number(losses[-1])} "
                f"against {number(full_loss)}",
                losses[-1] < full_loss - 1e-9,
            ),
            "memory": Claim(
                f"A batch stores fewer activities than the full set: {memory:,} "
                f"against {full_memory:,}",
                memory < full_memory,
            ),
        }
        used = Heatmap(
            f"{EXAMPLES} images: which update used each", used_by.reshape(12, 20), limits=(0, total)
        )
        curve = Line("", updates, losses)
        plot = Plot("Loss on all examples", [curve], "update", "loss", x_range=(0, total))
        yield Frame(
            [[used, Worked("The training loop", lines, highlight=6)], [plot]],
            claims,
            {"updates": done, "uses": uses.copy(), "loss": losses[-1], "activities": memory},
            f"update {done} of {total}",
        )


DEMO = Demo(
    title="The training loop, batch by batch",
    summary="Each update uses one mini-batch; an epoch is over when every example has been used.",
    keywords="iteration shuffle online learning full batch size memory stochastic",
    knobs=EpochKnobs,
    run=run,
    code=[train],
    pace=5,
    lessons={
        "epoch": Lesson("The grid fills one batch at a time.", ["once", "learns"]),
        "passes": Lesson("Both passes handle the same few examples.", ["subset"]),
        "full": Lesson("One update fills the grid.", ["once", "single"], {"batch": EXAMPLES}),
        "online": Lesson("Each example brings an update.", ["once", "online"], {"batch": 1}),
        "sooner": Lesson("Many cheap updates beat one exact one.", ["subset", "sooner"]),
        "memory": Lesson("Raise batch, and the stored activities grow with it.", ["memory"]),
    },
)
