"""A card's memory state and history, in a learner's words."""

from datetime import date
from typing import NamedTuple

import numpy as np

from flashnn.demos.frame import Line, Plot, Points, Rule
from flashnn.memory import fsrs
from flashnn.memory.progress import Act, Entry, Phase, Progress, Rating
from flashnn.practice.wording import days_text
from flashnn.store import log
from flashnn.store.cards import StoredCard
from flashnn.store.collection import Collection
from flashnn.store.parameters import parameters
from flashnn.system.text import plural

_ACT_NAMES = {
    Act.SUSPEND: "Suspended",
    Act.UNSUSPEND: "Unsuspended",
    Act.BURY: "Buried",
    Act.RESET: "Reset",
    Act.SCHEDULE: "Rescheduled",
    Act.MISS: "Missed in a quiz",
    Act.MEMORY: "Memory imported",
    Act.REVIEWS: "Answer count imported",
    Act.LAPSES: "Lapse count imported",
}


class Event(NamedTuple):
    day: date
    what: str
    rating: Rating | None
    wait: str


def status_of(progress: Progress, today: int) -> str:
    """When the card comes next, in a word or two."""
    if progress.suspended:
        return "suspended"
    if progress.buried_on == today:
        return "buried"
    if progress.missed or (progress.phase and progress.due_day <= today):
        return "due"
    return f"in {days_text(progress.due_day - today)}" if progress.phase else "new"


def facts(collection: Collection, stored: StoredCard, today: int) -> list[tuple[str, str]]:
    progress = stored.progress
    state = [Phase(progress.phase).name.lower()]
    if progress.phase:
        state.append(f"due {date.fromordinal(progress.due_day)}")
    flags = ["suspended"] * progress.suspended
    flags += ["leech"] * (progress.lapses >= collection.settings.leech_lapses)
    rows = [("State", ", ".join(state))]
    if flags:
        rows.append(("", ", ".join(flags)))
    if progress.stability:
        recall = _recall(collection, progress, np.array(max(today - progress.last_day, 0)))
        rows += [
            ("Recall", f"{recall:.0f}% today"),
            ("Memory", f"stability {progress.stability:,.1f}d"),
            ("", f"difficulty {progress.difficulty:.1f} of 10"),
        ]
    if progress.reviews:
        rows.append(("Answers", f"{progress.reviews:,}, {plural(progress.lapses, 'lapse')}"))
    if tags := stored.card.note.tags:
        rows.append(("Tags", ", ".join(tags)))
    return rows


def events(collection: Collection, card_id: int) -> list[Event]:
    """The latest first."""
    return [_event(entry) for entry in reversed(log.history(collection.db, card_id))]


def forgetting_curve(collection: Collection, progress: Progress, today: int) -> Plot | None:
    """From the last answer until well past the due day."""
    if not progress.stability:
        return None
    elapsed, due = max(today - progress.last_day, 0), progress.due_day - progress.last_day
    days = np.linspace(0, max(2 * due, 1.25 * elapsed, 2), 60)
    recall = _recall(collection, progress, days)
    series: list[Line | Points | Rule] = [
        Rule("due", x=due),
        Line("", days, recall, "blue"),
        Points("today", [elapsed], _recall(collection, progress, np.array([elapsed])), "orange"),
    ]
    lowest = min(recall.min() // 10 * 10, 90)
    return Plot("Forgetting curve", series, "days", "recall %", y_range=(lowest, 100))


def _recall(collection: Collection, progress: Progress, days: fsrs.Values) -> fsrs.Values:
    return 100 * fsrs.retrievability(parameters(collection.db), days, progress.stability)


def _event(entry: Entry) -> Event:
    day = date.fromordinal(entry.day)
    wait = days_text(entry.due_day - entry.day) if entry.due_day > entry.day else ""
    if entry.act == Act.ANSWER:
        return Event(day, Rating(entry.rating).name.title(), Rating(entry.rating), wait)
    return Event(day, _ACT_NAMES[Act(entry.act)], None, wait)
