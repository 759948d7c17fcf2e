"""What a demo returns: panels of data, and claims about them. Nothing here draws.

Arrays are copied on the way in, so a frame stays as it was while training goes on.
Any number may be NaN, infinite or huge; it is shown as that.
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rich.cells import cell_len, set_cell_size

from flashnn.demos import Value

Array = NDArray[np.float64]
Range = tuple[float, float]
Color = Literal["blue", "orange", "green", "purple", "red", "cyan", "grey", "plain"]


def number(value: float, digits: int = 3) -> str:
    """A short form of any float, to `digits` significant digits."""
    if math.isnan(value):
        return "NaN"
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    rounded = float(f"{value:.{digits}g}") + 0.0  # adding zero turns -0 into 0
    if 1 <= abs(rounded) < 1e6:
        return f"{rounded:.15g}"
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


def factor(value: float, digits: int = 3) -> str:
    """A number that follows an operator: in brackets if it is negative."""
    return f"({number(value, digits)})" if value < 0 else number(value, digits)


def with_minus(text: str) -> str:
    """Negative numbers get a real minus sign in place of Python's hyphen."""
    return re.sub(r"(?<![\w.])-(?=\.?\d|∞)", "−", text)


def floats(values: ArrayLike) -> Array:
    return np.array(values, dtype=float)


class Series:
    """Unlabelled series stay out of the legend. Colours are dealt in order unless given."""

    def __init__(self, label: str, x: ArrayLike, y: ArrayLike, color: Color | None) -> None:
        self.label, self.color = label, color
        self.x, self.y = floats(x).ravel(), floats(y).ravel()
        if self.x.size != self.y.size:
            raise ValueError(f"{label!r} has {self.x.size} x values and {self.y.size} y values")


class Line(Series):
    """A curve through the points; a NaN leaves a gap."""

    def __init__(
        self,
        label: str,
        x: ArrayLike,
        y: ArrayLike,
        color: Color | None = None,
        dashed: bool = False,
    ) -> None:
        super().__init__(label, x, y, color)
        self.dashed = dashed


class Points(Series):
    """One character a point, such as ● ○ × ▲ or a digit. The marker "." is a fine dot."""

    def __init__(
        self, label: str, x: ArrayLike, y: ArrayLike, color: Color | None = None, marker: str = "●"
    ) -> None:
        super().__init__(label, x, y, color)
        self.marker = marker


@dataclass
class Rule:
    """A dotted guide across a plot, upright at `x` or level at `y`."""

    label: str = ""
    x: float | None = None
    y: float | None = None
    color: Color = "grey"


@dataclass
class Shade:
    """A plot's background: `values[i, j]` at the i-th y from the bottom and the j-th x.

    It spans the plot's ranges, which must be given. Limits either side of zero, such as (-1, 1),
    give orange below and blue above; others give one colour that grows stronger.
    """

    label: str
    values: Array
    limits: Range | None = None

    def __post_init__(self) -> None:
        self.values = floats(self.values)


@dataclass
class Plot:
    title: str
    series: Sequence[Line | Points | Rule]  # later curves are drawn on top
    x_label: str
    y_label: str
    _: KW_ONLY
    x_range: Range | None = None
    y_range: Range | None = None
    log_x: bool = False
    log_y: bool = False
    shade: Shade | None = None
    click: Callable[[float, float], Mapping[str, Value]] | None = None  # x, y → knobs to set


@dataclass
class Heatmap:
    """A matrix or an image, row 0 on top, coloured as a `Shade` is. NaN cells are left empty."""

    title: str
    values: Array
    _: KW_ONLY
    limits: Range | None = None
    numbers: bool = False  # print the values, where there is room
    window: tuple[int, int, int, int] | None = None  # marked cells: row, column, height, width
    row_labels: Sequence[str] = ()
    column_labels: Sequence[str] = ()
    # row, column, 1 for the left button or -1 for the right → knobs to set
    click: Callable[[int, int, int], Mapping[str, Value]] | None = None

    def __post_init__(self) -> None:
        self.values = np.atleast_2d(floats(self.values))


@dataclass
class Bars:
    """Level bars, one a line, each with its label and value."""

    title: str
    labels: Sequence[str]
    values: Sequence[float] | Array
    _: KW_ONLY
    limits: Range | None = None
    log: bool = False
    highlight: int | None = None
    texts: Sequence[str] = ()  # printed in place of the values

    def __post_init__(self) -> None:
        self.values = floats(self.values)


@dataclass
class Diagram:
    """Layers of nodes from left to right. A node is its text: "●", or short lines of a label."""

    title: str
    layers: Sequence[Sequence[str]]
    _: KW_ONLY
    weights: Sequence[Array] = ()  # (from, to) for each gap; 0 draws no edge; default: all joined
    captions: Sequence[str] = ()  # under the layers
    active: Sequence[tuple[int, int]] = ()  # marked nodes: layer, index

    def __post_init__(self) -> None:
        self.weights = [floats(matrix) for matrix in self.weights]


@dataclass
class Worked:
    """Arithmetic with the numbers filled in. Lines that are too long wrap."""

    title: str
    lines: Sequence[str]
    _: KW_ONLY
    highlight: int | None = None

    def __post_init__(self) -> None:
        self.lines = [with_minus(line) for line in self.lines]


@dataclass
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | float]]
    _: KW_ONLY
    highlight: int | None = None

    def __post_init__(self) -> None:
        self.rows = [list(row) for row in self.rows]

    def lines(self) -> list[str]:
        """The header, then the rows: the first column to the left, the others to the right."""
        cells = [[_cell(value) for value in row] for row in (self.header, *self.rows)]
        width, *others = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
        return [
            "  ".join([set_cell_size(first, width), *map(str.rjust, rest, others, strict=True)])
            for first, *rest in cells
        ]


def _cell(value: str | float) -> str:
    if isinstance(value, int | np.integer):
        return with_minus(f"{value:,}")
    if isinstance(value, str):
        return value if any(map(str.isalpha, value)) else with_minus(value)
    return with_minus(number(value))


Panel = Plot | Heatmap | Bars | Diagram | Worked | Table


@dataclass
class Stack:
    """Short panels one above another, in one place of a row."""

    panels: Sequence[Panel]


@dataclass
class Claim:
    """A statement with its evidence, "tanh is steeper here: 1.00 against 0.25", and its truth."""

    text: str
    holds: bool | np.bool_


@dataclass
class Frame:
    rows: Sequence[Sequence[Panel | Stack]]  # most telling first: a small screen shows one row
    claims: Mapping[str, Claim]  # by key; those that the knobs give no ground for are left out
    values: Mapping[str, Any] = field(default_factory=dict)  # numbers and arrays, for --json
    status: str = ""  # where the run is, such as "epoch 40 of 200"

    @property
    def panels(self) -> list[Panel]:
        places = (place for row in self.rows for place in row)
        return [
            p for place in places for p in (place.panels if isinstance(place, Stack) else [place])
        ]
