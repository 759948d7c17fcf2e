"""Reads and validates config.toml."""

import json
import re
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from flashnn import __version__
from flashnn.errors import FlashnnError, did_you_mean
from flashnn.files import read_text, write_whole
from flashnn.home import Home
from flashnn.settings import Settings


def load_settings(home: Home) -> Settings:
    """Validates the file when it has changed: importing pydantic would slow every launch."""
    if not home.config.exists():
        home.decks.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError), home.config.open("x") as file:
            file.write(default_config())
    key = __version__ + home.config.read_bytes().hex()
    memo = home.root / ".checked-config"
    with suppress(OSError, ValueError, KeyError, TypeError):
        return Settings(**json.loads(memo.read_bytes())[key])
    values = _checked_values(home.config)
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
    import tomllib

    try:
        values = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise FlashnnError(f"{path} is not valid TOML: {error}.") from None
    if values and (problems := problems_with(values)):
        raise FlashnnError(f"{path}: {' '.join(problems)}")
    return values


def problems_with(values: dict[str, Any]) -> list[str]:
    from pydantic import TypeAdapter, ValidationError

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
