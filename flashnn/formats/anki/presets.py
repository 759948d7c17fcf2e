"""The deck options that a collection was studied with, as flashnn's settings."""

import json
import sqlite3
import struct
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from flashnn.formats.anki import protobuf
from flashnn.formats.anki.catalog import Catalog, Rows
from flashnn.system.settings import step_of

FEWEST_STUDIED = 100  # cards; a shared deck often has a few that its author tried

# Each setting's place in the old schema's JSON, and its field in the new one's message.
_WHOLE_NUMBERS = {
    "new_per_day": ("new", "perDay", 9),
    "reviews_per_day": ("rev", "perDay", 10),
    "maximum_interval": ("rev", "maxIvl", 16),
    "leech_lapses": ("lapse", "leechFails", 22),
}
_STEPS = {"learning_steps": ("new", 1), "relearning_steps": ("lapse", 2)}
_RETENTION = 37


def settings_of(rows: Rows, catalog: Catalog, decks: list[int]) -> dict[str, Any]:
    """`decks` has the deck of each studied card. The preset that most of them use counts."""
    if len(decks) < FEWEST_STUDIED:
        return {}
    found = {"rollover_hour": catalog.settings.get("rollover")}
    # They are only advice, so damaged options do not keep the cards out.
    with suppress(LookupError, TypeError, ValueError, OverflowError, struct.error, sqlite3.Error):
        decks_json, presets_json = rows("col", "decks", "dconf")[0]
        if presets := json.loads(presets_json or "{}"):
            used = {
                int(key): dict(deck).get("conf") for key, deck in json.loads(decks_json).items()
            }
            found |= _from_json(presets[str(_commonest(map(used.get, decks)))])
        else:
            used = {key: _preset_of(kind) for key, kind in rows("decks", "id", "kind")}
            preset = dict(rows("deck_config", "id", "config"))[_commonest(map(used.get, decks))]
            found |= _from_message(dict(protobuf.fields(preset)))
    return found


def _commonest(presets: Iterable[Any]) -> Any:
    return Counter(presets).most_common(1)[0][0]


def _preset_of(kind: bytes) -> Any:
    normal: Any = dict(protobuf.fields(kind)).get(1, b"")  # a filtered deck has none
    return dict(protobuf.fields(normal)).get(1)


def _from_json(preset: dict[str, Any]) -> dict[str, Any]:
    found = {name: preset[part][key] for name, (part, key, _) in _WHOLE_NUMBERS.items()}
    found |= {name: _steps(preset[part]["delays"]) for name, (part, _) in _STEPS.items()}
    return found | {"desired_retention": _share(preset.get("desiredRetention", 0))}


def _from_message(preset: dict[int, Any]) -> dict[str, Any]:
    def floats(field: int) -> list[float]:
        return [value for (value,) in struct.iter_unpack("<f", preset.get(field, b""))]

    found = {name: preset.get(field, 0) for name, (*_, field) in _WHOLE_NUMBERS.items()}
    found |= {name: _steps(floats(field)) for name, (_, field) in _STEPS.items()}
    (retention,) = struct.unpack("<f", struct.pack("<I", preset.get(_RETENTION, 0)))
    return found | {"desired_retention": _share(retention)}


def _share(single_precision: float) -> float | None:
    return round(single_precision, 3) or None


def _steps(minutes: list[float]) -> tuple[str, ...]:
    return tuple(step_of(round(60 * each)) for each in minutes)
