"""Cards as the text that a search reads, kept for each deck in a cache beside the database."""

import json
import re
import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from flashnn.cards.reader import parse_note

END = b"\0"  # follows each card's text

# Latin, Greek and Cyrillic accents, and Hebrew and Arabic vowel points. The marks of Japanese and
# the Indic scripts make another letter, so they stay.
_ACCENTS = re.compile("[\u0300-\u036f\u05b0-\u05bd\u05c1\u05c2\u064b-\u0652\xad\u200b\ufe0f]")
_ALIKE = dict(zip("øłđıæœ’‘“”–−", [*"oldi", "ae", "oe", *"''\"\"--"], strict=True))
_ESCAPE = re.compile(r"\\(?=[!-/:-@\[-`{-~])")
_CODE_OR_COMMENT = re.compile(
    r"(```.*?```|~~~.*?~~~|`[^`\n]+`|\\.)|<!--(?:(?!<!--|-->).)*+-->", re.DOTALL
)
_GAP = re.compile(r"\{\{(?:[cC]\d+::)?((?:[^{}:]|:(?!:))*+)(?:::[^{}]*+)?\}\}|\{\{[cC]\d+::")
_EMPHASIS = re.compile(r"\*(?<![\w*\\]\*)\*{0,2}([^\s*][^*\n]*+)(?<![\s\\])\*{1,3}")


class DeckText(NamedTuple):
    text: bytes
    tags: dict[str, list[int]]  # the positions of the cards that have each tag


def folded(text: str) -> str:
    """Without case, accents, escapes and line breaks. Cards and queries both pass through here."""
    if not text.isascii():
        text = normalize("NFC", _ACCENTS.sub("", normalize("NFKD", text).casefold()))
        for letter, plain in _ALIKE.items():
            text = text.replace(letter, plain)
    return " ".join(_ESCAPE.sub("", text).replace("`", "").lower().split())


def deck_text(sources: Iterable[str]) -> DeckText:
    texts: list[str] = []
    tags: dict[str, list[int]] = {}
    for position, source in enumerate(sources):
        note = parse_note(source)
        text = f"{note.question}\n{note.answer}"
        if "<!--" in text:
            text = _CODE_OR_COMMENT.sub(r"\1", text)
        if "{{" in text and not note.literal:
            text = _GAP.sub(r"\1", text)
        if "*" in text:
            text = _EMPHASIS.sub(r"\1", text)
        texts.append(text.replace("\0", " ") + "\0")
        for tag in note.tags:
            tags.setdefault(folded(tag).lstrip("#"), []).append(position)
    return DeckText(folded("".join(texts)).encode(), tags)


class TextCache:
    """Only ever a short cut: when its file is busy, damaged or read-only, nothing is kept."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def load(self) -> dict[str, DeckText]:
        with suppress(OSError, sqlite3.Error):
            rows = self._run("SELECT version, text, tags FROM decks")
            return {version: DeckText(text, json.loads(tags)) for version, text, tags in rows}
        return {}

    def save(self, deck_id: int, version: str, deck: DeckText) -> None:
        with suppress(OSError, sqlite3.Error):
            values = (deck_id, version, deck.text, json.dumps(deck.tags))
            self._run("REPLACE INTO decks VALUES (?, ?, ?, ?)", *values)

    def _run(self, statement: str, *values: object) -> list[tuple[str, bytes, str]]:
        db = sqlite3.connect(self._path, timeout=0, isolation_level=None)
        try:
            db.execute("PRAGMA synchronous = OFF")
            db.execute(
                "CREATE TABLE IF NOT EXISTS decks (id INTEGER PRIMARY KEY, version, text, tags)"
            )
            return db.execute(statement, values).fetchall()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                self._path.unlink()
            raise
        finally:
            db.close()
