"""Every command and screen, on collections of several sizes and shapes, in a table of its own."""

import re
import shutil
import statistics
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.large import CARDS, cached, large_home
from benchmarks.measure import FLASHNN, Terminal, launch, run
from benchmarks.study import FIRST_CARD, STUDY

ROUNDS = 3
EXAM = date.today() + timedelta(days=21)
# The key on the home screen, and a pattern that shows once the screen is whole.
SCREENS = {
    "study": ("\r", FIRST_CARD),
    "quiz": ("z", "Don't know"),
    "browser": ("b", r"\d cards\s[\s\S]*›"),
    "add form": ("a", "Save"),
    "import": ("i", "Preview"),
    "gallery": ("d", "slope"),
    "statistics": ("s", "Streak|No answers"),
    "exam plans": ("x", "no exam plan"),
}
_numbers = count()


def rows(scratch: Path) -> Iterator[str]:
    homes = {
        "built-in": _builtin(scratch),
        "10,000 cards": cached(scratch, "tenth", cards=CARDS // 10),
        "large": large_home(scratch),
        "large, in one deck": cached(scratch, "one-deck", per_deck=CARDS),
        "large, in 2,000 decks": cached(scratch, "small-decks", per_deck=CARDS // 2000),
    }
    columns = {name: dict(timings(home, scratch)) for name, home in homes.items()}
    yield f"\n| seconds | {' | '.join(homes)} | growth for 10× the cards |"
    yield "|---|" + "--:|" * (len(homes) + 1)
    for work, seconds in columns["large"].items():
        cells = " | ".join(f"{column[work]:.2f}" for column in columns.values())
        yield f"| {work} | {cells} | {seconds / columns['10,000 cards'][work]:.1f}× |"


def timings(original: Path, scratch: Path) -> Iterator[tuple[str, float]]:
    """On a copy, since some of this changes a home."""
    home = scratch / "everything"
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(original, home)

    def command(*arguments: object) -> float:
        return run([*FLASHNN, *arguments], home).seconds

    command("topics")
    yield "Launch to the home screen", _median(lambda: launch(FLASHNN, home, "All topics"))
    yield "Launch to first card", _median(lambda: launch(STUDY, home, FIRST_CARD))
    yield "The same after editing one card", _median(lambda: _edit_and_launch(home))
    for name, (key, shown) in SCREENS.items():
        yield f"Open from home: {name}", _median(partial(_open_screen, home, key, shown))
    for line in (
        "topics",
        "cards --json",
        "cards adam",
        "show adam",
        "check",
        "study --plain",
        "quiz --plain",
        "demo slope --json",
        "stats --json",
        "optimize",
    ):
        yield f"`{line}`", _median(partial(command, *line.split()))
    yield "`add`", _median(lambda: command("add", f"Card {next(_numbers)}?", "Yes"))
    for kind in ("csv", "json", "apkg"):
        yield f"`export` to .{kind}", command("export", home / f"out.{kind}")
    yield "`backup`", _median(lambda: command("backup"))
    yield "`restore latest`", command("restore", "latest")
    yield "`exam DATE`", _median(lambda: command("exam", EXAM))
    yield "Launch to first card under a plan", _median(lambda: launch(STUDY, home, FIRST_CARD))
    yield "Read all decks into a new home", _index_anew(home, scratch)


def _builtin(scratch: Path) -> Path:
    home = scratch / "one-own-card"
    if not home.exists():
        run([*FLASHNN, "add", "A first card?", "Yes"], home)
    return home


def _median(trial: Callable[[], float]) -> float:
    return statistics.median(trial() for _ in range(ROUNDS))


def _open_screen(home: Path, key: str, shown: str) -> float:
    with Terminal(FLASHNN, home) as terminal:
        terminal.wait_for("All topics")
        return terminal.press(key).wait_for(lambda text: bool(re.search(shown, text)))


def _edit_and_launch(home: Path) -> float:
    with min(home.glob("decks/**/*.md")).open("a", encoding="utf-8") as deck:
        deck.write(f"Edit {next(_numbers)}.\n")
    return launch(STUDY, home, FIRST_CARD)


def _index_anew(home: Path, scratch: Path) -> float:
    new = scratch / "everything-anew"
    shutil.rmtree(new, ignore_errors=True)
    shutil.copytree(home / "decks", new / "decks")
    return run([*FLASHNN, "topics"], new).seconds
