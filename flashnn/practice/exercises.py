"""An exercise card with fresh numbers. NumPy is imported only when one is met."""

from random import Random

from flashnn.cards.card import Card, Kind
from flashnn.system.errors import UsageError
lazy from flashnn.demos.exercises.catalog import draw
lazy from flashnn.demos.exercises.exercise import Exercise


def fresh_exercise(card: Card, random: Random) -> Exercise | None:
    """None for other cards. One that names no known exercise is shown as it is written."""
    if card.kind is not Kind.EXERCISE:
        return None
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
