"""Launch to first card, grade to next card, memory, and the launch after an edit."""

import re
import statistics
import sys
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from benchmarks.large import cached, large_home
from benchmarks.measure import FLASHNN, Row, Terminal, launch, medians, run

BARE = [sys.executable, Path(__file__).with_name("bare_app.py")]
STUDY = [*FLASHNN, "study"]
FIRST_CARD = "Show answer"
GRADES = 18
ANKI_STUDY = """
import sys
from anki.collection import Collection
collection = Collection(sys.argv[1])
collection.decks.select(collection.decks.id("Subject 0"))
for _ in range(18):
    card = collection.sched.getCard()
    card.question(), card.answer()
    collection.sched.answerCard(card, 4)
"""


def rows(scratch: Path) -> Iterator[Row]:
    small, large = scratch / "builtin", large_home(scratch)
    bare, builtin, big = medians(
        lambda: launch(BARE, small, "training set"),
        lambda: launch(STUDY, small, FIRST_CARD),
        lambda: launch(STUDY, large, FIRST_CARD),
    )
    yield Row("Launch to first card", builtin, "bare Textual app", bare, 1.15)
    yield Row("The same, large", big, "built-in decks", builtin, 1.1)

    before, after = medians(lambda: launch(STUDY, large, FIRST_CARD), _edit_and_launch(large))
    yield Row("Launch after editing one card, large", after, "the launch before", before, 1.3)

    repaint = _bare_repaint(small)
    math = cached(scratch, "math", cards=10_000, math_only=True)
    for name, home in (("built-in decks", small), ("cards full of math", math), ("large", large)):
        seconds, memory = _grade(home)
        yield Row(f"Grade to next card, {name}", seconds, "bare repaint", repaint, 6)
    yield Row("Memory while studying, large", memory, "Anki", _anki_memory(scratch), 0.6, "MiB")


def _edit_and_launch(home: Path):
    deck, edits = home / "decks/subject7/deck7.md", count()

    def trial() -> float:
        text = deck.read_text(encoding="utf-8")
        text = re.sub(r"(#750\. .*\n)(edit \S+ )?", rf"\1edit {next(edits)}{time.time()} ", text)
        deck.write_text(text, encoding="utf-8")
        return launch(STUDY, home, FIRST_CARD)

    return trial


def _bare_repaint(home: Path) -> float:
    times = []
    with Terminal(BARE, home) as terminal:
        terminal.wait_for("Repaint 0.")
        for press in range(1, GRADES + 1):
            times.append(terminal.press("x").wait_for(f"Repaint {press}."))
    return statistics.median(times)


def _grade(home: Path) -> tuple[float, float]:
    """The median seconds from the key to the next card, and the peak memory. Undone after."""
    times = []
    with Terminal(STUDY, home) as terminal:
        terminal.wait_for(FIRST_CARD)
        for _ in range(GRADES):
            terminal.press(" ").wait_for("4 Easy")
            times.append(terminal.press("4").wait_for(FIRST_CARD))
        terminal.press("u" * GRADES).wait_for("Undid")
        time.sleep(1)
        return statistics.median(times), terminal.peak_mebibytes()


def _anki_memory(scratch: Path) -> float:
    from benchmarks.transfer import anki_collection

    return run([sys.executable, "-c", ANKI_STUDY, anki_collection(scratch)], scratch).mebibytes
