"""Reads a folder with a card in each file."""

import re
from pathlib import Path

from flashnn.cards.deck import without_front_matter
from flashnn.cards.note import Note
from flashnn.formats.pages.questions import asks
from flashnn.formats.registry import best_claim, reader_of
from flashnn.formats.source import Claim, Draft, Opener, Options, Source, SourceFile
from flashnn.system.errors import FlashnnError

MAX_BYTES = 3000  # a longer file is a page of notes

_SIDES = re.compile(r"(?:# +)?(.+?)\n\s*(?:-{3,}|%)\n(.+)|# +([^\n]+)\n(.+)", re.DOTALL)
_NO_CARD = ("readme", "index", "changelog", "license", "contributing", "todo")


def may_be_card(path: Path) -> bool:
    return path.suffix.lower() in (".md", ".markdown", ".txt") and path.stem.lower() not in _NO_CARD


def card_in(path: Path, options: Options) -> Note | None:
    """A title above its text, two sides around a rule, or a question as the file's name."""
    if not may_be_card(path):
        return None
    try:
        file = SourceFile(path, options.encoding)
        file.refuse_above(MAX_BYTES)
        text = without_front_matter(file.text).strip()
        found = _SIDES.fullmatch(text)
        if not found and asks(path.stem):
            found = _SIDES.fullmatch(f"# {path.stem}\n{text}")
        if not found or file.bad_lines or re.search(r"^#+ ", found[2] or found[4], re.MULTILINE):
            return None
        note = Note((found[1] or found[3]).strip(), (found[2] or found[4]).strip())
        name, claim = best_claim(file)
        drafts = reader_of(name).read(file, options).drafts if claim > Claim.LAST_RESORT else []
    except FlashnnError, OSError:
        return None
    is_deck = any(d.text or any(n.question != note.question for n in d.notes) for d in drafts)
    return None if is_deck else note


def read(folder: Path, files: list[Path], options: Options) -> Source:
    def beside(name: str) -> Opener | None:
        path = (folder / name.replace("\0", "")).resolve()
        is_inside = path.is_relative_to(folder.resolve()) and path.is_file()
        return (lambda: [path.read_bytes()]) if is_inside else None

    cards = {path.name: note for path in files if (note := card_in(path, options))}
    return Source(folder, [Draft("", list(cards.values()), list(cards))], media=beside)
