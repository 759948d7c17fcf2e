"""What a user can see of a home through the commands."""

import json
from hashlib import sha256
from io import BytesIO
from zipfile import ZipFile

from tests.safety.homes import files
from tests.safety.processes import flashnn

_PROGRESS = ("due", "reviews", "lapses", "stability", "difficulty", "suspended")
_TEXT = ("topic", "kind", "front", "back", "tags")
_ENTRY = ("id", "card", "at", "day", "act", "rating", "duration", "due_day", "undone")


def seen_in(home):
    """A later release may reword the built-in cards, so only their progress counts."""

    def asked(*command):
        ended = flashnn(home, *command, "--json")
        assert ended.err == ""
        return ended.json

    exported = home.with_suffix(".json")
    assert flashnn(home, "export", exported).status == 0
    everything, cards = json.loads(exported.read_text("utf-8")), {}
    for card in asked("cards"):
        is_own = card["file"].startswith(str(home))
        if is_own or card["reviews"]:
            cards[card["id"]] = {key: card[key] for key in _PROGRESS + _TEXT * is_own}
    log = [[entry[key] for key in _ENTRY] for entry in everything["log"]]
    statistics = asked("stats")
    return {
        "cards": cards,
        "removed_cards": everything["removed_cards"],
        "log": {"entries": len(log), "sha256": sha256(json.dumps(log).encode()).hexdigest()},
        **{key: everything[key] for key in ("parameters", "settings")},
        **{key: statistics[key] for key in ("lifetime", "quizzes")},
        "exams": [{key: p[key] for key in ("date", "topics", "minutes")} for p in asked("exam")],
        "files": {name: sha256(data).hexdigest() for name, data in files(home / "decks").items()},
    }


def unpacked(data):
    """The bytes of each file in a zip, and in the zips that it holds."""
    with ZipFile(BytesIO(data)) as archive:
        for name in archive.namelist():
            yield from unpacked(archive.read(name)) if ".zip" in name else [archive.read(name)]
