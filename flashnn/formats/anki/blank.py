"""The note types, decks and settings of a collection in Anki's schema 11."""

import json
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from flashnn.formats.anki.catalog import NoteType, Template
from flashnn.system.settings import Settings

BASIC, CLOZE = 1_700_000_000_101, 1_700_000_000_103  # the same in every export

_STYLE = """.card { font: 20px/1.5 sans-serif; max-width: 44em; margin: 1em auto; padding: 0 1em; }
.cloze { font-weight: bold; color: #2f7de1; }
td, th { border: 1px solid #888; padding: 0.2em 0.6em; }
table { border-collapse: collapse; }"""
_FORWARD = Template("Card 1", "{{Front}}", "{{FrontSide}}<hr id=answer>{{Back}}")
_BACKWARD = Template(
    "Card 2", "{{#Add Reverse}}{{Back}}{{/Add Reverse}}", "{{FrontSide}}<hr id=answer>{{Front}}"
)
_GAPS = Template("Card 1", "{{cloze:Text}}", "{{cloze:Text}}<br><br>{{Back Extra}}")
# One type has the cards with a reverse and without, since an import cannot change a note's type.
OWN_TYPES = {
    BASIC: NoteType(
        "flashnn Basic",
        is_cloze=False,
        fields=["Front", "Back", "Add Reverse"],
        templates={0: _FORWARD, 1: _BACKWARD},
        css=_STYLE,
        changed_at=1_798_761_600,
    ),
    CLOZE: NoteType(
        "flashnn Cloze", True, ["Text", "Back Extra"], {0: _GAPS}, _STYLE, changed_at=CLOZE // 1000
    ),
}


def collection_row(
    decks: Sequence[str],
    types: Mapping[int, NoteType],
    created: float,
    now: float,
    settings: Settings,
) -> tuple[object, ...]:
    """Deck number n + 2 is named `decks[n]`; number 1 is Anki's own."""
    offset = datetime.fromtimestamp(created).astimezone().utcoffset()
    config = {
        "schedVer": 2,
        "rollover": settings.rollover_hour,
        "creationOffset": -int(offset.total_seconds() / 60) if offset else 0,
    }
    named = {n: _deck(n, name, int(now)) for n, name in enumerate(["Default", *decks], 1)}
    models = {key: _model(key, kind) for key, kind in types.items()}
    documents: tuple[object, ...] = (config, models, named, {1: _deck_options(settings)}, {})
    times = (int(created), int(now * 1000), int(now * 1000))
    return 1, *times, 11, 0, 0, 0, *map(json.dumps, documents)


def _model(key: int, kind: NoteType) -> dict[str, Any]:
    field = {"sticky": False, "rtl": False, "font": "Arial", "size": 20}
    return {
        **{"id": key, "name": kind.name, "type": int(kind.is_cloze), "mod": kind.changed_at},
        **{"usn": 0, "sortf": 0, "did": 1, "css": kind.css},
        **{"latexPre": kind.latex_before, "latexPost": kind.latex_after},
        "flds": [{"name": name, "ord": n, **field} for n, name in enumerate(kind.fields)],
        "tmpls": [
            {"name": name, "ord": n, "qfmt": front, "afmt": back}
            for n, (name, front, back) in sorted(kind.templates.items())
        ],
        "req": [[n, "any", [0]] for n in kind.templates],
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
