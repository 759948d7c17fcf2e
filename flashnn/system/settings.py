"""The settings of config.toml, their defaults, and reading the file."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal
lazy import tomllib

lazy from pydantic import TypeAdapter, ValidationError

from flashnn import __version__
from flashnn.system.errors import FlashnnError, did_you_mean
from flashnn.system.files import read_text, write_whole
from flashnn.system.home import Home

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
    """A plain dataclass, so that launching needs no pydantic, which checks the file against it."""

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


def load_settings(home: Home) -> Settings:
    if not home.config.exists():
        home.decks.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError), home.config.open("x") as file:
            file.write(default_config())
    return _read_settings(home, keep_memo=True)


def peek_settings(home: Home) -> Settings:
    """It writes nothing, and gives the defaults if the file is missing or wrong."""
    with suppress(OSError, FlashnnError):
        return _read_settings(home, keep_memo=False)
    return Settings()


def _read_settings(home: Home, *, keep_memo: bool) -> Settings:
    """Validates the file when it has changed: importing pydantic would slow every launch."""
    key = __version__ + home.config.read_bytes().hex()
    memo = home.root / ".checked-config"
    with suppress(OSError, ValueError, KeyError, TypeError):
        return Settings(**json.loads(memo.read_bytes())[key])
    values = _checked_values(home.config)
    if keep_memo:
        with suppress(OSError):
            write_whole(memo, json.dumps({key: values}).encode())
    return Settings(**values)


def default_config() -> str:
    blocks = [
        f"# {field.metadata['description']}\n# {field.name} = {json.dumps(field.default)}\n"
        for field in fields(Settings)
    ]
    return "\n".join(["# flashnn's settings. Remove the # before one to change it.\n", *blocks])


def _checked_values(path: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise FlashnnError(f"{path} is not valid TOML: {error}.") from None
    if values and (problems := problems_with(values)):
        raise FlashnnError(f"{path}: {' '.join(problems)}")
    return values


def problems_with(values: dict[str, Any]) -> list[str]:
    known = [field.name for field in fields(Settings)]
    if unknown := [key for key in values if key not in known]:
        return [f"{key!r} is not a setting.{did_you_mean(key, known)}" for key in unknown]
    try:
        checked = TypeAdapter(Settings).validate_json(json.dumps(values, default=str), strict=True)
    except ValidationError as error:
        return [
            f"{wrong['loc'][0]} is {wrong['input']!r}, but {wrong['msg'].replace('Input', 'it')}."
            for wrong in error.errors()
        ]
    return [
        f'{key} holds {step!r}, but a step is written like "30s", "10m", "2h" or "1d".'
        for key in ("learning_steps", "relearning_steps")
        for step in getattr(checked, key)
        if not re.fullmatch(r"[1-9][0-9]{0,3}[smhd]", step)
    ]
