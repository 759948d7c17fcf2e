"""Tells of the settings that came with a source. They are never applied: it may be a stranger's."""

import json
from typing import Any

from flashnn.system.settings import Settings, problems_with


def settings_notice(theirs: dict[str, Any], own: Settings) -> list[str]:
    """Only of those that someone chose: a default is no reason to change one's own."""
    lines = []
    for name, value in theirs.items():
        known = (json.dumps(getattr(settings, name)) for settings in (own, Settings()))
        if (
            value is not None
            and json.dumps(value) not in known
            and not problems_with({name: value})
        ):
            lines.append(f"{name} = {json.dumps(value)}")
    advice = "It was studied with other settings. To keep them, give each a line in config.toml"
    return [f"{advice}: {'; '.join(lines)}"] if lines else []
