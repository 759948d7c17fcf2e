"""How a new card is learned under an exam plan."""

from dataclasses import replace

from flashnn.system.settings import UNIT_SECONDS, Settings

ANSWERS_TO_LEARN = 1.5  # about what a new card takes on its first day


def with_one_step(settings: Settings) -> Settings:
    """Keeps the last learning step that lies within a day.

    To repeat a card that was just recalled adds almost nothing to its stability, and takes an
    answer from a card that needs one.
    """
    steps = zip(settings.learning_steps, settings.learning_seconds, strict=True)
    short = [step for step, seconds in steps if seconds < UNIT_SECONDS["d"]]
    return replace(settings, learning_steps=tuple(short[-1:]))
