"""Changes cards of a deck file, and leaves every other byte as it is."""

import codecs
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from flashnn.cards.deck import parse_deck
from flashnn.cards.reader import Section
from flashnn.system.errors import FlashnnError
from flashnn.system.files import decode, write_whole

_EMPTY_LINES = re.compile(r"\s*[\r\n]")
_LINE_END = re.compile(r"\r\n|\r|\n")
# These codecs keep a byte-order mark as a character, so it is written back as it was.
_MARKED = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


class ChangedElsewhere(FlashnnError):
    """The card in the file is no longer the one that was being edited."""


class DeckOnDisk:
    """A deck file as it was read; if there is none, an empty one that starts with `opening`."""

    def __init__(self, path: Path, opening: str = "") -> None:
        self.path = path
        self._found = self._bytes_now()
        data = opening.encode() if self._found is None else self._found
        text, detected, _ = decode(data, path)
        self.sections = parse_deck(text).sections
        marked = (codec for mark, codec in _MARKED.items() if data.startswith(mark))
        self._codec = next(marked, detected)
        self._text = data.decode(self._codec, "replace")
        if self._text.encode(self._codec) != data:
            raise FlashnnError(f"{path} cannot be rewritten exactly. Save it as UTF-8 first.")

    def index_of(self, source: str, line: int) -> int:
        """The section with this text; of several, the one nearest the line."""
        same = [index for index, section in enumerate(self.sections) if section.source == source]
        if not same:
            raise ChangedElsewhere(f"The card was changed in {self.path} meanwhile.")
        return min(same, key=lambda index: abs(self.sections[index].line - line))

    def replace(self, index: int, source: str) -> None:
        self._write(self.changed({self.sections[index]: [source]}))

    def append(self, source: str) -> int:
        """Returns the line of the new card."""
        self._write(self.changed({}, [source]))
        return len(_LINE_END.findall(self._text)) + len(_gap_after(self._text)) + 1

    def changed(
        self, instead: Mapping[Section, Sequence[str]], appended: Sequence[str] = ()
    ) -> bytes:
        """The file with other sections, or none, in the place of some, and more at its end."""
        if instead.keys() - self.sections:
            raise ChangedElsewhere(f"{self.path} was saved elsewhere just now. Try again.")
        starts, pieces, copied = [0, *(m.end() for m in _LINE_END.finditer(self._text))], [], 0
        for section in sorted(instead):
            lines = section.source.split("\n")
            start = self._text.index(lines[0], starts[section.line - 1])  # past a byte-order mark
            end = self._text.index(lines[-1], starts[section.line + len(lines) - 2]) + len(
                lines[-1]
            )
            new = "\n\n".join(instead[section]).replace("\n", self._line_end(start))
            pieces += [self._text[copied:start], new]
            blank = None if new else _EMPTY_LINES.match(self._text, end)
            copied = blank.end() if blank else end
        text = "".join([*pieces, self._text[copied:]])
        if appended:
            ending = _gap_after(text) + "\n\n".join(appended) + "\n"
            text += ending.replace("\n", self._line_end(0))
        kept = (new for old in self.sections for new in instead.get(old, [old.source]))
        return self._checked(text, [*kept, *appended])

    def _line_end(self, near: int) -> str:
        found = _LINE_END.search(self._text, near) or _LINE_END.search(self._text)
        return found[0] if found else "\n"

    def _checked(self, text: str, sources: list[str]) -> bytes:
        """Only what will be read back as `sources`."""
        way_out = "Save that file as UTF-8 and try again."
        try:
            data = text.encode(self._codec)
        except UnicodeEncodeError as error:
            letter = text[error.start]
            raise FlashnnError(
                f"{self.path} is in {self._codec}, which cannot hold {letter!r}. {way_out}"
            ) from None
        read_back = decode(data, self.path).text
        if read_back.lstrip("\ufeff") != _LINE_END.sub("\n", text).lstrip("\ufeff"):
            raise FlashnnError(f"With this text, {self.path} would be misread. {way_out}")
        if [section.source for section in parse_deck(read_back).sections] != sources:
            raise FlashnnError(
                f"This text would run into another card of {self.path}. "
                "Look for a code fence or comment that is not closed."
            )
        if self._found is not None and not os.access(self.path, os.W_OK):
            raise FlashnnError(f"{self.path} is read-only. Make it writable and try again.")
        return data

    def _write(self, data: bytes) -> None:
        if self._bytes_now() != self._found:
            raise FlashnnError(f"{self.path} was saved elsewhere just now. Try again.")
        write_whole(self.path, data)

    def _bytes_now(self) -> bytes | None:
        return self.path.read_bytes() if self.path.exists() else None


def _gap_after(text: str) -> str:
    """The line feeds that leave one empty line before a new card."""
    tail = _LINE_END.sub("\n", text[-4:].lstrip("\ufeff"))
    return "" if not tail or tail.endswith("\n\n") else "\n" if tail[-1] == "\n" else "\n\n"
