"""Move then convolve, against convolve then move."""

from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Heatmap, Line, Panel, Plot, number
from flashnn.demos.knobs import Knobs, choice, slider
from flashnn.demos.nn.images import KERNELS, convolve, digit

SIZE = 11
EVENT = np.array([0, 0, 0, 0, 0, 1, 3, 1, 0, 0, 0, 0, 0, 0, 0, 0.0])


class EquivarianceKnobs(Knobs):
    move: Literal["shift", "rotate", "mirror"] = choice("shift", "What is done to the input")
    by: int = slider(2, -6, 6, "How far a shift goes")
    kernel: Literal["sobel-x", "sobel-y", "outline", "blur"] = choice("sobel-x", "The filter")
    data: Literal["image", "series"] = choice("image", "A digit, or an event in time")
    digit: int = slider(7, 0, 9, "The digit in the image")


def moved(x: Array, move: str, by: int) -> Array:
    if move == "shift":  # what crosses the border is lost
        width = x.shape[1]
        return np.pad(x, ((0, 0), (width, width)))[:, width - by : 2 * width - by]
    return np.rot90(x) if move == "rotate" and len(x) > 1 else np.fliplr(x)


def both_routes(x: Array, kernel: Array, move: str, by: int) -> tuple[Array, Array]:
    move_first = convolve(moved(x, move, by), kernel, padding=1)
    convolve_first = moved(convolve(x, kernel, padding=1), move, by)
    return move_first, convolve_first


def run(knobs: EquivarianceKnobs) -> Frame:
    x = digit(knobs.digit, SIZE) if knobs.data == "image" else EVENT[None]
    kernel, after = KERNELS[knobs.kernel], moved(x, knobs.move, knobs.by)
    first, second = both_routes(x, kernel, knobs.move, knobs.by)
    unmoved = convolve(x, kernel, padding=1)
    gap, reach = np.abs(first - second).max(), max(np.abs([first, unmoved]).max(), 1)
    delay = int(first.max(axis=0).argmax() - unmoved.max(axis=0).argmax())
    name = knobs.move.capitalize()
    panels: list[Panel]
    if knobs.data == "image":
        panels = [
            Heatmap("Input", x),
            Heatmap(f"{name}, then conv", first, limits=(-reach, reach)),
            Heatmap(f"Conv, then {knobs.move}", second, limits=(-reach, reach)),
        ]
    else:
        t = np.arange(x.size)
        panels = [
            Plot(title, [Line("before", t, a, dashed=True), Line("moved", t, b)], "time", "value")
            for title, a, b in [("Input", x, after), ("Convolved", unmoved, first)]
        ]
    claims = {
        "same": Claim(f"Both routes give the same map: largest gap {gap:.2f}", gap < 1e-9),
        "differ": Claim(f"The two routes give different maps: largest gap {gap:.2f}", gap > 1e-9),
        "follows": Claim(
            f"The response follows the input: its peak moves by {delay} for a shift of {knobs.by}",
            knobs.move == "shift" and delay == knobs.by,
        ),
        "invariant": Claim(
            f"The map's maximum is unchanged: {number(unmoved.max())} before the move, "
            f"{number(first.max())} after",
            np.isclose(unmoved.max(), first.max()),
        ),
    }
    return Frame([panels], claims, {"gap": gap, "delay": delay, "maximum": first.max()})


DEMO = Demo(
    title="Equivariance",
    summary="Shifting and convolving can be done in either order. Rotating and convolving cannot.",
    keywords="translation shift rotation invariant time series",
    knobs=EquivarianceKnobs,
    run=run,
    code=[both_routes, moved, convolve],
    lessons={
        "shift": Lesson("The two maps match until the digit reaches the border.", ["same"]),
        "rotate": Lesson(
            "The maps differ. Try blur, a kernel with no direction.", ["differ"], {"move": "rotate"}
        ),
        "series": Lesson(
            "A later event gets the same response, later.",
            ["follows", "same"],
            {"data": "series", "by": 3},
        ),
        "invariance": Lesson("The map moves, but its maximum stays.", ["follows", "invariant"]),
    },
)
