"""From values to places along an axis, for any floats at all."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from flashnn.demos.frame import Array, Range, number

LARGEST = 1e300  # leaves room to subtract any two values
FAR = 1e9  # in lengths of the axis


class Axis:
    def __init__(self, data: Iterable[Array], limits: Range | None, log: bool) -> None:
        self.log = log
        self.low, self.high = self._span(self._scaled(limits or ()), np.concatenate([[], *data]))

    def _scaled(self, values: ArrayLike) -> Array:
        bounded = np.clip(np.asarray(values, dtype=float), -LARGEST, LARGEST)
        return np.log10(bounded.clip(min=0)).clip(min=-LARGEST) if self.log else bounded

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

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """Round values, as shares with their labels; the two ends if there are too few."""
        span = self.high - self.low
        unit = 10.0 ** math.floor(math.log10(span / max(most, 2)))
        step = next(unit * m for m in (1, 2, 5, 10) if span / (unit * m) <= max(most, 2))
        step = max(step, 1) if self.log else step
        first, last = math.ceil(self.low / step - 1e-6), math.floor(self.high / step + 1e-6)
        shares = [(n * step - self.low) / span for n in range(first, last + 1)]
        values = [10 ** (n * step) if self.log else n * step for n in range(first, last + 1)]
        if len(shares) < 2:
            shares, values = [0, 1], [self.value(0), self.value(1)]
        for digits in (3, 5, 10):
            labels = [number(value, digits) for value in values]
            if len(set(labels)) == len(labels):
                break
        return list(zip(shares, labels, strict=True))
