"""Moving due dates to where today's parameters and settings would have put them."""

from random import Random

from flashnn.memory.progress import Act, Entry, Phase
from flashnn.memory.scheduler import fitting_intervals
from flashnn.store import log
from flashnn.store.collection import Collection
from flashnn.store.database import transaction
from flashnn.store.due import movable_cards
from flashnn.store.parameters import parameters
from flashnn.system.text import plural


def reschedule(collection: Collection, now: float) -> list[Entry]:
    """One undoable operation. A card whose date still fits, or that is due anyway, stays."""
    db, today, entries = collection.db, collection.day(now), []
    random = Random(today)
    with transaction(db):
        w = parameters(db)
        for card_id, stability, last_day, due_day in movable_cards(db):
            fitting = fitting_intervals(w, stability, collection.settings)
            earliest, latest = (max(last_day + fitting[end], today) for end in (0, -1))
            if not earliest <= max(due_day, today) <= latest:
                day = random.randint(earliest, latest)
                moved = Entry(card_id, int(now * 1000), today, Act.SCHEDULE, 0, 0, Phase.REVIEW)
                entries.append(
                    moved._replace(phase=Phase.REVIEW, due_day=day, interval=day - last_day)
                )
        if entries:
            log.record(db, entries)
    return entries


def moved_text(moved: list[Entry]) -> str:
    if not moved:
        return "Every due date fits already."
    today = sum(entry.due_day == entry.day for entry in moved)
    return (
        f"Moved {plural(len(moved), 'due date')}, {today:,} of them to today. "
        "To undo that, press u in the browser or while studying."
    )
