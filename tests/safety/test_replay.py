"""Whatever is done, in whatever order, the stored progress is a replay of the log."""

import shutil
import tempfile
from collections import defaultdict
from copy import deepcopy
from hashlib import sha256
from itertools import count
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from flashnn.authoring.editing import save_edit
from flashnn.memory.progress import Act, Rating
from flashnn.practice.card_actions import CardActions
from flashnn.practice.study import Study
from flashnn.store import log
from flashnn.store.backups.catalog import Reason, free_path
from flashnn.store.backups.making import back_up
from flashnn.store.backups.restoring import restore
from flashnn.store.cards import EVERYTHING, list_cards
from flashnn.store.collection import open_collection
from flashnn.system.home import Home
from flashnn.transfer.importing.importer import Request, import_files
from tests.safety.homes import assert_whole
from tests.safety.processes import DAY, NOW

any_one = st.integers(0, 99)


def word(number):
    """Unlike every other, so that no card is taken for an edit of another."""
    return sha256(b"%d" % number).hexdigest()[:16]


def name_of(card):
    return card.card.note.question


class Learner(RuleBasedStateMachine):
    """The model is a list of the standing acts, each with the question that it was about."""

    def __init__(self, empty_database):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.home, self.now, self.numbers = Home(self.folder / "home"), NOW, count()
        self.home.decks.mkdir(parents=True)
        shutil.copy(empty_database, self.home.root)
        self.home.config.write_text("builtin_decks = false")
        self.acts, self.names, self.deleted, self.backups = [], set(), [], []
        for _ in range(3):
            self.names.add(name := word(next(self.numbers)))
            self.paste(f"## {name}\n{name[::-1]}", "a")
        self.open()

    def open(self):
        self.collection = open_collection(self.home)
        self.collection.db.execute("PRAGMA synchronous = OFF")
        self.study = Study(self.collection, EVERYTHING)

    def teardown(self):
        self.collection.db.close()
        shutil.rmtree(self.folder)

    def card(self, pick):
        cards = list(list_cards(self.collection.db))
        return cards[pick % len(cards)]

    def cut(self, card):
        path = self.home.root / card.deck_key
        path.write_text(path.read_text().replace(card.source, ""))

    def paste(self, source, deck):
        with (self.home.decks / f"{deck}.md").open("a") as file:
            file.write(f"\n{source}\n")

    def reread(self):
        self.collection.refresh()
        self.study.decks_changed()

    @rule(ratings=st.lists(st.sampled_from(Rating), min_size=1, max_size=4))
    def answer(self, ratings):
        for rating in ratings:
            if shown := self.study.advance(self.now):
                self.study.answer(rating, self.now)
                self.acts.append((name_of(shown.stored), Act.ANSWER, rating))

    @rule(seconds=st.sampled_from([600, DAY, 40 * DAY, -3 * DAY]))
    def move_the_clock(self, seconds):
        self.now += seconds

    @rule()
    def undo(self):
        study = Study(self.collection, EVERYTHING)
        if study.undo(self.now).startswith("Press u again"):
            study.undo(self.now)
        self.study = Study(self.collection, EVERYTHING)
        in_view = [place for place, (name, *_) in enumerate(self.acts) if name in self.names]
        if in_view:
            del self.acts[in_view[-1]]

    @precondition(lambda self: self.names)
    @rule(pick=any_one, act=st.sampled_from([Act.SUSPEND, Act.RESET]))
    def suspend_or_reset(self, pick, act):
        card, actions = self.card(pick), CardActions(self.collection)
        if act is Act.SUSPEND:
            actions.suspend([card.id], self.now)
            self.acts.append((name_of(card), Act.UNSUSPEND if card.progress.suspended else act, 0))
        elif "Already" not in actions.reset([card.id], self.now):
            self.acts.append((name_of(card), act, 0))
        self.reread()

    @precondition(lambda self: self.names)
    @rule(pick=any_one, in_the_app=st.booleans())
    def edit(self, pick, in_the_app):
        card = self.card(pick)
        if in_the_app:
            save_edit(self.collection, card, f"## {name_of(card)}\n{word(next(self.numbers))}")
        else:
            self.cut(card)
            self.paste(f"{card.source} too", Path(card.deck_key).stem)
        self.reread()

    @precondition(lambda self: self.names)
    @rule(pick=any_one, deck=st.sampled_from("abc"))
    def move(self, pick, deck):
        self.cut(card := self.card(pick))
        self.paste(card.source, deck)
        self.reread()

    @precondition(lambda self: self.names)
    @rule(pick=any_one)
    def delete(self, pick):
        self.cut(card := self.card(pick))
        self.names.remove(name_of(card))
        self.deleted.append(card)
        self.reread()

    @precondition(lambda self: self.deleted)
    @rule(deck=st.sampled_from("abc"))
    def put_back(self, deck):
        self.paste((card := self.deleted.pop()).source, deck)
        self.names.add(name_of(card))
        self.reread()

    @rule(twice=st.booleans())
    def import_(self, twice):
        names = [word(next(self.numbers)) for _ in range(2)]
        table = self.folder / f"{names[0]}.csv"
        table.write_text("".join(f"{name},{name[::-1]}\n" for name in names))
        for _ in range(1 + twice):
            import_files(self.collection, Request([table]), self.now)
        self.names.update(names)
        self.reread()

    @rule()
    def back_up(self):
        path = free_path(self.home.backups, Reason.MANUAL, self.now)
        self.remember(back_up(self.home, self.collection.db, path, self.now))

    def remember(self, backup):
        self.backups.append((backup, (self.acts[:], set(self.names), self.deleted[:])))

    @precondition(lambda self: self.backups)
    @rule(pick=any_one)
    def restore(self, pick):
        backup, model = self.backups[pick % len(self.backups)]
        self.collection.db.close()
        self.remember(restore(self.home, backup, self.now).saved)
        self.acts, self.names, self.deleted = deepcopy(model)
        self.open()

    @invariant()
    def the_log_holds_what_was_done_and_gives_the_progress(self):
        db, done = self.collection.db, defaultdict(list)
        for name, *act in self.acts:
            done[name].append(tuple(act))
        cards = list(list_cards(db))
        assert sorted(map(name_of, cards)) == sorted(self.names)
        for card in cards:
            history = [(entry.act, entry.rating) for entry in log.history(db, card.id)]
            assert history == done[name_of(card)]
            assert card.progress.reviews == sum(act == Act.ANSWER for act, _ in history)
        assert_whole(self.home.root)


def test_stored_state_equals_a_replay_of_the_log(empty_database):
    steps = settings(max_examples=20, stateful_step_count=40)
    run_state_machine_as_test(lambda: Learner(empty_database), settings=steps)
