"""Keeps a home made by this release: `python -m tests.released.make_home`.

Run it once for each release, just before it is published. The files of earlier releases stay.
"""

import json
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from PIL import Image

from flashnn import __version__
from flashnn.authoring.editing import draft_of, save_edit
from flashnn.memory.progress import Rating
from flashnn.practice.card_actions import CardActions
from flashnn.practice.optimizing import fit_to_learner
from flashnn.practice.study import Study
from flashnn.store.cards import list_cards
from flashnn.store.collection import open_collection
from flashnn.store.topics import scope_of
from flashnn.system.home import Home
from flashnn.transfer.importing.importer import Request, import_files
from tests.formats.anki.conftest import Anki
from tests.released.reading import seen_in, unpacked
from tests.safety.homes import files
from tests.safety.processes import DAY, NOW, flashnn

DAYS = 45
SETTINGS = 'new_per_day = 15\ndesired_retention = 0.92\ntheme = "light"\n'
DELETED = "\n## What is soon deleted?\nThis card, which has a history.\n"
DECK = rf"""---
topic: mine/kinds
aliases: [kinds]
---
# A card of each kind

## What is $\frac{{d}}{{dx}} x^2$?
$2x$
<!-- accept: 2x; 2*x -->
<!-- tags: calculus, exam -->

## 猫
cat
<!-- reverse -->

## Gaps
Water freezes at {{{{0 °C}}}} and boils at {{{{100 °C::at sea level}}}}.

## Which is prime?
- [x] 7
- [ ] 9
  > It is 3 × 3.

## Put these in rising order.
1. One
2. Two
3. Three
<!-- order -->

## Match each shape to its sides.
- Triangle → 3
- Square → 4
<!-- match -->

## Which colour is this?
![](media/red.png)
?
Red
<!-- id: colour -->
{DELETED}"""


def study(collection, topics, now, rate):
    session = Study(collection, scope_of(collection.db, topics))
    while shown := session.advance(now := now + 20):
        session.answer(rate(shown.stored), now + 5)
    return session


def package_with_history(folder):
    anki, random = Anki(folder), Random(2)
    cards = [anki.add(f"Old {n}?", "Yes", deck="mine::old").cards()[0] for n in range(100)]
    for n in range(1500):
        at = NOW - 800 * DAY + n * DAY / 2
        anki.log(cards[n % 100], at, random.choice([1, 3, 3, 3, 4]), int(n >= 100), interval=50)
    anki.col.sched.set_due_date([card.id for card in cards], "900")
    with closing(anki.col):
        return anki.export()


def live_in(folder):
    """Six weeks of a forgetful learner."""
    home, random, recalls = Home(folder / "home"), Random(1), Counter()
    (home.decks / "media").mkdir(parents=True)
    home.config.write_text(SETTINGS)
    (deck := home.decks / "kinds.md").write_text(DECK, "utf-8")
    Image.new("RGB", (4, 4), "red").save(home.decks / "media/red.png")
    (table := folder / "squares.csv").write_text("".join(f"{n}²,{n * n}\n" for n in range(50)))
    collection = open_collection(home)
    with closing(db := collection.db):
        import_files(collection, Request([table], "mine/squares"), NOW - DAYS * DAY)

        def rate(card):
            recalls[card.id] += (recalled := random.random() < 0.55 + 0.02 * recalls[card.id])
            return random.choice([Rating.HARD, Rating.GOOD]) if recalled else Rating.AGAIN

        for day in range(-DAYS, -1):
            study(collection, ["mine"], NOW + day * DAY, rate)
        now = NOW - DAY
        study(collection, ["basics"], now, lambda _: Rating.EASY).undo(now)
        builtin = next(card for card in list_cards(db) if card.topic == "basics")
        save_edit(collection, builtin, f"{draft_of(builtin)}\n\nA remark of my own.")
        own = [card.id for card in list_cards(db, scope_of(db, ["mine/squares"]))]
        actions = CardActions(collection)
        actions.suspend(own[:2], now + 1000)
        actions.reset(own[2:3], now + 1000)
        actions.reschedule(own[3:5], "3-9", now + 1000)
        deck.write_text(DECK.removesuffix(DELETED), "utf-8")
        collection.refresh()
        assert fit_to_learner(db).adopted
        import_files(collection, Request([package_with_history(folder / "anki")]), now + 2000)
        db.execute("UPDATE origins SET path = replace(path, ?, '')", (str(folder),))
        db.execute("DELETE FROM meta WHERE key = 'machine'")
        db.execute("VACUUM")


def make_home(folder):
    home = folder / "home"
    assert (ended := flashnn(home, live_in, folder)) == (0, "", ""), ended
    for command in (["quiz", "-t", "mine", "--seed", 1], ["exam", "2027-02-01", "-t", "mine"]):
        assert flashnn(home, *command, typed="1\n1\no\n" * 15).status == 0
    for automatic in home.glob("backups/*"):
        automatic.unlink()
    assert flashnn(home, "backup").status == 0
    return home


def main():
    kept = Path(__file__).with_name(f"{__version__}.zip")
    with tempfile.TemporaryDirectory() as scratch:
        home = make_home(Path(scratch).resolve())
        with ZipFile(kept, "x") as archive:
            for name, data in sorted(files(home).items()):
                archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)
        expected = seen_in(home)
    for path in (home.parent, kept.parents[2], sys.prefix):
        assert not any(str(path).encode() in data for data in unpacked(kept.read_bytes())), path
    text = json.dumps(expected, ensure_ascii=False).replace('}, "', '},\n"')
    kept.with_suffix(".json").write_text(f"{text}\n", "utf-8")


if __name__ == "__main__":
    main()
