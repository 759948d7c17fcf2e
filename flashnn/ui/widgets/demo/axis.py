"""From values to places along an axis, for any floats at all."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from flashnn.demos.frame import Array, Range, floats, number

LARGEST = 1e300  # leaves room to subtract any two values
FAR = 1e9  # in lengths of the axis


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
        self.low, self.high = self._span(self._scaled(limits or ()), np.concatenate([[], *data]))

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
        shares = self.share(values).clip(0, 1).tolist()
        for digits in (3, 5, 10):
            labels = [number(value, digits) for value in values]
            if len(set(labels)) == len(labels):
                break
        return list(zip(shares, labels, strict=True))
