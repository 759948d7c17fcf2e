"""Logs merge in any order, any number of times, to the same history and the same progress."""

import shutil
import tempfile
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from flashnn.authoring.editing import save_edit
from flashnn.memory.progress import Act, Entry, Phase
from flashnn.store import log
from flashnn.store.cards import list_cards
from flashnn.store.collection import open_collection
from flashnn.system.home import Home
from tests.safety.homes import assert_whole

DECK = "## Apple\nred\n\n## Banana\nyellow\n\n## Cherry\ndark\n"
NOW, DAY = 1_800_000_000, 86_400

steps = st.tuples(
    st.integers(0, 2),  # the home
    st.sampled_from(["answer", "answer", "answer", "suspend", "reset", "undo", "edit", "hear"]),
    st.integers(0, 2),  # the card, or the home that is heard from
    st.sampled_from([0, 0, 1, 30, -400, 2000]),  # days on its clock
)


def open_home(folder, empty_database, deck=DECK):
    (folder / "decks").mkdir(parents=True)
    shutil.copy(empty_database, folder)
    (folder / "config.toml").write_text("builtin_decks = false")
    (folder / "decks/a.md").write_text(deck)
    collection = open_collection(Home(folder))
    collection.db.execute("PRAGMA synchronous = OFF")
    return collection


def live(homes, script):
    """Returns how many answers stand on each card."""
    standing, own = Counter(), [[], [], []]
    for number, (place, step, pick, days) in enumerate(script):
        home = homes[place]
        card, (at, day) = list(list_cards(home.db))[pick], home.when(NOW + days * DAY)
        if step == "hear":
            log.merge(home.db, log.rows_after(homes[pick].db) if pick != place else [])
        elif step == "edit" and place == 0:  # the others' decks get it later
            save_edit(home, card, f"{card.source} {number}")
        elif step == "undo" and own[place]:
            operation, answered = own[place].pop()
            log.undo(home.db, log.rows_of(home.db, operation), at, day)
            standing.subtract(answered)
        elif step in ("answer", "suspend", "reset"):
            answered = [pick] * (step == "answer")
            details = (1 + number % 4, 0, 0, Phase.REVIEW, 0, day + number) if answered else ()
            entry = Entry(card.id, at, day, Act[step.upper()], *details)
            own[place].append((log.record(home.db, [entry]), answered))
            standing.update(answered)
    return [standing[pick] for pick in range(3)]


@settings(max_examples=40)
@given(script=st.lists(steps, min_size=4, max_size=25), random=st.randoms())
def test_merging_is_commutative_and_idempotent(empty_database, script, random):
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        homes = [open_home(Path(scratch, name), empty_database) for name in "abc"]
        answers = live(homes, script)
        deck = (homes[0].home.decks / "a.md").read_text()
        homes.append(open_home(Path(scratch, "new"), empty_database, deck))
        logs = [list(log.rows_after(home.db)) for home in homes]
        whole = {row for rows in logs for row in rows}
        assert len({row[:2] for row in whole}) == len(whole)  # one id, one entry
        for home in homes:
            stack.enter_context(closing(home.db))
            rows = [row for rows in logs for row in rows] * 2
            random.shuffle(rows)
            decks_first = random.random() < 0.5
            while rows:
                if decks_first or len(rows) < 5:
                    (home.home.decks / "a.md").write_text(deck)
                    home.refresh()
                log.merge(home.db, [rows.pop() for _ in range(min(len(rows), 4))])
        logs = [list(log.rows_after(home.db)) for home in homes]  # with the edits that each saw
        progress = []
        for home in homes:
            log.merge(home.db, [row for rows in random.sample(logs, 4) for row in rows])
            progress.append([tuple(card.progress) for card in list_cards(home.db)])
            assert [card.progress.reviews for card in list_cards(home.db)] == answers
            assert set(log.rows_after(home.db)) == set(log.rows_after(homes[0].db)) >= whole
            assert_whole(home.home.root)
        assert all(each == [approx(card) for card in progress[0]] for each in progress)
