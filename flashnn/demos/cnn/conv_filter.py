"""A 3 × 3 kernel sweeping a digit."""

from collections.abc import Iterator

import numpy as np
from pydantic import field_validator

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Heatmap, Stack, Worked, factor, number
from flashnn.demos.knobs import Knobs, slider, text
from flashnn.demos.nn.images import KERNELS, convolve, digit, output_size, patches

SIZE = 9
MAX_WEIGHT = 9


def read_kernel(written: str) -> Array:
    if written in KERNELS:
        return KERNELS[written]
    try:
        kernel = np.array(written.replace(",", " ").split(), dtype=float).reshape(3, 3)
    except ValueError:
        kernel = np.full((3, 3), np.nan)
    if not np.all(np.abs(kernel) <= MAX_WEIGHT):
        raise ValueError(
            f"give one of {', '.join(KERNELS)}, or nine numbers from -{MAX_WEIGHT} to "
            f"{MAX_WEIGHT} such as 0,1,0,1,-4,1,0,1,0"
        )
    return kernel


class ConvKnobs(Knobs):
    kernel: str = text("sobel-x", "A name or nine numbers; or click its cells", list(KERNELS))
    stride: int = slider(1, 1, 3, "Pixels between one patch and the next")
    padding: int = slider(0, 0, 2, "Rings of zeros around the image")
    digit: int = slider(4, 0, 9, "The image")

    @field_validator("kernel")
    @classmethod
    def _readable(cls, written: str) -> str:
        read_kernel(written)
        return written


def arithmetic(patch: Array, kernel: Array, across: int) -> list[str]:
    """The nine products, `across` of them on a line, and their sum."""
    terms = [f"{p:g}×{factor(k, 2)}" for p, k in zip(patch.flat, kernel.flat, strict=True)]
    widths = [max(map(len, terms[column::across])) for column in range(across)]
    padded = [term.ljust(widths[n % across]) for n, term in enumerate(terms)]
    rows = [" + ".join(padded[i : i + across]) for i in range(0, 9, across)]
    total = number(np.sum(patch * kernel).round(9))
    return [f"  {rows[0]}", *(f"+ {row}" for row in rows[1:]), f"= {total}"]


def claims(knobs: ConvKnobs, image: Array, kernel: Array, output: Array) -> dict[str, Claim]:
    side, stride, padding = len(output), knobs.stride, knobs.padding
    edge = np.array([[0.0, 0, 1]] * 3)
    upright, level, flat = (np.sum(p * kernel) for p in (edge, edge.T, np.ones((3, 3))))
    windows = patches(np.pad(image, padding), 3, stride).reshape(-1, 9)
    backwards = np.array([window @ kernel.ravel() for window in windows[::-1]])[::-1]
    jump, jump_after = np.abs(np.diff(image)).max(), np.abs(np.diff(output)).max()
    sizes = f"{SIZE}×{SIZE} in, {side}×{side} out"
    return {
        "size": Claim(
            f"The output's side is ⌊({SIZE} + 2·{padding} − 3) / {stride}⌋ + 1 = {side}",
            side == output_size(SIZE, 3, stride, padding),
        ),
        "shrinks": Claim(f"The output is smaller than the image: {sizes}", side < SIZE),
        "same": Claim(f"The output keeps the image's size: {sizes}", side == SIZE),
        "vertical": Claim(
            f"A vertical edge gives more than a horizontal one: {number(abs(upright))} "
            f"against {number(abs(level))}",
            abs(upright) > abs(level) + 1e-9,
        ),
        "horizontal": Claim(
            f"A horizontal edge gives more than a vertical one: {number(abs(level))} "
            f"against {number(abs(upright))}",
            abs(level) > abs(upright) + 1e-9,
        ),
        "flat": Claim(f"An even patch gives nothing: {number(round(flat, 9))}", abs(flat) < 1e-9),
        "smooths": Claim(
            f"It smooths: the largest jump along a row is {number(jump_after)}, from {jump:g}",
            jump_after < jump,
        ),
        "shared": Claim(
            f"The same {kernel.size} weights make all {output.size} outputs; "
            f"a dense layer needs {image.size * output.size:,}",
            np.allclose(windows @ kernel.ravel(), output.ravel()),
        ),
        "independent": Claim(
            f"Computed last to first, {np.isclose(backwards, output.ravel()).sum()} of "
            f"{output.size} outputs are the same",
            np.allclose(backwards, output.ravel()),
        ),
        "overlap": Claim(
            f"Neighbouring patches overlap: they share {3 * (3 - stride)} pixels", stride < 3
        ),
    }


