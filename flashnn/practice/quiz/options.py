"""Wrong options for a card that has none written: the answers of similar cards."""

import re
import sqlite3
from collections.abc import Container
from random import Random

from flashnn.cards.lists import Option
from flashnn.cards.reader import parse_note
from flashnn.practice.quiz.answers import Sides, can_be_option, fits_a_line, sides_of
from flashnn.practice.quiz.giveaways import share, stems
from flashnn.store.cards import StoredCard, load_cards
from flashnn.store.quiz_pool import neighbours, notes_holding

WRONG_OPTIONS = 3
SHORTLIST = 8


def wrong_options(
    db: sqlite3.Connection, stored: StoredCard, in_quiz: Container[int], random: Random
) -> list[Option]:
    """Up to three. `in_quiz` holds the notes whose questions and answers must not be paired."""
    mine = sides_of(stored.card)
    near = [(other, sides_of(other.card)) for other in load_cards(db, neighbours(db, stored))]
    near = [(other, sides) for other, sides in near if can_be_option(sides)]
    # What may be right too: this card's answers, and the other side of any card that asks alike.
    right = [stems(text) for text in (mine.answer, *stored.card.note.accept)]
    right += [stems(sides.answer) for _, sides in near if _ask_alike(mine.cue, sides.cue)]
    for note in map(parse_note, notes_holding(db, stored, mine.cue)):
        for cue, answer in ((note.question, note.answer), (note.answer, note.question)):
            if _ask_alike(mine.cue, cue):
                right.append(stems(answer.partition("\n\n")[0]))
    mentioned = stems(f"{mine.cue} {mine.rest}")
    near.sort(key=lambda pair: (pair[0].note_id in in_quiz, _unlike(mine, pair[1])))
    shortlist: list[tuple[bool, Option]] = []
    for other, sides in near:
        words = stems(sides.answer)
        if not words or words <= mentioned or any(_say_alike(words, known) for known in right):
            continue
        if _share_a_sense(mine.answer, sides.answer) or _stands_out(mine.answer, sides.answer):
            continue
        right.append(words)  # no two options say the same
        asked = other.note_id in in_quiz
        told = not asked and fits_a_line(sides.cue)
        shortlist.append((asked, Option(sides.answer, False, f"That answers: {sides.cue}" * told)))
        if len(shortlist) == SHORTLIST:
            break
    shortlist.sort(key=lambda pair: (pair[0], random.random()))
    return [option for _, option in shortlist[:WRONG_OPTIONS]]


def _say_alike(a: frozenset[str], b: frozenset[str]) -> bool:
    return max(share(a, b), share(b, a)) > 0.6


def _ask_alike(a: str, b: str) -> bool:
    """True of "big" and "big, large", but not of "Capital of Peru?" and "Capital of Chad?"."""
    first, second = stems(a), stems(b)
    return a == b or max(share(first, second), share(second, first)) == 1 or _share_a_sense(a, b)


def _share_a_sense(a: str, b: str) -> bool:
    """Whether two short lists of meanings have one in common."""
    if max(len(a), len(b)) > 40:
        return False
    first, second = ({sense.strip() for sense in re.split("[,;/]", t.casefold())} for t in (a, b))
    return any(sense[2:] for sense in first & second)


def _stands_out(a: str, b: str) -> bool:
    return max(len(a), len(b)) > 2 * min(len(a), len(b)) + 6


def _unlike(mine: Sides, other: Sides) -> float:
    """Small for an answer that looks like this one, on a question about similar things."""
    a, b = mine.answer, other.answer
    form = (a[0].isdigit() != b[0].isdigit()) + (a[0].isupper() != b[0].isupper())
    form += ("$" in a) != ("$" in b)
    length = abs(len(a) - len(b)) / max(len(a), len(b))
    return form + 2 * length - share(stems(mine.cue), stems(other.cue))
