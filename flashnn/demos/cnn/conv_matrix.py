"""A one-dimensional convolution written as a matrix, beside a dense layer's."""

from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Heatmap
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.nn.activations import ACTIVATIONS

INPUTS = 8


class MatrixKnobs(Knobs):
    kernel: int = slider(3, 1, INPUTS, "Weights in the kernel")
    shared: bool = choice(True, "Use the same weights at every position")
    layers: Literal[1, 2] = choice(1, "Convolutions, one after the other")
    between: Literal["linear", "relu"] = choice("linear", "The activation between two layers")
    seed: int = seed()


def as_matrix(kernels: Array, inputs: int) -> Array:
    """Row i holds the weights of output i: its kernel, i places along, and zeros elsewhere."""
    matrix = np.zeros((len(kernels), inputs))
    for i, kernel in enumerate(kernels):
        matrix[i, i : i + len(kernel)] = kernel
    return matrix


def slide(x: Array, kernel: Array, order: Array) -> Array:
    """Each output reads the input alone, so they can be computed in any order, or all at once."""
    output = np.zeros((len(order), *x.shape[1:]))
    for i in order.astype(int):
        output[i] = kernel @ x[i : i + len(kernel)]
    return output


def run(knobs: MatrixKnobs) -> Frame:
    rng = np.random.default_rng(knobs.seed)
    x, outputs = rng.normal(size=(INPUTS, 50)), INPUTS - knobs.kernel + 1
    weights = rng.permutation([-4.0, -3, -2, -1, 1, 2, 3, 4])[: knobs.kernel]
    kernels = np.tile(weights, (outputs, 1))
    if not knobs.shared:
        kernels = rng.choice([-4.0, -3, -2, -1, 1, 2, 3, 4], kernels.shape)
    matrix, places = as_matrix(kernels, INPUTS), np.arange(outputs, dtype=float)
    slid = slide(x, weights, places)
    gap = np.abs(matrix @ x - slid).max()
    order_gap = np.abs(slide(x, weights, rng.permutation(places)) - slid).max()
    reads, distinct = np.count_nonzero(matrix[0]), len(np.unique(kernels, axis=0)) * knobs.kernel

    width = min(3, outputs)
    second = as_matrix(np.tile([1.0, -1, 2][:width], (outputs - width + 1, 1)), outputs)
    stacked = second @ ACTIVATIONS[knobs.between].value(matrix @ x)
    stack_gap = np.abs(stacked - (second @ matrix) @ x).max()

    def shown(title: str, values: Array) -> Heatmap:
        reach = max(np.abs(values).max(), 1)
        return Heatmap(
            title,
            np.where(values == 0, np.nan, values),
            limits=(-reach, reach),
            numbers=True,
            row_labels=[f"y{i + 1}" for i in range(len(values))],
            column_labels=[f"x{i + 1}" for i in range(INPUTS)],
        )

    panels = [
        shown("Dense: every weight is free", rng.choice([-4.0, -3, -2, 1, 2, 4], matrix.shape)),
        shown("Convolution: blanks are 0", matrix),
    ]
    if knobs.layers == 2:
        panels = [shown("First convolution", matrix), shown("Both, multiplied", second @ matrix)]
    claims = {
        "matrix": Claim(
            f"This matrix does what the sliding kernel does: gap {gap:.2f}", gap < 1e-9
        ),
        "sparse": Claim(f"An output reads only some inputs: {reads} of {INPUTS}", reads < INPUTS),
        "shared": Claim(
            f"Weights are reused: {distinct} serve {kernels.size} connections; "
            f"dense needs {matrix.size}",
            distinct < kernels.size,
        ),
        "any-order": Claim(
            f"Patches overlap by {knobs.kernel - 1}, yet any order gives the same outputs: "
            f"gap {order_gap:.2f}",
            knobs.kernel > 1 and outputs > 1 and order_gap < 1e-9,
        ),
        "collapses": Claim(
            f"Two convolutions act as one wider one: gap {stack_gap:.2f}", stack_gap < 1e-9
        ),
    }
    return Frame([panels], claims, {"matrix": matrix, "weights": distinct})


DEMO = Demo(
    title="Convolution as a matrix",
    summary="A convolution is a matrix of mostly zeros, with the same weights in each row.",
    keywords="sparse local connectivity shared parallel linear multiplication convnet",
    knobs=MatrixKnobs,
    run=run,
    code=[as_matrix, slide],
    lessons={
        "matrix": Lesson("Each row is the same kernel, one place on.", ["matrix"]),
        "sharing": Lesson("Most cells are blank, and the rest repeat.", ["sparse", "shared"]),
        "parallel": Lesson("Each row reads inputs, never another output.", ["any-order"]),
        "linear": Lesson(
            "The product is a convolution too. Set between to relu.", ["collapses"], {"layers": 2}
        ),
    },
)
