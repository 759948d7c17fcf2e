"""The settings of config.toml and their defaults."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def _setting(default: object, description: str, **limits: float) -> Any:
    return field(default=default, metadata={"description": description, **limits})


def _seconds(steps: Sequence[str]) -> tuple[int, ...]:
    return tuple(int(step[:-1]) * UNIT_SECONDS[step[-1]] for step in steps)


def step_of(seconds: int) -> str:
    unit = [name for name, size in UNIT_SECONDS.items() if seconds % size == 0][-1]
    return f"{seconds // UNIT_SECONDS[unit]}{unit}"


@dataclass(frozen=True)
class Settings:
    """A plain dataclass, so that launching needs no pydantic; `config.py` validates against it."""

    new_per_day: int = _setting(20, "New cards a day.", ge=0, le=1_000_000)
    reviews_per_day: int = _setting(200, "Reviews a day.", ge=0, le=1_000_000)
    desired_retention: float = _setting(
        0.9, "The chance of recalling a card when it comes due.", ge=0.7, le=0.99
    )
    maximum_interval: int = _setting(36500, "The longest interval, in days.", ge=1, le=36500)
    learning_steps: Sequence[str] = _setting(
        ("1m", "10m"), "Waits for a new card, in s, m, h or d."
    )
    relearning_steps: Sequence[str] = _setting(("10m",), "Waits for a forgotten card.")
    rollover_hour: int = _setting(4, "The local hour at which a study day starts.", ge=0, le=23)
    bury_siblings: bool = _setting(
        True, "Hide a card's other gaps and its reverse until the next day."
    )
    leech_lapses: int = _setting(8, "Lapses after which a card is flagged.", ge=1, le=1000)
    theme: Literal["dark", "light"] = _setting("dark", '"dark" or "light".')
    builtin_decks: bool = _setting(True, "Whether the neural-network decks are on.")
    deck_folders: Sequence[str] = _setting(
        (), 'More folders of decks, studied where they lie, such as ["~/vault/cards"].'
    )

    @property
    def learning_seconds(self) -> tuple[int, ...]:
        return _seconds(self.learning_steps)

    @property
    def relearning_seconds(self) -> tuple[int, ...]:
        return _seconds(self.relearning_steps)
