"""Where a kernel can stand along one side of an image, and what stacked layers see."""

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Heatmap, Worked
from flashnn.demos.knobs import Knobs, slider
from flashnn.demos.nn.images import output_size


class StrideKnobs(Knobs):
    size: int = slider(9, 1, 32, "The width of the input, n")
    kernel: int = slider(3, 1, 7, "The width of the kernel, k")
    stride: int = slider(1, 1, 4, "The step between positions, s")
    padding: int = slider(0, 0, 3, "Zeros added on each side, p")
    layers: int = slider(1, 1, 4, "Such layers, one after the other")


def placements(size: int, kernel: int, stride: int, padding: int) -> Array:
    """A row for each place where the kernel fits, with ones on the padded cells that it covers."""
    width, rows, start = size + 2 * padding, [], 0
    while start + kernel <= width:
        rows.append([float(start <= cell < start + kernel) for cell in range(width)])
        start += stride
    return np.array(rows).reshape(-1, width)


def reach(knobs: StrideKnobs) -> list[Array]:
    """For each layer, the number of paths from each input pixel to each of its outputs."""
    paths, p = [np.eye(knobs.size)], knobs.padding
    while len(paths) <= knobs.layers and (size := len(paths[-1])):
        covered = placements(size, knobs.kernel, knobs.stride, p)
        paths.append(covered[:, p : p + size] @ paths[-1])
    return paths[1:]


def run(knobs: StrideKnobs) -> Frame:
    n, k, s, p = knobs.size, knobs.kernel, knobs.stride, knobs.padding
    covered, layers = placements(n, k, s, p), reach(knobs)
    count, predicted = len(covered), max(output_size(n, k, s, p), 0)
    fields = [int(np.count_nonzero(paths, axis=1).max(initial=0)) for paths in layers]
    lines = ["⌊(n + 2p − k) / s⌋ + 1", f"= ⌊({n} + {2 * p} − {k}) / {s}⌋ + 1"]
    lines.append(f"= {predicted}" if count else "The kernel does not fit.")
    pixels = [str(i) for i in range(1, n + 1)]
    if knobs.layers == 1:
        on_padding = (np.arange(n + 2 * p) < p) | (np.arange(n + 2 * p) >= n + p)
        picture = np.where(covered > 0, ~on_padding, np.nan)
        title, cells = "Kernel positions, one a row", ["·"] * p + pixels + ["·"] * p
        lines += ["", "1 marks a pixel it covers,", "0 a padding zero."]
    else:
        picture = np.where(layers[-1] > 0, 1, np.nan)
        title, cells = "Input pixels seen by each output", pixels
        lines += ["", *(f"layer {i} sees {field} pixels" for i, field in enumerate(fields, 1))]
    if not picture.size:
        picture = np.full((1, len(cells)), np.nan)
    outputs = [f"y{i}" for i in range(1, len(picture) + 1)]
    heatmap = Heatmap(
        title, picture, limits=(0, 1), numbers=True, row_labels=outputs, column_labels=cells
    )
    unstrided = len(placements(n, k, 1, p))
    claims = {
        "formula": Claim(
            f"The formula counts the positions: {predicted} predicted, {count} found",
            count > 0 and predicted == count,
        ),
        "shrinks": Claim(f"The output is narrower than the input: {count} against {n}", count < n),
        "same": Claim(f"The output is as wide as the input: {count} and {n}", count == n),
        "halved": Claim(
            f"The stride about halves the width: {count}, against {unstrided} at stride 1",
            count > 0 and count == (unstrided + 1) // 2,
        ),
        "wider": Claim(
            f"The last layer sees more than one kernel's width: {fields[-1]} against {k}",
            fields[-1] > k,
        ),
    }
    answer = 2 if knobs.layers == 1 else len(lines) - 1  # the width, or the receptive field
    return Frame(
        [[heatmap, Worked("Width after one layer", lines, highlight=answer)]],
        claims,
        {"output": count, "receptive_field": fields[-1]},
    )


DEMO = Demo(
    title="Stride, padding and receptive field",
    summary="Where a kernel fits along one side of an image, and how far deep layers see.",
    keywords="output size shape valid same zeros border deep",
    knobs=StrideKnobs,
    run=run,
    code=[placements, output_size, reach],
    lessons={
        "size": Lesson("Count the rows: each is one output.", ["formula", "shrinks"]),
        "padding": Lesson("The first and last rows overhang the input.", ["same"], {"padding": 1}),
        "stride": Lesson(
            "Each row starts two cells on.", ["halved"], {"size": 8, "stride": 2, "padding": 1}
        ),
        "field": Lesson("Each layer widens the band.", ["wider"], {"layers": 2}),
    },
)
