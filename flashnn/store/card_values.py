"""A stored card as plain values, for JSON."""

from datetime import datetime
from functools import cache
from typing import Any

from flashnn.cards.marks import unmarked
from flashnn.memory.days import day_start
from flashnn.memory.progress import Phase, Progress
from flashnn.store.cards import StoredCard
from flashnn.store.collection import Collection
from flashnn.store.deck_files import path_of


class CardRows:
    def __init__(self, collection: Collection) -> None:
        self._settings = collection.settings
        self._file = cache(lambda key: str(path_of(key, collection.home)))
        self._due = cache(self._due_text)

    def row(self, stored: StoredCard) -> dict[str, Any]:
        note, progress, faces = stored.card.note, stored.progress, stored.card.faces()
        return {
            "id": stored.public_id,
            "topic": stored.topic,
            "kind": stored.card.kind,
            "front": unmarked(faces.front),
            "back": unmarked(faces.back),
            "demo": note.demo.split()[0] if note.demo else None,
            "tags": note.tags,
            "file": self._file(stored.deck_key),
            "line": stored.line,
            "phase": Phase(progress.phase).name.lower(),
            "due": self.due(progress),
            "reviews": progress.reviews,
            "lapses": progress.lapses,
            "stability": progress.stability or None,
            "difficulty": progress.difficulty or None,
            "suspended": bool(progress.suspended),
            "leech": progress.lapses >= self._settings.leech_lapses,
        }

    def due(self, progress: Progress) -> str | None:
        return self._due(progress.due_day, progress.due_at) if progress.phase else None

    def _due_text(self, due_day: int, due_at: int) -> str:
        at = due_at or day_start(due_day, self._settings.rollover_hour)
        return datetime.fromtimestamp(at).astimezone().isoformat()
