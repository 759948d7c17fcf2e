"""Memories, counts, steps and suspension on the way from Anki and back, with Anki as the judge."""

import csv
import json
import time
from datetime import datetime
from random import Random

import pytest

from flashnn.memory.progress import Act, Entry, Phase, Rating
from flashnn.memory.scheduler import outcomes
from flashnn.store import log
from flashnn.store.cards import list_cards
from flashnn.store.memories import read_memory_log
from flashnn.store.parameters import parameters
from tests.formats.anki.test_history import assert_progress_is_the_replay, progress, study_here

DAY = 86400
LEARN, REVIEW, RELEARN, FILTERED, MANUAL, RESCHEDULED = range(6)
STEPS = ["1m", "10m", "1h"]
ROWS = (
    "SELECT id, ease, type FROM revlog WHERE cid = ? AND ease AND (type != 3 OR factor) ORDER BY id"
)


def card_with(anki, rows=(), **columns):
    """A row is its kind and how many days ago, and then its rating, interval and factor."""
    [card] = anki.add(f"q{anki.col.card_count()}", "a").cards()
    noon = anki.col.sched.day_cutoff - DAY // 2 + anki.col.card_count()
    for n, (kind, ago, *rest) in enumerate(rows):
        rating, interval, factor = *rest, *(3, 30, 2500)[len(rest) :]
        anki.log(card, noon - ago * DAY + n / 100, rating, kind, interval, factor)
    columns = {"type": 2, "queue": 2, "due": 10, "ivl": 30, "factor": 2500} | columns
    settings = ", ".join(f"{name} = ?" for name in columns)
    anki.col.db.execute(f"UPDATE cards SET {settings} WHERE id = {card.id}", *columns.values())
    return card


def memory(anki, card):
    state = anki.col.compute_memory_state(card.id)
    if (
        not state.stability
    ):  # Anki would read the card's interval and ease as it does a lone review's
        card.load()
        anki.log(card, 4e9, 3, REVIEW, card.ivl, card.factor)
        state = anki.col.compute_memory_state(card.id)
        anki.col.db.execute("DELETE FROM revlog WHERE id = 4e12")
    return state.stability, state.difficulty


def near(expected):
    return pytest.approx(expected, rel=0.01)


@pytest.fixture
def sent(run, new_anki):
    """A new collection, with this home's export in it."""

    def send():
        back = new_anki()
        assert run("export", back.folder / "back.apkg").status == 0
        back.load(back.folder / "back.apkg")
        return back

    return send


@pytest.fixture
def round_trip(run, sent, collection):
    """Checks every card here and back in Anki, where the fronts or the times tell them apart."""

    def check(anki, package=None):
        assert run("import", package or anki.export()).status == 0
        back = sent()
        cards = [card for card in anki.cards() if card.type]

        def by_history(side):
            studied = (card for card in side.cards() if card.type)
            return {
                str(side.col.db.all(ROWS, card.id) or card.note().fields[0]): card
                for card in studied
            }

        before, after = by_history(anki), by_history(back)
        assert before.keys() == after.keys() and len(before) == len(cards) > 0
        by_front = {
            stored.card.note.question: stored.progress for stored in list_cards(collection.db)
        }
        for key, card in before.items():
            assert memory(back, after[key]) == near(memory(anki, card)), key
            assert after[key].factor == (card.factor or 2500)
            assert after[key].reps >= card.reps and after[key].lapses >= card.lapses
            if not package:
                here = by_front[card.note().fields[0]]
                assert (here.stability, here.difficulty) == near(memory(anki, card)), key
        here = sorted(card.stability for card in progress(collection) if card.phase)
        assert here == near(sorted(memory(anki, card)[0] for card in cards))

        rows = list(log.rows_after(collection.db))
        assert run("import", package or anki.export()).status == 0
        assert list(log.rows_after(collection.db)) == rows
        assert_progress_is_the_replay(collection)
        stored = {card.id: card.progress for card in list_cards(collection.db)}
        refitted = read_memory_log(collection.db).memories(parameters(collection.db))
        assert all(stored[card][4:6] == near(tuple(rest)) for card, *rest in refitted)
        return back

    return check


