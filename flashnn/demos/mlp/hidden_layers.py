"""A network learns to part two classes: what depth, width and the activation each add."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import (
    Array,
    Claim,
    Diagram,
    Frame,
    Line,
    Panel,
    Plot,
    Points,
    Rule,
    number,
)
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.nn.data import DATASETS, grid
from flashnn.demos.nn.losses import binary_cross_entropy
from flashnn.demos.nn.network import Dense, Network, mlp
from flashnn.demos.nn.optimizers import Adam
from flashnn.demos.pictures import SIDE, class_map, class_points, zero_line

EPOCHS, EPOCHS_A_FRAME = 300, 6
PLANE = grid(SIDE)


class HiddenKnobs(Knobs):
    data: Literal["blobs", "xor", "circles", "spirals"] = choice("xor", "The two classes")
    depth: int = slider(1, 0, 10, "Hidden layers")
    width: int = slider(4, 1, 16, "Neurons in each hidden layer")
    activation: Literal["tanh", "relu", "sigmoid", "linear"] = choice(
        "tanh", "Of the hidden neurons; linear means none"
    )
    view: Literal["network", "loss", "lines", "features", "shallow"] = choice(
        "network", "The second picture; shallow trains the same neurons as one layer"
    )
    seed: int = seed()


class Learner:
    def __init__(self, hidden: list[int], activation: str, rng: np.random.Generator) -> None:
        self.sizes = [2, *hidden, 1]
        self.network = mlp(self.sizes, activation, rng)
        self.optimizer = Adam(self.network.parameters, 0.03)
        self.losses: list[float] = []

    def train(self, x: Array, labels: Array) -> float:
        """A few epochs. Returns the share of the points that it then gets right."""
        for _ in range(EPOCHS_A_FRAME):
            loss, gradients = self.network.loss_and_gradients(x, labels, binary_cross_entropy)
            self.optimizer.step(gradients)
            self.losses.append(loss)
        return float(np.mean((self.network.forward(x) > 0) == labels))


def bend(scores: Array) -> float:
    """How far the scores on the plane are from the nearest linear function."""
    design = np.column_stack([PLANE, np.ones(len(PLANE))])
    fitted = design @ np.linalg.solve(design.T @ design, design.T @ scores)
    return float(np.abs(scores - fitted).max())


def features(network: Network, x: Array, labels: Array) -> Plot:
    """The output neuron's inputs, turned so that its boundary stands upright."""
    scores = network.forward(x)
    seen, w = network.layers[-1].inputs, network.layers[-1].weights
    across = seen - seen @ w @ w.T / (w.T @ w)
    across = np.nan_to_num(across - across.mean(axis=0))
    widest = np.linalg.svd(across, full_matrices=False)[2][0]
    widest *= np.sign(widest.sum())  # the sign is arbitrary, and would flicker
    points = class_points(np.column_stack([scores, across @ widest]), labels[:, 0] == 1)
    series: list[Line | Points | Rule] = [Rule("boundary", x=0), *points]
    return Plot("What the output neuron sees", series, "its weighted sum", "another direction")


def second_picture(view: str, learner: Learner, x: Array, labels: Array) -> Panel:
    layers = learner.network.layers
    if view == "features":
        return features(learner.network, x, labels)
    if view == "lines":
        first = zip(layers[0].weights.T, layers[0].bias, strict=True)
        series: list[Line | Points | Rule] = [
            *(zero_line("", w, b) for w, b in first),
            *class_points(x, labels[:, 0] == 1),
        ]
        title = "One line for each neuron of layer 1"
        return Plot(title, series, "x1", "x2", x_range=(-1, 1), y_range=(-1, 1))
    if view == "loss":
        curve = Line("", np.arange(len(learner.losses)), learner.losses)
        return Plot("Training loss", [curve], "epoch", "loss", x_range=(0, EPOCHS), y_range=(0, 1))
    return Diagram(
        "The network",
        [["x1", "x2"], *(["●"] * n for n in learner.sizes[1:-1]), ["y"]],
        weights=[layer.weights for layer in layers],
        captions=["in", *(f"h{n}" for n in range(1, len(layers))), "out"],
    )


