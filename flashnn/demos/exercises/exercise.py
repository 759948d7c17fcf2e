"""One drawn exercise, and small aids for writing its text."""

from collections.abc import Iterable
from typing import Any, NamedTuple


class Exercise(NamedTuple):
    question: str  # Markdown
    answer: float
    sums: str  # LaTeX in numbers alone, equal to the answer
    slips: dict[str, float]  # "That is ..." → the result of that mistake
    demo: str  # a preset that opens on these numbers
    look: str
    tolerance: float = 1e-9  # larger where the question asks for a rounded answer
    also: tuple[str, ...] = ()  # other ways to write it

    @property
    def written(self) -> str:
        return self.write(self.answer)

    def write(self, value: float) -> str:
        return f"{value:.2f}" if self.tolerance > 1e-9 else figure(round(value, 6))

    def slip(self, value: float) -> str:
        """The mistake that gives this value, or nothing."""
        near = (why for why, result in self.slips.items() if abs(result - value) <= self.tolerance)
        return next(near, "")


def figure(value: float) -> str:
    return f"{round(value, 9) + 0.0:.9f}".rstrip("0").removesuffix(".")


def factor(value: float) -> str:
    """In brackets if it is negative."""
    return f"({figure(value)})" if value < 0 else figure(value)


def dot(left: Iterable[float], right: Iterable[float]) -> str:
    return " + ".join(rf"{factor(a)} \cdot {factor(b)}" for a, b in zip(left, right, strict=True))


def matrix(rows: Any) -> str:
    body = r" \\ ".join(" & ".join(map(figure, row)) for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"
