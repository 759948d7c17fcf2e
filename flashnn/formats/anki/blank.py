"""The note types, decks and settings of a collection in Anki's schema 11."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from flashnn.system.settings import Settings

BASIC, REVERSED, CLOZE = range(1_700_000_000_101, 1_700_000_000_104)  # the same in every export

_STYLE = """.card { font: 20px/1.5 sans-serif; max-width: 44em; margin: 1em auto; padding: 0 1em; }
.cloze { font-weight: bold; color: #2f7de1; }
td, th { border: 1px solid #888; padding: 0.2em 0.6em; }
table { border-collapse: collapse; }"""


def collection_row(
    decks: Sequence[str], created: float, now: float, settings: Settings
) -> tuple[object, ...]:
    """Deck number n + 2 is named `decks[n]`; number 1 is Anki's own."""
    offset = datetime.fromtimestamp(created).astimezone().utcoffset()
    config = {
        "schedVer": 2,
        "rollover": settings.rollover_hour,
        "creationOffset": -int(offset.total_seconds() / 60) if offset else 0,
    }
    named = {n: _deck(n, name, int(now)) for n, name in enumerate(["Default", *decks], 1)}
    documents: tuple[object, ...] = (config, _note_types(), named, {1: _deck_options(settings)}, {})
    times = (int(created), int(now * 1000), int(now * 1000))
    return 1, *times, 11, 0, 0, 0, *map(json.dumps, documents)


def _note_types() -> dict[int, Any]:
    forward = ("{{Front}}", "{{FrontSide}}<hr id=answer>{{Back}}")
    backward = ("{{Back}}", "{{FrontSide}}<hr id=answer>{{Front}}")
    gaps = ("{{cloze:Text}}", "{{cloze:Text}}<br><br>{{Back Extra}}")
    types = {
        BASIC: ("flashnn Basic", ("Front", "Back"), [forward]),
        REVERSED: ("flashnn Basic (and reversed card)", ("Front", "Back"), [forward, backward]),
        CLOZE: ("flashnn Cloze", ("Text", "Back Extra"), [gaps]),
    }
    field = {"sticky": False, "rtl": False, "font": "Arial", "size": 20}
    return {
        key: {
            **{"id": key, "name": name, "type": int(key == CLOZE), "mod": key // 1000, "usn": 0},
            **{"sortf": 0, "did": 1, "css": _STYLE, "latexPre": "", "latexPost": ""},
            "flds": [{"name": title, "ord": n, **field} for n, title in enumerate(fields)],
            "tmpls": [
                {"name": f"Card {n + 1}", "ord": n, "qfmt": front, "afmt": back}
                for n, (front, back) in enumerate(templates)
            ],
            "req": [[n, "any", [n]] for n in range(len(templates))],
        }
        for key, (name, fields, templates) in types.items()
    }


def _deck(key: int, name: str, now: int) -> dict[str, Any]:
    counts = {f"{what}Today": [0, 0] for what in ("new", "rev", "lrn", "time")}
    fixed = {"usn": 0, "desc": "", "dyn": 0, "conf": 1, "collapsed": False}
    return {"id": key, "name": name, "mod": now, **fixed, **counts}


def _deck_options(settings: Settings) -> dict[str, Any]:
    learning = [seconds / 60 for seconds in settings.learning_seconds]
    relearning = [seconds / 60 for seconds in settings.relearning_seconds]
    new = {"delays": learning, "ints": [1, 4, 0], "initialFactor": 2500, "order": 1}
    review = {"ease4": 1.3, "ivlFct": 1, "maxIvl": settings.maximum_interval}
    return {
        **{"id": 1, "name": "Default", "mod": 0, "usn": 0, "dyn": False, "maxTaken": 60},
        **{"autoplay": True, "replayq": True, "timer": 0},
        "new": {**new, "perDay": settings.new_per_day},
        "rev": {**review, "perDay": settings.reviews_per_day},
        "lapse": {"delays": relearning, "leechAction": 1, "leechFails": 8, "minInt": 1, "mult": 0},
    }
