"""Exercises on convolution and pooling."""

from random import Random

import numpy as np

from flashnn.demos.cnn import conv_filter, stride_padding, weight_sharing
from flashnn.demos.cnn.pooling import pool
from flashnn.demos.exercises.exercise import Exercise, dot, figure, matrix
from flashnn.demos.frame import Array
from flashnn.demos.nn.images import convolve, digit, output_size, patches


def conv_size(random: Random) -> Exercise | None:
    n, k = random.randint(7, 32), random.choice([3, 5, 7])
    s, p = random.randint(1, 3), random.randint(0, 2)
    if (size := output_size(n, k, s, p)) >= n or size < 2:
        return None
    padding = f"padding {p} on each side" if p else "no padding"
    return Exercise(
        f"A {k}×{k} kernel sweeps a {n}×{n} image with stride {s} and {padding}. "
        "How wide is the output?",
        size,
        rf"\lfloor ({n} + 2 \cdot {p} - {k}) / {s} \rfloor + 1",
        {
            "That is the size without padding.": output_size(n, k, s),
            "That counts the kernel's moves but not its first position.": size - 1,
            "That pads one side only.": output_size(n + p, k, s),
            "That is the size at stride 1.": output_size(n, k, 1, p),
            "That rounds up, but the kernel must fit whole.": -((k - n - 2 * p) // s) + 1,
        },
        f"stride-padding lesson=size size={n} kernel={k} stride={s} padding={p}",
        "Each row is one place where the kernel fits.",
        also=(f"{size}x{size}",),
    )


def conv_cell(random: Random) -> Exercise:
    which, weights = random.randrange(10), random.choices(range(-3, 5), k=9)
    image, kernel = digit(which, conv_filter.SIZE), np.reshape(weights, (3, 3)).astype(float)
    output = convolve(image, kernel)
    cell = divmod(conv_filter.DEMO.lessons["cell"].start, len(output))
    patch = patches(image, 3)[cell]
    return Exercise(
        "A convolution lays this kernel on this patch. What is the output value, with no bias?\n\n"
        rf"$$\text{{kernel}} = {matrix(kernel)} \qquad \text{{patch}} = {matrix(patch)}$$",
        output[cell],
        dot(kernel[patch > 0], patch[patch > 0]),
        {
            "That flips the kernel, which network layers do not.": np.sum(np.flip(kernel) * patch),
            "That adds all the weights, also those on zeros.": kernel.sum(),
            "That pairs rows with columns, as a matrix product does.": np.sum(kernel.T * patch),
        },
        f"conv-filter lesson=cell digit={which} kernel={','.join(map(str, weights))}",
        "The nine products add up to the marked output cell.",
    )


def conv_parameters(random: Random) -> Exercise:
    k, channels = random.choice([1, 3, 3, 5]), random.choice([2, 3, 4, 8, 10])
    filters, n = random.choice([4, 5, 8, 10, 16, 20]), random.choice([16, 28, 32, 64])
    weights = weight_sharing.conv_parameters(k, channels, filters, bias=False)
    return Exercise(
        f"A layer has {filters} filters of size {k}×{k}. Its input is {n}×{n} with {channels} "
        "channels. How many parameters has it, with biases?",
        weight_sharing.conv_parameters(k, channels, filters),
        rf"{filters} \cdot ({k} \cdot {k} \cdot {channels} + 1)",
        {
            "That counts the weights without the biases.": weights,
            "That forgets that a filter spans every input channel.": filters * (k * k + 1),
            "That is one bias for the layer. Each filter has its own.": weights + 1,
            "That is a bias for each channel. A filter has one.": weights + filters * channels,
        },
        f"weight-sharing lesson=count size={n} kernel={k} channels={channels} filters={filters}",
        "The convolution's count is marked. Change size and it stays.",
    )


def _pooled(random: Random, mode: str, corner: str) -> tuple[Array, str, str]:
    grid = np.reshape(random.sample(range(20), 16), (4, 4)).astype(float)
    question = (
        f"This map goes through 2×2 {mode} pooling with stride 2. "
        f"What is the top {corner} output?\n\n$${matrix(grid)}$$"
    )
    written = "/".join(",".join(map(figure, row)) for row in grid)
    return grid, question, f"pooling lesson={mode} map={written}"


def max_pool(random: Random) -> Exercise:
    grid, question, demo = _pooled(random, "max", "left")
    window = grid[:2, :2]
    return Exercise(
        question,
        pool(grid, 2, "max")[0, 0],
        r"\max({}, {}, {}, {})".format(*map(figure, window.flat)),
        {
            "That is the window's average.": window.mean(),
            "That is the largest value of the whole map, not of the window.": grid.max(),
            "That is the largest of the top row. The window is 2×2.": grid[0].max(),
        },
        demo,
        "The marked window becomes the marked cell.",
    )


def average_pool(random: Random) -> Exercise:
    grid, question, demo = _pooled(random, "average", "right")
    window = grid[:2, 2:]
    return Exercise(
        question,
        pool(grid, 2, "average")[0, 1],
        f"({' + '.join(map(figure, window.flat))}) / 4",
        {
            "That is the window's maximum.": window.max(),
            "That is the window's sum, not yet divided by 4.": window.sum(),
            "That divides by the window's side, not by its 4 cells.": window.sum() / 2,
            "That moves the window by 1. The stride is 2.": grid[:2, 1:3].mean(),
        },
        demo,
        "The marked window becomes the marked cell.",
    )


def receptive_field(random: Random) -> Exercise | None:
    k, s, layers = random.choice([3, 5, 7]), random.randint(1, 2), random.randint(2, 4)
    knobs = stride_padding.StrideKnobs(size=32, kernel=k, stride=s, layers=layers)
    paths = stride_padding.reach(knobs)
    if len(paths) < layers or not len(paths[-1]):
        return None
    return Exercise(
        f"{layers} convolutions of size {k}×{k}, each with stride {s}, are stacked. "
        "How many input pixels wide is the patch that one output depends on?",
        int(np.count_nonzero(paths[-1][0])),
        " + ".join([str(k), *(rf"{k - 1} \cdot {s**n}" for n in range(1, layers))]),
        {
            "That adds whole kernels, but neighbouring patches overlap.": k * layers,
            "That is the width at stride 1.": 1 + layers * (k - 1),
            "That multiplies the kernels' widths, as if no patches overlapped.": k**layers,
            "That is what one layer sees.": k,
        },
        f"stride-padding lesson=field size=32 kernel={k} stride={s} layers={layers}",
        "Each row marks the pixels behind one output of the last layer.",
    )


GENERATORS = (conv_size, conv_cell, conv_parameters, max_pool, average_pool, receptive_field)
