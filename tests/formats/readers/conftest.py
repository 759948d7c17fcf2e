from typing import NamedTuple

import pytest

from flashnn.cards.card import cards_of
from flashnn.cards.note import CardError
from flashnn.formats.registry import best_claim, reader_of
from flashnn.formats.source import Options, Source, SourceFile


class Read(NamedTuple):
    format: str
    source: Source
    notes: list  # those that make cards
    cards: list

    @property
    def pairs(self):
        return [(note.question, note.answer) for note in self.notes]

    @property
    def fronts(self):
        return [card.front for card in self.cards]

    @property
    def skips(self):
        """The reasons by line, or by the words that name the place."""
        prefix = len(f"{self.source.path}:")
        places = [skip.where[prefix:].strip() for skip in self.source.skipped]
        reasons = [skip.reason for skip in self.source.skipped]
        return dict(zip((int(p) if p.isdigit() else p for p in places), reasons, strict=True))


@pytest.fixture(scope="session")
def read_path():
    def read(path, format="", **options):
        file = SourceFile(path)
        name = format or best_claim(file)[0]
        source = reader_of(name).read(file, Options(**options))
        notes, cards = [], []
        for draft in source.drafts:
            for note, place in zip(draft.notes, draft.places, strict=True):
                try:
                    cards += cards_of(note)
                    notes.append(note)
                except CardError as error:
                    source.skip(place, str(error))
        return Read(name, source, notes, cards)

    return read


@pytest.fixture
def read(tmp_path, read_path):
    """Reads the text as a file of that name, in the format that its content suggests."""

    def read_text(text, name="cards.txt", **options):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_path(path, **options)

    return read_text
