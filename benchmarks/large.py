"""Seeded large homes: mixed cards (long, cloze, math, CJK) with ten reviews each."""

import shutil
import time
from pathlib import Path
from random import Random

import numpy as np

from flashnn.memory.progress import Act, Entry, Phase
from flashnn.store import log
from flashnn.store.collection import open_collection
from flashnn.system.home import Home

CARDS = 100_000
REVIEWS_EACH = 10
FORMULAS = (
    r"\frac{\partial L}{\partial w_{ij}} = \delta_j a_i",
    r"\sigma(x) = \frac{1}{1 + e^{-x}}",
    r"\sum_{k=1}^{n} \|x_k - \hat{x}_k\|^2",
    r"\begin{pmatrix} a & b \\ c & d \end{pmatrix}^{\top} \sqrt{v_t + \epsilon}",
)


def note_text(number: int, random: Random, words: list[str], math_only: bool = False) -> str:
    """One card. Its question holds `#number.`"""

    def sentence(length: int) -> str:
        return " ".join(random.choices(words, k=length))

    kind = 8 if math_only else random.randrange(10)
    question = f"## #{number}. {sentence(6)}"
    if kind < 5:
        return f"{question}?\n{sentence(random.randint(1, 20))}"
    if kind < 7:
        return f"{question}\n{sentence(5)} {{{{{sentence(2)}}}}} {sentence(6)}."
    if kind == 7:
        cjk = "".join(chr(0x4E00 + random.randrange(3000)) for _ in range(24))
        return f"{question} {cjk[:4]}\n{cjk[4:]}"
    if kind == 8:
        a, b, c, d = (f"{f} + {number}" for f in random.sample(FORMULAS, 4))
        return f"{question} ${a}$ and ${b}$?\n$${c}$$\n?\n{sentence(8)}\n$${d}$$"
    items = "\n".join(f"- **{sentence(2)}**: {sentence(12)}" for _ in range(5))
    return f"{question}?\n{sentence(40)}\n\n{items}"


def build(folder: Path, cards: int = CARDS, per_deck: int = 100, math_only: bool = False) -> Path:
    """A home in which a tenth of the cards is new, and a few hundred are due each day."""
    random, home = Random(cards), Home(folder)
    syllables = [c + v for c in "bcdfghklmnprstvz" for v in "aeioué"]
    words = ["".join(random.choices(syllables, k=random.randint(1, 4))) for _ in range(20_000)]
    for start in range(0, cards, per_deck):
        deck = start // per_deck
        path = home.decks / f"subject{deck % 20}" / f"deck{deck}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        notes = (note_text(n, random, words, math_only) for n in range(start, start + per_deck))
        path.write_text("\n\n".join(notes) + "\n", encoding="utf-8")
    collection = open_collection(home)
    db, now = collection.db, time.time()
    keys = dict(db.execute("SELECT id, key FROM cards"))
    query = "SELECT c.id FROM cards c JOIN decks d ON d.id = deck_id WHERE d.key LIKE 'decks/%'"
    ids = np.array([card_id for (card_id,) in db.execute(query) if card_id % 10])
    entries = _history(np.resize(ids, cards * REVIEWS_EACH), now, collection.day(now)).tolist()
    log.merge(db, (log.Row(1, n, keys[card], *rest) for n, (card, *rest) in enumerate(entries)))
    db.close()
    return folder


def _history(card_ids: np.ndarray, now: float, today: int) -> np.ndarray:
    """Answers spread over five years, up to yesterday, in time order."""
    random, count = np.random.default_rng(0), len(card_ids)
    ago = np.sort(random.integers(1, 5 * 365, count))[::-1]
    card_ids = random.permutation(card_ids)
    before = np.full(count, Phase.REVIEW)
    before[np.unique(card_ids, return_index=True)[1]] = Phase.NEW
    due_day = today + random.integers(-2, 300, count)
    entry = Entry(
        card_ids,
        (int(now) - ago * 86400) * 1000 + np.arange(count) % 3_600_000 - 3_600_000,
        today - ago,
        Act.ANSWER,
        random.choice([1, 2, 3, 4], count, p=[0.12, 0.08, 0.72, 0.08]),
        random.integers(1500, 20_000, count),
        before,
        Phase.REVIEW,
        due_day=due_day,
        interval=due_day - (today - ago),
    )
    return np.stack(np.broadcast_arrays(*entry), axis=1).astype(np.int64)


def cached(scratch: Path, name: str, **shape: int) -> Path:
    """The home of this name under `scratch`, built on first use."""
    folder = scratch / name
    if not folder.exists():
        shutil.rmtree(partial := scratch / f"{name}.partial", ignore_errors=True)
        build(partial, **shape).rename(folder)
    return folder


def large_home(scratch: Path) -> Path:
    """100,000 cards in 1,000 decks, with 1,000,000 reviews."""
    return cached(scratch, "large")
