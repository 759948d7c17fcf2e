"""How often an edited card keeps its history, and a replaced one wrongly inherits it.

Run as `python -m benchmarks.identity [SAMPLES [FIRST_SEED]]`. Ids are taken out of the notes first.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

from rapidfuzz import fuzz, process

from flashnn.cards.card import Kind, cards_of
from flashnn.cards.deck import read_deck
from flashnn.cards.identity import Sighting, match_notes
from flashnn.cards.note import CardError, Note
from flashnn.cards.siblings import match_cards
from flashnn.system.home import bundled

Decks = list[list[Note]]
OTHER_WORDS = ("roughly", "in short", "here", "as a rule", "so to speak", "notably", "really")
OTHER_FACTS = ("copper", "winter", "lower", "Lisbon", "acid", "left", "median", "output")
_PLAIN_WORD = re.compile(r"(?<![\\\w])[^\W\d_]{4,}")
_NUMBER = re.compile(r"(?<![\w.])\d+\b(?![.)] )")


class Score(NamedTuple):
    """Counts of cards."""

    edited: int
    kept: int
    replaced: int
    wrong: int


class Outcome(NamedTuple):
    how: str  # the name of the edit or of the look-alike
    old: Note | None
    new: Note
    score: Score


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
    if not (words := list(_PLAIN_WORD.finditer(text))):
        return text
    at = random.randrange(*random.choice(words).span()) - 1
    at += not text[max(at, 0)].isalpha() or at < 0
    first, second = text[at : at + 2]
    slips = [second + first, first, first + first + second, first + random.choice("aeinrst")]
    return text[:at] + random.choice(slips) + text[at + 2 :]


def reword(text: str, random: Random) -> str:
    """Changes about a third of the plain words, and adds a phrase."""
    words = list(re.finditer(r"(?<= )[a-z]{3,}(?= )", text))
    for word in sorted(random.sample(words, len(words) // 3), key=lambda word: -word.start()):
        text = text[: word.start()] + random.choice(OTHER_WORDS) + text[word.end() :]
    return f"{text}\n\n{random.choice(OTHER_WORDS).capitalize()}."


def detail(text: str, _: Random) -> str:
    return f"{text}\n\nThis came up in the lecture of week 3."


def bold(text: str, _: Random) -> str:
    return re.sub(r"(?<= )[a-z]{4,}(?= )", r"**\g<0>**", text, count=1)


def correct(text: str, random: Random) -> str:
    """Puts another number, or else another word, in the place of one."""
    if _NUMBER.search(text):
        return _next_number(text)
    return _PLAIN_WORD.sub(random.choice(OTHER_FACTS), text, count=1)


def _next_number(text: str) -> str:
    return _NUMBER.sub(lambda number: str(int(number[0]) + 1), text, count=1)


type Rewrite = Callable[[str, Random], str]
# What is done to the question, and what to the answer.
EDITS: dict[str, tuple[Rewrite | None, Rewrite | None]] = {
    "typo in the question": (typo, None),
    "typo in the answer": (None, typo),
    "typos in both": (typo, typo),
    "reworded question": (reword, None),
    "reworded answer": (None, reword),
    "corrected answer": (None, correct),
    "added detail": (None, detail),
    "formatting": (bold, bold),
    "tags": (None, None),
}


def edit(note: Note, random: Random) -> tuple[str, Note]:
    how = random.choice(list(EDITS))
    sides = zip(EDITS[how], note[:2], strict=True)
    question, answer = (rewrite(side, random) if rewrite else side for rewrite, side in sides)
    tags = (*note.tags, "exam") if how == "tags" else note.tags
    return how, _if_sound(note, note._replace(question=question, answer=answer, tags=tags))


def look_alike(note: Note, random: Random) -> tuple[str, Note]:
    """A note that states another fact in nearly the same words: both of its sides differ."""
    question, answer = note[:2]
    if cards_of(note)[0].kind is not Kind.BASIC or not (asked := _long_words(question)):
        return "", note
    both = sorted(set(asked) & set(_long_words(answer)))
    made = {}
    if _NUMBER.search(question) and _NUMBER.search(answer):
        made["other numbers"] = _next_number(question), _next_number(answer)
    if both:
        word = random.choice(both)
        vowel = word[:-3] + ("i" if word[-3] == "a" else "a") + word[-2:]
        others = {"prefix": f"un{word}", "one letter": vowel, "subject": random.choice(OTHER_FACTS)}
        for how, other in others.items():
            made[f"other {how}"] = question.replace(word, other), answer.replace(word, other)
    if answered := _long_words(answer):
        first, second = random.sample(OTHER_FACTS, 2)
        made["other words"] = (
            question.replace(random.choice(asked), first),
            answer.replace(random.choice(answered), second),
        )
    if not made:
        return "", note
    how = random.choice(list(made))
    return how, _if_sound(note, note._replace(question=made[how][0], answer=made[how][1]))


def _long_words(text: str) -> list[str]:
    return [word for word in _PLAIN_WORD.findall(text) if len(word) > 7]


def _if_sound(note: Note, changed: Note) -> Note:
    try:
        return changed if len(cards_of(changed)) == len(cards_of(note)) else note
    except CardError:
        return note


def outcomes(decks: Decks, seed: int) -> list[Outcome]:
    """In each deck, a tenth gives way to held-out notes and up to a tenth to look-alikes.

    Half of the rest is edited. All at once, the notes are shuffled, a few move to other decks,
    and some decks are renamed.
    """
    random = Random(seed)
    names = [number + random.choice([0, 0, len(decks)]) for number in range(len(decks))]
    missing, appeared, origins = [], [], []
    for number, notes in enumerate(decks):
        notes = random.sample(notes, len(notes))
        tenth = len(notes) // 10
        changes: list[tuple[str, Note, Note | None]] = [
            ("unrelated", n, None) for n in notes[:tenth]
        ]
        missing += [Sighting(cards_of(note)[0], number, "") for note in notes[tenth : 2 * tenth]]
        changes += [(*look_alike(n, random), n) for n in notes[2 * tenth : 3 * tenth]]
        for note in notes[3 * tenth :]:
            changes.append(
                (*edit(note, random), note) if random.random() < 0.5 else ("", note, note)
            )
        for how, new, old in random.sample(changes, len(changes)):
            deck = random.choice(names) if new == old and random.random() < 0.1 else names[number]
            if (new, deck) != (old, number):  # or else a scan would not report it
                missing += [Sighting(cards_of(old)[0], number, "")] if old else []
                appeared.append(Sighting(cards_of(new)[0], deck, ""))
                origins.append(("moved" if new == old else how, old, new))
    pairs = match_notes(missing, appeared)
    results = []
    for index, (how, old, new) in enumerate(origins):
        cards = cards_of(new)
        found = missing[pairs[index]].card.note if index in pairs else None
        inherited = match_cards(cards_of(found), cards) if found else {}
        is_same = how in EDITS or how == "moved"
        kept = sum(n == o for n, o in inherited.items()) if is_same and found == old else 0
        score = Score(len(cards) * is_same, kept, len(cards) * (not is_same), len(inherited) - kept)
        results.append(Outcome(how, old, new, score))
    return results


def total(results: list[Outcome]) -> Score:
    """Notes that only moved are counted only if they went wrong, since they are easy."""
    hard = (r.score for r in results if r.how != "moved" or r.score.kept < r.score.edited)
    return Score(*map(sum, zip(Score(0, 0, 0, 0), *hard, strict=True)))


def measure(decks: Decks, seed: int) -> Score:
    return total(outcomes(decks, seed))


if __name__ == "__main__":
    sets = {"built-in": builtin_notes()}
    if len(sys.argv) > 1:
        sets["samples"] = sample_notes(Path(sys.argv[1]))
    first_seed = int(sys.argv[2]) if len(sys.argv) > 2 else 0
    for label, notes in sets.items():
        results = [r for seed in range(first_seed, first_seed + 10) for r in outcomes(notes, seed)]
        whole = total(results)
        print(f"{label}: {whole.kept / whole.edited:.2%} kept, {whole}")
        for how in sorted({result.how for result in results} - {"moved"}):
            print(f"  {how}: {total([result for result in results if result.how == how])}")