def wiring_claims(learner: Learner, x: Array) -> dict[str, Claim]:
    network, gaps = learner.network, list(pairwise(learner.sizes))
    weights = sum(np.count_nonzero(layer.weights) for layer in network.layers)
    biases = sum(layer.bias.size for layer in network.layers)
    products = " + ".join(f"{a}×{b}" for a, b in gaps) if len(gaps) < 5 else "inputs × outputs"
    gap = np.abs(network.forward(x) - network.forward(x[::-1])[::-1]).max()
    return {
        "connected": Claim(
            f"Fully connected: {products} = {weights} weights; with biases, {weights + biases}",
            weights == sum(a * b for a, b in gaps),
        ),
        "one-way": Claim(
            f"No memory: with the examples reversed, each output changes by {gap:.3f}", gap < 1e-6
        ),
    }


def run(knobs: HiddenKnobs) -> Iterator[Frame]:
    rng = np.random.default_rng(knobs.seed)
    x, labels = DATASETS[knobs.data](80, rng)
    learner = Learner([knobs.width] * knobs.depth, knobs.activation, rng)
    shallow = Learner([max(knobs.width * knobs.depth, 1)], knobs.activation, rng)
    for epoch in range(EPOCHS_A_FRAME, EPOCHS + 1, EPOCHS_A_FRAME):
        accuracy = learner.train(x, labels)
        scores = learner.network.forward(PLANE)
        curved, right = bend(scores), f"{accuracy:.0%} of the points are right"
        claims = wiring_claims(learner, x) | {
            "solved": Claim(f"It parts the classes: {right}", accuracy >= 0.95),
            "stuck": Claim(f"It cannot part the classes: {right}", accuracy < 0.85),
            "straight": Claim(
                f"The network is one linear function: it strays {curved:.3f} from it", curved < 1e-6
            ),
            "curved": Claim(
                f"It is not linear: it strays up to {number(curved)} from the best plane",
                curved > 0.1,
            ),
        }
        second: Panel
        if knobs.view == "shallow":
            rival = shallow.train(x, labels)
            title = f"One layer of {shallow.sizes[1]}: {rival:.0%}"
            second = class_map(title, shallow.network.forward(PLANE), x, labels[:, 0] == 1)
            against = f"{accuracy:.0%} right against {rival:.0%}"
            claims["deep-loses"] = Claim(
                f"The deep network does worse: {against}", accuracy < rival
            )
        else:
            second = second_picture(knobs.view, learner, x, labels)
        title = f"Depth {knobs.depth}, width {knobs.width}: {accuracy:.0%}"
        yield Frame(
            [[class_map(title, scores, x, labels[:, 0] == 1), second]],
            claims,
            {"accuracy": accuracy, "loss": learner.losses[-1], "sizes": learner.sizes},
            f"epoch {epoch} of {EPOCHS}",
        )


DEMO = Demo(
    title="What hidden layers add",
    summary="A boundary being trained on XOR or spirals. With no activation it stays a line.",
    keywords="multilayer perceptron mlp feed-forward depth width features representation deep",
    knobs=HiddenKnobs,
    run=run,
    code=[Dense.forward, Network.forward, Learner],
    lessons={
        "xor": Lesson("The boundary bends. Set depth to 0 and it cannot.", ["solved", "curved"]),
        "collapse": Lesson(
            "With no activation, five layers still draw one straight line.",
            ["straight", "stuck"],
            {"activation": "linear", "depth": 5},
        ),
        "easy": Lesson(
            "One line is enough here, with no hidden layer.",
            ["solved", "straight"],
            {"data": "blobs", "depth": 0},
        ),
        "spirals": Lesson(
            "The boundary winds itself between the arms.",
            ["solved"],
            {"data": "spirals", "depth": 3, "width": 10, "activation": "relu"},
        ),
        "wiring": Lesson(
            "Every neuron feeds every neuron of the next layer.", ["connected", "one-way"]
        ),
        "lines": Lesson(
            "Each hidden neuron draws one line; together they fence in the middle.",
            ["solved"],
            {"data": "circles", "view": "lines"},
        ),
        "features": Lesson(
            "The hidden layer moves the points until one line parts them.",
            ["solved"],
            {"data": "circles", "view": "features"},
        ),
        "too-deep": Lesson(
            "Ten sigmoid layers train worse than the same neurons in one layer.",
            ["deep-loses"],
            {"data": "spirals", "depth": 10, "activation": "sigmoid", "view": "shallow"},
        ),
    },
)
