"""Where each of Anki's cards stands, in flashnn's terms."""

from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from flashnn.formats.anki.catalog import Catalog
from flashnn.formats.source import Schedule
from flashnn.memory.days import study_day
from flashnn.memory.progress import LAST_TIME, MAX_INTERVAL, Phase

SUSPENDED = -1  # a queue
A_TIME = 1_000_000_000  # a larger `due` is a Unix time, and a smaller one a day or a position


class AnkiCard(NamedTuple):
    id: int
    note: int
    ordinal: int
    current_deck: int
    phase: int  # Anki's `type` has the same numbers
    queue: int
    current_due: int
    interval: int
    steps_left: int
    changed_at: int
    home_due: int  # these two are set while it is in a filtered deck
    home_deck: int
    logged_at: int
    carried: tuple[int, ...]  # the last fields of `Schedule`

    @property
    def deck(self) -> int:
        return self.home_deck or self.current_deck

    @property
    def due(self) -> int:
        return self.home_due if self.home_deck and self.home_due else self.current_due


class Calendar:
    def __init__(self, catalog: Catalog, rollover_hour: int) -> None:
        self._hour, self._is_first_scheduler = rollover_hour, catalog.is_first_scheduler
        self._day_zero = date.fromtimestamp(catalog.created).toordinal()
        if (minutes_west := catalog.settings.get("creationOffset")) is not None:
            created = datetime.fromtimestamp(catalog.created, UTC)
            self._day_zero = (created - timedelta(minutes=minutes_west)).toordinal()

    def phase_of(self, card: AnkiCard) -> int:
        """Under the first scheduler, a card that left a filtered deck half learnt was new again."""
        is_dropped = self._is_first_scheduler and card.home_deck and card.phase == Phase.LEARNING
        return Phase.NEW if is_dropped else card.phase % 4

    def schedule_of(self, card: AnkiCard, note: int, sibling: int) -> Schedule:
        phase, due, interval, due_at = self.phase_of(card), card.due, card.interval, 0
        if phase == Phase.NEW:
            due_day = interval = 0
        elif due > A_TIME:
            due_day = study_day(due_at := min(due, LAST_TIME), self._hour)
            # The first scheduler left a lapsed card's type at "review".
            phase = Phase.RELEARNING if phase == Phase.REVIEW else phase
        else:
            due_day = self._day_zero + min(max(due, -10_000), MAX_INTERVAL)
        return Schedule(
            note,
            sibling,
            due_day,
            min(max(interval, 0), MAX_INTERVAL),
            phase,
            -(card.steps_left % 1000) if phase in (Phase.LEARNING, Phase.RELEARNING) else 0,
            due_at,
            card.queue == SUSPENDED,
            min(max(card.changed_at, 0), LAST_TIME) * 1000,
            card.id,
            card.logged_at,
            *card.carried,
        )