def run(knobs: ConvKnobs) -> Iterator[Frame]:
    image, kernel, stride = digit(knobs.digit, SIZE), read_kernel(knobs.kernel), knobs.stride
    padded = np.pad(image, knobs.padding)
    output = convolve(image, kernel, stride, knobs.padding)
    windows, verdicts = patches(padded, 3, stride), claims(knobs, image, kernel, output)

    def edit(row: int, column: int, by: int) -> dict[str, str]:
        edited = kernel.copy()
        edited[row, column] = np.clip(edited[row, column] + by, -MAX_WEIGHT, MAX_WEIGHT)
        return {"kernel": ",".join(map(number, edited.flat))}

    title = f"Image {SIZE}×{SIZE}" + (" + padding" if knobs.padding else "")
    weights = Heatmap("Kernel", kernel, numbers=True, click=edit)
    values = {"image": image, "kernel": kernel, "output": output, "output_size": len(output)}
    side = len(output)
    across = 3 if side <= SIZE else 1  # the largest maps leave only a narrow column
    for count, (i, j) in enumerate(np.ndindex(side, side), 1):
        patch, marked = windows[i, j], output.item(i, j)
        at = (i * stride, j * stride, 3, 3)
        picture = Heatmap(title, padded, limits=(0, 1), numbers=True, window=at)
        result = Heatmap(f"Output {side}×{side}", output, numbers=True, window=(i, j, 1, 1))
        lines = arithmetic(patch, kernel, across)
        worked = Worked("Pixel×weight", lines, highlight=len(lines) - 1)
        cell = Claim(
            f"The marked output is the dot product of patch and kernel: {number(round(marked, 9))}",
            np.allclose(patch.ravel() @ kernel.ravel(), marked),
        )
        yield Frame(
            [[picture, Stack([weights, worked]), result]],
            {**verdicts, "dot": cell},
            values,
            f"position {count} of {output.size}",
        )


DEMO = Demo(
    title="A convolution, patch by patch",
    summary="A kernel sweeps a digit. Each output is one patch's dot product with the kernel.",
    keywords="cnn convolutional filter feature map edge stride padding receptive field image",
    knobs=ConvKnobs,
    run=run,
    stepped=True,
    pace=4,
    code=[patches, convolve, output_size],
    lessons={
        "sweep": Lesson("The nine products add up to the marked output.", ["dot", "size"], {}, 7),
        "cell": Lesson("Only the weights on ink count.", ["dot"], start=9),
        "edges": Lesson(
            "Left edges turn positive, right edges negative.", ["vertical", "flat"], start=7
        ),
        "horizontal": Lesson(
            "Top edges turn positive, bottom edges negative.",
            ["horizontal", "flat"],
            {"kernel": "sobel-y"},
            17,
        ),
        "blur": Lesson("Each output is a patch's mean.", ["smooths"], {"kernel": "blur"}, 15),
        "size": Lesson("Count the places where the kernel fits.", ["size", "shrinks"]),
        "stride": Lesson("Step: the patch jumps two pixels.", ["size", "shrinks"], {"stride": 2}),
        "padding": Lesson(
            "A ring of zeros lets the kernel centre on every pixel.",
            ["size", "same"],
            {"padding": 1},
        ),
        "sharing": Lesson("Play: the patch moves, the kernel stays.", ["shared"], start=7),
        "parallel": Lesson("No output needs another one.", ["overlap", "independent"], start=7),
    },
)
