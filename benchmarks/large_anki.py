"""A seeded large Anki collection, with fields as Anki's editor and web pages leave them."""

import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
from anki.collection import Collection

from benchmarks.large import CARDS, FORMULAS, REVIEWS_EACH

DECKS = 200
PICTURES = 500
YEARS = 5
# The share of the notes that each method of `_Notes` writes.
MIX = {"plain": 30, "styled": 15, "both_ways": 10, "cloze": 20, "math": 10, "word": 10, "long": 5}

_WORD_FIELDS = ("Word", "Meaning", "Example", "Picture")
_WORD_FRONT = '<div class="word">{{kanji:Word}}</div>'
_WORD_BACK = (
    "{{FrontSide}}<hr id=answer>{{furigana:Word}}<br><b>{{Meaning}}</b>"
    '{{#Example}}<div class="example">{{Example}}</div>{{/Example}}{{Picture}}'
)

Made = tuple[str, list[str], int]  # a note's type, its fields and its number of cards
Stored = tuple[int, str, Sequence[int]]  # the same as Anki has them, with each card's ordinal


class _Notes:
    def __init__(self) -> None:
        self.random = random = Random(CARDS)
        syllables = [c + v for c in "bcdfghklmnprstvz" for v in "aeiouaeioué"]
        self.words = ["".join(random.choices(syllables, k=1 + n % 4)) for n in range(20_000)]

    def __iter__(self) -> Iterator[Made]:
        left = CARDS
        while left:
            [kind] = self.random.choices(list(MIX), list(MIX.values())) if left > 3 else ["plain"]
            made = getattr(self, kind)()
            left -= made[2]
            yield made

    def text(self, fewest: int, most: int = 0) -> str:
        return " ".join(
            self.random.choices(self.words, k=self.random.randint(fewest, most or fewest))
        )

    def cjk(self, length: int, first: int = 0x4E00, count: int = 3000) -> str:
        return "".join(chr(first + self.random.randrange(count)) for _ in range(length))

    def plain(self) -> Made:
        return "Basic", [f"{self.text(4, 10)}?", self.text(1, 20)], 1

    def styled(self) -> Made:
        front = f"{self.text(3, 6)}&nbsp;<b>{self.text(2)}</b> {self.text(2)}?"
        back = (
            f'<div>{self.text(4, 12)}</div><div><br></div><div><span style="color: rgb(0, 0, 9);">'
            f"{self.text(2)}</span> &amp; <i>{self.text(2)}</i> {self.text(3, 9)}.</div>"
        )
        return "Basic", [front, back], 1

    def both_ways(self) -> Made:
        return "Basic (and reversed card)", [self.text(2, 3), self.text(2, 5)], 2

    def cloze(self) -> Made:
        gaps = self.random.choice((1, 1, 2, 3))
        parts = (f"{self.text(3, 7)} {{{{c{n + 1}::{self.text(1, 3)}}}}}" for n in range(gaps))
        extra = self.random.choice(("", f"<i>{self.text(3)}</i><br>{self.text(5, 15)}"))
        return "Cloze", [f"{' '.join(parts)} {self.text(2)}.", extra], gaps

    def math(self) -> Made:
        a, b = (f"{f} + {self.random.randrange(999)}" for f in self.random.sample(FORMULAS, 2))
        a, b = (latex.replace("&", "&amp;") for latex in (a, b))
        return "Basic", [rf"{self.text(5)}&nbsp;\({a}\)?", rf"{self.text(4, 12)}<br>\[{b}\]"], 1

    def word(self) -> Made:
        number = self.random.randrange(4 * PICTURES)
        picture = f'<img src="paste-{number}.png">' if number < PICTURES else ""
        word = f"{self.cjk(3)}[{self.cjk(5, 0x3042, 80)}]"
        example = self.random.choice(("", f"{self.cjk(20)}。"))
        return "Word", [word, self.text(1, 4), example, picture], 1

    def long(self) -> Made:
        items = "".join(f"<li><b>{self.text(2)}</b>: {self.text(12)}</li>" for _ in range(5))
        back = f"<p>{self.text(40)}</p><ul>{items}</ul><div>{self.text(20)}</div>"
        return "Basic", [f"{self.text(6)}?", back], 1


