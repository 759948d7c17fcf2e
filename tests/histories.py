"""A home with an untidy history, made through the log's own calls."""

from random import Random

from flashnn.memory.days import day_start
from flashnn.memory.progress import Act, Entry, Phase
from flashnn.store import log
from flashnn.store.cards import list_cards
from flashnn.store.quiz import add_answer

TOPICS = ("maths/algebra", "maths/calculus", "french")
# The acts in the log, in the order of their replay, each with its card's row.
ENTRIES = """
    SELECT card_id, log.*,
        (origin, seq) IN (SELECT target, target_seq FROM log WHERE act = 7) AS undone
    FROM log LEFT JOIN card_keys ON key = card WHERE act < 7 ORDER BY at + lag, seq"""


def add_answers(db, card_ids, days, ratings):
    """In this order, as if another machine had given them."""
    keys, first = dict(db.execute("SELECT id, key FROM cards")), log.count_entries(db)
    columns = (map(int, each) for each in (card_ids, days, ratings))
    answers = enumerate(zip(*columns, strict=True), first)
    log.merge(
        db,
        [
            log.Row(1, n, keys[card], n, day, Act.ANSWER, rating, phase=2, due_day=day + 30)
            for n, (card, day, rating) in answers
        ],
    )


def untidy_history(collection, write_deck, today):
    """Answers over 400 days, among undos, resets, imported schedules and the other acts."""
    for topic in TOPICS:
        write_deck("".join(f"## {topic} [b]{n}?\nYes {n}\n\n" for n in range(14)), f"{topic}.md")
    collection.refresh()
    db, random = collection.db, Random(5)
    db.execute("PRAGMA synchronous = OFF")
    cards = [card.id for card in list_cards(db)][:-4]
    phases = dict.fromkeys(cards, Phase.NEW)
    for day in [*range(today - 400, today - 9, 9), *range(today - 4, today + 1)]:
        at = int(day_start(day, 5) * 1000)
        for card in random.choices(cards, k=14):
            act = random.choices(list(Act)[:7], [40, 1, 1, 1, 1, 3, 1])[0]
            rating = random.choice([1, 2, 3, 3, 3, 4]) if act == Act.ANSWER else 0
            after = Phase.RELEARNING if rating == 1 else Phase.REVIEW
            wait = 0 if rating == 1 else random.randint(1, 45)
            outcome = (0,) * 5 if act == Act.RESET else (after, 0, day + wait, 0, wait)
            duration = random.randint(900, 30_000)
            entry = Entry(card, at, day, act, rating, duration, phases[card], *outcome)
            operation = log.record(db, [entry])
            if random.random() < 0.1:
                log.undo(db, log.rows_of(db, operation), at, day)
            elif act in (Act.ANSWER, Act.RESET, Act.SCHEDULE):
                phases[card] = outcome[0]
        if day % 4 == 0:
            for card in random.sample(cards, 6):
                add_answer(db, at, card, day, random.random() < 0.7)
    for card, act in zip(cards, (Act.BURY, Act.MISS, Act.SUSPEND), strict=False):
        log.record(db, [Entry(card, at, today, act)])


def whole_histories(db):
    """Each run of a card's answers that began with no memory, as (card, [(day, rating)])."""
    runs, current = [], {}
    query = f"SELECT card_id, day, act, rating, interval FROM ({ENTRIES}) WHERE NOT undone"
    for card, day, act, rating, interval in db.execute(query):
        if act == Act.RESET:
            current.pop(card, None)
        elif act == Act.SCHEDULE and interval > 0:
            current.setdefault(card, [])  # kept out of `runs`
        elif act == Act.ANSWER:
            if card not in current:
                runs.append((card, current.setdefault(card, [])))
            current[card].append((day, rating))
    return runs
