"""Rectangles of text that line up on a baseline."""

from typing import NamedTuple

from rich.cells import cell_len

from flashnn.cards.marks import unmarked


class Box(NamedTuple):
    rows: list[str]  # all as wide as the box
    baseline: int
    width: int

    @property
    def height(self) -> int:
        return len(self.rows)


def text_box(text: str) -> Box:
    return Box([text], 0, cell_len(unmarked(text)))


def widened(box: Box, width: int, side: str = "centre") -> Box:
    spare = width - box.width
    left = {"left": 0, "centre": spare // 2, "right": spare}[side]
    return Box([" " * left + row + " " * (spare - left) for row in box.rows], box.baseline, width)


def beside(*boxes: Box) -> Box:
    above = max((box.baseline for box in boxes), default=0)
    below = max((box.height - box.baseline for box in boxes), default=1)
    columns = [
        [" " * box.width] * (above - box.baseline)
        + box.rows
        + [" " * box.width] * (below - box.height + box.baseline)
        for box in boxes
    ]
    rows = ["".join(pieces) for pieces in zip(*columns, strict=True)]
    return Box(rows or [""], above, sum(box.width for box in boxes))


def stacked(boxes: list[Box], baseline: int, side: str = "centre") -> Box:
    width = max(box.width for box in boxes)
    return Box([row for box in boxes for row in widened(box, width, side).rows], baseline, width)
