"""How often an edited card keeps its history, and a replaced one wrongly inherits it.

Run as `python -m benchmarks.identity [SAMPLES]`. Ids are taken out of the notes first.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random
from typing import NamedTuple

from rapidfuzz import fuzz, process

from flashnn.cards.card import cards_of
from flashnn.cards.deck import read_deck
from flashnn.cards.note import CardError, Note
from flashnn.cards.writer import write_note
from flashnn.store.cards import list_cards
from flashnn.store.collection import open_collection
from flashnn.system.home import Home, bundled

Decks = list[list[Note]]
OTHER_WORDS = ("roughly", "in short", "here", "as a rule", "so to speak", "notably", "really")


class Score(NamedTuple):
    edited: int
    kept: int
    replaced: int
    wrong: int


def notes_under(folder: Path) -> Decks:
    decks = map(read_deck, sorted(folder.rglob("*.md")))
    notes = ([c[0].note._replace(id="") for _, c in deck.cards(deck.sections)] for deck in decks)
    seen: list[str] = []
    distinct = ([note for note in deck if _is_first(note, seen)] for deck in notes)
    return [deck for deck in distinct if len(deck) >= 10]


def _is_first(note: Note, seen: list[str]) -> bool:
    """Public decks hold some cards twice, all but word for word; such a pair is one card."""
    text = note.question if "{{" in note.question else f"{note.question} {note.answer}"
    words = " ".join(sorted(set(re.findall(r"\w+", text.casefold()))))
    repeated = process.extractOne(words, seen, scorer=fuzz.ratio, score_cutoff=95)
    seen.append(words)
    return not repeated


def builtin_notes() -> Decks:
    return notes_under(bundled("decks"))


def sample_notes(samples: Path) -> Decks:
    names = ["markdown-headings/ai-details.md", "quiz/ml-tasklist.md", "hashcards/numpy.md"]
    names += [f"anki-package/{n}.apkg" for n in ("ml-cloze", "dl-probability", "system-design")]
    names += ["anki-package/french-cloze-history-v21.apkg", "anki-text/ml-maths-mathjax.txt"]
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "flashnn", "import", *(samples / name for name in names)]
        environment = os.environ | {"FLASHNN_HOME": folder}
        subprocess.run(command, env=environment, check=True, capture_output=True)
        return notes_under(Path(folder) / "decks")


def typo(text: str, random: Random) -> str:
    if not (words := list(re.finditer(r"(?<![\\\w])[^\W\d_]{4,}", text))):
        return text
    at = random.randrange(*random.choice(words).span()) - 1
    at += not text[max(at, 0)].isalpha() or at < 0
    first, second = text[at : at + 2]
    return (
        text[:at] + random.choice([second + first, first, first + first + second]) + text[at + 2 :]
    )


def reword(text: str, random: Random) -> str:
    """Changes about a third of the plain words, and adds a phrase."""
    words = list(re.finditer(r"(?<= )[a-z]{3,}(?= )", text))
    for word in sorted(random.sample(words, len(words) // 3), key=lambda word: -word.start()):
        text = text[: word.start()] + random.choice(OTHER_WORDS) + text[word.end() :]
    return f"{text}\n\n{random.choice(OTHER_WORDS).capitalize()}."


def edit(note: Note, random: Random) -> Note:
    question, answer = note[:2]
    changed = random.choice(
        [
            note._replace(question=typo(question, random)),
            note._replace(answer=typo(answer, random)),
            note._replace(question=typo(question, random), answer=typo(answer, random)),
            note._replace(question=reword(question, random)),
            note._replace(answer=reword(answer, random)),
        ]
    )
    try:
        return changed if len(cards_of(changed)) == len(cards_of(note)) else note
    except CardError:
        return note


def measure(decks: Decks, seed: int) -> Score:
    """In each deck a tenth is replaced by its own held-out notes, and half of the rest is edited.

    All at once, the notes are shuffled, a few move to other decks, and some files are renamed.
    """
    random = Random(seed)
    before: dict[str, list[Note]] = {}
    after: dict[str, list[Note]] = {}
    origin: dict[str, Note | None] = {}
    names = [f"deck{n}{random.choice(['', '', '-renamed'])}" for n in range(len(decks))]
    for number, notes in enumerate(decks):
        notes = random.sample(notes, len(notes))
        tenth = len(notes) // 10
        before[f"deck{number}"] = notes[tenth:]
        pairs: list[tuple[Note, Note | None]] = [(note, None) for note in notes[:tenth]]
        pairs += [(edit(n, random) if random.random() < 0.5 else n, n) for n in notes[2 * tenth :]]
        for new, old in random.sample(pairs, len(pairs)):
            moved = new == old and random.random() < 0.1
            after.setdefault(random.choice(names) if moved else names[number], []).append(new)
            origin[write_note(new)] = old
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        home.config.write_text("builtin_decks = false")
        old_ids, new_ids = _ids(home, before), _ids(home, after)
    all_old = {card_id for ids in old_ids.values() for card_id in ids}
    edited = kept = replaced = wrong = 0
    for source, ids in new_ids.items():
        own = old_ids[write_note(old)] if (old := origin[source]) else []
        wrong += sum(card_id in all_old and card_id not in own for card_id in ids)
        if old is None:
            replaced += len(ids)
        elif write_note(old) != source:
            edited += len(ids)
            kept += sum(new == former for new, former in zip(ids, own, strict=True))
    return Score(edited, kept, replaced, wrong)


def _ids(home: Home, decks: dict[str, list[Note]]) -> dict[str, list[str]]:
    home.decks.mkdir(exist_ok=True)
    for path in home.decks.iterdir():
        path.unlink()
    for name, notes in decks.items():
        (home.decks / f"{name}.md").write_text("\n\n".join(map(write_note, notes)), "utf-8")
    collection = open_collection(home)
    ids: dict[str, list[str]] = {}
    for card in list_cards(collection.db):
        ids.setdefault(card.source, []).append(card.public_id)
    collection.db.close()
    return ids


if __name__ == "__main__":
    sets = {"built-in": builtin_notes()}
    if len(sys.argv) > 1:
        sets["samples"] = sample_notes(Path(sys.argv[1]))
    for label, notes in sets.items():
        scores = [measure(notes, seed) for seed in range(10)]
        total = Score(*map(sum, zip(*scores, strict=True)))
        print(f"{label}: {total.kept / total.edited:.2%} kept, {total}")
