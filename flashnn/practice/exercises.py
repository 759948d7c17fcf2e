"""An exercise card with fresh numbers. NumPy is imported only when one is met."""

from random import Random
from typing import TYPE_CHECKING

from flashnn.cards.card import Card, Kind
from flashnn.errors import UsageError

if TYPE_CHECKING:
    from flashnn.demos.exercises.exercise import Exercise


def fresh_exercise(card: Card, random: Random) -> Exercise | None:
    """None for other cards. One that names no known exercise is shown as it is written."""
    if card.kind is not Kind.EXERCISE:
        return None
    from flashnn.demos.exercises.catalog import draw

    try:
        return draw(card.note.exercise, random)
    except UsageError:
        return None


def working(exercise: Exercise) -> str:
    relation = "=" if abs(float(exercise.written) - exercise.answer) < 1e-6 else r"\approx"
    return f"${exercise.sums} {relation} {exercise.written}$"


def slips_text(exercise: Exercise) -> str:
    lines = (f"- ${exercise.write(value)}$? {why}" for why, value in exercise.slips.items())
    return "\n".join(["Usual slips:", *lines])


def exercise_problems(name: str) -> list[str]:
    from flashnn.demos.exercises.catalog import draw

    try:
        draw(name, Random(0))
    except UsageError as error:
        return [str(error)]
    return []