@pytest.mark.parametrize(
    ("rows", "columns", "stability"),
    [
        ([(LEARN, 60), (REVIEW, 57), (REVIEW, 47), (FILTERED, 17)], {}, 132),
        ([(REVIEW, 20, 3, 30, 1300)], {"factor": 1300}, 30),
        ([(REVIEW, 20, 3, 30, 3000)], {"factor": 3000}, 30),
        ([(REVIEW, 20, 3, 30, 650)], {}, 30),  # FSRS logs a difficulty as the factor
        ([(LEARN, 200), (FILTERED, 197), (FILTERED, 187), (LEARN, 20), (LEARN, 19)], {}, 7.3),
        ([(LEARN, 40), (LEARN, 35), (MANUAL, 30, 0), (LEARN, 20), (LEARN, 19)], {}, 7.3),
        ([(RELEARN, 20)], {}, 30),
        ([(REVIEW, 21, 1, -600), (RELEARN, 20, 3, 5)], {}, 5),
        ([(REVIEW, 20, 1, -600), (MANUAL, 20, 0)], {"factor": 1800}, 30),
        ([(LEARN, 20)], {"factor": 1300}, 2.3),
        ([], {"factor": 1300}, 30),
    ],
)
def test_a_memory_is_ankis_here_and_back_there(anki, round_trip, rows, columns, stability):
    card = card_with(anki, rows, **columns)
    assert memory(anki, card)[0] == near(stability)
    round_trip(anki)


@pytest.mark.parametrize("seed", range(3))
def test_random_logs(anki, round_trip, seed):
    random = Random(seed)
    for _ in range(200):
        rows = []
        for ago in sorted(random.choices(range(1, 60), k=random.randrange(9)), reverse=True):
            kind = random.choices(range(6), [3, 6, 2, 3, 2, 1])[0]
            rating = random.randint(1, 4) if kind < MANUAL else 0
            interval = random.choice([-600, -60, 0, -2 * DAY, 1, 7, 90])
            factor = random.choice([0, 100, 640, 1100, 1300, 2500, 3100])
            rows.append((kind, ago, rating, interval, factor))
        counts = {"reps": random.randrange(12), "lapses": random.randrange(4)}
        factor = random.choice([1300, 2500, 2950])
        card_with(anki, rows, ivl=random.randint(1, 99), factor=factor, **counts)
    anki.col.db.execute("UPDATE revlog SET lastIvl = (id % 3 - 1) * 20")
    round_trip(anki)


@pytest.mark.parametrize(
    "name",
    [
        "algorithms-collection",
        "ankidroid-templates",
        "dl-numerical",
        "dl-probability",
        "french-cloze-history-v21",
        "mixed-v21",
    ],
)
def test_public_packages(shared, anki, round_trip, name):
    anki.load(package := shared / f"samples/anki-package/{name}.apkg")
    # These cloze cards of AnkiDroid's show no gap, so the import skips them.
    anki.col.db.execute("DELETE FROM cards WHERE nid = 1420636422544 AND ord = 1")
    anki.col.db.execute("DELETE FROM cards WHERE nid = 1421482205229 AND ord IN (1, 2, 3, 5)")
    round_trip(anki, package)


def test_a_public_review_log(shared, anki, round_trip):
    cards = {}
    with (shared / "samples/review-logs/py-fsrs.csv").open() as file:
        for row in csv.DictReader(file):
            kind = REVIEW if row["card_id"] in cards else LEARN
            card = cards[row["card_id"]] = cards.get(row["card_id"]) or card_with(anki)
            at = datetime.fromisoformat(row["review_time"]).timestamp()
            anki.log(card, at, int(row["review_rating"]), kind)
    round_trip(anki)


def test_ankis_own_memory_state_stands_in_for_a_log(anki, imported, sent):
    card_with(anki, data=json.dumps({"s": 71.25, "d": 8.2}))
    [here] = imported(anki.export())
    assert (here["stability"], here["difficulty"]) == near((71.25, 8.2))
    [card] = sent().cards()
    assert (card.memory_state.stability, card.memory_state.difficulty) == near((71.25, 8.2))
    assert card.ivl == 30


def test_only_whole_histories_are_fitted_to(anki, imported, collection):
    card_with(anki, [(REVIEW, 30), (REVIEW, 20)])
    card_with(anki, [(LEARN, 30), (REVIEW, 25), (LEARN, 20)])
    imported(anki.export())
    first, second, third = read_memory_log(collection.db).answers().history
    assert first == second != third


@pytest.mark.parametrize("rows", [[], [(REVIEW, 30, 1, -600), (RELEARN, 30)]])
def test_counts_outlast_their_log(anki, imported, sent, rows):
    card = card_with(anki, rows, reps=20, lapses=9)
    for _ in range(2):
        [here] = imported(anki.export())
        assert (here["reviews"], here["lapses"], here["leech"]) == (20, 9, True)
    assert [(card.reps, card.lapses) for card in sent().cards()] == [(20, 9)]
    anki.answer(card, 1)
    [here] = imported(anki.export())
    assert (here["reviews"], here["lapses"]) == (21, 10)


