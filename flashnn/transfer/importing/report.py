"""What an import did, or would do."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from flashnn.cards.card import Card
from flashnn.formats.source import Skip
from flashnn.system.text import plural


class FileReport(NamedTuple):
    path: str
    format: str
    cards: int
    decks: list[str]  # relative to the home


class Conflict(NamedTuple):
    """Where the source's version of a note stands beside the user's."""

    file: str  # relative to the home
    line: int


@dataclass
class Report:
    dry_run: bool = False
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    reviews: int = 0
    media: int = 0
    files: list[FileReport] = field(default_factory=list)
    skipped: list[Skip] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    preview: list[tuple[str, Card]] = field(default_factory=list)  # with topics, in a dry run

    @property
    def found_cards(self) -> bool:
        return any(file.cards for file in self.files)

    def headline(self) -> str:
        counts = [
            f"{'Would add' if self.dry_run else 'Added'} {plural(self.added, 'card')}",
            f"{self.updated:,} updated",
            f"{self.unchanged:,} unchanged",
            f"{self.removed:,} removed" if self.removed else "",
            f"{len(self.skipped):,} skipped",
            plural(self.reviews, "review") if self.reviews else "",
            plural(self.media, "media file") if self.media else "",
        ]
        return f"{', '.join(filter(None, counts))}."

    def file_lines(self) -> Iterator[str]:
        for file in self.files:
            line = f"{file.path} ({file.format}): {plural(file.cards, 'card')}"
            place = file.decks[0] if len(file.decks) == 1 else plural(len(file.decks), "deck")
            yield f"{line} in {place}" if file.decks else line
        for conflict in self.conflicts:
            yield f"{conflict.file}:{conflict.line}: the source's text, beside the one here"

    def as_json(self) -> dict[str, Any]:
        counts = ("added", "updated", "unchanged", "removed", "reviews", "media", "dry_run")
        values = {name: getattr(self, name) for name in counts}
        values["skipped"] = [skip._asdict() for skip in self.skipped]
        values["files"] = [file._asdict() for file in self.files]
        values["conflicts"] = [conflict._asdict() for conflict in self.conflicts]
        values["notices"] = self.notices
        if self.dry_run:
            values["cards"] = [
                {"topic": topic, "kind": card.kind, "front": card.front, "back": card.back}
                for topic, card in self.preview
            ]
        return values
