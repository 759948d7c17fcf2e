"""Finds which of many texts hold a string, by comparing whole arrays of bytes."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from flashnn.store.search.text import END

Mask = NDArray[np.bool_]

STRETCH = 1 << 18  # bytes compared at once: few enough to stay in the processor's cache
FEW = 8  # when under one text in this many is left, each is simply looked at


class Texts:
    def __init__(self, joined: bytes) -> None:
        self._joined = joined
        self._bytes = np.frombuffer(joined, np.uint8)
        self._bounds = np.concatenate([[0], np.flatnonzero(self._bytes == END[0]) + 1])
        self._frequency = np.bincount(self._bytes[::97], minlength=256)
        # Stretches of whole texts, as the number of the first text in each.
        firsts = np.searchsorted(self._bounds, np.arange(0, len(joined), STRETCH))
        self._firsts = sorted({*firsts.tolist(), len(self._bounds) - 1})
        # While a query is typed, all its words but the last are the same as before.
        self._everywhere = lru_cache(maxsize=32)(self._scan_all)

    def holding(self, needle: bytes, among: Mask) -> Mask:
        """Those of the texts marked in `among` that hold the needle."""
        if np.count_nonzero(among) * FEW < len(among):
            found, left = np.zeros_like(among), np.flatnonzero(among)
            spans = zip(self._bounds[left].tolist(), self._bounds[left + 1].tolist(), strict=True)
            found[left] = [self._joined.find(needle, *span) >= 0 for span in spans]
            return found
        return self._everywhere(needle) & among

    def _scan_all(self, needle: bytes) -> Mask:
        rarest_first = sorted(enumerate(needle), key=lambda pair: self._frequency[pair[1]])
        stretches = (self._bounds[first : last + 1] for first, last in pairwise(self._firsts))
        return np.concatenate([self._scan(bounds, rarest_first) for bounds in stretches])

    def _scan(self, bounds: NDArray[np.intp], needle: list[tuple[int, int]]) -> Mask:
        text, bounds = self._bytes[bounds[0] : bounds[-1]], bounds - bounds[0]
        hits = np.zeros(len(text), np.bool_)
        starts = hits[: max(len(text) - len(needle), 0)]
        offset, byte = needle[0]
        np.equal(text[offset : offset + len(starts)], byte, out=starts)
        for offset, byte in needle[1:3]:
            starts &= text[offset : offset + len(starts)] == byte
        if len(needle) <= 3:
            return np.asarray(np.logical_or.reduceat(hits, bounds[:-1]))
        places = np.flatnonzero(starts)
        for offset, byte in needle[3:]:
            if not places.size:
                break
            places = places[text[places + offset] == byte]
        return np.asarray(np.diff(np.searchsorted(places, bounds)) > 0)