def test_an_ease_outlasts_answers_given_here(anki, imported, collection, sent):
    card_with(anki, factor=1300)
    imported(anki.export())
    study_here(collection, next(list_cards(collection.db)).id, 40)
    back = sent()
    assert back.col.db.list("SELECT factor FROM cards UNION SELECT factor FROM revlog") == [1300]


@pytest.mark.parametrize("relearns", [False, True])
@pytest.mark.parametrize(("goods", "wait"), [(0, 600), (1, 3600), (2, None)])
def test_a_card_stays_on_its_step(anki, run, open_home, sent, relearns, goods, wait):
    collection = open_home(f"learning_steps = {STEPS}", f"relearning_steps = {STEPS}")
    preset = anki.col.decks.get_config(1)
    preset["new"]["delays"] = preset["lapse"]["delays"] = [1, 10, 60]
    anki.col.decks.update_config(preset)
    card = card_with(anki, due=0) if relearns else anki.add("q", "a").cards()[0]
    for rating in [1] + [3] * goods:
        anki.answer(card, rating)
    run("import", anki.export())
    good = outcomes(
        *progress(collection),
        now=(noon := anki.col.sched.day_cutoff - DAY // 2),
        today=collection.day(noon),
        seed=0,
        w=parameters(collection.db),
        settings=collection.settings,
        load=lambda first, last: {},
    )[Rating.GOOD - 1]
    assert good.due_at == (noon + wait if wait else 0)
    assert [card.left for card in sent().cards()] == [3 - goods]


def test_a_step_taken_here_goes_to_anki_and_adds_nothing_on_its_return(
    write_deck, configure, collection, sent, run
):
    configure(f"relearning_steps = {STEPS}")
    write_deck("## q\na\n")
    collection.refresh()
    now = int(time.time()) - 60
    step = {"phase": Phase.RELEARNING, "step": 1, "due_day": collection.day(now + 600)}
    entry = Entry(next(list_cards(collection.db)).id, *collection.when(now), Act.ANSWER, 3, **step)
    log.record(collection.db, [entry._replace(due_at=now + 600)])
    back = sent()
    assert [card.left for card in back.cards()] == [2]
    run("import", back.export())
    assert log.count_entries(collection.db) == 1


@pytest.fixture
def switch(collection):
    """Suspends or unsuspends the only card, here or in an Anki, some seconds ago."""

    def switch(suspended, ago, anki=None):
        at = int(time.time()) - ago
        if anki:
            anki.col.db.execute("UPDATE cards SET queue = ?, mod = ?", -suspended, at)
        else:
            act = Act.SUSPEND if suspended else Act.UNSUSPEND
            card = next(list_cards(collection.db))
            log.record(collection.db, [Entry(card.id, *collection.when(at), act)])

    return switch


def is_suspended(cards):
    [card] = cards
    return card["suspended"]


def test_a_package_without_scheduling_unsuspends_nothing(anki, imported, switch):
    anki.add("q", "a")
    switch(True, 100, anki)
    assert is_suspended(imported(anki.export()))
    assert is_suspended(imported(anki.export(scheduling=False)))


@pytest.mark.parametrize("studied_there", [False, True])
def test_a_card_studied_here_follows_ankis_suspension(
    anki, imported, collection, switch, studied_there
):
    card_with(anki, [(LEARN, 20)]) if studied_there else anki.add("q", "a")
    switch(False, 300, anki)
    imported(anki.export())
    study_here(collection, next(list_cards(collection.db)).id, 99)
    [before] = progress(collection)
    switch(True, 200, anki)
    assert is_suspended(imported(older := anki.export("older.apkg")))
    switch(False, 100, anki)
    assert not is_suspended(imported(anki.export()))
    assert not is_suspended(imported(older))
    assert progress(collection) == [before]


def test_the_later_switch_wins(anki, imported, switch):
    card_with(anki, mod=int(time.time()) - 900)
    imported(anki.export())
    switch(True, 800)
    switch(False, 700, anki)  # it changed there, but was never suspended
    assert is_suspended(imported(anki.export()))
    switch(True, 600, anki)
    switch(False, 500)
    assert not is_suspended(imported(anki.export()))
    switch(True, 400)
    switch(False, 300, anki)
    assert not is_suspended(imported(anki.export()))


def test_a_card_that_was_sent_suspended_can_be_unsuspended_in_anki(
    write_deck, collection, imported, sent, switch
):
    write_deck("## q\na\n")
    collection.refresh()
    switch(True, 100)
    back = sent()
    for scheduling in (True, False):
        assert is_suspended(imported(back.export(scheduling=scheduling)))
    assert log.count_entries(collection.db) == 1
    switch(False, -1, back)
    assert not is_suspended(imported(back.export()))