def build(path: Path) -> None:
    col, notes = Collection(str(path)), _Notes()
    _add_word_type(col)
    for number in range(PICTURES):
        col.media.write_data(f"paste-{number}.png", notes.random.randbytes(20_000))
    types = {entry.name: entry.id for entry in col.models.all_names_and_ids()}
    fill(
        col,
        ((types[kind], "\x1f".join(fields), range(n)) for kind, fields, n in notes),
        notes.random,
    )


def fill(col: Collection, notes: Iterable[Stored], random: Random) -> None:
    """And closes it. A tenth of the cards is new, and a few hundred are due each day."""
    col.crt = int(time.time()) - YEARS * 365 * 86400
    col.db.transact(lambda: _fill(col, notes, random))
    col.close()


def _fill(col: Collection, notes: Iterable[Stored], random: Random) -> None:
    decks = [col.decks.id(f"Subject {n % 20}::Chapter {n}") for n in range(DECKS)]
    first, today = col.crt * 1000, col.sched.today
    note_rows, card_rows = [], []
    for number, (kind, fields, ordinals) in enumerate(notes):
        tags = f" chapter{number % 30} source::book " if number % 3 == 0 else ""
        note_rows.append((first + number, f"g{number:x}", kind, tags, fields))
        deck = decks[len(card_rows) * DECKS // CARDS]
        for ordinal in ordinals:
            studied = (2, 2, today + random.randrange(-2, 300), 30, 2500, REVIEWS_EACH)
            state = studied if number % 10 else (0, 0, number, 0, 0, 0)
            card_rows.append((first + len(card_rows), first + number, deck, ordinal, *state))
    db, now = col.db, int(time.time())
    db.executemany(f"INSERT INTO notes VALUES (?, ?, ?, {now}, 0, ?, ?, '', 0, 0, '')", note_rows)
    marks = f"?, ?, ?, ?, {now}, 0, ?, ?, ?, ?, ?, ?, 0, 0, 0, 0, 0, '{{}}'"
    db.executemany(f"INSERT INTO cards VALUES ({marks})", card_rows)
    history = _history([row[0] for row in card_rows if row[4]], first, now * 1000)
    db.executemany("INSERT INTO revlog VALUES (?, ?, 0, ?, ?, ?, 2500, ?, ?)", history)
    col.after_note_updates([row[0] for row in note_rows], mark_modified=False, generate_cards=False)


def _add_word_type(col: Collection) -> None:
    models = col.models
    model = models.new("Word")
    for name in _WORD_FIELDS:
        models.add_field(model, models.new_field(name))
    template = models.new_template("Card 1") | {"qfmt": _WORD_FRONT, "afmt": _WORD_BACK}
    models.add_template(model, template)
    models.add(model)


def _history(card_ids: list[int], start: int, now: int) -> list[list[int]]:
    """Answers up to yesterday, in time order. A card's first is a learning step."""
    random, count = np.random.default_rng(0), CARDS * REVIEWS_EACH
    at = np.sort(random.integers(start, now - 2 * 86_400_000, count)) + np.arange(count)
    cards = random.permutation(np.resize(card_ids, count))
    kind = np.ones(count, np.int64)
    kind[np.unique(cards, return_index=True)[1]] = 0
    ease = random.choice([1, 2, 3, 4], count, p=[0.12, 0.08, 0.72, 0.08])
    interval, before = random.integers(1, 300, (2, count))
    columns = (np.where(ease == 1, -600, interval), before * kind)
    return np.stack(
        [at, cards, ease, *columns, random.integers(1500, 20_000, count), kind], 1
    ).tolist()
