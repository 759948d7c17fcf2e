"""From values to places along an axis, for any floats at all."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from flashnn.demos.frame import Array, Range, floats, number, with_minus

LARGEST = 1e300  # leaves room to subtract any two values
FAR = 1e9  # in lengths of the axis
OVERHANG = 0.45  # of a cell: how far data may reach past the middle of the first and the last
MOST_TICKS = 8


class Grid(NamedTuple):
    """One way to lay an axis over a line of cells."""

    merit: float  # mostly the share of the cells that it fills
    cell: float  # the length of a cell on the axis
    first: int  # the first cell's value, in such lengths
    ticks: list[float]


def _multiples(low: float, high: float, most: int) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten that cover the range in at most `most` steps."""
    span = max(high - low, 1e-300)
    unit = 10.0 ** math.floor(math.log10(span / most))
    step = next(unit * m for m in (1, 2, 5, 10, 20) if span / (unit * m) <= most)
    return [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def titled(label: str, log: bool) -> str:
    return f"{label} (log)" if log and "log" not in label else label


class Axis:
    def __init__(self, data: Iterable[Array], limits: Range | None, log: bool) -> None:
        self.log = log
        values = np.concatenate([[], *data])
        self.low, self.high = self._span(self._scaled(limits or ()), values)
        self._is_limited = limits is not None
        counts = values.size and np.all(values == np.rint(values)) and self.high - self.low >= 2
        self._whole_steps = bool(log or counts)

    def _scaled(self, values: ArrayLike) -> Array:
        bounded: Array = np.clip(np.asarray(values, dtype=float), -LARGEST, LARGEST)
        return floats(np.log10(bounded.clip(min=0)).clip(min=-LARGEST)) if self.log else bounded

    def _span(self, limits: Array, data: Array) -> Range:
        ends = limits[np.abs(limits) < LARGEST]
        if ends.size < 2:
            ends = self._scaled(data[np.isfinite(data) & ((data > 0) | (not self.log))])
        low, high = (float(ends.min()), float(ends.max())) if ends.size else (0, 1)
        if high - low <= max(1e-9 * abs(high), 1e-290):
            margin = 0.5 if self.log or abs(high) < 1e-280 else abs(high) / 2
            return low - margin, high + margin
        return low, high

    def share(self, values: ArrayLike) -> Array:
        """0 at the low end and 1 at the high one."""
        return np.clip((self._scaled(values) - self.low) / (self.high - self.low), -FAR, FAR)

    def value(self, share: float) -> float:
        scaled = self.low + share * (self.high - self.low)
        return 10 ** min(scaled, 308) if self.log else scaled

    def _round_values(self, most: int) -> list[float]:
        if not self.log or self.high - self.low < 1:
            return _multiples(self.value(0), self.value(1), most)
        if self.high - self.low < 2:
            decades = range(math.floor(self.low) - 1, math.ceil(self.high))
            return [m * 10.0**d for d in decades for m in ((2, 5, 10) if most > 5 else (3, 10))]
        return [10**n for n in _multiples(self.low, self.high, most) if n % 1 == 0 and n < 308]

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """Round values, as shares with their labels; the two ends if there are too few."""
        values = [v for v in self._round_values(max(most, 2)) if abs(self.share(v) - 0.5) < 0.50001]
        if len(values) < 2:
            values = [self.value(0), self.value(1)]
        return self._labelled(values)

    def _labelled(self, values: list[float]) -> list[tuple[float, str]]:
        shares = self.share(values).clip(0, 1).tolist()
        if self.log and any("e" in number(value) for value in values):  # one notation for all
            powers = np.log10(values)
            if np.allclose(powers, powers.round(), rtol=0):
                labels = [f"1e{round(n)}" if round(n) else "1" for n in powers]
                return list(zip(shares, labels, strict=True))
        for digits in (3, 5, 10):
            labels = [with_minus(number(value, digits)) for value in values]
            if len(set(labels)) == len(labels):
                break
        return list(zip(shares, labels, strict=True))

    def _grids(self, cells: int, closest: int) -> Iterator[Grid]:
        """For each round step, the most cells that it can take with the whole span in view."""
        span = self.high - self.low
        unit = 10.0 ** math.floor(math.log10(span / MOST_TICKS))
        for multiple in (1, 2, 3, 5, 10, 20, 30) if self.log else (1, 2, 2.5, 5, 10, 20, 25, 50):
            step = unit * multiple
            if self._whole_steps and step % 1:
                continue
            for apart in range(int((cells - 1 + 2 * OVERHANG) * step / span), closest - 1, -1):
                first = math.floor(self.low / step * apart + OVERHANG)
                last = math.ceil(self.high / step * apart - OVERHANG)
                if last - first < cells:
                    spare = cells - 1 - (last - first)
                    below = spare // 2 if self.low < 0 < self.high and not self.log else 0
                    ends = (self.low / step - 1e-6, self.high / step + 1e-6)
                    low, high = ends if self._is_limited else (first / apart, last / apart)
                    ticks = range(math.ceil(low), math.floor(high) + 1)
                    wanted = min(max(cells / closest / 1.3, 3), 6)
                    flaws = (
                        abs(len(ticks) - wanted) + (multiple in (2.5, 25)) + 5 * (len(ticks) < 3)
                    )
                    merit = (last - first) / cells - 0.03 * flaws
                    if len(ticks) > 1:
                        yield Grid(merit, step / apart, first - below, [n * step for n in ticks])
                    break

    def spread_over(self, cells: int, closest: int) -> list[tuple[float, str]]:
        """Widens the axis a little, so that its ticks fall on cells that are evenly far apart.

        Shares 0 and 1 are then the middles of the first and the last cell. Returns the ticks.
        """
        reach = max(abs(self.low), abs(self.high))
        ordinary = self.high - self.low >= 2 and reach < 300 if self.log else 1e-99 < reach < 1e99
        grid = max(self._grids(cells, closest), default=None) if ordinary and cells > 1 else None
        if grid is None:
            return self.ticks(min(cells // closest, 7))
        self.low, self.high = grid.first * grid.cell, (grid.first + cells - 1) * grid.cell
        return self._labelled([10**tick for tick in grid.ticks] if self.log else grid.ticks)
