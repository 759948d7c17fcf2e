"""Cards as the text that a search reads, kept for each deck in a cache beside the database."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from flashnn.cards.reader import parse_note
from flashnn.system.files import write_whole

# Latin, Greek and Cyrillic accents, and Hebrew and Arabic vowel points. The marks of Japanese and
# the Indic scripts make another letter, so they stay.
_ACCENTS = re.compile("[\u0300-\u036f\u05b0-\u05bd\u05c1\u05c2\u064b-\u0652\xad\u200b\ufe0f]")
_ALIKE = dict(zip("øłđıæœ’‘“”–−", [*"oldi", "ae", "oe", *"''\"\"--"], strict=True))
_ESCAPE = re.compile(r"\\(?=[!-/:-@\[-`{-~])")
_CODE_OR_COMMENT = re.compile(
    r"(```.*?```|~~~.*?~~~|`[^`\n]+`|\\.)|<!--(?:(?!<!--|-->).)*+-->", re.DOTALL
)
_GAP = re.compile(
    r"\{\{(?:[cC]\d[\d,]*::)?((?:[^{}:]|:(?!:))*+)(?:::[^{}]*+)?\}\}|\{\{[cC]\d[\d,]*::"
)
_EMPHASIS = re.compile(r"\*(?<![\w*\\]\*)\*{0,2}([^\s*][^*\n]*+)(?<![\s\\])\*{1,3}")


class DeckText(NamedTuple):
    texts: list[str]  # one for each card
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
    return DeckText(folded("".join(texts)).split("\0")[:-1], tags)


def load_texts(path: Path) -> dict[str, DeckText]:
    """The file is only a short cut, so one that is missing or damaged holds nothing."""
    with suppress(OSError, ValueError, TypeError, AttributeError):
        return {version: DeckText(*deck) for version, deck in json.loads(path.read_bytes()).items()}
    return {}


def save_texts(path: Path, decks: dict[str, DeckText]) -> None:
    with suppress(OSError, UnicodeError):
        write_whole(path, json.dumps(decks, ensure_ascii=False).encode())
