"""Packages are made, and exports are opened, by Anki's own library."""

from itertools import count

import pytest
from anki.collection import (
    Collection,
    ExportAnkiPackageOptions,
    ImportAnkiPackageOptions,
    ImportAnkiPackageRequest,
)


class Anki:
    def __init__(self, folder):
        folder.mkdir()
        self.folder = folder
        self.col = Collection(str(folder / "collection.anki2"))

    def add(self, *fields, kind="Basic", deck="Deck", tags=()):
        note = self.col.new_note(self.col.models.by_name(kind))
        note.fields[: len(fields)], note.tags = fields, list(tags)
        self.col.add_note(note, self.col.decks.id(deck))
        return note

    def note_type(self, fields, front, back, cloze=False, **settings):
        models = self.col.models
        model = models.new("Own") | {"type": int(cloze)} | settings
        for name in fields:
            models.add_field(model, models.new_field(name))
        models.add_template(model, models.new_template("Card") | {"qfmt": front, "afmt": back})
        models.add(model)
        return "Own"

    def answer(self, card, ease):
        card.load()
        card.start_timer()
        self.col.sched.answerCard(card, ease)

    def log(self, card, at, ease, kind, interval=1, factor=2500):
        row = (int(at * 1000), card.id, ease, interval, factor, kind)
        self.col.db.execute("INSERT INTO revlog VALUES (?, ?, 0, ?, ?, 0, ?, 4000, ?)", *row)

    def export(self, name="deck.apkg", legacy=False, scheduling=True):
        options = ExportAnkiPackageOptions(
            with_scheduling=scheduling, with_media=True, legacy=legacy
        )
        path = self.folder / name
        self.col.export_anki_package(out_path=str(path), options=options, limit=None)
        return path

    def load(self, path):
        options = ImportAnkiPackageOptions(with_scheduling=True)
        request = ImportAnkiPackageRequest(package_path=str(path), options=options)
        self.col.import_anki_package(request)
        return self.cards()

    def cards(self):
        return [self.col.get_card(card) for card in sorted(self.col.find_cards(""))]

    def standing(self, card):
        """Its kind, when it is due (a time, or days from today), and every answer."""
        due = card.odue or card.due
        due = 0 if card.type == 0 else due if due > 10**9 else due - self.col.sched.today
        query = "SELECT id, ease FROM revlog WHERE cid = ? AND ease > 0 ORDER BY id"
        return card.type, due, card.queue == -1, self.col.db.all(query, card.id)


@pytest.fixture
def new_anki(tmp_path, configure):
    configure()
    opened, numbers = [], count()

    def make():
        opened.append(Anki(tmp_path / f"anki{next(numbers)}"))
        return opened[-1]

    yield make
    for anki in opened:
        anki.col.close()


@pytest.fixture
def anki(new_anki):
    return new_anki()


@pytest.fixture
def imported(run):
    """Imports the file, and gives every card."""

    def cards(path):
        result = run("import", path)
        assert result.status == 0, result.err
        return run("cards", "--json").json

    return cards
