"""What is known of a card's progress, and the acts in the log that change it."""

from enum import IntEnum, IntFlag
from typing import NamedTuple

# Bounds on what another program's history may hold.
LAST_TIME = 2**32 - 1  # Unix seconds
MAX_INTERVAL = 365_000  # days
MAX_WAIT = 100_000_000  # seconds
MAX_DURATION = 3_600_000  # milliseconds
MAX_COUNT = 1_000_000
MAX_EASE = 2**16 - 1

# An ease is in thousandths, as in Anki. From 100 to 1100 it stands for a difficulty from 1 to 10,
# and above that it is SM-2's factor.
LAST_DIFFICULTY_EASE = 1100
USUAL_EASE = 2500


class Phase(IntEnum):
    NEW = 0
    LEARNING = 1
    REVIEW = 2
    RELEARNING = 3


class Rating(IntEnum):
    AGAIN = 1
    HARD = 2
    GOOD = 3
    EASY = 4


class Act(IntEnum):
    """The kinds of log entry. The numbers are stored, so they never change."""

    ANSWER = 0
    SUSPEND = 1
    UNSUSPEND = 2
    BURY = 3
    RESET = 4  # new again, with no memory
    SCHEDULE = 5  # a due date set by the user or by an import
    MISS = 6  # wrong in a quiz: shown in the next study session, with its memory unchanged
    # A replay never sees these two. They decide which entries are a card's.
    UNDO = 7
    CONTINUE = 8  # this card is that one, edited or moved
    # What another program knew of a card, and its log does not tell.
    MEMORY = 9  # on `day`, its stability was `amount` thousandths of a day
    REVIEWS = 10  # it has had at least `amount`
    LAPSES = 11


class Mark(IntFlag):
    """What is special about an imported answer. The numbers are stored, so they never change."""

    FILTERED = 1  # given in one of Anki's filtered decks
    AFRESH = 2  # the card was back in learning, so its memory starts again
    STATED = 4  # earlier answers are missing, so its interval and ease stand for the memory


class Outcome(NamedTuple):
    """Where an answer puts a card."""

    phase: int
    step: int  # Anki counts the steps that are left, so an imported one is negative, as an index
    due_day: int
    due_at: int  # the Unix second of a step within the day; 0 if due from the start of due_day


class Progress(NamedTuple):
    """A card's state: always what replaying its log gives. Days are study days; 0 is never."""

    phase: int = Phase.NEW
    step: int = 0
    due_day: int = 0
    due_at: int = 0
    stability: float = 0.0  # 0 until the card has a memory
    difficulty: float = 0.0
    reviews: int = 0
    lapses: int = 0
    last_day: int = 0
    suspended: int = 0
    buried_on: int = 0
    missed: int = 0
    last_at: int = 0  # Unix milliseconds; the card's next entry is replayed after this
    ease: int = 0  # its latest factor in another program, which is kept for going back


class Entry(NamedTuple):
    """Something that was done to a card, which is named by its row in this home."""

    card_id: int
    at: int  # Unix milliseconds
    day: int  # the study day as it was then, so that a new time zone does not rewrite history
    act: int
    rating: int = 0
    duration: int = 0  # milliseconds
    phase_before: int = Phase.NEW
    phase: int = Phase.NEW
    step: int = 0
    due_day: int = 0
    due_at: int = 0
    interval: int = 0  # days; a SCHEDULE entry gives a card with no memory one that fits this
    # Only imported entries have these.
    marks: int = 0
    ease: int = 0
    amount: int = 0
