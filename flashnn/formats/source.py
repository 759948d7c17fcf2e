"""What every reader of an outside format is given, and what it returns.

A reader is a module with two functions and one line in `registry.FORMATS`:

    def claim(file: SourceFile) -> Claim
    def read(file: SourceFile, options: Options) -> Source

`claim` says from the content how sure the reader is that the file is its own; the suffix may
break a tie. It runs for most files, so it looks at `file.head` or the start of `file.text`, and
the module imports anything heavy lazily. `read` raises FlashnnError, naming the file, if
the file is corrupt or ambiguous, and reports anything less with `Source.skip`.

Readers leave these to the import: notes that make no card (`cards_of` says why) and exact repeats
are skipped with their place; pictures written `![](name)` or `![[name]]` are looked for beside the
file and copied; topics and file names are made; a source with no cards is reported.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from flashnn.cards.note import Note
from flashnn.memory.progress import Phase
from flashnn.system.errors import FlashnnError
from flashnn.system.files import read_decoded
lazy from flashnn.formats.originals import Original
lazy from flashnn.formats.written import Written

OWN_GUID = "flashnn"  # before its uid in hexadecimal, what Anki calls a note that was exported

Place = int | str  # a line or row number, or words such as "Sheet2, row 5"
Opener = Callable[[], Iterable[bytes]]  # a file's content, piece by piece


def own_uid(guid: str) -> int:
    """The uid of the note that flashnn exported under this name, or 0."""
    found = re.fullmatch(f"{OWN_GUID}([0-9a-f]{{1,16}})", guid) if OWN_GUID in guid else None
    return int(found[1], 16) % 2**63 if found else 0


class Claim(IntEnum):
    """The highest claim wins, and of equal ones the first in the registry."""

    NO = 0
    LAST_RESORT = 1
    MAYBE = 2
    LIKELY = 3
    CERTAIN = 4  # no later reader is asked


class Options(NamedTuple):
    """What the user said about the file. Empty if they did not."""

    front: str = ""  # a column's name, or its number from 1
    back: str = ""
    separator: str = ""  # as typed: ";", "tab", "\\t", " - "
    rollover_hour: int = 4  # for turning the times in a history into study days
    progress: Callable[[float], None] = lambda done: None  # for a slow reader: 0 to 1
    encoding: str = ""


class SourceFile:
    """A file that is read at most once, however many readers look at it."""

    def __init__(self, path: Path, encoding: str = "", *, text: str = "") -> None:
        """`text` stands in for the content, as when it was taken from a PDF."""
        self.path = path
        self.encoding = encoding  # known once `text` has been read, as are the bad lines
        self.bad_lines: list[int] = []
        if text:
            self.text, self.head = text, b""

    def refuse_above(self, size: int) -> None:
        if self.path.stat().st_size > size:
            raise FlashnnError(f"{self.path} is larger than {size >> 20} MiB. Split it.")

    @cached_property
    def head(self) -> bytes:
        with self.path.open("rb") as file:
            return file.read(4096)

    @cached_property
    def text(self) -> str:
        """Raises FlashnnError if the file is not text; in `claim`, that counts as NO."""
        text, self.encoding, self.bad_lines = read_decoded(self.path, self.encoding)
        return text


class Skip(NamedTuple):
    where: str
    reason: str


class Schedule(NamedTuple):
    """Where one card stood in the other program."""

    note: int  # an index into its draft's notes
    sibling: int  # a gap's number; otherwise 1, or 2 for the reversed card
    due_day: int  # as `date.toordinal` counts
    interval: int  # days
    phase: int = Phase.REVIEW
    step: int = 0
    due_at: int = 0  # the Unix second of a learning step
    suspended: int = 0
    changed_at: int = 0  # Unix milliseconds; 0 for `interval` days before it is due
    logged_as: int = 0  # its number in the source's review log
    logged_at: int = 0  # the Unix millisecond of its last row there
    ease: int = 0  # in thousandths
    reviews: int = 0
    lapses: int = 0
    stability: int = 0  # in thousandths of a day; 0 if its log tells
    difficulty: int = 0  # written as an ease
    sent_suspended_at: int = 0  # the Unix millisecond at which flashnn exported it suspended


@dataclass
class Draft:
    """One deck to be."""

    topic: str = ""  # as the source names it, such as "ml/cnn"; empty for the file's name
    notes: list[Note] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)  # one for each note
    schedules: list[Schedule] = field(default_factory=list)
    originals: list[Original] = field(default_factory=list)  # from Anki, one for each note
    # Instead of notes: from a reader that has saved time by writing most of them itself.
    prepared: list[Note | Written] = field(default_factory=list)
    text: str = ""  # instead of notes: a deck in flashnn's own format, to be kept as it is

    def add(self, note: Note, place: Place) -> None:
        self.notes.append(note)
        self.places.append(place)


@dataclass
class Source:
    path: Path
    drafts: list[Draft] = field(default_factory=list)
    skipped: list[Skip] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # sentences for the report, such as a guess
    settings: dict[str, object] = field(default_factory=dict)  # the other program's, by our names
    note_types: list[tuple[int, int, str]] = field(default_factory=list)  # Anki's: id, time, JSON
    why_empty: str = ""  # said if no card is found: "it has questions but no answers"
    media: Callable[[str], Opener | None] | None = None  # by name, if not beside the file

    def skip(self, place: Place, reason: str) -> None:
        where = f"{self.path}:{place}" if isinstance(place, int) else f"{self.path}: {place}"
        self.skipped.append(Skip(where, reason))
